"""A column of cells, and what they mean. Typed cells stay typed, and each distinct text is worked out once."""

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
from forecastlab.core.wording import TEXT_DIRECTION
from forecastlab.records.reading import limits, vocabulary

Labels: TypeAlias = "pd.Categorical[Any]"

VOID = 0.5
"""The outcome of a question that is not scored. That of an unresolved one is NaN."""
PERCENT_SIGN = r"(?i:%|％|per ?cent)$"
_PADDING = " \t\r\n\0\xa0\u2009\u200b\u202f\u3000\ufeff"
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_FRAGILE = rf"(?is)'*(?:[=+\-@\t\r].*|[$(.]?\d[\d.,:/%e+\-) ]*|{_MONTH}[ \-]?\d+|\d+[ \-]?{_MONTH}|true|false)"
_TASTE, _BLOCK, _MOST_SPELLINGS = 200, 10_000, 100_000


class Coded(NamedTuple):
    """Each cell's place among the distinct texts, and those texts."""

    codes: np.ndarray
    values: pd.Series


@dataclass(frozen=True, eq=False)
class Column:
    cells: pa.ChunkedArray
    """Numbers, dates, times or text. The text may be a dictionary, which is never expanded whole."""

    @classmethod
    def of(cls, text: Any) -> Self:
        return cls(text_array(text))

    @classmethod
    def stacked(cls, columns: Sequence["Column"]) -> "Column":
        """End to end: as numbers if all are, and otherwise as text."""
        if all(column.is_numeric for column in columns):
            parts = [column.cells.cast(pa.float64(), safe=False) for column in columns]
        else:
            parts = [column.cells if column.is_text else as_text(column.cells) for column in columns]
        if any(map(_is_dictionary, parts)):
            parts = [part.dictionary_encode() for part in parts]
        return cls(pa.chunked_array([chunk for part in parts for chunk in part.chunks], parts[0].type))

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, place: int) -> str:
        return as_text(self.cells.slice(place, 1))[0].as_py()

    def take(self, places: Ints) -> "Column":
        """A masked place gives an empty cell."""
        return Column(self.cells.take(pa.array(places)))

    def sample(self, rising: Ints) -> "Column":
        """As `take`, without its first joining all the chunks."""
        starts = np.cumsum([0, *map(len, self.cells.chunks)])
        parts = zip(self.cells.chunks, starts, np.split(rising, np.searchsorted(rising, starts[1:-1])), strict=False)
        return Column(pa.chunked_array([chunk.take(own - start) for chunk, start, own in parts], self.cells.type))

    @property
    def is_numeric(self) -> bool:
        return pa.types.is_integer(self.cells.type) or pa.types.is_floating(self.cells.type)

    @property
    def is_text(self) -> bool:
        return self.cells.type == pa.string() or _is_dictionary(self.cells)

    @property
    def text(self) -> pd.Series:
        if _is_dictionary(self.cells):
            limits.check_bytes(int(self.coded.values.str.len().to_numpy()[self.coded.codes].sum()), unpacked=True)
        return pd.Series(as_text(self.cells), dtype="str")

    @cached_property
    def coded(self) -> Coded:
        whole = self.cells.combine_chunks() if _is_dictionary(self.cells) else None
        encoded = pc.dictionary_encode(self.cells if whole is None else whole.indices, null_encoding="encode")
        encoded = encoded.combine_chunks() if whole is None else encoded
        values = encoded.dictionary if whole is None else whole.dictionary.take(encoded.dictionary)
        return Coded(encoded.indices.to_numpy(), pd.Series(as_text(pa.chunked_array([values])), dtype="str"))

    @cached_property
    def numbers(self) -> Floats:
        """NaN where there is none."""
        return self.plain_numbers if self.plain_numbers is not None else numbers(self.coded.values)[self.coded.codes]

    @cached_property
    def plain_numbers(self) -> Floats | None:
        """None unless every cell is a bare number, so that none needs a closer look."""
        if _is_dictionary(self.cells):
            return None
        try:
            _cast(self.cells.slice(0, _TASTE))  # Arrow is slow to fail, so it gets a taste before it gets the lot
            value = _cast(self.cells)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            return None
        return np.where(np.isinf(value), np.nan, value) if np.isinf(value).any() else value

    @property
    def verdicts(self) -> Floats:
        return verdicts(spelled(self.coded.values))[self.coded.codes]

    @cached_property
    def iso_times(self) -> pa.ChunkedArray | None:
        """None unless every cell is a time in ISO form."""
        kinds = (pa.timestamp("ms"), pa.timestamp("ns"), pa.timestamp("ns", "UTC"))
        for kind in kinds if self.cells.type == pa.string() else ():
            with suppress(pa.ArrowInvalid):
                self.cells.slice(0, _TASTE).cast(kind)
                return self.cells.cast(kind)
        return None

    @cached_property
    def labels(self) -> Labels:
        """Names as sorted categories. They stay text: NA and 007 are names like any other."""
        codes, values = self.coded
        return as_labels(*pd.factorize(_unprotected(_normalized(values, "NFC")), sort=True))[codes]

    @cached_property
    def identities(self) -> Labels:
        """The labels, each in its most common spelling, or else its first. Codes such as aB3 and Ab3 stay apart."""
        labels, names = self.labels, pd.Series(self.labels.categories)
        if len(names) > _MOST_SPELLINGS or (key := comparable(names)).is_unique:
            return labels
        is_code = matches(names, r"^[A-Za-z\d]+[A-Z][A-Za-z\d]*$") & matches(names, r"[a-z].*\d|\d.*[a-z]")
        by_use = pd.Series(labels.codes).value_counts(sort=False).sort_values(ascending=False, kind="stable").index
        usual = names.iloc[by_use].groupby([key, pd.Series(is_code)]).transform("first").sort_index()
        return Column.of(usual.mask(is_code, names)).labels[labels.codes]

    def equals(self, text: str) -> Mask:
        if _is_dictionary(self.cells):
            return (self.coded.values == text).to_numpy()[self.coded.codes]
        if self.is_text:
            return np.asarray(pc.equal(as_text(self.cells), text))
        return np.asarray(pc.is_null(self.cells)) & (not text)

    def among(self, words: Collection[str]) -> Mask:
        return is_among(self.coded.values, words)[self.coded.codes]

    def empty(self, missing: Sequence[str] | None = None) -> Mask:
        if self.is_numeric and not missing:
            return np.asarray(pc.is_null(self.cells, nan_is_null=True))
        return is_empty(self.coded.values, missing)[self.coded.codes]


