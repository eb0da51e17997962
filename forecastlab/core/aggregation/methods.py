"""Ways to combine a crowd's forecasts into one, after the R package aggutils (Hickman and Jacobs 2024)."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from forecastlab.core import checks
from forecastlab.core.aggregation import formulas
from forecastlab.core.aggregation.formulas import Block, Crowd, Working, blocks_of_rows
from forecastlab.core.checks import Floats

TRIM = 0.1
MOST_TRIM = 0.5
AGGUTILS_QUANTILE = 0.05

Formula = Callable[[Crowd], Working]
Aggregate = Any
"""A float for one crowd; an array for a matrix of them."""


def mean(x: ArrayLike) -> Aggregate:
    """The plain average, of one crowd or of each row as in `aggregate`."""
    return _each_crowd(_checked_crowds(x), formulas.mean)[0]


def median(x: ArrayLike) -> Aggregate:
    """The middle forecast, or the mean of the middle two, of one crowd or of each row as in `aggregate`."""
    return _each_crowd(_checked_crowds(x), formulas.median)[0]


def trimmed_mean(x: ArrayLike, p: float = TRIM) -> Aggregate:
    """The mean of a crowd without its lowest and highest forecasts.

    Parameters
    ----------
    x : array_like
        One crowd's forecasts, from 0 to 1, or a matrix with a row a question. NaN or None is a skip.
    p : float, default 0.1
        The share to drop from each end, from 0 to 0.5.

    Returns
    -------
    float or ndarray
        The aggregate, or one for each row. NaN where there is no forecast.

    Notes
    -----
    Of n forecasts, round(pn) go from each end, with halves rounded to even. If none would be left, this is the median.
    It is aggutils' `trim`.

    References
    ----------
    Hickman, M. and Jacobs, Z. (2024). aggutils: utilities for aggregating probabilistic forecasts. R package 2.0.0.
    https://github.com/forecastingresearch/aggutils

    Examples
    --------
    >>> import forecastlab as fl
    >>> round(fl.trimmed_mean([0.02, 0.6, 0.7, 0.8, 0.9], p=0.2), 3)
    0.7
    """
    return _each_crowd(_checked_crowds(x), formulas.trimmed_mean, trim=checked_trim(p))[0]


def hd_trimmed_mean(x: ArrayLike, p: float = TRIM) -> Aggregate:
    """The mean of the most tightly packed part of a crowd: the highest-density trimmed mean.

    Parameters
    ----------
    x : array_like
        One crowd's forecasts, from 0 to 1, or a matrix with a row a question. NaN or None is a skip.
    p : float, default 0.1
        The share to drop in all, from 0 to below 1.

    Returns
    -------
    float or ndarray
        The aggregate, or one for each row. NaN where there is no forecast.

    Notes
    -----
    Of n sorted forecasts, the narrowest run of n − floor(pn) is kept. Widths within 1e-12 tie, and the lowest run wins.
    It is aggutils' `hd_trim`.

    References
    ----------
    Powell, B., Satopää, V. A., MacKay, N. and Tetlock, P. E. (2022). Skew-adjusted extremized-mean. Decision (in print
    2024). doi:10.1037/dec0000191

    Hickman, M. and Jacobs, Z. (2024). aggutils: utilities for aggregating probabilistic forecasts. R package 2.0.0.
    https://github.com/forecastingresearch/aggutils

    Examples
    --------
    >>> import forecastlab as fl
    >>> round(fl.hd_trimmed_mean([0.1, 0.7, 0.75, 0.8], p=0.25), 3)
    0.75
    """
    if checked_trim(p, most=1) == 1:
        raise checks.InputError(f"The share to trim, p, must be below 1; got {p!r}.")
    return _each_crowd(_checked_crowds(x), formulas.hd_trimmed_mean, trim=p)[0]


def softened_mean(x: ArrayLike, p: float = TRIM) -> Aggregate:
    """The mean of a crowd without its boldest forecasts on the side that it leans to.

    Parameters
    ----------
    x : array_like
        One crowd's forecasts, from 0 to 1, or a matrix with a row a question. NaN or None is a skip.
    p : float, default 0.1
        The share to drop, from 0 to 1.

    Returns
    -------
    float or ndarray
        The aggregate, or one for each row. NaN where there is no forecast.

    Notes
    -----
    Of n forecasts, floor(n(1 − p)) are kept, and at least one: the lowest if their mean is above 0.5, the highest if it
    is below, and all within 1e-12 of 0.5. It is `soften_mean` as aggutils' manual describes it; the package itself
    drops one too few below 0.5.

    References
    ----------
    Hickman, M. and Jacobs, Z. (2024). aggutils: utilities for aggregating probabilistic forecasts. R package 2.0.0.
    https://github.com/forecastingresearch/aggutils

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.softened_mean([0.5, 0.75, 0.99], p=0.3)
    0.625
    """
    return _each_crowd(_checked_crowds(x), formulas.softened_mean, trim=checked_trim(p, most=1))[0]


def geo_mean(x: ArrayLike, q: float | None = None) -> Aggregate:
    """The geometric mean of a crowd's probabilities.

    Parameters
    ----------
    x : array_like
        One crowd's forecasts, from 0 to 1, or a matrix with a row a question. NaN or None is a skip.
    q : float, optional
        From 0 to 1: replace 0s and 1s by aggutils' rule, which uses 0.05. See `replace_certainties`.

    Returns
    -------
    float or ndarray
        The aggregate, or one for each row. NaN where there is no forecast.

    Notes
    -----
    exp(mean ln x). Low forecasts weigh most, so the results for yes and for no need not sum to 1. It is aggutils'
    `geoMeanCalc`.

    References
    ----------
    Hickman, M. and Jacobs, Z. (2024). aggutils: utilities for aggregating probabilistic forecasts. R package 2.0.0.
    https://github.com/forecastingresearch/aggutils

    Examples
    --------
    >>> import forecastlab as fl
    >>> round(fl.geo_mean([0.1, 0.9]), 3)
    0.3
    """
    return _each_crowd(_checked_crowds(x), formulas.geo_mean, quantile=checked_quantile(q))[0]


def geo_mean_of_odds(x: ArrayLike, q: float | None = None, odds: bool = False) -> Aggregate:
    """The geometric mean of a crowd's odds, as a probability.

    Parameters
    ----------
    x : array_like
        One crowd's forecasts, from 0 to 1, or a matrix with a row a question. NaN or None is a skip.
    q : float, optional
        From 0 to 1: replace 0s and 1s by aggutils' rule, which uses 0.05. See `replace_certainties`.
    odds : bool, default False
        Whether x holds odds in favour, from 0 to infinity, in place of probabilities.

    Returns
    -------
    float or ndarray
        The aggregate, or one for each row. NaN where there is no forecast.

    Notes
    -----
    expit(mean logit x), where logit x = ln(x / (1 − x)) and expit undoes it. It is aggutils' `geoMeanOfOddsCalc`.

    References
    ----------
    Hickman, M. and Jacobs, Z. (2024). aggutils: utilities for aggregating probabilistic forecasts. R package 2.0.0.
    https://github.com/forecastingresearch/aggutils

    Examples
    --------
    >>> import forecastlab as fl
    >>> round(fl.geo_mean_of_odds([0.5, 0.9]), 3), round(fl.geo_mean_of_odds([1, 9], odds=True), 3)
    (0.75, 0.75)
    """
    if not odds:
        return _each_crowd(_checked_crowds(x), formulas.geo_mean_of_odds, quantile=checked_quantile(q))[0]
    given = checks.numbers(x, "Odds")
    checks.require(~(given < 0), given, "Odds must be at least 0")
    # Only certainties go by way of probabilities, which would round long odds to 1.
    with np.errstate(divide="ignore"):
        log_odds = np.log(given)
    log_odds = np.where(np.isinf(log_odds), logit(replace_certainties(expit(log_odds), q)), log_odds)
    return _each_crowd(log_odds, lambda crowd: Working(expit(crowd.mean), crowd.forecasts))[0]


def neyman(x: ArrayLike, q: float | None = None) -> Aggregate:
    """The geometric mean of odds, pushed away from 50%, and further for a larger crowd.

    Parameters
    ----------
    x : array_like
        One crowd's forecasts, from 0 to 1, or a matrix with a row a question. NaN or None is a skip.
    q : float, optional
        From 0 to 1: replace 0s and 1s by aggutils' rule, which uses 0.05. See `replace_certainties`.

    Returns
    -------
    float or ndarray
        The aggregate, or one for each row. NaN where there is no forecast.

    Notes
    -----
    expit(d × mean logit x), where d is the `neyman_factor` of the crowd's size. It helps when members hold different
    evidence, and harms when they share it. The factor is Neyman and Roughgarden's, and its use on log odds Sevilla's.
    It is aggutils' `neymanAggCalc`.

    References
    ----------
    Neyman, E. and Roughgarden, T. (2022). Are you smarter than a random expert? The robust aggregation of substitutable
    signals. Proceedings of the 23rd ACM Conference on Economics and Computation, 990–1012. doi:10.1145/3490486.3538243;
    arXiv:2111.03153 (2021).

    Sevilla, J. (2021). Principled extremizing of aggregated forecasts. Effective Altruism Forum, 29 December.
    https://forum.effectivealtruism.org/posts/biL94PKfeHmgHY6qe

    Hickman, M. and Jacobs, Z. (2024). aggutils: utilities for aggregating probabilistic forecasts. R package 2.0.0.
    https://github.com/forecastingresearch/aggutils

    Examples
    --------
    >>> import forecastlab as fl
    >>> round(fl.neyman([0.7, 0.7, 0.7]), 3)
    0.768
    """
    return _each_crowd(_checked_crowds(x), formulas.neyman, quantile=checked_quantile(q))[0]


def neyman_factor(n: float) -> float:
    """What `neyman` multiplies the mean log odds by.

    Parameters
    ----------
    n : float
        The number of forecasts; at least 1.

    Returns
    -------
    float
        1 for one forecast, rising towards √3.

    Notes
    -----
    d = n(√(3n² − 3n + 1) − 2)/(n² − n − 1).

    References
    ----------
    Neyman, E. and Roughgarden, T. (2022). Are you smarter than a random expert? The robust aggregation of substitutable
    signals. Proceedings of the 23rd ACM Conference on Economics and Computation, 990–1012. doi:10.1145/3490486.3538243;
    arXiv:2111.03153 (2021).

    Examples
    --------
    >>> import forecastlab as fl
    >>> [round(fl.neyman_factor(n), 2) for n in (1, 2, 10, 1000)]
    [1.0, 1.29, 1.62, 1.73]
    """
    return formulas.neyman_factor(checks.number(n, "The number of forecasts, n,", low=1))


def replace_certainties(x: ArrayLike, q: float | None = None) -> Floats:
    """The forecasts in their own order, with a stand-in for each exact 0 and 1, which has no log odds.

    Parameters
    ----------
    x : array_like
        One crowd's forecasts, from 0 to 1, or a matrix with a row a question. NaN or None is a skip.
    q : float, optional
        From 0 to 1: follow aggutils' rule, with this quantile, in place of ours.

    Returns
    -------
    ndarray
        Of the same shape, with skips left as NaN.

    Notes
    -----
    By our rule a 0 becomes 0.001, or the crowd's smallest positive forecast if that is smaller, and a 1 likewise.

    By that of aggutils' `preprocess`, each 1 becomes the 1 − q quantile of the other values, and then each 0 the q
    quantile of those above 0. That can reverse a crowd: nine 0s and one 0.9 all become 0.9. A crowd with nothing
    between 0 and 1 has no such quantile, and gets our rule.

    References
    ----------
    Hickman, M. and Jacobs, Z. (2024). aggutils: utilities for aggregating probabilistic forecasts. R package 2.0.0.
    https://github.com/forecastingresearch/aggutils

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.replace_certainties([0.4, 0, 0.8, 1]).tolist()
    [0.4, 0.001, 0.8, 0.999]
    >>> fl.replace_certainties([0.4, 0, 0.8], q=0.05).round(2).tolist()
    [0.4, 0.42, 0.8]
    """
    forecasts, q = _checked_crowds(x), checked_quantile(q)
    rows = np.atleast_2d(forecasts)
    replaced = rows.copy()
    for places, block in blocks_of_rows(rows):
        replaced[places] = formulas.with_stand_ins(rows[places], block, q)
    return replaced.reshape(forecasts.shape)


def checked_quantile(q: float | None) -> float | None:
    return None if q is None else checks.number(q, "The quantile q", 0, 1)


def _checked_crowds(x: ArrayLike) -> Floats:
    """One crowd, or a matrix with a row for each; NaN is a skipped forecast."""
    forecasts = checks.probabilities(x, allow_missing=True)
    if forecasts.ndim > 2:
        raise checks.InputError(f"Forecasts must be a list, or a row for each question; got shape {forecasts.shape}.")
    return forecasts


def checked_trim(trim: float, most: float = MOST_TRIM) -> float:
    return checks.number(trim, "The share to trim, p,", 0, most)


def combined(
    blocks: Iterable[Block], crowds: int, methods: Sequence[Formula], trim: float, quantile: float | None
) -> list[Floats]:
    """Each method's value for each crowd. A crowd that is in no block gets NaN."""
    values = [np.full(crowds, np.nan) for _ in methods]
    for places, block in blocks:
        crowd = Crowd(block, trim, quantile)
        for row, method in zip(values, methods, strict=True):
            row[places] = method(crowd).value
    return values


