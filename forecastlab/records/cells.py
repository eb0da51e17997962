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
from forecastlab.records import vocabulary
from forecastlab.records.export import unprotect

Flags = NDArray[np.bool_]
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$"


def distinct(text: pd.Series) -> tuple[Ints, pd.Series]:
    """Each cell's place among the distinct texts, and those texts."""
    codes, values = pd.factorize(text)
    return codes, pd.Series(values).astype("str")


def by_value(text: pd.Series, work: Callable[[pd.Series], np.ndarray]) -> np.ndarray:
    codes, values = distinct(text)
    return work(values)[codes]


def numbers(text: pd.Series) -> Floats:
    """NaN where the text is no number. A decimal comma is a point, and a closing % sign is passed over."""
    bare = pc.replace_substring(pc.utf8_rtrim(pa.array(text), "% \xa0\u202f"), ",", ".")
    valid = pc.if_else(pc.match_substring_regex(bare, _NUMBER), bare, None)
    return valid.cast(pa.float64()).to_numpy(zero_copy_only=False)


def is_among(text: pd.Series, words: Collection[str]) -> Flags:
    return text.str.lower().isin([word.strip().lower() for word in words]).to_numpy()


def is_empty(text: pd.Series, missing: Sequence[str] | None = None) -> Flags:
    empty = is_among(text, (*vocabulary.EMPTY, *(missing or ())))
    return empty | np.isin(numbers(text), numbers(pd.Series(missing, dtype="str"))) if missing else empty


def comparable(text: pd.Series) -> pd.Series:
    """Text without the differences that people do not mean: letter case, spacing and the form of accents."""
    return _normalized(unprotect(text), "NFKC").str.lower().str.replace(r"\s+", " ", regex=True)


def labels(text: pd.Series) -> pd.Series:
    """Names as sorted categories. They stay text: NA and 007 are names like any other."""
    codes, values = distinct(text)
    merged, names = pd.factorize(unprotect(_normalized(values, "NFC")), sort=True)
    return pd.Series(pd.Categorical.from_codes(merged[codes], names, validate=False))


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