def as_labels(codes: Ints, names: pd.Index) -> Labels:
    """The names must differ. Where pandas lets us, we skip its check of that, which makes a Python string of each."""
    kind = getattr(pd.CategoricalDtype, "_from_fastpath", pd.CategoricalDtype)(names, ordered=False)
    return pd.Categorical.from_codes(codes, dtype=kind, validate=False)


def text_array(values: Any) -> pa.ChunkedArray:
    return pa.chunked_array(pa.array(values, pa.string()) if len(values) else [], pa.string())


def stored_once(codes: Any, texts: pa.Array) -> pa.ChunkedArray:
    """The texts at these places, as a dictionary."""
    distinct = texts.cast(pa.string()).fill_null("").dictionary_encode()
    return pa.chunked_array([pa.DictionaryArray.from_arrays(distinct.indices.take(codes), distinct.dictionary)])


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """All text comes out through here, so this is where it loses its padding."""
    if pa.types.is_timestamp(cells.type):
        cells = cells.cast(pa.timestamp("s"), safe=False)
    chunks = (chunk.fill_null("") if chunk.null_count else chunk for chunk in cells.cast(pa.string()).chunks)
    return pa.chunked_array(
        [pc.utf8_trim(own, _PADDING) if _may_be_padded(own) else own for own in chunks], pa.string()
    )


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
    """Text without the differences that people do not mean: letter case, spacing, a closing mark, 12.0 for 12."""
    lower = _normalized(_unprotected(pd.Series(text, dtype="str")), "NFKC").str.lower()
    return replaced(replaced(lower, r"\s\s+|[\t\r\n]", " "), r"^(\d+)\.0$|([^\s.?!]) ?[.?!]+$", r"\1\2")


