"""A column of cells, and what they mean. Typed cells stay typed, and each distinct text is worked out once."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from propcache.api import cached_property  # the standard one makes threads queue, before Python 3.12

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import compact
from forecastlab.records.reading import vocabulary

Labels: TypeAlias = "pd.Categorical[Any]"
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$"
PERCENT_SIGN = r"(?i:%|％|per ?cent)$"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# What a spreadsheet would run or rewrite: formulas, numbers such as 007 and 1e5, dates, times and truth values.
_FRAGILE = rf"(?is)'*(?:[=+\-@\t\r].*|[$(.]?\d[\d.,:/%e+\-) ]*|{_MONTH}[ \-]?\d+|\d+[ \-]?{_MONTH}|true|false)"
_PLAIN_INTEGER = r"0|[1-9]\d{0,10}"
_TASTE, _BLOCK = 200, 10_000


class Coded(NamedTuple):
    """Each cell's place among the distinct texts, and those texts."""

    codes: np.ndarray
    values: pd.Series

    def take(self, places: Ints | slice) -> "Coded":
        return Coded(self.codes[places], self.values)

    def at(self, place: int) -> str:
        return self.values.iloc[self.codes[place]]


@dataclass(frozen=True, eq=False)
class Column:
    cells: pa.ChunkedArray

    @classmethod
    def of(cls, text: Any) -> Self:
        return cls(text_array(text))

    @classmethod
    def stacked(cls, columns: Sequence["Column"]) -> "Column":
        """End to end: as numbers if all are, and otherwise as text."""
        if len(columns) == 1:
            return columns[0]
        numeric = bool(columns) and all(column.is_numeric for column in columns)
        parts = [each.cells.cast(pa.float64(), safe=False) if numeric else as_text(each.cells) for each in columns]
        kind = pa.float64() if numeric else pa.string()
        return cls(pa.chunked_array([chunk for part in parts for chunk in part.chunks], kind))

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, place: int) -> str:
        return as_text(self.cells.slice(place, 1))[0].as_py()

    def take(self, places: Ints) -> "Column":
        return Column(self.cells.take(pa.array(places)))

    @property
    def is_numeric(self) -> bool:
        return pa.types.is_integer(self.cells.type) or pa.types.is_floating(self.cells.type)

    @property
    def is_text(self) -> bool:
        return self.cells.type == pa.string()

    @property
    def text(self) -> pd.Series:
        return pd.Series(as_text(self.cells), dtype="str")

    @cached_property
    def coded(self) -> Coded:
        encoded = pc.dictionary_encode(self.cells, null_encoding="encode").combine_chunks()
        return Coded(encoded.indices.to_numpy(), Column(pa.chunked_array([encoded.dictionary])).text)

    @property
    def numbers(self) -> Floats:
        """NaN where there is none."""
        return self._plain_numbers if self._plain_numbers is not None else self._loose_numbers

    @property
    def is_plain_numbers(self) -> bool:
        """Whether every cell is a bare number, so that none needs a closer look."""
        return self._plain_numbers is not None

    @cached_property
    def _plain_numbers(self) -> Floats | None:
        try:
            _cast(self.cells.slice(0, _TASTE))  # Arrow is slow to fail, so it gets a taste before it gets the lot
            value = _cast(self.cells)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            return None
        return np.where(np.isinf(value), np.nan, value) if np.isinf(value).any() else value

    @cached_property
    def _loose_numbers(self) -> Floats:
        return numbers(self.coded.values)[self.coded.codes]

    @cached_property
    def iso_times(self) -> pa.ChunkedArray | None:
        """None unless every cell is a time in ISO form."""
        for kind in (pa.timestamp("ms"), pa.timestamp("ns"), pa.timestamp("ns", "UTC")):
            with suppress(pa.ArrowInvalid):
                self.cells.slice(0, _TASTE).cast(kind)
                return self.cells.cast(kind)
        return None

    @cached_property
    def labels(self) -> Labels:
        """Names as sorted categories. They stay text: NA and 007 are names like any other."""
        codes, values = self.coded
        merged, names = _in_order(unprotect(_normalized(values, "NFC")))
        return as_labels(merged, names)[codes]

    def among(self, words: Collection[str]) -> Mask:
        return is_among(self.coded.values, words)[self.coded.codes]

    def empty(self, missing: Sequence[str] | None = None) -> Mask:
        if self.is_numeric and not missing:
            return np.asarray(pc.is_null(self.cells, nan_is_null=True))
        return is_empty(self.coded.values, missing)[self.coded.codes]


def as_labels(codes: Ints, names: pd.Index) -> Labels:
    """The names must differ. To check that, pandas would make a Python string of each, and keep them all."""
    kind = pd.CategoricalDtype._from_fastpath(names, ordered=False)  # type: ignore[attr-defined]
    return pd.Categorical.from_codes(codes, dtype=kind, validate=False)


def text_array(values: Any) -> pa.ChunkedArray:
    return pa.chunked_array(pa.array(values, pa.string()) if len(values) else [], pa.string())


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if cells.type == pa.string():
        return cells.fill_null("") if cells.null_count else cells
    if pa.types.is_timestamp(cells.type):
        cells = cells.cast(pa.timestamp("s"), safe=False)
    return cells.cast(pa.string()).fill_null("")


