"""The sheet of forecasts in a source, and the outcomes that come apart from it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core import checks
from forecastlab.core.checks import InputError
from forecastlab.core.wording import quoted
from forecastlab.records.corrections import Corrections, Doubt, UnstatedError, pairs
from forecastlab.records.reading import vocabulary
from forecastlab.records.reading.sheets.cells import Column
from forecastlab.records.reading.sheets.sheet import Grid, Sheet
from forecastlab.records.reading.sheets.sources import METACULUS_FILES, Source, open_source

LISTED_QUESTION, LISTED_OUTCOME = "listed question", "listed outcome"
"""The columns of outcomes that came as a mapping, as marks, or across a row."""
_SHEETS_OF_OUTCOMES = (*vocabulary.ANSWER_ROWS, "ifps")


class Sheets(NamedTuple):
    forecasts: Sheet
    outcomes: list[Sheet]
    in_order: list[Any] | None = None
    """Outcomes given as a plain list, one for each question."""


def open_sheets(source: Source, outcomes: Any, said: Corrections) -> tuple[Sheets, list[Doubt]]:
    """With a doubt if several sheets could hold the forecasts, in which case the first is opened."""
    grids, retyped = open_source(source, said.encoding), pairs(said.cell, "retyped cell")
    tables = _tables(grids)
    apart = [name for name in tables if vocabulary.plain(name.removesuffix(".csv")) in _SHEETS_OF_OUTCOMES]
    apart = [METACULUS_FILES[1]] if set(grids) == set(METACULUS_FILES) else apart
    names = [name for name in tables if name not in apart] or apart
    if said.sheet:
        names = [checks.one_of(said.sheet, "The sheet", grids)]
    elif len(names) > 1:
        known = {name: min(max(map(vocabulary.known_names, grids[name].top(10))), 2) for name in names}
        names = sorted(names, key=lambda name: -known[name])
        names = names[:1] if known[names[0]] > known[names[1]] else names
    if not names:
        raise InputError("The file is empty.")
    sheet = Sheet.from_grid(grids[names[0]].retyped(retyped), said.header_row)
    if len(grids) > 1:
        sheet = replace(sheet, notes=(f"The forecasts come from the sheet {quoted(names[0])}.", *sheet.notes))

    is_list = isinstance(outcomes, list | tuple | np.ndarray)
    with in_the_outcomes():
        others = [_of_outcomes(grids[name], sheet) for name in apart if name != names[0]][:1]
        if isinstance(outcomes, Mapping | pd.Series):
            others += [listed(outcomes.items())] if len(outcomes) else []
        elif outcomes is not None and not is_list:
            opened = open_source(outcomes, said.encoding)
            if len(tables := _tables(opened)) != 1:
                raise InputError(f"The file must hold one table; got {len(tables)}.")
            others.append(_of_outcomes(opened[tables[0]], sheet))
        others += [listed(pairs(said.mark, "marked outcome", last=True).items())] if said.mark else []
    doubts = [Doubt("The file has several sheets. Which holds the forecasts?", "sheet", tuple(names))]
    return Sheets(sheet, others, list(outcomes) if is_list else None), doubts if names[1:] else []


@contextmanager
def in_the_outcomes() -> Iterator[None]:
    """Says which file a fault is in."""
    try:
        yield
    except InputError as error:
        raise InputError(f"In the outcomes: {error}") from None
    except UnstatedError as lack:
        raise UnstatedError(f"In the outcomes: {lack.doubt.question}", *lack.doubt[1:]) from None


def listed(outcomes: Iterable[tuple[Any, Any]]) -> Sheet:
    frame = pd.DataFrame(outcomes, columns=[LISTED_QUESTION, LISTED_OUTCOME], dtype=object).astype("str").fillna("")
    return Sheet({name: Column.of(frame[name].str.strip()) for name in frame.columns}, np.arange(len(frame)) + 1)


def _tables(grids: dict[str, Grid]) -> list[str]:
    """The sheets that hold more than loose notes, or else the first."""
    several = grids.items() if len(grids) > 1 else ()
    return [name for name, grid in several if sum(sum(map(bool, row)) > 1 for row in grid.top()) > 1] or [*grids][:1]


def _of_outcomes(grid: Grid, forecasts: Sheet) -> Sheet:
    """A row a question, also where the outcomes run across one row or have no header."""
    first = next((row for row in grid.top(3) if any(row)), [""])
    is_header = grid.names or any(map(forecasts.find, first[1:])) or vocabulary.known_names(first[:1])
    if not (is_header or np.isnan(Column.of(first).verdicts[1:]).all()):
        return Sheet.from_grid(grid, header_row=0)
    sheet = Sheet.from_grid(grid)
    if len(sheet.rows) == 1:
        row = Column.stacked([*sheet.columns.values()])
        stated = np.flatnonzero(~np.isnan(row.verdicts))
        if stated.size > 1 and stated.size >= (~row.empty()).sum() - 1:
            across = listed((sheet.names[place], row[place]) for place in stated.tolist())
            return replace(across, rows=sheet.rows.repeat(stated.size))
    return sheet
