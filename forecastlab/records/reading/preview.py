"""A few rows of a sheet with the role of each column, and the corrections that give a column another role."""

import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from forecastlab.records.corrections import ABOUT, COLUMN_ROLES, Corrections
from forecastlab.records.reading.accounting import UNRESOLVED
from forecastlab.records.reading.cells import as_text
from forecastlab.records.reading.forecast_columns import question_labels
from forecastlab.records.reading.reader import Reading
from forecastlab.records.table import ForecastTable

FIRST_ROWS, MOST_CHARACTERS = 5, 80


class ColumnPreview(NamedTuple):
    name: str
    letters: str
    role: str
    """One of `COLUMN_ROLES`."""
    cells: list[str]


@dataclass(frozen=True)
class Preview:
    rows: list[int]
    columns: list[ColumnPreview]
    understood: Corrections
    """As much as was, even if the table could not be made."""

    @classmethod
    def of(cls, reading: Reading, bad_cell: str | None = None) -> Self | None:
        """The first rows, with any row of outcomes and that of the bad cell. None if no table was found."""
        sheet, roles = reading.sheet, reading.roles
        if sheet is None:
            return None
        understood = roles.understood if roles else reading.corrections
        telling = [understood.answer_row or 0, *map(int, re.findall(r"\d+", bad_cell or ""))]
        places = np.union1d(np.arange(len(sheet.rows))[:FIRST_ROWS], np.flatnonzero(np.isin(sheet.rows, telling)))
        columns = [
            ColumnPreview(
                name,
                sheet.letters[name],
                roles.role_of(name) if roles else "ignore",
                [cell[:MOST_CHARACTERS] for cell in as_text(column.take(places).cells).to_pylist()],
            )
            for name, column in sheet.columns.items()
        ]
        return cls(sheet.rows[places].tolist(), columns, understood)

    def with_role(self, said: Corrections, name: str, role: str) -> Corrections:
        """What was `said`, changed so that this column has this role and no other."""
        changes: dict[str, Any] = {}
        for other in COLUMN_ROLES:
            # Columns that name a question or a forecaster together, or make up a set, must not be looked for afresh.
            whole = other in ("forecaster", "question", "option_columns")
            held = _names(self.understood if whole else said, other)
            if name in held:
                rest = tuple(each for each in held if each != name)
                changes[other] = rest or None
        forecasts = [each.name for each in self.columns if each.role in ("probability", "forecast_columns")]
        if role == "probability":
            changes |= {"layout": "long", "forecast_columns": None, "option_columns": None, "answer_row": None}
        elif role == "option_columns":
            changes |= {"layout": None, "probability": None, "forecast_columns": None, "option": None}
        elif role == "forecast_columns" and self.understood.layout != "question-columns":
            changes |= {"layout": "forecaster-columns", "probability": None, "option_columns": None, "forecaster": None}
        joined = {name, *_names(said if role == "ignore" else self.understood, role)}
        joined.update(forecasts if role == "forecast_columns" else ())
        known = [column.name for column in self.columns] + [""] * (role == "ignore")
        changes[role] = [each for each in known if each in joined] if ABOUT[role]["multiple"] else name
        return replace(said, **changes)


def open_questions(table: ForecastTable, marked: list[str]) -> list[str]:
    """Those with no outcome, and those marked with one, in the order of the sheet."""
    aside, history = table.set_aside, table.history
    wanted = {*marked, *aside.loc[aside["reason"] == UNRESOLVED, "question"].unique()}
    if table.understood.layout == "question-columns":
        in_order = question_labels(table.understood.forecast_columns or ()).tolist()
    else:
        in_order = history["question"].sort_index().unique().tolist()
    return [question for question in dict.fromkeys([*in_order, *sorted(wanted)]) if question in wanted]


def _names(corrections: Corrections, role: str) -> tuple[str, ...]:
    value = getattr(corrections, role)
    return () if value is None else value if isinstance(value, tuple) else (value,)
