"""Outcomes that come apart from the forecasts: in a second file or sheet, as a mapping or a list, or marked."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from forecastlab.core.checks import InputError
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.corrections import AmbiguityError, Corrections
from forecastlab.records.reading import cells, dates
from forecastlab.records.reading.cells import Column, Labels, text_array
from forecastlab.records.reading.entries import Entries, Lookup
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.sheet import Grid, Sheet
from forecastlab.records.reading.verdicts import spelled, verdicts, verdicts_of
from forecastlab.records.reading.vocabulary import known_names

ROLES_APART = ("outcome", "opens", "deadline", "resolved", "question_text", "status")
"""The roles that a column of either file can have."""
_MOST_KEY_COLUMNS = 50
LISTED_BY = "listed question"


@contextmanager
def in_the_outcomes() -> Iterator[None]:
    """Says which file a fault is in."""
    try:
        yield
    except AmbiguityError:
        raise
    except InputError as error:
        raise InputError(f"In the outcomes: {error}") from None


def listed_outcomes(pairs: Iterable[tuple[Any, Any]]) -> Grid:
    frame = pd.DataFrame(pairs, columns=[LISTED_BY, "outcome"], dtype=object).astype("str").fillna("")
    return Grid([text_array(frame[name]) for name in frame], names=[LISTED_BY, "outcome"])


def sheet_of_outcomes(grid: Grid, forecasts: Sheet) -> Sheet:
    """A row a question, also where the outcomes run across one row or have no header."""
    if grid.names and grid.names[0] == LISTED_BY:
        return Sheet.from_grid(grid, header_row=1)
    top = [row for row in grid.top(3) if any(row)]
    said = [~np.isnan(verdicts_of(row)) for row in top]
    starts_with_an_outcome = top and not grid.names and said[0][1:].any()
    if starts_with_an_outcome and not (any(map(forecasts.find, top[0][1:])) or known_names(top[0][:1])):
        return Sheet.from_grid(grid, header_row=0)
    sheet = Sheet.from_grid(grid)
    if len(sheet.rows) == 1 and said[-1].sum() > 1 and said[-1].sum() >= len(said[-1]) - 1:
        across = {name: cell for (name, cell), stated in zip(sheet.row(0).items(), said[-1], strict=False) if stated}
        return replace(Sheet.from_grid(listed_outcomes(across.items()), 1), rows=sheet.rows.repeat(len(across)))
    return sheet


def split_corrections(
    corrections: Corrections, forecasts: Sheet, sheets: list[Sheet]
) -> tuple[Corrections, list[Roles]]:
    """A correction may name a column of the outcomes rather than of the forecasts."""
    apart = []
    for sheet in sheets:
        named = {role: name for role in ROLES_APART if (name := getattr(corrections, role)) and sheet.find(name)}
        own: dict[str, Any] = {role: name for role, name in named.items() if not forecasts.find(name)}
        none: dict[str, Any] = {role: "" for role in ROLES_APART[1:] if getattr(corrections, role) == ""}
        apart.append(Roles(sheet, Corrections(**own | none, missing=corrections.missing)))
        corrections = replace(corrections, **dict.fromkeys(own))
    return corrections, apart


def question_keys(apart: list[Roles]) -> pd.Series:
    """Whatever these sheets may call a question."""
    values = [
        each.sheet[name].coded.values
        for each in apart
        for name in each.free[:_MOST_KEY_COLUMNS]
        if name == LISTED_BY or not (each.profile.is_verdict(name) or each.has_usual_name("outcome", name))
    ]
    keys = cells.comparable(pd.concat([pd.Series(dtype="str"), *values], ignore_index=True))
    return keys[keys != ""]


def in_question_order(outcomes: list[Any], entries: Entries) -> Roles:
    """A plain list has one outcome for each question, in the order of the sheet."""
    in_a_form = entries.roles.understood.layout == "question-columns"
    order = np.argsort(entries.column, kind="stable") if in_a_form else slice(None)
    questions = entries.question[order][entries.roles.rows.counted[entries.position][order]].dropna().unique()
    if len(questions) != len(outcomes):
        raise InputError(
            f"A list of outcomes needs one for each of the {len(questions):,} questions; got {len(outcomes):,}."
        )
    return Roles(Sheet.from_grid(listed_outcomes(zip(questions, outcomes, strict=True)), 1), Corrections())


def join(entries: Entries, apart: Roles, notes: list[str]) -> Lookup:
    """Where each entry's outcome is. Any dates and wording beside it join the entries."""
    roles, sheet = entries.roles, apart.sheet
    codes, asked = entries.question.codes, cells.comparable(entries.question.categories)
    if shared := [name for name in roles.of("question") if sheet.find(name)]:
        codes = cells.combinations([roles.sheet[name] for name in shared])
        examples = np.unique(codes, return_index=True)[1]
        asked, codes = _key_text([roles.sheet[name].take(examples) for name in shared]), codes[entries.position]
    candidates = [] if shared else sheet.names[:_MOST_KEY_COLUMNS]
    matches = {name: asked.isin(cells.comparable(sheet[name].coded.values)).sum() for name in candidates}
    keys = [sheet.require(name) for name in shared] or [max(matches, key=matches.__getitem__)]
    apart.assign("question", *keys)
    titles, listed = cells.joined([sheet[name].text for name in keys]), _key_text([sheet[name] for name in keys])
    if entries.option is not None and (option := sheet.find(roles.one("option") or "")):
        apart.assign("option", option)
    _find_roles(apart)

    outcome = apart.of("outcome")[0]
    stated = ~sheet[outcome].empty() & (titles != "").to_numpy()
    if option := apart.one("option"):
        assert entries.option is not None
        listed += "\n" + cells.comparable(sheet[option].text)
        asked, codes = _with_options(asked, codes, entries.option)
    _require_agreement(sheet, outcome, titles, listed, stated)
    first = pd.Series(np.arange(len(listed)), listed).iloc[np.argsort(~stated, kind="stable")]
    places = np.append(first[~first.index.duplicated()].reindex(asked, fill_value=-1).to_numpy(), -1)[codes]
    if (places < 0).all():
        raise InputError(
            f"None of its questions ({all_quoted(titles.tolist(), 3)}) is among the forecasts' questions "
            f"({all_quoted(entries.question.categories[:10].tolist(), 3)})."
        )
    for role in ROLES_APART[1:]:
        if name := apart.one(role):
            entries.apart.setdefault(role, Lookup(sheet, name, places))
    if keys != [LISTED_BY]:
        notes.append(f"Outcomes given apart come from {quoted(outcome)}, matched on {all_quoted(keys)}.")
    if spare := titles[stated & ~listed.isin(asked).to_numpy()].tolist():
        roles.warnings.append(f"These outcomes match no question that was forecast: {all_quoted(spare)}.")
    return Lookup(sheet, outcome, places)


