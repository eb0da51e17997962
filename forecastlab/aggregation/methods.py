"""Ways to combine a crowd's forecasts into one, after the R package aggutils (Hickman and Jacobs).

Each public function takes one crowd and gives a float, or a matrix with a row for each question and gives a value a
row. NaN is a skipped forecast, and a crowd with no forecast has the aggregate NaN.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from forecastlab import checks
from forecastlab.aggregation.certainties import checked_quantile, replace_certainties, without_certainties
from forecastlab.aggregation.layout import Crowds, checked_crowds
from forecastlab.checks import Floats, Ints

TRIM = 0.1
MOST_TRIM = 0.5
TIE = 1e-12
"""Differences this small are rounding error, and decide nothing."""

Aggregate = Any
"""A float for one crowd; an array for a matrix of them."""


class Working(NamedTuple):
    """How a method reached its value, for crowds sorted along the last axis."""

    value: Floats
    used: Floats
    """The forecasts after any replacement of 0s and 1s."""
    start: Any = 0
    stop: Any = None
    """The run of forecasts that is kept: two whole numbers, or a pair for each crowd."""


def mean(x: ArrayLike) -> Aggregate:
    """The plain average.

    >>> mean([0.2, None, 0.6])
    0.4
    """
    return _each_crowd(checked_crowds(x), _mean)


def median(x: ArrayLike) -> Aggregate:
    """The middle forecast, or the mean of the middle two."""
    return _each_crowd(checked_crowds(x), _median)


def trimmed_mean(x: ArrayLike, p: float = TRIM) -> Aggregate:
    """The mean without the round(pn) lowest and highest forecasts; the median if that leaves none (`trim`).

    >>> trimmed_mean([0.1, 0.2, 0.9], p=0.5)
    0.2
    """
    return _each_crowd(checked_crowds(x), _trimmed_mean, checked_trim(p))


def hd_trimmed_mean(x: ArrayLike, p: float = TRIM) -> Aggregate:
    """The mean of the narrowest run of n − floor(pn) forecasts, the lowest on a tie (`hd_trim`; Powell et al. 2022).

    >>> hd_trimmed_mean([0.1, 0.7, 0.75, 0.8], p=0.25)
    0.75
    """
    if checked_trim(p, most=1) == 1:
        raise checks.InputError(f"The share to trim, p, must be below 1; got {p!r}.")
    return _each_crowd(checked_crowds(x), _hd_trimmed_mean, p)


def softened_mean(x: ArrayLike, p: float = TRIM) -> Aggregate:
    """The mean of floor(n(1 − p)) forecasts, dropping the boldest on the side the crowd leans to (`soften_mean`).

    >>> softened_mean([0.5, 0.75, 0.99], p=0.3)
    0.625
    """
    return _each_crowd(checked_crowds(x), _softened_mean, checked_trim(p, most=1))


def geo_mean(x: ArrayLike, q: float | None = None) -> Aggregate:
    """exp(mean ln x), after `replace_certainties` (`geoMeanCalc`). Its results for yes and no do not sum to 1.

    >>> round(geo_mean([0.1, 0.9]), 6)
    0.3
    """
    return _each_crowd(checked_crowds(x), _geo_mean, checked_quantile(q))


def geo_mean_of_odds(x: ArrayLike, q: float | None = None, odds: bool = False) -> Aggregate:
    """expit(mean logit x), after `replace_certainties` (`geoMeanOfOddsCalc`). With `odds`, x holds odds in favour.

    >>> round(geo_mean_of_odds([0.5, 0.9]), 6), round(geo_mean_of_odds([1, 9], odds=True), 6)
    (0.75, 0.75)
    """
    if not odds:
        return _each_crowd(checked_crowds(x), _geo_mean_of_odds, checked_quantile(q))
    given = checks.numbers(x, "Odds")
    checks.require(~(given < 0), given, "Odds must be at least 0")
    # Only certainties go by way of probabilities, which would round long odds to 1.
    with np.errstate(divide="ignore"):
        log_odds = np.log(given)
    log_odds = np.where(np.isinf(log_odds), logit(replace_certainties(expit(log_odds), q)), log_odds)
    return _each_crowd(log_odds, lambda crowd: Working(expit(_average(crowd)), crowd))


def neyman(x: ArrayLike, q: float | None = None) -> Aggregate:
    """The mean log odds times `neyman_factor(n)`, as a probability (`neymanAggCalc`; Neyman and Roughgarden 2021).

    >>> round(neyman([0.7, 0.7, 0.7]), 3)
    0.768
    """
    return _each_crowd(checked_crowds(x), _neyman, checked_quantile(q))


def neyman_factor(n: int) -> float:
    """n(√(3n² − 3n + 1) − 2)/(n² − n − 1): 1 for one forecaster, rising towards √3."""
    return n * (math.sqrt(3 * n * n - 3 * n + 1) - 2) / (n * n - n - 1)


def checked_trim(p: float, most: float = MOST_TRIM) -> float:
    return checks.number(p, "The share to trim, p,", 0, most)


def _each_crowd(forecasts: Floats, formula: Callable[..., Working], *setting: float | None) -> Aggregate:
    if forecasts.ndim == 2:
        return Crowds.from_rows(forecasts).each(lambda block: formula(block, *setting).value)
    crowd = _sorted_crowd(forecasts)
    return float(formula(crowd, *setting).value) if crowd.size else math.nan


def _sorted_crowd(forecasts: Floats) -> Floats:
    return np.sort(forecasts[~np.isnan(forecasts)])


def _average(values: Floats) -> Floats:
    return np.add.reduce(values, -1) / values.shape[-1]


def _mean_of_middle(crowd: Floats, dropped: int) -> Working:
    stop = crowd.shape[-1] - dropped
    return Working(_average(crowd[..., dropped:stop]), crowd, dropped, stop)


def _mean_of_own_run(crowd: Floats, start: Ints, stop: Ints) -> Working:
    place = np.arange(crowd.shape[-1])
    kept = (place >= start[..., None]) & (place < stop[..., None])
    return Working(np.vecdot(crowd, kept) / (stop - start), crowd, start, stop)


def _share_of(n: int, p: float) -> float:
    return round(n * p, 9)  # 29% of 100 is 29, not 28.999…


def _mean(crowd: Floats) -> Working:
    return _mean_of_middle(crowd, 0)


def _median(crowd: Floats) -> Working:
    return _mean_of_middle(crowd, (crowd.shape[-1] - 1) // 2)


def _trimmed_mean(crowd: Floats, p: float) -> Working:
    n = crowd.shape[-1]
    return _mean_of_middle(crowd, min(round(_share_of(n, p)), (n - 1) // 2))


def _hd_trimmed_mean(crowd: Floats, p: float) -> Working:
    n = crowd.shape[-1]
    length = max(n - math.floor(_share_of(n, p)), 1)
    widths = crowd[..., length - 1 :] - crowd[..., : n - length + 1]
    start = (widths <= widths.min(-1, keepdims=True) + TIE).argmax(-1)
    return _mean_of_own_run(crowd, start, start + length)


def _softened_mean(crowd: Floats, p: float) -> Working:
    n = crowd.shape[-1]
    dropped = n - max(math.floor(_share_of(n, 1 - p)), 1)
    lean = _average(crowd) - 0.5
    return _mean_of_own_run(crowd, np.where(lean < -TIE, dropped, 0), np.where(lean > TIE, n - dropped, n))


def _geo_mean(crowd: Floats, q: float | None) -> Working:
    used = without_certainties(crowd, q)
    return Working(np.exp(_average(np.log(used))), used)


def _geo_mean_of_odds(crowd: Floats, q: float | None, factor: float = 1.0) -> Working:
    used = without_certainties(crowd, q)
    return Working(expit(factor * _average(np.log(used / (1 - used)))), used)


def _neyman(crowd: Floats, q: float | None) -> Working:
    return _geo_mean_of_odds(crowd, q, neyman_factor(crowd.shape[-1]))


@dataclass(frozen=True)
class Aggregator:
    label: str
    summary: str
    function: Callable[..., Aggregate]
    formula: Callable[..., Working]
    """The bare formula over sorted crowds with no gaps. It takes the method's setting, if it has one."""
    setting: Literal["p", "q"] | None = None

    def work(self, crowd: Floats, p: float, q: float | None) -> Working:
        if self.setting is None:
            return self.formula(crowd)
        return self.formula(crowd, p if self.setting == "p" else q)

    def of(self, crowds: Crowds, p: float = TRIM, q: float | None = None) -> Floats:
        return crowds.each(lambda block: self.work(block, p, q).value)