def spelled(values: pd.Series) -> pd.Series:
    """One spelling for 1, 1.0 and 1,00, and one for Yes and YES."""
    number = pd.Series(numbers(values), values.index, "float64[pyarrow]")
    words = comparable(values).str.strip("*\ufe0f")
    return words.mask(number.notna(), number.astype("str").str.removesuffix(".0"))


def verdicts(spellings: pd.Series) -> Floats:
    """1, 0, `VOID`, or NaN for anything else."""
    kinds = (vocabulary.YES, vocabulary.NO, vocabulary.VOID)
    return np.select([is_among(spellings, words) for words in kinds], [1.0, 0.0, VOID], np.nan)


def joined(columns: Sequence[pd.Series]) -> pd.Series:
    return reduce(lambda left, right: (left + " · " + right).where((left != "") & (right != ""), left + right), columns)


def combinations(parts: Sequence[Labels]) -> Ints:
    """A number, from 0 without gaps, for each combination of labels."""
    codes = np.zeros(len(parts[0]), np.intp)
    for part in parts:
        size = (codes.max(initial=0) + 1) * (len(part.categories) + 1)
        codes = codes * (len(part.categories) + 1) + part.codes + 1
        codes = compact(codes, size)[0] if size <= 4 * codes.size else pd.factorize(codes)[0]
    return codes


def combined(parts: Sequence[Labels], *, in_full: bool = False) -> Labels:
    """A label for each combination: the first part's, with the others' only where it alone is unclear."""
    if len(parts) == 1:
        return parts[0]
    codes = combinations(parts)
    example = np.empty(codes.max() + 1, np.intp)
    example[codes] = np.arange(codes.size)
    label, *others = (column_of(part[example]).text for part in parts)
    for other in others:
        unclear = in_full | (other.groupby(label).transform("nunique") > 1) | (label == "")
        label = label.mask(unclear, joined([label, other]))
    return Column.of(label).labels[codes]


def column_of(labels: Labels) -> Column:
    return Column(stored_once(np.ma.masked_less(labels.codes, 0), text_array(labels.categories).combine_chunks()))


def is_fragile(text: pd.Series) -> pd.Series:
    """What a spreadsheet would run or rewrite: formulas, numbers such as 007 and 1e5, dates and truth values."""
    return text.str.fullmatch(_FRAGILE) & ~text.str.fullmatch(r"0|[1-9]\d{0,10}")


def _unprotected(text: pd.Series) -> pd.Series:
    """Without the apostrophes that our CSV downloads put before fragile text."""
    if not (is_marked := text.str.startswith("'")).any():
        return text
    return text.mask(is_marked & is_fragile(text.str[1:]), text.str[1:])


def _is_dictionary(cells: pa.ChunkedArray) -> bool:
    return pa.types.is_dictionary(cells.type)


def _cast(cells: Any) -> Floats:
    return np.asarray(cells.cast(pa.float64(), safe=False))


def _may_be_padded(text: pa.Array) -> bool:
    """Trimming copies the text, so first see if any cell starts or ends on a byte that is not plainly visible."""
    _, offsets, data = text.buffers()
    if not data:
        return False
    starts = np.frombuffer(offsets, np.int32, len(text) + 1, text.offset * 4)
    signed = np.frombuffer(data, np.int8)  # bytes beyond ASCII come out negative
    ends = (signed.take(places, mode="clip") for places in (starts, starts - 1))
    return signed[starts[0] : starts[-1]].min(initial=127) <= ord(" ") and any(each.min() <= ord(" ") for each in ends)


def _normalized(text: pd.Series, form: Any) -> pd.Series:
    """In that Unicode form, with plain spaces, and without the marks that would turn a sentence round it backwards."""
    if (is_plain := text.str.isascii()).all():
        return text
    if len(text) > _BLOCK:  # the texts pass through Python, where each takes several times the room
        return pd.concat(_normalized(text.iloc[start : start + _BLOCK], form) for start in range(0, len(text), _BLOCK))
    return text.where(
        is_plain, replaced(text[~is_plain], TEXT_DIRECTION, "").str.normalize(form).str.replace("\xa0", " ")
    )
