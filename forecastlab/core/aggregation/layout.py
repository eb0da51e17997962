"""Many crowds of different sizes, laid out so that one formula serves them all with no padding and no gaps.

Crowds of one size share a block: a matrix with a sorted row for each. Empty crowds are in no block.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from forecastlab.core import checks
from forecastlab.core.checks import Floats, Ints

BLOCK = 50_000
"""About the most forecasts in a block: few enough to stay in the processor's cache."""
SMALL_CROWD = 32

Block = tuple[Ints, Floats]
"""The positions of some crowds, and their forecasts."""


def checked_crowds(x: ArrayLike) -> Floats:
    """One crowd, or a matrix with a row for each; NaN is a skipped forecast."""
    forecasts = checks.probabilities(x, allow_missing=True)
    if forecasts.ndim > 2:
        raise checks.InputError(f"Forecasts must be a list, or a row for each question; got shape {forecasts.shape}.")
    return forecasts


def blocks_of_rows(matrix: Floats) -> Iterator[Block]:
    """From a row a crowd, with NaN for a skipped forecast."""
    for size, places in _by_size(np.count_nonzero(~np.isnan(matrix), axis=1)):
        yield places, _for_summing(np.sort(matrix[places])[:, :size])


def blocks_of_entries(crowd: Ints, forecasts: Floats) -> Iterator[Block]:
    """From an entry a forecast, with the number of its crowd, counted from 0."""
    together, sizes = forecasts[np.argsort(crowd, kind="stable")], np.bincount(crowd)
    starts = np.cumsum(sizes) - sizes
    for size, places in _by_size(sizes):
        yield places, _for_summing(np.sort(together[starts[places, None] + np.arange(size)]))


def _for_summing(block: Floats) -> Floats:
    """NumPy pays a fixed cost for each row that it sums, so small crowds are stored by columns: twice as quick."""
    return np.asfortranarray(block) if block.shape[1] <= SMALL_CROWD else block


def _by_size(sizes: Ints) -> Iterator[tuple[int, Ints]]:
    for size in np.unique(sizes[sizes > 0]).tolist():
        places, step = np.flatnonzero(sizes == size), BLOCK // size + 1
        yield from ((size, places[first : first + step]) for first in range(0, places.size, step))
