"""A column per question, as a form saves it."""

from itertools import compress

import numpy as np

from forecastlab.core.checks import Mask
from forecastlab.records.reading.build.entries import question_labels
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.sheets.cells import Column
from forecastlab.records.reading.suggest.draft import Draft, Guesses, hinted, proposed, settled
from forecastlab.records.reading.suggest.outcomes import question_keys
from forecastlab.records.reading.vocabulary import ANSWER_ROWS

_STAMPS = ("timestamp", "completion time", "start time")
_MOST_ANSWER_ROWS, _LABEL_COLUMNS = 5, 6
_LONGEST_HEADING = 3
"""In words. A longer one is a question, whatever words it holds."""


def layout(draft: Draft) -> Guesses:
    """It is a form if it has outcomes for its columns, or a row a person and nothing that a long layout needs."""
    if not draft.is_open("layout") or draft.of("question", "outcome", "probability", "option_columns"):
        return
    numeric = draft.of_kind("number", "yes/no")
    if draft.reading.answer_row or (draft.apart and _have_outcomes(draft, numeric).any()):
        yield settled("layout", ["question-columns"])
    if draft.headed("question") or draft.headed("question id") or draft.headed("outcome"):
        return
    people = [*draft.of("forecaster"), *draft.headed("forecaster"), *draft.headed("forecaster id")]
    has_entries = draft[people[0]].share_distinct > 0.5 if people else set(_STAMPS) & set(draft.sample.plain.values())
    flags = _headings(draft.of_kind("yes/no"))
    is_long = hinted("probability", _headings(numeric)) or hinted("outcome", flags) or set(flags) & _scaled(draft)
    if _answer_rows(draft)[0] or (has_entries and not is_long):
        yield settled("layout", ["question-columns"])


def answer_row(draft: Draft) -> Guesses:
    plain, possible = _answer_rows(draft) if draft.is_open("answer_row") else ([], [])
    if plain:
        yield proposed("answer_row", plain, "Several rows could hold the outcomes.", unless=not plain[1:])
    elif possible and not draft.apart:
        yield proposed("answer_row", [*possible[::-1], 0], f"Row {possible[-1]} has only yes and no, as outcomes do.")


def forecaster(draft: Draft) -> Guesses:
    """A plain heading, or else a column in which most people wrote something different."""
    ids = [name for name in draft.of_kind("number") if not draft[name].scale and hinted("id", [name])]
    labels = [*draft.of_kind("text"), *ids, *draft.headed("forecaster"), *draft.headed("forecaster id")]
    labels = [name for name in labels if not cells.is_among(draft.values(name), ["anonymous"]).all()]
    names, ids = ([name for name in draft.headed(role) if name in labels] for role in ("forecaster", "forecaster id"))
    others = [name for name in labels if draft[name].share_distinct > 0.4 and name not in ids and not _is_marking(name)]
    if names := names[:1] or hinted("forecaster", others)[:1] or ids[:1]:
        yield settled("forecaster", [[*dict.fromkeys([*names, *ids])][:2]])
    others = [name for name in others if (draft[name].labels >= 0).mean() > 0.8]
    yield proposed("forecaster", others, "Several columns could name the people.", unless=not others[1:])


def questions(draft: Draft) -> Guesses:
    """The columns that have an outcome, and any others of numbers on their scale that are not bookkeeping."""
    names, sheet = draft.free, draft.sheet
    has_outcome = _have_outcomes(draft, names)
    if row := draft.reading.answer_row:
        place = int(np.searchsorted(sheet.rows, row))
        has_outcome = has_outcome | ~np.isnan(Column.of([sheet[name][place] for name in names]).verdicts)
    known = {name for name in compress(names, has_outcome) if not np.isnan(draft[name].numbers).all()}
    others = _scaled(draft) - {*hinted("other numbers", _headings(names)), *filter(_is_marking, names)}
    if {draft[name].scale for name in known} == {"fraction"}:
        others = {name for name in others if draft[name].scale == "fraction"}
    yield settled("forecast_columns", [[name for name in names if name in known or name in others]])


def _have_outcomes(draft: Draft, names: list[str]) -> Mask:
    return cells.comparable(question_labels(names)).isin(question_keys(draft)).to_numpy()


def _scaled(draft: Draft) -> set[str]:
    return {name for name in draft.free if draft[name].scale}


def _headings(names: list[str]) -> list[str]:
    return [name for name in names if len(name.split()) <= _LONGEST_HEADING and not name.endswith(("?", "]"))]


def _is_marking(name: str) -> bool:
    """A form in quiz mode adds these beside each question."""
    return name.endswith(("[Score]", "[Feedback]")) or name.startswith(("Points - ", "Feedback - "))


def _answer_rows(draft: Draft) -> tuple[list[int], list[int]]:
    """The rows that plainly hold the outcomes, by their label or their words; and those that could, in figures."""
    sheet, positions = draft.sheet, draft.sample.positions
    labelled = np.zeros(positions.size, bool)
    for name in sheet.names[:_LABEL_COLUMNS]:
        codes, values = sheet[name].sample(positions).coded
        labelled |= cells.is_among(values.str.strip(" :*_#()[]"), ANSWER_ROWS)[codes]
    names = draft.of("forecast_columns") or [name for name in draft.of_kind("number") if not hinted("id", [name])]
    looks = [draft[name] for name in names if draft[name].scale]
    numbers = ~np.isnan([look.numbers for look in looks]).reshape(len(looks), positions.size)
    outcomes = ~np.isnan([look.outcomes for look in looks]).reshape(numbers.shape)
    enough = max(min(2, len(looks)), 1)
    labelled &= 2 * (numbers & ~outcomes).sum(axis=0) <= outcomes.sum(axis=0)
    in_words = (outcomes.sum(axis=0) >= enough) & ~numbers.any(axis=0)
    in_figures = (outcomes.sum(axis=0) >= enough) & ~(numbers & ~outcomes).any(axis=0)
    plain, possible = (sheet.rows[positions[each]].tolist() for each in (labelled | in_words, in_figures))
    return plain * (len(plain) <= _MOST_ANSWER_ROWS), possible * (len(possible) <= _MOST_ANSWER_ROWS)
