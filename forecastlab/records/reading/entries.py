"""Each layout as entries: one for each forecast in the sheet, still as it was written."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.checks import InputError, Ints
from forecastlab.core.codes import places_within
from forecastlab.core.wording import quoted
from forecastlab.records.reading import cells, limits, option_columns
from forecastlab.records.reading.cells import Coded, Column, Labels
from forecastlab.records.reading.forecast_columns import question_labels
from forecastlab.records.reading.ledger import Ledger
from forecastlab.records.reading.lookalikes import with_one_spelling
from forecastlab.records.reading.option_names import labels_of, owner_of
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.sheet import Sheet

SOLE_FORECASTER = "You"
_CELLS_AT_A_TIME = 1_000_000


class Lookup(NamedTuple):
    """A column of some sheet, and where in it each entry's cell is: -1 for nowhere."""

    sheet: Sheet
    name: str
    places: Ints | slice

    @property
    def column(self) -> Column:
        return self.sheet[self.name]

    def spread(self, by_row: np.ndarray, nothing: Any) -> np.ndarray:
        return by_row if isinstance(self.places, slice) else np.append(by_row, [nothing])[self.places]

    @property
    def coded(self) -> Coded:
        codes, values = self.column.coded
        or_nothing = pd.concat([values, pd.Series([""], dtype="str")], ignore_index=True)
        return Coded(self.spread(codes, len(values)), or_nothing)

    def row(self, entry: int) -> int:
        return int(self.spread(self.sheet.rows, 0)[entry])


@dataclass
class Entries:
    roles: Roles
    position: Ints | slice
    """Each entry's row of the sheet."""
    names: list[str]
    column: Ints
    """Each entry's column, among those names."""
    written: Column
    ledger: Ledger
    forecaster: Labels
    question: Labels
    option: "Labels | None"
    apart: dict[str, Lookup] = field(default_factory=dict)
    """What another sheet says of each question, by role."""

    def __len__(self) -> int:
        return len(self.written)

    @property
    def rows(self) -> Ints:
        return self.roles.sheet.rows[self.position]

    def lookup(self, role: str) -> Lookup | None:
        name = self.roles.one(role)
        return Lookup(self.roles.sheet, name, self.position) if name else self.apart.get(role)

    def address(self, entry: int) -> str | None:
        letters = self.roles.sheet.letters.get(self.names[self.column[entry]])
        return letters and f"{letters}{self.rows[entry]}"

    def pointing_to(self, entry: int) -> str:
        """A message's opening words, which point to the entry's cell."""
        column = f", column {quoted(self.names[self.column[entry]])}" if len(self.names) > 1 else ""
        return f"Row {self.rows[entry]}{column}: {quoted(self.written[entry])}"


def entries_of(roles: Roles) -> Entries:
    layout, sheet = roles.understood.layout, roles.sheet
    names = roles.of("option_columns") or roles.of("probability" if layout == "long" else "forecast_columns")
    position: Ints | slice
    if len(names) == 1 and layout == "long":
        limits.check_forecasts(len(sheet.rows))
        position = _copies(roles) if roles.one("count") else slice(None)
        written = sheet[names[0]] if isinstance(position, slice) else sheet[names[0]].take(position)
        column = np.broadcast_to(np.intp(0), len(written))
    else:
        position, column, written = _filled_cells(roles, names)

    def by_column(labels: list[str] | pd.Series) -> Labels:
        """A row that has no forecast belongs to no column."""
        return Column.of(labels).labels.take(np.where(written.empty(), -1, column), allow_fill=True)

    option = sheet[name].labels[position] if (name := roles.one("option")) else None
    forecaster = by_column(names) if layout == "forecaster-columns" else _people(roles)[position]
    question = by_column(question_labels(names)) if layout == "question-columns" else _questions(roles, position)
    if roles.of("option_columns"):
        sets = option_columns.sets_in(roles, names)
        option = by_column([label for each in sets for label in labels_of(each)])
        if len(sets) > 1:
            forecaster = by_column([owner_of(each) for each in sets for _ in each])
    return Entries(roles, position, names, column, written, roles.rows.take(position), forecaster, question, option)


def _people(roles: Roles) -> Labels:
    sheet, names, apart = roles.sheet, roles.of("forecaster"), roles.understood.repeats == "apart"
    by_row = apart or roles.understood.layout == "question-columns"  # a form need not ask for a name
    if names:
        people = cells.identities([sheet[name] for name in names])
    else:
        people = Column.of(["" if by_row else SOLE_FORECASTER]).labels.repeat(len(sheet.rows))
    if not by_row:
        return people
    named, rows = pd.Series(people).astype("str"), _row_names(sheet.rows)
    if apart:
        named = named.mask(named.duplicated(keep=False) & (named != ""), cells.joined([named, rows]))
    return Column.of(named.mask(cells.is_among(named, ("", "anonymous")), rows)).labels


def _questions(roles: Roles, position: Ints | slice) -> Labels:
    sheet = roles.sheet
    if (names := roles.of("question")) and not roles.one("count"):
        # An id adds nothing to a title that is clear. Other columns, such as a year and a state, name it together.
        in_full = not roles.has_usual_name("question", names[0])
        return with_one_spelling(cells.identities([sheet[name] for name in names], in_full=in_full))[position]
    if roles.one("count"):
        copies = places_within(np.bincount(np.arange(len(sheet.rows))[position])) + 1
        labels, position = _row_names(sheet.rows[position]) + " #" + _written(copies), slice(None)
    else:
        labels = _row_names(sheet.rows)
    return cells.as_labels(np.arange(len(labels))[position], pd.Index(labels))


def _row_names(rows: Ints) -> pd.Series:
    return "Row " + _written(rows)


def _written(numbers: Ints) -> pd.Series:
    return pd.Series(numbers).astype("int64[pyarrow]").astype("str")


def _copies(roles: Roles) -> Ints:
    """Each row as often as its count says."""
    column, counted = roles.sheet[roles.of("count")[0]], roles.rows.counted
    counts = np.where(counted, column.numbers, 1)
    if (wrong := ~((counts >= 0) & (counts % 1 == 0))).any():
        place = int(wrong.argmax())
        raise InputError(f"Row {roles.sheet.rows[place]}: a count must be a whole number; got {quoted(column[place])}.")
    limits.check_forecasts(int(min(counts.sum(), 1e15)))
    roles.rows.set_aside(counts == 0, "a count of none")
    return np.repeat(np.arange(counts.size), np.maximum(counts, 1).astype(np.intp))


def _filled_cells(roles: Roles, names: list[str]) -> tuple[Ints, Ints, Column]:
    """Row by row, each filled cell; and one empty one for each row that has none or is set aside as a whole."""
    counted, rows = roles.rows.counted, len(roles.sheet.rows)
    step, found, parts, total = max(_CELLS_AT_A_TIME // rows, 1), [], [], 0
    for start in range(0, len(names), step):
        stacked = Column.stacked([roles.sheet[name] for name in names[start : start + step]])
        filled = np.flatnonzero(~stacked.empty(roles.understood.missing).reshape(-1, rows) & counted)
        limits.check_forecasts(total := total + filled.size)
        found.append(filled + start * rows)
        parts.append(stacked.take(filled))
    column, position = np.divmod(np.concatenate(found), rows)
    bare = np.flatnonzero(np.bincount(position, minlength=rows) == 0)
    position, column = np.append(position, bare), np.append(column, np.zeros_like(bare))
    order = np.argsort(position, kind="stable")
    return position[order], column[order], Column.stacked(parts).take(np.ma.masked_greater_equal(order, total))
