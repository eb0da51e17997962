"""Gathering forecasts that are equal, close together, or about the same question."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult, isotonic_regression

from forecastlab.core import checks
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import changes, label_codes, sorting_order


class Pools(NamedTuple):
    """Forecasts in rising order, with how many each stands for and how many of those came true."""

    forecast: Floats
    size: Ints
    yeses: Floats

    def redrawn_yeses(self, draws: int, seed: int) -> Ints:
        """What a calibrated forecaster might have seen: a row a draw."""
        # Drawing pool by pool lets NumPy set each binomial up once.
        return checks.generator(seed).binomial(self.size[:, None], self.forecast[:, None], (self.size.size, draws)).T

    def isotonic_fit(self) -> OptimizeResult:
        return isotonic_regression(self.yeses / self.size, weights=self.size)


class Ordered(NamedTuple):
    """A record in rising order of forecast, and noes before yeses, whatever the order it came in."""

    p: Floats
    y: Floats

    @classmethod
    def of(cls, p: Floats, y: Floats) -> Self:
        keys = sort_keys(p, y)
        keys.sort()  # several times quicker than an argsort
        happened = np.bitwise_and(keys, 1, out=np.empty(keys.size), casting="unsafe")
        keys >>= 1
        return cls(keys.view(float), happened)

    def pools(self, most: float = math.inf) -> Pools:
        """Of equal forecasts. Past `most`, neighbours are merged, so that what follows costs the same at any size."""
        changed = changes(self.p)
        distinct = np.count_nonzero(changed)
        if distinct > most:
            return self.bins(int(most))
        if distinct == self.p.size:
            return Pools(self.p, np.ones(distinct, np.intp), self.y)
        starts = np.flatnonzero(changed)
        return Pools(self.p[starts], run_sizes(starts, self.p.size), np.add.reduceat(self.y, starts))

    def bins(self, bins: int) -> Pools:
        starts = self.bin_starts(bins)
        size = run_sizes(starts, self.p.size)
        return Pools(np.add.reduceat(self.p, starts) / size, size, np.add.reduceat(self.y, starts))

    def bin_starts(self, bins: int) -> Ints:
        """Of up to this many bins of near-equal counts. Equal forecasts go into the bin that holds their middle."""
        edges = np.arange(bins) * self.p.size / bins
        on_edge = self.p[edges.astype(np.intp)]
        first, end = self.p.searchsorted(on_edge), self.p.searchsorted(on_edge, "right")
        starts = np.where(first + end < 2 * edges, end, first)
        return starts[changes(starts) & (starts < self.p.size)]


def sort_keys(p: Floats, y: Floats) -> Ints:
    """The bits of a float from 0 to 1 sort as it does and leave one spare, so the outcome can ride along."""
    keys = p.view(np.int64) << 1
    keys |= y != 0
    return keys


def run_starts(*keys: np.ndarray) -> Ints:
    """Where sorted keys change."""
    return np.flatnonzero(changes(*keys))


def run_sizes(starts: Ints, total: int) -> Ints:
    return np.concatenate([starts[1:], [total]]) - starts


def independent(p: Floats, y: Floats, question: ArrayLike | None, seed: int) -> tuple[Floats, Floats]:
    """One forecast a question: forecasts of one question, by any people and of any options, are one observation."""
    picked = one_each(p, y, None if question is None else label_codes(question, "question", p)[0], seed)
    return p[picked], y[picked]


def one_each(p: Floats, y: Floats, unit: Ints | None, seed: int) -> Ints | slice:
    """The place of one forecast of each unit, picked at random. With no units, every forecast is its own."""
    random = checks.generator(seed)
    if unit is None:
        return slice(None)
    order = sorting_order(unit, sort_keys(p, y))  # so that the order of the rows cannot change the pick
    sizes = np.bincount(unit)
    return order[np.cumsum(sizes) - 1 - random.integers(sizes)]
