"""Each method's bare formula, for one crowd or a block of them: checked, without skips, sorted along the last axis."""

import math
from typing import Any, NamedTuple

import numpy as np
from propcache import cached_property

from forecastlab.core.aggregation.certainties import without_certainties
from forecastlab.core.checks import Floats

TIE = 1e-12
"""Differences this small are rounding error, and decide nothing."""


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
        return without_certainties(self.forecasts, self.quantile)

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
