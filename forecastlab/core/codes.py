"""Whole-number codes for names, and the sorting and grouping that work on them."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, InputError, Ints, Mask


def label_codes(labels: Any, name: str, p: Floats) -> tuple[Ints, pd.Index]:
    """A number for each forecast's label, and the labels in order."""
    if p.ndim != 1 or np.shape(labels) != p.shape:
        raise InputError(f"There must be one {name} for each forecast; got shapes {np.shape(labels)} and {p.shape}.")
    codes, distinct = pd.Series(labels).factorize(sort=True)
    if (codes < 0).any():
        raise InputError(f"Every forecast needs a {name}; got none at position {codes.argmin()}.")
    return codes, pd.Index(distinct)


def codes_of(categories: pd.Series) -> Ints:
    return np.asarray(categories.array.codes, np.intp)


def compact(codes: np.ndarray, size: int) -> tuple[np.ndarray, Mask]:
    """The codes renumbered without gaps, -1 staying -1, and which of the `size` old ones were in use."""
    seen = np.zeros(size + 1, bool)
    seen[codes] = True
    used = seen[:-1]
    return codes if used.all() else np.append(np.cumsum(used) - 1, -1)[codes], used


def sorting_order(*keys: np.ndarray) -> Ints:
    """The stable order that sorts by these keys, the first key first."""
    places, shift = np.arange(len(keys[0])), len(keys[0]).bit_length()
    if not places.size or any(key.dtype.kind != "i" or int(key.max()) - int(key.min()) >> (63 - shift) for key in keys):
        return np.lexsort(keys[::-1])
    # Sorting values is far quicker than `lexsort`, which would take longer than all the rest of reading a large file.
    # So each row's place is packed into the low bits of its key.
    order = places
    for key in keys[::-1]:
        packed = np.subtract(key if order is places else key.take(order), key.min(), dtype=np.int64)
        packed <<= shift
        packed |= places
        packed.sort()
        packed &= (1 << shift) - 1
        order = packed if order is places else order.take(packed)
    return order


def changes(*keys: np.ndarray) -> Mask:
    """Whether each place opens a run of equal keys."""
    changed = np.zeros(len(keys[0]), bool)
    changed[:1] = True
    for key in keys:
        changed[1:] |= key[1:] != key[:-1]
    return changed


def picked(values: np.ndarray, which: Mask | Ints) -> np.ndarray:
    """The values under a mask or at rising places, with no copy when that is all of them."""
    return values if (which.all() if which.dtype == bool else which.size == values.size) else values[which]


def whole_runs(codes: Ints, about: int = 50_000) -> list[slice]:
    """Sorted codes in slices of about this many, which never part equal ones."""
    starts = np.unique(np.searchsorted(codes, codes[::about])).tolist()
    return [slice(start, stop) for start, stop in pairwise([*starts, codes.size])]


def places_within(sizes: Ints) -> Ints:
    """0, 1, 2, … afresh for each of these runs."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)


def rows_from(first: Ints, sizes: Ints) -> Ints:
    """Every row of the runs that start at these rows, end to end."""
    return np.repeat(first, sizes) + places_within(sizes) if (sizes > 1).any() else first


def ratio(totals: Any, counts: Any) -> Floats:
    """Totals over counts, and NaN where there is nothing to count."""
    return totals / np.where(counts > 0, counts, np.nan)


def sums(codes: np.ndarray, values: Any, size: int = 0) -> Floats:
    return np.bincount(codes, values, size).astype(float, copy=False)