def matches(text: pd.Series, pattern: str) -> Mask:
    """Straight to Arrow: pandas hands most patterns to Python, a cell at a time."""
    return np.asarray(pc.match_substring_regex(pa.array(text, pa.large_string()), pattern), bool)


def replaced(text: pd.Series, pattern: str, replacement: str) -> pd.Series:
    cells = pa.array(text, pa.large_string())
    return pd.Series(pc.replace_substring_regex(cells, pattern, replacement), text.index, "str")


def numbers(text: pd.Series) -> Floats:
    """NaN where the text is no number. A decimal comma is a point, and a closing % sign is passed over."""
    bare = replaced(_normalized(text, "NFKC"), rf"\s*{PERCENT_SIGN}", "").str.replace(",", ".").str.replace("−", "-")
    value = _cast(pa.array(bare.where(matches(bare, _NUMBER)), pa.large_string()))
    return np.where(np.isfinite(value), value, np.nan)


def is_among(text: pd.Series, words: Collection[str]) -> Mask:
    wanted = pa.array([word.strip().lower() for word in words], pa.large_string())
    return np.asarray(pc.is_in(pc.utf8_lower(pa.array(text, pa.large_string())), wanted), bool)


def is_empty(text: pd.Series, missing: Sequence[str] | None = None) -> Mask:
    empty = is_among(text, (*vocabulary.EMPTY, *(missing or ())))
    return empty | np.isin(numbers(text), numbers(pd.Series(missing, dtype="str"))) if missing else empty


def comparable(text: Any) -> pd.Series:
    """Text without the differences that people do not mean: letter case, spacing, the form of accents, 12.0 for 12."""
    lower = _normalized(unprotect(pd.Series(text, dtype="str")), "NFKC").str.lower()
    return replaced(replaced(lower, r"\s\s+|[\t\r\n]", " "), r"^(\d+)\.0$", r"\1")


def joined(columns: Sequence[pd.Series]) -> pd.Series:
    return reduce(lambda left, right: (left + " · " + right).where((left != "") & (right != ""), left + right), columns)


def combinations(columns: Sequence[Column]) -> Ints:
    """A number, from 0 without gaps, for each combination of values."""
    codes = np.zeros(len(columns[0]), np.intp)
    for column in columns:
        own, values = column.coded
        size = (codes.max(initial=0) + 1) * len(values)
        codes = codes * len(values) + own
        codes = compact(codes, size)[0] if size <= 4 * codes.size else pd.factorize(codes)[0]
    return codes


def identities(columns: Sequence[Column], *, in_full: bool = False) -> Labels:
    """A label for each combination of values: the first column's, with the others' only where it alone is unclear."""
    if len(columns) == 1:
        return columns[0].labels
    codes = combinations(columns)
    example = np.empty(codes.max() + 1, np.intp)
    example[codes] = np.arange(codes.size)
    label, *others = (column.take(example).text for column in columns)
    for other in others:
        unclear = in_full | (other.groupby(label).transform("nunique") > 1) | (label == "")
        label = label.mask(unclear, joined([label, other]))
    return Column.of(label).labels[codes]


def mentions_percent(header: str) -> bool:
    """True of "Chance (%)", but not of "Will inflation pass 3%?"."""
    return bool(re.search(r"(?i)[(\[][^()\[\]]{0,3}(?:100 ?)?(?:%|percent)[)\]]|(?<!\d)(?<!\d )%\W{0,3}$|^%", header))


def unprotect(text: pd.Series) -> pd.Series:
    """Take off the apostrophes that our CSV downloads add."""
    marked = text[text.str.startswith("'")]
    bare = marked.str[1:]
    return text if marked.empty else text.mask(text.index.isin(bare.index[is_fragile(bare)]), bare)


def is_fragile(text: pd.Series) -> pd.Series:
    return text.str.fullmatch(_FRAGILE) & ~text.str.fullmatch(_PLAIN_INTEGER)


def _cast(cells: Any) -> Floats:
    return np.asarray(cells.cast(pa.float64(), safe=False))


def _in_order(text: pd.Series) -> tuple[Ints, pd.Index]:
    """As `pd.factorize(text, sort=True)`, without its hashing, which gains nothing on texts that hardly repeat."""
    cells = pa.array(text, pa.large_string())
    order = pc.sort_indices(cells).to_numpy()
    cells, codes = cells.take(order), np.empty(len(text), np.intp)
    is_new = np.append(True, pc.not_equal(cells[1:], cells[:-1]))[: len(text)]
    codes[order] = np.cumsum(is_new) - 1
    return codes, pd.Index(cells if is_new.all() else cells.filter(is_new), dtype="str")


def _normalized(text: pd.Series, form: Any) -> pd.Series:
    """In that Unicode form, with plain spaces for those that do not break."""
    if (is_plain := text.str.isascii()).all():
        return text
    # A block at a time, as the texts pass through Python, where each takes several times the room.
    foreign = text[~is_plain]
    blocks = (foreign.iloc[start : start + _BLOCK] for start in range(0, len(foreign), _BLOCK))
    return text.where(is_plain, pd.concat(block.str.normalize(form).str.replace("\xa0", " ") for block in blocks))