AGGREGATORS = {
    "mean": Aggregator("Mean", "Adds the forecasts up and divides by their number.", mean, _mean),
    "median": Aggregator("Median", "Takes the middle forecast, or the mean of the middle two.", median, _median),
    "trimmed_mean": Aggregator(
        "Trimmed mean", "Drops the lowest and highest few, and averages the rest.", trimmed_mean, _trimmed_mean, "p"
    ),
    "hd_trimmed_mean": Aggregator(
        "Densest-part mean",
        "Averages the most tightly packed run of forecasts. Also called the highest-density trimmed mean.",
        hd_trimmed_mean,
        _hd_trimmed_mean,
        "p",
    ),
    "softened_mean": Aggregator(
        "Softened mean",
        "Drops the boldest few on the side the crowd leans to, and averages the rest.",
        softened_mean,
        _softened_mean,
        "p",
    ),
    "geo_mean": Aggregator(
        "Geometric mean",
        "Averages by multiplying instead of adding, so low forecasts weigh most.",
        geo_mean,
        _geo_mean,
        "q",
    ),
    "geo_mean_of_odds": Aggregator(
        "Geometric mean of odds",
        "Turns each forecast into odds (75% is 3 to 1) and averages by multiplying, so bold forecasts weigh most.",
        geo_mean_of_odds,
        _geo_mean_of_odds,
        "q",
    ),
    "neyman": Aggregator(
        "Neyman",
        "Extremizes the geometric mean of odds: pushes it away from 50%, and further for a larger crowd.",
        neyman,
        _neyman,
        "q",
    ),
}


def aggregate(x: ArrayLike, p: float = TRIM, q: float | None = None) -> dict[str, Aggregate]:
    """Every method's aggregate by name, checking and sorting the forecasts once.

    >>> round(aggregate([0.2, 0.3, 0.7])["median"], 6)
    0.3
    """
    forecasts, p, q = checked_crowds(x), checked_trim(p), checked_quantile(q)
    if forecasts.ndim == 2:
        crowds = Crowds.from_rows(forecasts)
        return {name: method.of(crowds, p, q) for name, method in AGGREGATORS.items()}
    crowd = _sorted_crowd(forecasts)
    if not crowd.size:
        return dict.fromkeys(AGGREGATORS, math.nan)
    return {name: float(method.work(crowd, p, q).value) for name, method in AGGREGATORS.items()}