def _each_crowd(
    forecasts: Floats, *methods: Formula, trim: float = TRIM, quantile: float | None = None
) -> list[Aggregate]:
    if forecasts.ndim == 2:
        return combined(blocks_of_rows(forecasts), len(forecasts), methods, trim, quantile)
    given = forecasts[~np.isnan(forecasts)]
    given.sort()
    crowd = Crowd(given, trim, quantile)
    return [float(method(crowd).value) if crowd.size else math.nan for method in methods]


@dataclass(frozen=True)
class Aggregator:
    label: str
    summary: str
    function: Callable[..., Aggregate] = field(repr=False)
    formula: Formula = field(repr=False)
    setting: Literal["p", "q"] | None = None


AGGREGATORS = {
    "mean": Aggregator("Mean", "Adds the forecasts up and divides by their number.", mean, formulas.mean),
    "median": Aggregator(
        "Median", "Takes the middle forecast, or the mean of the middle two.", median, formulas.median
    ),
    "trimmed_mean": Aggregator(
        "Trimmed mean",
        "Drops the lowest and highest few, and averages the rest.",
        trimmed_mean,
        formulas.trimmed_mean,
        "p",
    ),
    "hd_trimmed_mean": Aggregator(
        "Densest-part mean",
        "Averages the most tightly packed run of forecasts. Also called the highest-density trimmed mean.",
        hd_trimmed_mean,
        formulas.hd_trimmed_mean,
        "p",
    ),
    "softened_mean": Aggregator(
        "Softened mean",
        "Drops the boldest few on the side the crowd leans to, and averages the rest.",
        softened_mean,
        formulas.softened_mean,
        "p",
    ),
    "geo_mean": Aggregator(
        "Geometric mean",
        "Averages by multiplying instead of adding, so low forecasts weigh most.",
        geo_mean,
        formulas.geo_mean,
        "q",
    ),
    "geo_mean_of_odds": Aggregator(
        "Geometric mean of odds",
        "Turns each forecast into odds (75% is 3 to 1) and averages by multiplying, so bold forecasts weigh most.",
        geo_mean_of_odds,
        formulas.geo_mean_of_odds,
        "q",
    ),
    "neyman": Aggregator(
        "Neyman",
        "Extremizes the geometric mean of odds: pushes it away from 50%, and further for a larger crowd.",
        neyman,
        formulas.neyman,
        "q",
    ),
}
"""Every method by name, each with a `label`, a `summary` in words, its `function`, and the `setting` that it takes."""
FORMULAS = [method.formula for method in AGGREGATORS.values()]


