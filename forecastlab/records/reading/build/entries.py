"""Each layout as entries: one for each forecast in the sheet, still as it was written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.checks import InputError, Ints, Mask
from forecastlab.core.codes import places_within
from forecastlab.core.wording import quoted
from forecastlab.records.corrections import Corrections, forecast_names, named
from forecastlab.records.reading import limits, vocabulary
from forecastlab.records.reading.build.option_names import labels_of, owner_of, sets_in
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.sheets.cells import Coded, Column, Labels
from forecastlab.records.reading.sheets.sheet import Sheet

SOLE_FORECASTER = "You"
_CELLS_AT_A_TIME = 1_000_000


class Ledger:
    """The reason why each row, or each entry, is set aside. Each keeps the first that it is given."""

    def __init__(self, codes: np.ndarray, reasons: Sequence[str] = ()) -> None:
        self.codes, self.reasons = codes, list(reasons)

    @classmethod
    def of_rows(cls, sheet: Sheet, reading: Corrections) -> "Ledger":
        ledger = cls(np.full(len(sheet.rows), -1, np.int8))
        for reason, positions in sheet.not_data.items():
            ledger.set_aside(positions, reason)
        answers = [reading.answer_row] if reading.answer_row and reading.layout == "question-columns" else []
        for reason, rows in (("answer row", answers), ("skipped row", named(reading, "skip_rows"))):
            for row in map(str, rows):
                if not (row.isdecimal() and (found := sheet.rows == int(row[:12])).any()):
                    raise InputError(f"The {reason} must be a row of the table; got {quoted(row)}.")
                ledger.set_aside(found, reason)
        return ledger

    @property
    def counted(self) -> Mask:
        return self.codes < 0

    def set_aside(self, which: Mask | Ints, reason: str) -> bool:
        """True if any got this reason."""
        places = np.flatnonzero(which) if which.dtype == bool else which
        places = places[self.codes[places] < 0]
        if places.size:
            self.reasons += [] if reason in self.reasons else [reason]
            self.codes[places] = self.reasons.index(reason)
        return bool(places.size)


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
        return Coded(self.spread(codes, len(values)), pd.concat([values, pd.Series([""])], ignore_index=True))

    def row(self, entry: int) -> int:
        return int(self.spread(self.sheet.rows, 0)[entry])

    def text(self, entry: int) -> str:
        return self.column[self.spread(np.arange(len(self.column)), 0)[entry]]


@dataclass
class Entries:
    sheet: Sheet
    reading: Corrections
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
    warnings: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.written)

    @property
    def rows(self) -> Ints:
        return self.sheet.rows[self.position]

    @property
    def is_bookmakers(self) -> Mask:
        odds = len(named(self.reading, "odds_columns"))
        return self.column >= len(self.names) - odds if odds else np.broadcast_to(False, len(self))

    def lookup(self, role: str) -> Lookup | None:
        name = getattr(self.reading, role)
        return Lookup(self.sheet, name, self.position) if name in self.sheet.columns else self.apart.get(role)

    def address(self, entry: int) -> str | None:
        return self.sheet.address(self.names[self.column[entry]], self.rows[entry])

    def pointing_to(self, entry: int) -> str:
        """A message's opening words, which point to the entry's cell."""
        column = f", column {quoted(self.names[self.column[entry]])}" if len(self.names) > 1 else ""
        return f"Row {self.rows[entry]}{column}: {quoted(self.written[entry])}"


def entries_of(sheet: Sheet, reading: Corrections) -> Entries:
    own, odds, rows = forecast_names(reading), named(reading, "odds_columns"), Ledger.of_rows(sheet, reading)
    if not own:
        raise InputError("No column is given the role of the forecasts.")
    names, position = own + odds, slice(None) if not reading.count else _copies(sheet, reading.count, rows)
    if len(names) == 1 and reading.layout == "long":
        limits.check_forecasts(len(sheet.rows))
        written = sheet[names[0]] if isinstance(position, slice) else sheet[names[0]].take(position)
        column = np.broadcast_to(np.intp(0), len(written))
    elif reading.count:
        raise InputError("A count needs one row a forecast, with one column of probabilities.")
    else:
        position, column, written = _filled_cells(sheet, names, rows.counted, reading.missing)

    def by_column(labels: Sequence[str] | pd.Series) -> Labels:
        """A row that has no forecast belongs to no column."""
        return Column.of(labels).labels.take(np.where(written.empty(), -1, column), allow_fill=True)

    option = sheet[reading.option].identities[position] if reading.option else None
    owners = own if reading.layout == "forecaster-columns" else [""] * len(own)
    bookmakers = odds
    if own == named(reading, "option_columns"):
        sets = sets_in(own)
        if len(odds) % len(sets[0]):
            raise InputError(f"A bookmaker needs a column of odds for each of {len(sets[0])} options; got {len(odds)}.")
        option = by_column(labels_of(sets[0]) * (len(names) // len(sets[0])))
        owners = [owner_of(each) if len(sets) > 1 else "" for each in sets for _ in each]
        books = [odds[start : start + len(sets[0])] for start in range(0, len(odds), len(sets[0]))]
        bookmakers = [owner_of(each) for each in books for _ in each]
    forecaster = by_column(owners) if any(owners) and not odds else _people(sheet, reading, any(owners))[position]
    if odds or (any(owners) and named(reading, "forecaster")):
        people = _people(sheet, reading, any(owners))[position].copy()
        people[column >= len(own)] = np.nan
        forecaster = cells.combined([people, by_column(owners + bookmakers)], in_full=True)
    is_form = reading.layout == "question-columns"
    question = by_column(question_labels(names)) if is_form else _questions(sheet, reading, position)
    ledger = Ledger(rows.codes[position], rows.reasons)
    return Entries(sheet, reading, position, names, column, written, ledger, forecaster, question, option)


def question_labels(names: Sequence[str]) -> pd.Series:
    """A form's grid writes "Probability [Rain]" for the question Rain."""
    parts = [re.fullmatch(r"(.*\S) \[(.+)\]", name) if name.endswith("]") else None for name in names]
    in_one_grid = len({part[1] for part in parts if part}) == 1 and sum(map(bool, parts)) > 1
    labels = [part[2] if part and in_one_grid else name for name, part in zip(names, parts, strict=True)]
    return pd.Series(labels, dtype="str")


