"""A table of text under its header, whatever file it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forecastlab.checks import InputError, Ints
from forecastlab.corrections import listed, quoted
from forecastlab.reading import limits, vocabulary


@dataclass(frozen=True)
class Grid:
    """Every cell of a source as text, from row 1 down."""

    columns: list[pa.ChunkedArray]
    widths: Ints | None = None
    """How many cells each row was written with, where that varies."""
    from_workbook: bool = False

    @cached_property
    def top(self) -> list[list[str]]:
        tops = (column[: limits.TOP_ROWS].to_pylist() for column in self.columns)
        return [[cell.strip() for cell in row] for row in zip(*tops, strict=True)]


@dataclass(frozen=True)
class Sheet:
    cells: dict[str, pa.ChunkedArray]
    """Trimmed text by column name, without the rows that are wholly empty."""
    rows: Ints
    """The number that a spreadsheet shows beside each row."""
    header_row: int
    from_workbook: bool = False
    notes: tuple[str, ...] = ()
    excluded: pd.Series | None = None
    """The reason, for each row that is known from the start not to count."""

    @classmethod
    def from_grid(cls, grid: Grid, header_row: int | None = None) -> Self:
        if not any(map(any, grid.top)):
            raise InputError("The file is empty.")
        if header_row is None:
            header_row = _find_header(grid.top)
        elif header_row > len(grid.top):
            raise InputError(f"The header must be within the first {len(grid.top)} rows; got row {header_row}.")
        header = grid.top[header_row - 1] if header_row else [""] * len(grid.columns)
        body = [_trimmed(column[header_row:]) for column in grid.columns]
        filled = [pc.not_equal(column, "") for column in body]
        keep = reduce(pc.or_, filled).to_numpy()
        if not keep.any():
            raise InputError(f"The file has a header in row {header_row} but no rows under it.")

        rows = np.arange(header_row + 1, header_row + 1 + len(keep))[keep]
        notes = []
        if any(map(any, grid.top[: max(header_row - 1, 0)])):
            notes.append(f"The table starts at row {header_row}; the text above it is left out.")
        if grid.widths is not None and header_row:
            width = grid.widths[header_row - 1]
            _refuse_surplus(filled[width:], grid.widths[header_row:], width, header_row)
            if len(short := rows[grid.widths[rows - 1] < width]):
                notes.append(f"Rows shorter than the header, from row {short[0]}, are read as ending in empty cells.")
        cells = {
            name: column if keep.all() else column.filter(keep)
            for name, title, column, used in zip(_column_names(header), header, body, filled, strict=True)
            if title or pc.any(used).as_py()
        }
        return cls(cells, rows, header_row, grid.from_workbook, tuple(notes))

    @property
    def names(self) -> list[str]:
        return list(self.cells)

    def __getitem__(self, name: str) -> pd.Series:
        return self.stacked([name])

    def stacked(self, names: Sequence[str]) -> pd.Series:
        """The columns end to end."""
        chunks = [chunk for name in names for chunk in self.cells[name].chunks]
        return pd.Series(pa.chunked_array(chunks, pa.large_string()), dtype="str")

    def row(self, position: int) -> dict[str, str]:
        return {name: column[position].as_py() for name, column in self.cells.items()}

    def with_columns(self, columns: dict[str, pd.Series]) -> Self:
        return replace(self, cells=self.cells | {name: as_text(column) for name, column in columns.items()})

    def find(self, name: str) -> str | None:
        """The column of that name, whatever its letter case and punctuation."""
        if name in self.cells:
            return name
        wanted = vocabulary.words_in(name)
        return next((own for own in self.cells if wanted and vocabulary.words_in(own) == wanted), None)

    def require(self, name: str) -> str:
        if (found := self.find(name)) is None:
            raise InputError(f"There is no column {quoted(name)}. The columns are {listed(self.names, 20)}.")
        return found


_PADDING = " \t\r\n\0\xa0\u2009\u200b\u202f\u3000\ufeff"


def as_text(values: pd.Series | Sequence[str]) -> pa.ChunkedArray:
    return pa.chunked_array(pa.array(values, pa.large_string()) if len(values) else [], pa.large_string())


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    chunks = [pc.utf8_trim(chunk, _PADDING) if _may_be_padded(chunk) else chunk for chunk in column.chunks]
    return pa.chunked_array(chunks, column.type)


def _may_be_padded(text: pa.Array) -> bool:
    """Trimming copies the text, so first see if any cell starts or ends on a byte that is not plainly visible."""
    _, offsets, data = text.buffers()
    if not data:
        return False
    starts = np.frombuffer(offsets, np.int64, len(text) + 1, text.offset * 8)
    signed = np.frombuffer(data, np.int8)  # bytes beyond ASCII come out negative
    return min(signed.take(starts, mode="clip").min(), signed.take(starts - 1, mode="clip").min()) <= ord(" ")


def _find_header(top: list[list[str]]) -> int:
    """The first row that names known columns, else the first that is about as full as any, unless it holds data."""
    filled = [sum(map(bool, row)) for row in top]
    first_full = next(index for index, count in enumerate(filled) if count > max(filled) / 2)
    for index, row in enumerate(top[: first_full + 10]):
        if vocabulary.known_names(row) >= 1 + (index != first_full) and not _holds_data(row):
            return index + 1
    if first_full and filled[first_full - 1] and not top[first_full - 1][0]:
        first_full -= 1  # a short header with an empty corner
    return 0 if _holds_data(top[first_full]) else first_full + 1


def _holds_data(row: list[str]) -> bool:
    values = [cell for cell in row if re.fullmatch(r"(?i)\d*[.,]?\d+ ?%?|yes|true|false", cell)]
    if vocabulary.known_names(row) and len(values) != 1 and all(map(str.isdecimal, values)):
        return False
    numbered = len(values) > 1 and all(map(str.isdecimal, values)) and all(len(value) < 10 for value in values)
    if numbered and all(int(after) == int(before) + 1 for before, after in pairwise(values)) and values[0] != "0":
        return False
    return bool(values) and vocabulary.known_names(row) < 2


def _column_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for index, title in enumerate(header):
        name = title or f"Column {_letters(index)}"
        while name in names:
            name = f"{name} ({_letters(index)})"
        names[name] = None
    return list(names)


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _refuse_surplus(filled: list[pa.ChunkedArray], widths: Ints, width: int, header_row: int) -> None:
    if filled and len(surplus := np.flatnonzero(reduce(pc.or_, filled).to_numpy())):
        raise InputError(
            f"Row {surplus[0] + header_row + 1} has {widths[surplus[0]]} cells but the header has {width}. "
            "Put quotes round any value that holds the separator, such as a comma."
        )
