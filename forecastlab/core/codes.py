"""Whole-number codes for names, and the sorting and grouping that work on them."""

from collections.abc import Sequence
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
    """The stable order that sorts by whole-number keys, the first key first.

    Each position rides in the low bits of its key, because sorting values is several times quicker than an argsort.
    """
    size = len(keys[0])
    order = None
    for digit in _digits(keys, 63 - size.bit_length()) if size else ():
        order = _order_of(digit) if order is None else order[_order_of(digit[order])]
    return np.arange(size) if order is None else order


def random_order_within(codes: Ints, rng: np.random.Generator) -> Ints:
    """An order that sorts by the codes, and shuffles the places that share one."""
    spare = 63 - codes.size.bit_length() - int(codes.max()).bit_length()
    keys = rng.integers(1 << spare, size=codes.size)
    keys |= codes << spare
    return _order_of(keys)


def _order_of(keys: Ints) -> Ints:
    """It overwrites the keys, which must leave room for their positions."""
    shift = keys.size.bit_length()
    keys <<= shift
    keys |= np.arange(keys.size)
    keys.sort()
    keys &= (1 << shift) - 1
    return keys


def _digits(keys: Sequence[np.ndarray], bits: int) -> list[Ints]:
    """The keys as few numbers of at most this many bits, the least significant first."""
    digits: list[Ints] = []
    filled = bits
    for key in reversed(keys):
        key = np.subtract(key, key.min(), dtype=np.int64)
        # Times in whole seconds or days need far fewer bits than their milliseconds do.
        if (unit := np.gcd.reduce(key[:: key.size // 50 + 1])) > 1 and ((coarse := key // unit) * unit == key).all():
            key = coarse
        needed = int(key.max()).bit_length()
        if needed > bits:
            digits += [key >> start & (1 << bits) - 1 for start in range(0, needed, bits)]
            filled = bits
        elif needed and filled + needed <= bits:
            key <<= filled
            digits[-1] |= key
            filled += needed
        elif needed:
            digits.append(key)
            filled = needed
    return digits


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
