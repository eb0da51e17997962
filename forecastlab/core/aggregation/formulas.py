"""Each method's bare formula, for one crowd or a block of them: checked, without skips, sorted along the last axis.

Crowds of one size share a block, a matrix with a row for each, so that one formula serves them all with no padding.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from propcache import cached_property

from forecastlab.core.checks import Floats, Ints
from forecastlab.core.scores import NEAR_CERTAIN

TIE = 1e-12
"""Differences this small are rounding error, and decide nothing."""
BLOCK = 50_000
"""About the most forecasts in a block: few enough to stay in the processor's cache."""
SMALL_CROWD = 32

Block = tuple[Ints, Floats]
"""The positions of some crowds, and their forecasts."""


class Working(NamedTuple):
    """How a method reached its value."""

    value: Floats
    used: Floats
    """The forecasts after any replacement of 0s and 1s."""
    start: Any = 0
    stop: Any = None
    """The run of forecasts that is kept: two whole numbers, or a pair for each crowd."""


class Crowd:
    """The forecasts, the methods' settings, and what several methods need, worked out once."""

    def __init__(self, forecasts: Floats, trim: float, quantile: float | None) -> None:
        self.forecasts, self.size, self.trim, self.quantile = forecasts, forecasts.shape[-1], trim, quantile

    @cached_property
    def mean(self) -> Floats:
        return average(self.forecasts)

    @cached_property
    def uncertain(self) -> Floats:
        x = self.forecasts
        certain = (x.T[0] == 0) | (x.T[-1] == 1)
        return with_stand_ins(x, x, self.quantile) if np.count_nonzero(certain) else x

    @cached_property
    def mean_log_odds(self) -> Floats:
        odds = 1 - self.uncertain
        return average(np.log(np.divide(self.uncertain, odds, out=odds), out=odds))

    def share(self, share: float) -> float:
        return round(self.size * share, 9)  # 29% of 100 is 29, not 28.999…


def average(values: Floats) -> Floats:
    return np.add.reduce(values, -1) / values.shape[-1]


def mean(crowd: Crowd) -> Working:
    return Working(crowd.mean, crowd.forecasts)


def median(crowd: Crowd) -> Working:
    return _mean_of_middle(crowd, crowd.size)


def trimmed_mean(crowd: Crowd) -> Working:
    return _mean_of_middle(crowd, round(crowd.share(crowd.trim)))


def hd_trimmed_mean(crowd: Crowd) -> Working:
    x, dropped = crowd.forecasts, min(math.floor(crowd.share(crowd.trim)), crowd.size - 1)
    if not dropped:
        return mean(crowd)
    kept = crowd.size - dropped
    widths = x[..., kept - 1 :] - x[..., : dropped + 1]
    start = (widths <= np.minimum.reduce(widths, -1, keepdims=True) + TIE).argmax(-1)
    # Each step up from the lowest run trades its lowest forecast for the next one above it.
    traded = np.vecdot(x[..., kept:] - x[..., :dropped], np.arange(dropped) < start[..., None])
    return Working(np.minimum(average(x[..., :kept]) + traded / kept, 1), x, start, start + kept)


def softened_mean(crowd: Crowd) -> Working:
    x, kept = crowd.forecasts, max(math.floor(crowd.share(1 - crowd.trim)), 1)
    if not (dropped := crowd.size - kept):
        return mean(crowd)
    to_no, to_yes = crowd.mean < 0.5 - TIE, crowd.mean > 0.5 + TIE
    value = average(x[..., dropped:]) * to_no + average(x[..., :kept]) * to_yes + crowd.mean * (to_no == to_yes)
    return Working(value, x, to_no * dropped, crowd.size - to_yes * dropped)


def geo_mean(crowd: Crowd) -> Working:
    return Working(np.exp(average(np.log(crowd.uncertain))), crowd.uncertain)


def geo_mean_of_odds(crowd: Crowd, factor: float = 1.0) -> Working:
    odds = np.exp(factor * crowd.mean_log_odds)  # cannot overflow: a float below 1 has log odds under 37
    return Working(odds / (1 + odds), crowd.uncertain)


def neyman(crowd: Crowd) -> Working:
    return geo_mean_of_odds(crowd, neyman_factor(crowd.size))


def neyman_factor(n: float) -> float:
    return 3 * n / (math.sqrt(3 * n * n - 3 * n + 1) + 2)  # the published form, less a factor that can be 0 / 0


def _mean_of_middle(crowd: Crowd, dropped: int) -> Working:
    """Without this many at each end, or as many as leave the median."""
    start = min(dropped, (crowd.size - 1) // 2)
    stop = crowd.size - start
    return Working(average(crowd.forecasts[..., start:stop]), crowd.forecasts, start, stop)


def with_stand_ins(forecasts: Floats, crowd: Floats, q: float | None) -> Floats:
    """With each 0 and 1 replaced, as it has no log odds. `crowd` is the same forecasts, sorted and without skips."""
    # Adding and subtracting the masks hides the 0s from the minimum, and the 1s from the maximum.
    zeros, ones = crowd == 0, crowd == 1
    for_zero = np.minimum.reduce(crowd + zeros, -1, keepdims=True, initial=NEAR_CERTAIN)
    for_one = np.maximum.reduce(crowd - ones, -1, keepdims=True, initial=1 - NEAR_CERTAIN)
    if q is None:
        return forecasts.clip(for_zero, for_one)
    below_one = (~ones).sum(-1, keepdims=True)
    high = _quantile(crowd, 0, below_one, 1 - q)
    lowered = np.sort(np.where(ones, high, crowd))
    low = _quantile(lowered, (lowered == 0).sum(-1, keepdims=True), crowd.shape[-1], q)
    has_doubter = zeros.sum(-1, keepdims=True) < below_one
    # Among many 0s the high quantile is itself 0, so the 1s are replaced a second time.
    for_zero, for_one = np.where(has_doubter, low, for_zero), np.where(has_doubter, np.where(high, high, low), for_one)
    return np.where(forecasts == 0, for_zero, np.where(forecasts == 1, for_one, forecasts))


def _quantile(crowd: Floats, start: Ints | int, stop: Ints | int, q: float) -> Floats:
    """The q quantile of each crowd's values from start to stop, by linear interpolation."""
    place = start + q * (np.asarray(stop) - start - 1)
    whole = place.astype(np.intp)
    below, above = (np.take_along_axis(crowd, (whole + step).clip(0, crowd.shape[-1] - 1), -1) for step in (0, 1))
    return below + (place - whole) * (above - below)


def blocks_of_rows(matrix: Floats) -> Iterator[Block]:
    """From a row a crowd, with NaN for a skipped forecast."""
    for size, places in _by_size(np.einsum("ij->i", ~np.isnan(matrix), dtype=np.intp)):  # quick on short rows too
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
    for size in np.flatnonzero(np.bincount(sizes[sizes > 0])).tolist():
        places, step = np.flatnonzero(sizes == size), BLOCK // size + 1
        yield from ((size, places[first : first + step]) for first in range(0, places.size, step))
