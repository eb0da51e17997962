"""Gathering forecasts that are equal, close together, or about the same question."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult, isotonic_regression

from forecastlab import checks
from forecastlab.checks import Floats, Ints
from forecastlab.codes import changes, label_codes


class Pools(NamedTuple):
    """Forecasts in rising order, with how many each stands for and how many of those came true."""

    forecast: Floats
    size: Ints
    yeses: Floats

    @classmethod
    def of_equal(cls, p: Floats, y: Floats) -> Self:
        # The bits of a float from 0 to 1 sort as it does and leave one spare, so the outcome can ride along.
        # That is several times quicker than an argsort.
        keys = p.view(np.uint64) << np.uint64(1)
        keys |= y != 0
        keys.sort()
        yeses = (keys & np.uint64(1)).astype(float)
        keys >>= np.uint64(1)
        forecast = keys.view(float)
        starts = run_starts(forecast)
        return cls(forecast[starts], np.diff(starts, append=p.size), run_sums(yeses, starts))

    def equal_count_starts(self, bins: int) -> Ints:
        """Where each of up to `bins` bins starts. A pool goes whole into the bin that holds its middle."""
        ends = np.cumsum(self.size)
        edges = np.arange(bins) * ends[-1] / bins
        holder = np.searchsorted(ends, edges, side="right")
        starts = np.unique(holder + (ends[holder] - self.size[holder] / 2 < edges))
        return starts[starts < ends.size]

    def merged(self, starts: Ints) -> Self:
        size = np.add.reduceat(self.size, starts)
        forecast = np.add.reduceat(self.forecast * self.size, starts) / size
        return type(self)(forecast, size, np.add.reduceat(self.yeses, starts))

    def at_most(self, cells: int) -> Self:
        """Neighbours merged, so that redrawing the outcomes costs the same however many forecasts there are."""
        return self if self.size.size <= cells else self.merged(self.equal_count_starts(cells))

    def redrawn_yeses(self, draws: int, seed: int) -> Ints:
        """What a calibrated forecaster might have seen: a row a draw."""
        # Drawing pool by pool lets NumPy set each binomial up once.
        return checks.generator(seed).binomial(self.size[:, None], self.forecast[:, None], (self.size.size, draws)).T

    def isotonic_fit(self) -> OptimizeResult:
        return isotonic_regression(self.yeses / self.size, weights=self.size)


def run_starts(*keys: np.ndarray) -> Ints:
    """Where sorted keys change."""
    return np.flatnonzero(changes(*keys))


def run_sums(values: Floats, starts: Ints) -> Floats:
    return values if starts.size == values.size else np.add.reduceat(values, starts)


def independent(p: Floats, y: Floats, question: ArrayLike | None, seed: int) -> tuple[Floats, Floats]:
    """One forecast a question: forecasts of one question, by any people and of any options, are one observation."""
    picked = one_each(p, y, None if question is None else label_codes(question, "question", p)[0], seed)
    return p[picked], y[picked]


def one_each(p: Floats, y: Floats, unit: Ints | None, seed: int) -> Ints | slice:
    """The place of one forecast of each unit, picked at random. With no units, every forecast is its own."""
    random = checks.generator(seed)
    if unit is None:
        return slice(None)
    order = np.lexsort((y, p, unit))  # so that the order of the rows cannot change the pick
    sizes = np.bincount(unit)
    return order[np.cumsum(sizes) - 1 - random.integers(sizes)]
