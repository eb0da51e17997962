"""A table of cells under its header, whatever file it came from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forecastlab.core.checks import InputError, Ints, Mask
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.reading import limits, vocabulary
from forecastlab.records.reading.cells import Column, as_text, mentions_percent, text_array
from forecastlab.records.reading.header import find_header, titles_at

_PADDING = " \t\r\n\0\xa0\u2009\u200b\u202f\u3000\ufeff"


class Grid(NamedTuple):
    """Every cell of a source, from row 1 down."""

    columns: list[pa.ChunkedArray]
    widths: Ints | None = None
    """How many cells each row was written with, where that varies."""
    from_workbook: bool = False
    names: list[str] | None = None
    """Row 1 of a source whose columns have types. They then start at row 2."""
    saved: str | None = None
    """When an export says that it was made."""

    def top(self, most: int = limits.TOP_ROWS) -> list[list[str]]:
        tops = (as_text(column.slice(0, most)).to_pylist() for column in self.columns)
        rows = [*([self.names] if self.names else []), *zip(*tops, strict=True)]
        return [[cell.strip(_PADDING) for cell in row] for row in rows]

    def retyped(self, cells: Mapping[str, str]) -> "Grid":
        """With new values in the cells at addresses such as C7."""
        columns, names = list(self.columns), list(self.names or ())
        letters = {column_letters(index): index for index in range(len(columns) if cells else 0)}
        for address, value in cells.items():
            parts = re.fullmatch(r"([A-Z]+)([1-9]\d{0,8})", address.upper())
            if not (parts and parts[1] in letters and int(parts[2]) <= len(columns[0]) + bool(names)):
                raise InputError(f"A cell to retype must be one in the table, such as C7; got {quoted(address)}.")
            index, row = letters[parts[1]], int(parts[2]) - 1 - bool(names)
            if row < 0:
                names[index] = value
            else:
                text = as_text(columns[index])
                columns[index] = pa.chunked_array([*text[:row].chunks, pa.array([value]), *text[row + 1 :].chunks])
        return self._replace(columns=columns, names=names or None)


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, Column]
    """Trimmed, and without the rows that are wholly empty."""
    rows: Ints
    """The number that a spreadsheet shows beside each row."""
    letters: dict[str, str]
    """And the letters above each column."""
    header_row: int
    in_percent: frozenset[str] = frozenset()
    """The columns whose header says so."""
    from_workbook: bool = False
    notes: tuple[str, ...] = ()
    saved: str | None = None

    @classmethod
    def from_grid(cls, grid: Grid, header_row: int | None = None) -> Self:
        top = grid.top()
        if not any(map(any, top)):
            raise InputError("The file is empty.")
        if grid.names and (header_row == 0 or any(column.type != pa.string() for column in grid.columns)):
            header_row = header_row or 1
        if header_row is None:
            header_row = find_header(top)
        elif header_row > len(top):
            raise InputError(f"The header must be within the first {len(top)} rows; got row {header_row}.")
        header_row = max(header_row, bool(grid.names))
        titles, banners = titles_at(top, header_row)
        body = [_trimmed(column[header_row - bool(grid.names) :]) for column in grid.columns]
        keep = _has_a_filled_cell(body)
        if not keep.any():
            raise InputError(f"The file has a header in row {header_row} but no rows under it.")

        whole, rows = keep.all(), np.arange(header_row + 1, header_row + 1 + keep.size)
        rows = rows if whole else rows[keep]
        notes = []
        if any(map(any, top[: max(header_row - 1 - any(banners), 0)])):
            notes.append(f"The table starts at row {header_row}; the text above it is left out.")
        if grid.widths is not None and header_row:
            width = grid.widths[header_row - 1]
            _refuse_surplus(body[width:], grid.widths[header_row:], width, header_row)
            if len(short := rows[grid.widths[rows - 1] < width]):
                notes.append(f"Rows shorter than the header, from row {short[0]}, are read as ending in empty cells.")
        names = _column_names(titles)
        used = [index for index, title in enumerate(titles) if title or _has_a_filled_cell([body[index]]).any()]
        return cls(
            {names[index]: Column(body[index] if whole else body[index].filter(keep)) for index in used},
            rows,
            {names[index]: column_letters(index) for index in used},
            header_row,
            frozenset(names[index] for index in used if any(map(mentions_percent, (titles[index], banners[index])))),
            grid.from_workbook,
            tuple(notes),
            grid.saved,
        )

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def row(self, position: int) -> dict[str, str]:
        return {name: column[position] for name, column in self.columns.items()}

    def take(self, positions: Ints) -> Self:
        columns = {name: column.take(positions) for name, column in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows[positions])

    def with_columns(self, columns: Mapping[str, Column | pd.Series]) -> Self:
        added = {name: each if isinstance(each, Column) else Column(text_array(each)) for name, each in columns.items()}
        return replace(self, columns=self.columns | added)

    def find(self, name: str) -> str | None:
        """The column of that name, whatever its letter case and punctuation."""
        if name in self.columns:
            return name
        wanted = vocabulary.words_in(name)
        return next((own for own in self.columns if wanted and vocabulary.words_in(own) == wanted), None)

    def require(self, name: str) -> str:
        if (found := self.find(name)) is None:
            raise InputError(f"There is no column {quoted(name)}. The columns are {all_quoted(self.names, 20)}.")
        return found


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _has_a_filled_cell(columns: Sequence[pa.ChunkedArray]) -> Mask:
    filled = np.zeros(len(columns[0]), bool)
    for column in columns:
        filled |= np.asarray(pc.not_equal(column, "") if column.type == pa.string() else pc.is_valid(column))
        if filled.all():
            break
    return filled


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if column.type != pa.string():
        return column
    chunks = [pc.utf8_trim(chunk, _PADDING) if _may_be_padded(chunk) else chunk for chunk in column.chunks]
    return pa.chunked_array(chunks, column.type)


def _may_be_padded(text: pa.Array) -> bool:
    """Trimming copies the text, so first see if any cell starts or ends on a byte that is not plainly visible."""
    _, offsets, data = text.buffers()
    if not data:
        return False
    starts = np.frombuffer(offsets, np.int32, len(text) + 1, text.offset * 4)
    signed = np.frombuffer(data, np.int8)  # bytes beyond ASCII come out negative
    ends = (signed.take(places, mode="clip") for places in (starts, starts - 1))
    return signed.min() <= ord(" ") and any(each.min() <= ord(" ") for each in ends)


def _column_names(titles: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for index, title in enumerate(titles):
        name = title or f"Column {column_letters(index)}"
        while name in names:
            name = f"{name} ({column_letters(index)})"
        names[name] = None
    return list(names)


def _refuse_surplus(surplus: list[pa.ChunkedArray], widths: Ints, width: int, header_row: int) -> None:
    if surplus and len(rows := np.flatnonzero(_has_a_filled_cell(surplus))):
        raise InputError(
            f"Row {rows[0] + header_row + 1} has {widths[rows[0]]} cells but the header has {width}. "
            "Put quotes round any value that holds the separator, such as a comma."
        )