def _key_text(columns: list[Column]) -> pd.Series:
    return cells.joined([cells.comparable(column.text) for column in columns])


def _with_options(asked: pd.Series, question: np.ndarray, option: Labels) -> tuple[pd.Series, np.ndarray]:
    codes, pairs = pd.MultiIndex.from_arrays([question, option.codes]).factorize()
    labels = [*cells.comparable(option.categories), ""]
    return pd.Series([f"{asked.iloc[one]}\n{labels[other]}" for one, other in pairs], dtype="str"), codes


def _find_roles(apart: Roles) -> None:
    dates.by_name(apart)
    dates.by_hint(apart)
    if apart.is_open("question_text"):
        apart.assign("question_text", *apart.named("question_text")[:1])
    if apart.is_open("outcome"):
        found = apart.named("outcome") or [*filter(apart.profile.is_verdict, apart.free)] or apart.free
        if not found:
            raise InputError("It needs a column of questions and a column of outcomes.")
        apart.assign("outcome", apart.the_only("outcome", found, "Which column of the outcomes says what happened"))


def _require_agreement(sheet: Sheet, outcome: str, titles: pd.Series, listed: pd.Series, stated: np.ndarray) -> None:
    spelling = spelled(sheet[outcome].text)
    meaning = spelling.mask(~np.isnan(verdicts(spelling)), pd.Series(verdicts(spelling)).astype("str"))
    said = pd.DataFrame({"question": listed, "outcome": meaning})[stated].drop_duplicates()
    if len(clash := said[said["question"].duplicated(keep=False)]):
        one, other = clash.index[clash["question"] == clash["question"].iloc[0]][:2]
        raise InputError(
            f"The question {quoted(titles[one])} is {quoted(sheet[outcome][one])} in row {sheet.rows[one]} but "
            f"{quoted(sheet[outcome][other])} in row {sheet.rows[other]}. A question has one outcome."
        )
