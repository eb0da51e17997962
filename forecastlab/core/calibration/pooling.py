"""Gathering forecasts that are equal, close together, or about the same question."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult, isotonic_regression

from forecastlab.core import checks
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import changes, label_codes, sums


class Pools(NamedTuple):
    """Forecasts in rising order, with how many each stands for and how many of those came true."""

    forecast: Floats
    size: np.ndarray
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


def run_sizes(starts: Ints, total: int) -> Ints:
    return np.concatenate([starts[1:], [total]]) - starts


class Evidence(NamedTuple):
    """A record to judge. A question has one outcome, so its forecasts share the weight of one observation.

    A weighted sum is the average over every way of picking one forecast a question. It varies no more than one pick's
    sum does, so a test that is sound for one pick is sound for it, and draws nothing at random.
    """

    p: Floats
    y: Floats
    question: Ints | None = None
    share: Floats | None = None
    """Of its question. Both are None if every forecast has a question to itself."""
    option_of: Ints | None = None
    """The same number for the options of one forecast, which exclude each other, and −1 for a yes/no forecast."""

    @classmethod
    def of(cls, p: ArrayLike, y: ArrayLike, question: ArrayLike | None = None) -> Self:
        """Forecasts of a question that sum to 1, of which just one came true, are its options."""
        p, y = checks.forecasts_and_outcomes(p, y, question)
        if question is None:
            return cls(p, y)
        codes, _ = label_codes(question, "question", p)
        rows = np.bincount(codes)
        is_option = ((rows > 1) & (sums(codes, y) == 1) & np.isclose(sums(codes, p), 1))[codes]
        option_of = np.where(is_option, codes, -1) if is_option.any() else None
        return cls(p, y, codes, np.where(is_option, 1, 1 / rows[codes]), option_of)

    @property
    def weight(self) -> Floats:
        """Of each row, taken as a yes/no forecast. An option's is halved: exact with two, and cautious with more."""
        share = np.ones(self.p.size) if self.share is None else self.share
        return share if self.option_of is None else np.where(self.option_of < 0, share, share / 2)

    @property
    def questions(self) -> int:
        return self.p.size if self.question is None else int(np.count_nonzero(np.bincount(self.question)))

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.p[rows], self.y[rows], *(None if each is None else each[rows] for each in self[2:]))

    def pools(self, most: int) -> Pools:
        pools = Ordered.of(self.p, self.y).pools(most)
        if self.share is None:
            return pools
        order, starts = np.argsort(self.p), np.cumsum(pools.size) - pools.size
        size, total, yeses = (np.add.reduceat((self.weight * each)[order], starts) for each in (1, self.p, self.y))
        return Pools(total / size, size, yeses)

    def one_each(self, seed: int) -> tuple[Floats, Floats]:
        """The forecast and outcome of one row a question, picked at random, for a simulation to start from."""
        random = checks.generator(seed)
        if self.question is None:
            return self.p, self.y
        order = np.lexsort([sort_keys(self.p, self.y), self.question])  # the order of the rows cannot change the pick
        sizes = np.unique_counts(self.question).counts
        picked = order[np.cumsum(sizes) - 1 - random.integers(sizes)]
        return self.p[picked], self.y[picked]