def _people(sheet: Sheet, reading: Corrections, columns_are_people: bool) -> Labels:
    columns, apart = [sheet[name] for name in named(reading, "forecaster")], reading.repeats == "apart"
    by_row = reading.layout == "question-columns" or (apart and not columns)  # a form need not ask for a name
    if columns:
        people = cells.combined([column.labels if apart else column.identities for column in columns])
    else:
        people = Column.of(["" if by_row or columns_are_people else SOLE_FORECASTER]).labels.repeat(len(sheet.rows))
    if not by_row:
        return people
    name, rows = cells.column_of(people).text, "Row " + _written(sheet.rows)
    if apart:
        name = name.mask(name.duplicated(keep=False) & (name != ""), cells.joined([name, rows]))
    return Column.of(name.mask(cells.is_among(name, ("", "anonymous")), rows)).labels


def _questions(sheet: Sheet, reading: Corrections, position: Ints | slice) -> Labels:
    if (names := named(reading, "question")) and not reading.count:
        # An id adds nothing to a title that is clear. Other columns, such as a year and a state, name it together.
        in_full = vocabulary.plain(names[0]) not in vocabulary.PLAIN_HEADINGS["question"]
        return cells.combined([sheet[name].identities for name in names], in_full=in_full)[position]
    labels = "Row " + _written(sheet.rows[position if reading.count else slice(None)])
    if reading.count:
        copies = places_within(np.bincount(np.arange(len(sheet.rows))[position])) + 1
        labels, position = labels + " #" + _written(copies), slice(None)
    return cells.as_labels(np.arange(len(labels))[position], pd.Index(labels))


def _written(numbers: Ints) -> pd.Series:
    return pd.Series(numbers).astype("int64[pyarrow]").astype("str")


def _copies(sheet: Sheet, name: str, rows: Ledger) -> Any:
    """Each row as often as its count says."""
    counts = np.where(rows.counted, sheet[name].numbers, 1)
    if (wrong := ~((counts >= 0) & (counts % 1 == 0))).any():
        place = int(wrong.argmax())
        raise InputError(f"Row {sheet.rows[place]}: a count must be a whole number; got {quoted(sheet[name][place])}.")
    limits.check_forecasts(int(min(counts.sum(), 1e15)))
    rows.set_aside(counts == 0, "a count of none")
    return np.repeat(np.arange(counts.size), np.maximum(counts, 1).astype(np.intp))


def _filled_cells(sheet: Sheet, names: list[str], counted: Mask, missing: Any) -> tuple[Any, Ints, Column]:
    """Row by row, each filled cell; and one empty one for each row that has none or is set aside as a whole."""
    rows = len(sheet.rows)
    step, found, parts, total = max(_CELLS_AT_A_TIME // rows, 1), [], [], 0
    for start in range(0, len(names), step):
        stacked = Column.stacked([sheet[name] for name in names[start : start + step]])
        filled = np.flatnonzero(~stacked.empty(missing).reshape(-1, rows) & counted)
        limits.check_forecasts(total := total + filled.size)
        found.append(filled + start * rows)
        parts.append(stacked.take(filled))
    column, position = np.divmod(np.concatenate(found), rows)
    bare = np.flatnonzero(np.bincount(position, minlength=rows) == 0)
    position, column = np.append(position, bare), np.append(column, np.zeros_like(bare))
    order = np.argsort(position, kind="stable")
    return position[order], column[order], Column.stacked(parts).take(np.ma.masked_greater_equal(order, total))
