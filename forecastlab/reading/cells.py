"""What the text in a cell means. Each distinct text is worked out once."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from forecastlab.checks import Floats, Ints
from forecastlab.reading import vocabulary
from forecastlab.reading.export import unprotect

Flags = NDArray[np.bool_]
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$"


def distinct(text: pd.Series) -> tuple[Ints, pd.Series]:
    """Each cell's place among the distinct texts, and those texts."""
    if isinstance(text.dtype, pd.CategoricalDtype):
        text = text.cat.remove_unused_categories()
    encoded = pc.dictionary_encode(pa.chunked_array(pa.array(text))).combine_chunks()
    return encoded.indices.to_numpy(), pd.Series(encoded.dictionary, dtype="str")


def by_value(text: pd.Series, work: Callable[[pd.Series], np.ndarray]) -> np.ndarray:
    codes, values = distinct(text)
    return work(values)[codes]


def matches(text: pd.Series, pattern: str) -> Flags:
    """Straight to Arrow: pandas hands most patterns to Python, a cell at a time."""
    return np.asarray(pc.match_substring_regex(pa.array(text), pattern), bool)


def replaced(text: pd.Series, pattern: str, replacement: str) -> pd.Series:
    return pd.Series(pc.replace_substring_regex(pa.array(text), pattern, replacement), text.index, "str")


def numbers(text: pd.Series) -> Floats:
    """NaN where the text is no number. A decimal comma is a point, and a closing % sign is passed over."""
    try:
        # Arrow is slow to fail, so it gets a taste before it gets the lot.
        _cast(text[:100])
        value = _cast(text)
    except pa.ArrowInvalid:
        value = by_value(text, _loosely_written_numbers)
    return np.where(np.isfinite(value), value, np.nan)


def _loosely_written_numbers(text: pd.Series) -> Floats:
    bare = _normalized(text, "NFKC").str.rstrip("% ").str.replace(",", ".").str.replace("−", "-")
    return _cast(bare.where(matches(bare, _NUMBER)))


def _cast(text: pd.Series) -> Floats:
    return np.asarray(pa.array(text).cast(pa.float64()))


def is_among(text: pd.Series, words: Collection[str]) -> Flags:
    return text.str.lower().isin([word.strip().lower() for word in words]).to_numpy()


def is_empty(text: pd.Series, missing: Sequence[str] | None = None) -> Flags:
    empty = is_among(text, (*vocabulary.EMPTY, *(missing or ())))
    return empty | np.isin(numbers(text), numbers(pd.Series(missing, dtype="str"))) if missing else empty


def comparable(text: pd.Series) -> pd.Series:
    """Text without the differences that people do not mean: letter case, spacing, the form of accents, 12.0 for 12."""
    spaced = replaced(_normalized(unprotect(text), "NFKC").str.lower(), r"\s\s+|[\t\r\n]", " ")
    return replaced(spaced, r"^(\d+)\.0$", r"\1")


def labels(text: pd.Series) -> pd.Series:
    """Names as sorted categories. They stay text: NA and 007 are names like any other."""
    codes, values = distinct(text)
    merged, names = pd.factorize(unprotect(_normalized(values, "NFC").str.replace("\xa0", " ")), sort=True)
    return pd.Series(pd.Categorical.from_codes(merged, names, validate=False)[codes], copy=False)


def joined(columns: Sequence[pd.Series]) -> pd.Series:
    return reduce(lambda left, right: (left + " · " + right).where((left != "") & (right != ""), left + right), columns)


def identities(columns: Sequence[pd.Series]) -> pd.Series:
    """A label for each combination of values: the first column's, with the others' only where it alone is unclear."""
    label, *others = columns
    for other in others:
        name, detail = pd.factorize(label)[0], pd.factorize(other)[0]
        detail_of_name = np.zeros(len(name), detail.dtype)
        detail_of_name[name] = detail
        unclear = np.isin(name, name[detail != detail_of_name[name]]) | (label == "")
        label = label.mask(unclear, joined([label, other]))
    return labels(label)


def mentions_percent(header: str) -> bool:
    """True of "Chance (%)", but not of "Will inflation pass 3%?"."""
    return bool(re.search(r"(?i)[(\[][^()\[\]]{0,3}(?:100 ?)?(?:%|percent)[)\]]|(?<!\d)(?<!\d )%\W{0,3}$|^%", header))


def _normalized(text: pd.Series, form: str) -> pd.Series:
    foreign = ~text.str.isascii()
    return text.mask(foreign, text[foreign].str.normalize(form)) if foreign.any() else text  # type: ignore[arg-type]
