"""Matching the outcomes that come apart with the entries' questions."""

import numpy as np
import pandas as pd

from forecastlab.core.checks import InputError, Ints
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.corrections import ROLES_APART, named
from forecastlab.records.reading.build.entries import Entries, Lookup
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.sheets.cells import Labels
from forecastlab.records.reading.sheets.opening import LISTED_OUTCOME, LISTED_QUESTION, Sheets, in_the_outcomes, listed
from forecastlab.records.reading.sheets.sheet import Sheet


def outcomes_apart(entries: Entries, sheets: Sheets) -> list[Lookup]:
    """Where each entry's outcome is in each sheet. Any dates and wording beside it join the entries."""
    with in_the_outcomes():
        apart = sheets.outcomes + ([] if sheets.in_order is None else [_in_question_order(sheets.in_order, entries)])
        return [lookup for sheet in apart if (lookup := _joined(entries, sheet))]


def _in_question_order(outcomes: list, entries: Entries) -> Sheet:
    order = np.argsort(entries.column, kind="stable") if entries.reading.layout == "question-columns" else slice(None)
    questions = entries.question[order][entries.ledger.counted[order]].unique()
    if len(questions) != len(outcomes):
        raise InputError(f"A list needs one for each of the {len(questions):,} questions; got {len(outcomes):,}.")
    return listed(zip(questions, outcomes, strict=True))


def _joined(entries: Entries, sheet: Sheet) -> Lookup | None:
    reading, own = entries.reading, entries.sheet
    keys = [name for name in (*named(reading, "outcomes_key"), LISTED_QUESTION) if name in sheet.columns]
    names = [*named(reading, "outcomes_column"), LISTED_OUTCOME]
    outcome = next((name for name in names if name in sheet.columns), None)
    if not outcome:
        return None
    if not keys:
        raise InputError("No column is given the role of naming the questions.")
    titles = cells.combined([sheet[name].labels for name in keys], in_full=True)
    theirs, stated = [sheet[name].labels for name in keys], ~sheet[outcome].equals("") & (titles != "")
    # Columns that both files have are matched with each other; any other, with whatever names a question.
    shared = [own[found].labels[entries.position] for name in keys if (found := own.find(name))]
    parts = [[own[name].labels[entries.position]] for name in named(reading, "question")[1:]]
    ways = [shared] if len(shared) == len(keys) else [[entries.question], *parts]
    if entries.option is not None and (option := sheet.find(reading.option or "")) not in (None, outcome, *keys):
        theirs, ways = [*theirs, sheet[str(option)].labels], [[*way, entries.option] for way in ways]
    codes, distinct = _keys(theirs)
    same = pd.Series(distinct.to_numpy()[codes])
    first = pd.Series(np.arange(len(same)), same).iloc[np.argsort(~stated, kind="stable")]
    first, places = first[~first.index.duplicated()], np.full(len(entries), -1)
    for codes, distinct in map(_keys, ways):
        places = np.where(places < 0, first.reindex(distinct, fill_value=-1).to_numpy()[codes], places)
    if (places < 0).all():
        raise InputError(
            f"None of its questions ({all_quoted(titles[:10].tolist(), 3)}) is among the forecasts' questions "
            f"({all_quoted(entries.question.categories[:10].tolist(), 3)}). Results given only as scores, or as "
            "winners and losers, cannot be read: list each question with its outcome."
        )
    _require_agreement(sheet, outcome, titles, same[stated])
    for role in ROLES_APART[2:]:
        if (name := getattr(reading, role)) in sheet.columns:
            entries.apart.setdefault(role, Lookup(sheet, name, places))
    if spare := titles[stated & ~same.isin(same[places[places >= 0]]).to_numpy()].unique().tolist():
        entries.warnings.append(f"These outcomes match no question that was forecast: {all_quoted(spare)}.")
    return Lookup(sheet, outcome, places)


def _keys(parts: list[Labels]) -> tuple[Ints, pd.Series]:
    """Each row's combination of labels, and those combinations in one spelling."""
    codes = cells.combinations(parts)
    examples = np.unique(codes, return_index=True)[1]
    return codes, cells.joined([cells.comparable(cells.column_of(part[examples]).text) for part in parts])


def _require_agreement(sheet: Sheet, outcome: str, titles: Labels, keys: pd.Series) -> None:
    codes, values = sheet[outcome].coded
    spelling = cells.spelled(values)
    meaning = pd.factorize(spelling.mask(~np.isnan(verdict := cells.verdicts(spelling)), verdict.astype(str)))[0]
    said = pd.DataFrame({"question": keys, "outcome": meaning[codes[keys.index]]})
    said = said[~sheet[outcome].empty()[keys.index]].drop_duplicates()
    if len(clash := said[said["question"].duplicated(keep=False)]):
        one, other = clash.index[clash["question"] == clash["question"].iloc[0]][:2]
        raise InputError(
            f"The question {quoted(str(titles[one]))} is {quoted(sheet[outcome][one])} in row {sheet.rows[one]} but "
            f"{quoted(sheet[outcome][other])} in row {sheet.rows[other]}. A question has one outcome."
        )
