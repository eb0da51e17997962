"""Many crowds of different sizes, laid out so that one formula serves them all with no padding and no gaps.

Crowds of one size share a block: a matrix with a sorted row for each. Empty crowds are in no block.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from forecastlab.core import checks
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import changes, sorting_order

BLOCK = 50_000
"""About the most forecasts in a block: few enough to stay in the processor's cache."""
SMALL_CROWD = 32

Block = tuple[Ints | slice, Floats]
"""The positions of some crowds, and their forecasts."""


def checked_crowds(x: ArrayLike) -> Floats:
    """One crowd, or a matrix with a row for each; NaN is a skipped forecast."""
    forecasts = checks.probabilities(x, allow_missing=True)
    if forecasts.ndim > 2:
        raise checks.InputError(f"Forecasts must be a list, or a row for each question; got shape {forecasts.shape}.")
    return forecasts


def blocks_of_rows(matrix: Floats) -> Iterator[Block]:
    """From a row a crowd, with NaN for a skipped forecast."""
    (crowds, width), skipped = matrix.shape, np.isnan(matrix)
    if not skipped.any():
        for rows in _slices(0, crowds, width):
            yield rows, _for_summing(np.sort(matrix[rows]))
        return
    sizes = width - np.einsum("ij->i", skipped, dtype=np.min_scalar_type(width))
    for size, places in _by_size(sizes):
        yield places, _for_summing(np.sort(matrix.take(places, axis=0))[:, :size])


def blocks_of_entries(crowd: Ints, forecasts: Floats) -> Iterator[Block]:
    """From an entry a forecast, with the number of its crowd, counted from 0."""
    together, sizes = forecasts[sorting_order(crowd)], np.bincount(crowd)
    starts = np.cumsum(sizes) - sizes
    for size, places in _by_size(sizes):
        yield places, _for_summing(np.sort(together[starts[places, None] + np.arange(size)]))


def _for_summing(block: Floats) -> Floats:
    """NumPy pays a fixed cost for each row that it sums, so small crowds are stored by columns: 3 times as quick."""
    return np.asfortranarray(block) if block.shape[1] <= SMALL_CROWD else block


def _by_size(sizes: Ints) -> Iterator[tuple[int, Ints]]:
    order = np.argsort(sizes, kind="stable")
    ordered = sizes[order]
    for start, stop in pairwise([*np.flatnonzero(changes(ordered)).tolist(), sizes.size]):
        size = int(ordered[start])
        for rows in _slices(start, stop, size):
            yield size, order[rows]


def _slices(start: int, stop: int, size: int) -> list[slice]:
    """Crowds of this size, a block's worth at a time."""
    step = BLOCK // max(size, 1) + 1
    return [slice(first, min(first + step, stop)) for first in range(start, stop, step)] if size else []
