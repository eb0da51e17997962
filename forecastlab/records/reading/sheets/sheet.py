"""A table of cells under its header, whatever file it came from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from propcache.api import cached_property

from forecastlab.core.checks import InputError, Ints, Mask
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.reading import limits, vocabulary
from forecastlab.records.reading.sheets.cells import Column, as_text, stored_once

_PERCENT = re.compile(r"(?i)[(\[][^()\[\]]{0,3}(?:100 ?)?(?:%|percent)[)\]]|(?<!\d)(?<!\d )%\W{0,3}$|^%")
"""Found in "Chance (%)", but not in "Will inflation pass 3%?"."""
_VALUE = re.compile(r"[-+−]?\d*[.,]?\d+ ?%?")
_NEARBY, _AT_EACH_END = 15, 100


class Grid(NamedTuple):
    """Every cell of a source, from row 1 down."""

    columns: list[pa.ChunkedArray]
    widths: Ints | None = None
    """How many cells each row was written with, where that varies."""
    names: list[str] | None = None
    """Row 1 of a source whose columns have types. They then start at row 2."""
    saved: str | None = None
    """When an export says that it was made."""
    notes: tuple[str, ...] = ()

    def top(self, most: int = limits.TOP_ROWS) -> list[list[str]]:
        tops = (as_text(column.slice(0, most)).to_pylist() for column in self.columns)
        names = [Column.of(self.names).text.tolist()] if self.names else []
        return [*names, *map(list, zip(*tops, strict=True))]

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
                codes, values = Column(columns[index]).coded
                codes = np.where(np.arange(codes.size) == row, len(values), codes)
                columns[index] = stored_once(codes, pa.array([*values, value]))
        return self._replace(columns=columns, names=names or None)


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, Column]
    """Without the rows that are wholly empty."""
    rows: Ints
    """The number that a spreadsheet shows beside each row."""
    places: dict[str, int] = field(default_factory=dict)
    """Where each column stands in the source, from 0. One that was worked out from an export has no place."""
    header_row: int = 1
    in_percent: frozenset[str] = frozenset()
    """The columns whose header says so."""
    not_data: dict[str, Ints] = field(default_factory=dict)
    """The positions of rows that hold no forecasts under any reading, by their reason."""
    notes: tuple[str, ...] = ()
    saved: str | None = None

    @classmethod
    def from_grid(cls, grid: Grid, header_row: int | None = None) -> Self:
        top = grid.top()
        if not any(map(any, top)):
            raise InputError("The file is empty.")
        if grid.names and not all(Column(column).is_text for column in grid.columns):
            header_row = header_row or 1
        if header_row is None:
            header_row = _find_header(top)
        elif header_row > len(top):
            raise InputError(f"The header must be within the first {len(top)} rows; got row {header_row}.")
        header_row = max(header_row, bool(grid.names))
        titles, banners = _titles_at(top, header_row)
        body = [column[header_row - bool(grid.names) :] for column in grid.columns]
        keep = _has_a_filled_cell(body)
        if not keep.any():
            raise InputError(f"The file has a header in row {header_row} but no rows under it.")

        whole, rows = keep.all(), np.arange(header_row + 1, header_row + 1 + keep.size)
        notes = list(grid.notes)
        if any(map(any, top[: max(header_row - 1 - any(banners), 0)])):
            notes.append(f"The table starts at row {header_row}; the text above it is left out.")
        if grid.widths is not None and header_row:
            width = grid.widths[header_row - 1]
            _refuse_split_values(body[width:], grid.widths[header_row:], width, header_row)
            if len(short := rows[keep & (grid.widths[header_row:] < width)]):
                notes.append(f"Rows shorter than the header, from row {short[0]}, are read as ending in empty cells.")
        places = {
            name: at for at, name in enumerate(_names(titles)) if titles[at] or _has_a_filled_cell([body[at]]).any()
        }
        columns = {name: Column(body[at] if whole else body[at].filter(keep)) for name, at in places.items()}
        percent = frozenset(name for name, at in places.items() if any(map(_PERCENT.search, (titles[at], banners[at]))))
        rows = rows if whole else rows[keep]
        again = _repeated_headers(columns, [titles[at] for at in places.values()], rows)
        return cls(columns, rows, places, header_row, percent, again, tuple(notes), grid.saved)

    @cached_property
    def names(self) -> list[str]:
        return list(self.columns)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def with_columns(self, columns: Mapping[str, Column]) -> Self:
        return replace(self, columns=self.columns | dict(columns))

    def excerpt(self, rows: Sequence[int]) -> Self:
        """The first few rows and these, with long texts cut short. It keeps none of the rest alive."""
        places = np.union1d(np.arange(len(self.rows))[:5], np.flatnonzero(np.isin(self.rows, rows)))
        cut = {
            name: pc.utf8_slice_codeunits(as_text(own.sample(places).cells), 0, 80)
            for name, own in self.columns.items()
        }
        return replace(self, columns={name: Column(cut[name]) for name in cut}, rows=self.rows[places], not_data={})

    def letters(self, name: str) -> str:
        return column_letters(self.places[name]) if name in self.places else ""

    def address(self, name: str, row: int) -> str | None:
        return f"{self.letters(name)}{row}" if name in self.places else None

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

    def spanned(self, name: str) -> list[str]:
        """The column of that name, or those within letters such as C:K."""
        if name not in self.columns and (ends := re.fullmatch(r"([A-Z]{1,4}):([A-Z]{1,4})", name)):
            first, last = map(column_number, ends.groups())
            if within := [own for own, place in self.places.items() if first <= place + 1 <= last]:
                return within
        return [self.require(name)]


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters[:6].upper())))


def _has_a_filled_cell(columns: Sequence[pa.ChunkedArray]) -> Mask:
    filled = np.zeros(len(columns[0]), bool)
    for column in columns:
        filled |= ~Column(column).equals("")
        if filled.all():
            break
    return filled


def _repeated_headers(columns: dict[str, Column], titles: list[str], rows: Ints) -> dict[str, Ints]:
    """One that differs is refused: the cells below it would be read under the wrong headings."""
    first, last = next(iter(columns)), next(reversed(columns))
    again = np.flatnonzero(columns[last].equals(last))
    again = again[columns[first].sample(again).among([*columns, ""])] if again.size else again
    for title, column in zip(titles, columns.values(), strict=True) if again.size else ():
        if title and (other := again[~column.sample(again).among([title, ""])]).size:
            raise InputError(
                f"Row {rows[other[0]]} heads another table, with {quoted(column[other[0]])} where the first has "
                f"{quoted(title)}. Put all the rows under one header."
            )
    return {"repeated header": again} if again.size else {}


def _names(titles: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for index, title in enumerate(titles):
        name = title or f"Column {column_letters(index)}"
        while name in names:
            name = f"{name} ({column_letters(index)})"
        names[name] = None
    return list(names)


def _refuse_split_values(surplus: list[pa.ChunkedArray], widths: Ints, width: int, header_row: int) -> None:
    """Words past the last heading are a remark. A number or an outcome there was pushed along by a stray separator."""
    for column in map(Column, surplus):
        if len(rows := np.flatnonzero(~np.isnan(column.numbers) | ~np.isnan(column.verdicts))):
            raise InputError(
                f"Row {rows[0] + header_row + 1} has {widths[rows[0]]} cells but the header has {width}. "
                "Put quotes round any value that holds the separator, such as a comma."
            )


def _find_header(top: list[list[str]]) -> int:
    """Its number, or 0 for none. It is a full row of words, with known names if any has them, above the data."""
    filled = [sum(map(bool, row)) for row in top]
    first_full = next(index for index, count in enumerate(filled) if count > max(filled) / 2)
    rows = [index for index, count in enumerate(filled[: first_full + _NEARBY]) if count]
    ends = {index: top[index][:_AT_EACH_END] + top[index][_AT_EACH_END:][-_AT_EACH_END:] for index in rows}
    holds_data = {index: _holds_data(ends[index]) for index in rows}
    for above, index in pairwise(rows):
        # Under a row of words that is as full, numbers are data, even beside cells such as Model and Y.
        if filled[above] >= filled[index] and not _values_in(ends[above]) and _values_in(ends[index]):
            holds_data[index] = True
    known = {index: vocabulary.known_names(ends[index]) for index in rows}
    above_data = {index for index, following in pairwise(rows) if holds_data[following]}
    first_data = next((index for index in rows if holds_data[index] and filled[index] > max(filled) / 2), len(top))

    def may_be(index: int) -> bool:
        has_corner = index in above_data and not top[index][0]
        return known[index] > 1 or (index < first_data and (filled[index] > max(filled) / 2 or has_corner))

    if not (candidates := [index for index in rows if not holds_data[index] and may_be(index)]):
        return 0
    best = max(candidates, key=lambda index: (known[index] > 1, filled[index], index in above_data, -index))
    return best + 1 + (best + 1 in above_data and _is_banner(top[best], top[best + 1]))


def _titles_at(top: list[list[str]], header_row: int) -> tuple[list[str], list[str]]:
    """Each column's title, and any banner above it: a cell that was merged over several columns."""
    blank = [""] * len(top[0])
    titles = top[header_row - 1] if header_row else blank
    if header_row < 2 or not _is_banner(above := top[header_row - 2], titles):
        return titles, blank
    banners: list[str] = list(accumulate(above, lambda before, cell: cell or before, initial=""))[1:]
    unclear = len(named := [title for title in titles if title]) > len(set(named))
    return [
        f"{banner} {title}".strip() if title and unclear and banner != title else title or upper
        for title, upper, banner in zip(titles, above, banners, strict=True)
    ], banners


def _is_banner(upper: list[str], lower: list[str]) -> bool:
    """Whether two rows make one header: the upper spans titles of the lower, and names a column that it does not."""
    spans = any(
        not after and left and right for (_, after), (left, right) in zip(pairwise(upper), pairwise(lower), strict=True)
    )
    alone = any(above and below in ("", above) for above, below in zip(upper, lower, strict=True))
    titles = [title for title in lower if title]
    repeats = len(set(titles)) < len(titles)
    return spans and (alone or repeats) and sum(map(bool, upper)) > 1 and not (_holds_data(lower) or _holds_data(upper))


def _values_in(row: list[str]) -> list[str]:
    return [cell for cell in row if _VALUE.fullmatch(cell)]


def _holds_data(row: list[str]) -> bool:
    if not (values := _values_in(row)):
        return False
    known, whole = vocabulary.known_names(row), all(value.isdecimal() and len(value) < 10 for value in values)
    if known > 1 or (known and whole and len(values) > 1):
        return False
    # Questions may be numbered 1, 2, 3, and classes 0, 1, 2.
    counts_up = whole and all(int(after) == int(before) + 1 for before, after in pairwise(values))
    return not (counts_up and len(values) > 1 and values != ["0", "1"])
