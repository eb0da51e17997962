"""Outcomes that come apart from the forecasts: a second file or sheet, or typed in."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from forecastlab.checks import InputError
from forecastlab.corrections import AmbiguityError, Corrections, listed, quoted
from forecastlab.reading import cells
from forecastlab.reading.columns import Columns
from forecastlab.reading.outcomes import one_per_question, read_outcomes
from forecastlab.reading.sheet import Grid, Sheet, as_text

ANSWER_ROLES = ("outcome", "resolved", "deadline")


def typed_outcomes(outcomes: Mapping[Any, Any] | pd.Series) -> Grid:
    pairs = pd.DataFrame(outcomes.items(), columns=["typed question", "outcome"], dtype=object).astype("str").fillna("")
    return Grid([as_text([name, *pairs[name]]) for name in pairs.columns])


def join_answers(
    entries: pd.DataFrame, forecasts: Columns, grid: Grid, told: Corrections
) -> tuple[pd.DataFrame, str, list[str]]:
    """The entries with their `answer` and any `resolved`, `deadline` and `question_text`; a note; and warnings."""
    asked = cells.comparable(pd.Series(entries["question"].cat.categories))
    columns = _understand(_answer_sheet(grid, asked), forecasts, asked, told)
    sheet, keys = columns.sheet, columns.of("question")
    titles = cells.joined([sheet[name] for name in keys])
    key = pd.Series(pd.Categorical(cells.comparable(titles)))
    stated = read_outcomes(sheet[columns.of("outcome")[0]], (titles != "").to_numpy(), sheet.rows, told)
    answer = one_per_question(key, stated, sheet.rows)

    own = entries["question"]
    if shared := [name for name in forecasts.of("question") if sheet.find(name)]:
        by_row = cells.labels(cells.joined([forecasts.sheet[name] for name in shared]))
        own = by_row.take(np.searchsorted(forecasts.sheet.rows, entries["row"]))
    places = key.cat.categories.get_indexer(pd.Index(cells.comparable(pd.Series(own.cat.categories))))
    place = np.append(places, -1)[own.cat.codes]
    if (place < 0).all():
        raise InputError(
            f"None of its questions ({listed(titles.tolist(), 3)}) is among the forecasts' questions "
            f"({listed(own.cat.categories.tolist(), 3)})."
        )

    found = entries.assign(answer=pd.Series(answer[place]).fillna(entries.get("answer", np.nan)))
    row_of_key = np.unique(key.cat.codes, return_index=True)[1]
    details = {"resolved": "resolved", "deadline": "deadline", "question_text": "text"}
    for role, kind in details.items():
        names = columns.named(kind) if kind == "text" else columns.of(role)
        if names and role not in entries:
            values = pd.Series([*sheet[names[0]].take(row_of_key), ""], dtype="str")
            found[role] = cells.labels(values).array.take(place)
    note = f"Outcomes given apart come from {quoted(columns.of('outcome')[0])}, matched on {listed(keys)}."
    spare = titles[~np.isin(key.cat.codes, place) & ~np.isnan(stated)].tolist()
    return found, note, [f"These outcomes match no question that was forecast: {listed(spare)}."] if spare else []


def _answer_sheet(grid: Grid, asked: pd.Series) -> Sheet:
    """A row a question, also where the outcomes run across one row or have no header."""
    sheet = Sheet.from_grid(grid)
    is_question = cells.comparable(pd.Series(sheet.names, dtype="str")).isin(asked)
    if len(sheet.rows) == 1 and is_question.sum() >= min(2, len(asked)):
        across = {name: cell for (name, cell), wanted in zip(sheet.row(0).items(), is_question, strict=True) if wanted}
        return replace(Sheet.from_grid(typed_outcomes(across)), rows=sheet.rows.repeat(len(across)))
    return Sheet.from_grid(grid, header_row=0) if is_question[0] else sheet


def _understand(sheet: Sheet, forecasts: Columns, asked: pd.Series, told: Corrections) -> Columns:
    named: dict[str, Any] = {role: name for role in ANSWER_ROLES if (name := getattr(told, role)) and sheet.find(name)}
    keys = [name for name in forecasts.of("question") if sheet.find(name)]
    keys = keys or [max(sheet.names[:50], key=lambda name: asked.isin(cells.comparable(sheet[name])).sum())]
    columns = Columns(sheet, Corrections(question=tuple(keys), **named))
    if not columns.plan.outcome:
        candidates = columns.named("outcome") or columns.yes_or_no or columns.free
        if len(candidates) > 1:
            raise AmbiguityError("Which column of the outcomes file says what happened?", "outcome", candidates)
        if not candidates:
            raise InputError("It needs a column of questions and a column of outcomes.")
        columns.assign(outcome=candidates[0])
    columns.find_details(role for role in ANSWER_ROLES if getattr(told, role) != "")
    return columns
