"""Many crowds of different sizes, laid out so that one formula serves them all with no padding and no gaps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from forecastlab import checks
from forecastlab.checks import Floats, Ints


@dataclass(frozen=True)
class Crowds:
    """Crowds of one size share a block: a matrix with a sorted row for each. Memory follows the forecasts made."""

    sizes: Ints
    blocks: list[tuple[Ints, Floats]]
    """Each block, after the positions of its crowds. Empty crowds are in none."""

    @classmethod
    def from_rows(cls, matrix: Floats) -> Self:
        """A row a crowd, with NaN for a skipped forecast."""
        ordered = np.sort(matrix, axis=1)  # NaN sorts last
        sizes = matrix.shape[1] - np.count_nonzero(np.isnan(matrix), axis=1)
        return cls(sizes, [(rows, ordered[rows, :size]) for size, rows in _by_size(sizes)])

    @classmethod
    def from_long(cls, crowd: Ints, forecasts: Floats) -> Self:
        """One entry a forecast, with the number of its crowd, counted from 0."""
        together = forecasts[np.argsort(crowd)]
        sizes = np.bincount(crowd)
        starts = np.cumsum(sizes) - sizes
        blocks = [(rows, np.sort(together[starts[rows, None] + np.arange(size)])) for size, rows in _by_size(sizes)]
        return cls(sizes, blocks)

    def each(self, formula: Callable[[Floats], Floats]) -> Floats:
        """The formula's value for each crowd, and NaN for an empty one."""
        values = np.full(len(self.sizes), np.nan)
        for rows, block in self.blocks:
            values[rows] = formula(block)
        return values


def checked_crowds(x: ArrayLike) -> Floats:
    """One crowd, or a matrix with a row for each; NaN is a skipped forecast."""
    forecasts = checks.probabilities(x, allow_missing=True)
    if forecasts.ndim > 2:
        raise checks.InputError(f"Forecasts must be a list, or a row for each question; got shape {forecasts.shape}.")
    return forecasts


def _by_size(sizes: Ints) -> list[tuple[int, Ints]]:
    order = np.argsort(sizes, kind="stable")
    distinct, firsts = np.unique(sizes[order], return_index=True)
    return [(int(size), rows) for size, rows in zip(distinct, np.split(order, firsts)[1:], strict=True) if size]
