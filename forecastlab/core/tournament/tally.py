"""Counting who won, and how sure the count is.

One drawn set of forecasts is scored against many drawn outcomes, so neighbouring tournaments are not independent.
Batches never share forecasts, and error bars come from how the batches differ.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from forecastlab.core import checks
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.intervals import t_margin, wilson_interval
from forecastlab.core.printing import brief
from forecastlab.core.tournament.field import Field

BATCHES = 40
BLOCK = 2_000_000
"""About the most scores or outcomes held at once."""
TIE = 1e-13
"""Scores this close, as a share of their scale, differ only by double-precision rounding."""
_THREADS = ThreadpoolController()

Progress = Callable[[float], object]
"""Told the share of the work that is done."""


def unwatched(done: float) -> None:
    """The progress callback for when nobody is watching."""


def stage(progress: Progress, index: int, stages: int) -> Progress:
    """Report one stage's progress as progress through all of them."""
    return lambda done: progress((index + done) / stages)


@brief()
@dataclass(frozen=True)
class Estimate:
    """A simulated share with its 95% interval."""

    share: Floats
    low: Floats
    high: Floats


@brief("mean")
@dataclass(frozen=True)
class Tally:
    totals: Floats
    """A row a batch: something between 0 and 1, summed over the batch's tournaments."""
    sizes: Floats
    """How many tournaments each batch holds."""

    @property
    def mean(self) -> Floats:
        return self.totals.sum(axis=0) / self.sizes.sum()

    def part(self, index: int) -> "Tally":
        return Tally(self.totals[:, index], self.sizes)

    def estimate(self) -> Estimate:
        """Wilson intervals on the number of independent tournaments that the batches are worth."""
        batches, tournaments, share = len(self.sizes), self.sizes.sum(), self.mean.clip(0, 1)
        freedom = max(batches - 1, 1)
        residuals = self.totals - np.multiply.outer(self.sizes, share)
        variance = (residuals**2).sum(axis=0) * batches / freedom / tournaments**2
        independent = share * (1 - share) / tournaments
        inflation = np.divide(variance, independent, out=np.ones_like(share), where=independent > TIE).clip(min=1)
        return Estimate(share, *wilson_interval(share, tournaments / inflation, t_margin(1, freedom)))

    def by_rank(self, group: int = 1) -> pd.DataFrame:
        """The share that goes to each run of ability ranks.

        Parameters
        ----------
        group : int, default 1
            How many ranks a run holds; at least 1.

        Returns
        -------
        DataFrame
            A row a run, from rank `first` to `last`: its `share`, with a 95% interval from `low` to `high`.

        Examples
        --------
        >>> import forecastlab as fl
        >>> fl.simulate_tournament().wins.by_rank(100).round(2)
           first  last  share   low  high
        0      1   100   0.37  0.37  0.38
        1    101   200   0.54  0.54  0.55
        2    201   300   0.08  0.08  0.09
        """
        contestants = self.totals.shape[1]
        starts = np.arange(0, contestants, checks.count(group, "group"))
        pooled = Tally(np.add.reduceat(self.totals, starts, axis=1), self.sizes).estimate()
        return pd.DataFrame({"first": starts + 1, "last": np.minimum(starts + group, contestants), **vars(pooled)})

    def among_best(self, contestants: int) -> Estimate:
        """The share that goes to the most accurate contestants together.

        Parameters
        ----------
        contestants : int
            How many of them, from 1 to the size of the field.

        Returns
        -------
        Estimate
            The `share`, with a 95% interval from `low` to `high`.

        Examples
        --------
        >>> import forecastlab as fl
        >>> fl.simulate_tournament().wins.among_best(30).share.round(3).item()
        0.002
        """
        best = checks.count(contestants, "contestants", high=self.totals.shape[1])
        return Tally(self.totals[:, :best].sum(axis=1), self.sizes).estimate()

    def in_turn(self, seed: int) -> Ints:
        """An ability rank for each tournament, in proportion to the shares and in a random order."""
        ranks = 1 + np.searchsorted(self.totals.sum(axis=0).cumsum(), np.arange(self.sizes.sum()) + 0.5)
        return checks.generator(seed).permutation(ranks)

    def median_rank(self) -> tuple[int, int, int]:
        """The first ability rank by which half the share is reached.

        Returns
        -------
        tuple of int
            That rank, counted from 1, and the two ends of its 95% interval.

        Examples
        --------
        >>> import forecastlab as fl
        >>> fl.simulate_tournament().wins.median_rank()
        (116, 115, 116)
        """
        so_far = Tally(self.totals.cumsum(axis=1), self.sizes).estimate()
        median, low, high = (int(np.argmax(s >= 0.5 - TIE)) + 1 for s in (so_far.share, so_far.high, so_far.low))
        return median, low, high if so_far.low[-1] >= 0.5 else len(so_far.low)


def tally(count: Callable[[int], Floats], tournaments: int, per_field: int, progress: Progress = unwatched) -> Tally:
    """Sum `count(k)`, which draws one set of forecasts and plays k tournaments on it, in constant memory."""
    sizes = list(_even_parts(checks.count(tournaments, "tournaments"), min(BATCHES, tournaments)))
    totals = []
    # The matrix products are small, and threads that fight over busy cores make them many times slower.
    with _THREADS.limit(limits=1, user_api="blas"):
        for size in sizes:
            totals.append(sum(count(draws) for draws in _even_parts(size, -(-size // per_field))))
            progress(len(totals) / len(sizes))
    return Tally(np.array(totals, dtype=np.float64), np.array(sizes, dtype=np.float64))


def _even_parts(total: int, parts: int) -> Iterator[int]:
    return ((total + part) // parts for part in range(parts))


def tournaments_per_field(field: Field) -> int:
    """As many as add little Monte Carlo error: drawn fields differ more when they are small or share their errors."""
    worthwhile = min(640, 8 * field.contestants, field.questions**2 / 10) * (1 - 0.75 * field.shared_error)
    return int(max(16, min(worthwhile, BLOCK / max(field.contestants, field.questions))))


def place_shares(scores: Floats, places: int, scale: float) -> Floats:
    """Each contestant's hold on the lowest `places` scores of each row. Those tied at the cut share what is left."""
    cut = np.partition(scores, places - 1, axis=-1)[..., places - 1, None]
    ahead = scores < cut - TIE * scale
    level = ~ahead & (scores <= cut + TIE * scale)
    return ahead + level * ((places - ahead.sum(axis=-1, keepdims=True)) / level.sum(axis=-1, keepdims=True))