def aggregate(x: ArrayLike, p: float = TRIM, q: float | None = None) -> dict[str, Aggregate]:
    """Combine a crowd's forecasts by every method at once, which is quicker than one at a time.

    Parameters
    ----------
    x : array_like
        One crowd's forecasts, from 0 to 1, or a matrix with a row a question. NaN or None is a skip.
    p : float, default 0.1
        The share that the trimming methods drop, from 0 to 0.5.
    q : float, optional
        From 0 to 1: replace 0s and 1s by aggutils' rule, which uses 0.05. See `replace_certainties`.

    Returns
    -------
    dict
        For "mean", "median", "trimmed_mean", "hd_trimmed_mean", "softened_mean", "geo_mean", "geo_mean_of_odds" and
        "neyman": the aggregate, or an array with one for each row.

    Notes
    -----
    The last six are the functions of those names, which give their formulas.

    References
    ----------
    Hickman, M. and Jacobs, Z. (2024). aggutils: utilities for aggregating probabilistic forecasts. R package 2.0.0.
    https://github.com/forecastingresearch/aggutils

    Examples
    --------
    >>> import forecastlab as fl
    >>> combined = fl.aggregate([0.2, 0.3, 0.7])
    >>> [round(combined[method], 2) for method in ("mean", "median", "neyman")]
    [0.4, 0.3, 0.34]
    """
    values = _each_crowd(_checked_crowds(x), *FORMULAS, trim=checked_trim(p), quantile=checked_quantile(q))
    return dict(zip(AGGREGATORS, values, strict=True))
