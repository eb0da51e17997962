"""Calibration curves: how often things happened, against the forecast. The isotonic one also splits a score."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import coo_array

from forecastlab.core import checks
from forecastlab.core.calibration.pooling import Evidence, Ordered, Pools
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import label_codes
from forecastlab.core.intervals import wilson_interval
from forecastlab.core.printing import brief
from forecastlab.core.scores import scoring_rule

STRATEGIES = ("uniform", "quantile")
MOST_BINS = 1_000_000
BAND_CELLS = 2000


def calibration_curve(
    p: ArrayLike, y: ArrayLike, bins: int = 10, strategy: str = "uniform", *, question: ArrayLike | None = None
) -> pd.DataFrame:
    """How often things happened, for each bin of forecasts.

    Parameters
    ----------
    p : array_like
        A flat list of forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.
    bins : int, default 10
        How many, from 1 to a million.
    strategy : {"uniform", "quantile"}, default "uniform"
        Bins of equal width, or of near-equal counts.
    question : array_like, optional
        A label for each forecast. Give it when pooling forecasters or options, as forecasts of one question share an
        outcome: the intervals then count questions.

    Returns
    -------
    DataFrame
        A row for each bin that is not empty: its mean `forecast`, the `observed` share of yeses, its `count`, and that
        share's 95% interval from `low` to `high`.

    Notes
    -----
    A bin includes its lower edge, the last includes 1, and equal forecasts always share a bin. The interval is
    Wilson's: (share + z²/2n ± z√(share(1 − share)/n + z²/4n²)) / (1 + z²/n), with z = 1.96 and n the count or, with
    `question`, the effective size.

    References
    ----------
    Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. Journal of the American
    Statistical Association 22(158), 209–212. doi:10.1080/01621459.1927.10502953

    Examples
    --------
    >>> import forecastlab as fl
    >>> p, y = fl.Forecaster(confidence=1.4).record(5000)
    >>> fl.calibration_curve(p, y, bins=3).round(2)
       forecast  observed  count   low  high
    0      0.13      0.18   1876  0.16  0.19
    1      0.50      0.48   1230  0.45  0.51
    2      0.87      0.81   1894  0.79  0.83
    """
    p, y = checks.forecasts_and_outcomes(p, y, question)
    filled = _bins(p, y, bins, strategy)
    observed = filled.yeses / filled.size
    observations = filled.size.astype(float)
    if question is not None:
        questions, _ = label_codes(question, "question", p)
        observations = _effective_sizes(bin_numbers(p, bins, strategy), questions, y, observed)
    low, high = wilson_interval(observed, observations)
    columns = {"forecast": filled.forecast, "observed": observed, "count": filled.size, "low": low, "high": high}
    return pd.DataFrame(columns, copy=False)


def bin_numbers(p: ArrayLike, bins: int = 10, strategy: str = "uniform") -> Ints:
    """For each forecast, its row in `calibration_curve`."""
    p = checks.probabilities(p)
    if _is_equal_width(bins, strategy):
        slots = _equal_width_slots(p, bins)
        return (np.cumsum(np.bincount(slots) > 0) - 1)[slots]
    ordered = Ordered.of(p, np.zeros_like(p))
    return np.searchsorted(ordered.p[ordered.bin_starts(bins)], p, side="right") - 1


def isotonic_curve(
    p: ArrayLike, y: ArrayLike, resamples: int = 200, seed: int = 0, *, question: ArrayLike | None = None
) -> pd.DataFrame:
    """The rising curve that best fits the outcomes, which needs no bins.

    Parameters
    ----------
    p : array_like
        A flat list of forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.
    resamples : int, default 200
        How many redrawn records the band rests on; at least 1.
    seed : int, default 0
        Fixes the random draws; at least 0.
    question : array_like, optional
        A label for each forecast. Give it when pooling forecasters or options, as forecasts of one question share an
        outcome: the band then uses one forecast of each.

    Returns
    -------
    DataFrame
        A row for each distinct `forecast`: the curve's value, `observed`; and the band from `low` to `high`, in which a
        calibrated forecaster's curve would lie 90% of the time at that point.

    Notes
    -----
    The curve is the isotonic regression of y on p. The band is the 5% and 95% quantiles of refits to outcomes redrawn
    from p, with neighbouring forecasts merged into at most 2,000 cells. A calibrated curve usually leaves it somewhere,
    so take the verdict from `calibration_test`.

    References
    ----------
    Dimitriadis, T., Gneiting, T. and Jordan, A. I. (2021). Stable reliability diagrams for probabilistic classifiers.
    Proceedings of the National Academy of Sciences 118(8), e2016191118. doi:10.1073/pnas.2016191118

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.isotonic_curve([0.2, 0.4, 0.6, 0.8], [0, 1, 0, 1])["observed"].tolist()
    [0.0, 0.5, 0.5, 1.0]
    """
    record = Evidence.of(p, y, question)
    ordered = Ordered.of(record.p, record.y)
    pools = ordered.pools()
    cells = (ordered if question is None else Ordered.of(*record.one_each(seed))).pools(BAND_CELLS)
    redrawn = cells.redrawn_yeses(checks.count(resamples, "resamples"), seed)
    refits = np.array([cells._replace(yeses=yeses).isotonic_fit().x for yeses in redrawn])
    low, high = (np.interp(pools.forecast, cells.forecast, edge) for edge in np.quantile(refits, [0.05, 0.95], axis=0))
    columns = {"forecast": pools.forecast, "observed": pools.isotonic_fit().x, "low": low, "high": high}
    return pd.DataFrame(columns, copy=False)


def _is_equal_width(bins: int, strategy: str) -> bool:
    checks.count(bins, "bins", high=MOST_BINS)
    return checks.one_of(strategy, "strategy", STRATEGIES) == "uniform"


def _equal_width_slots(p: Floats, bins: int) -> Ints:
    # The nudge puts 0.29 in the bin that it opens, although 0.29 × 100 is 28.999… as a float.
    slots = (p * (bins * (1 + 1e-12))).astype(np.intp)
    return np.minimum(slots, bins - 1, out=slots)


def _bins(p: Floats, y: Floats, bins: int, strategy: str) -> Pools:
    if not _is_equal_width(bins, strategy):
        return Ordered.of(p, y).bins(bins)
    slots = _equal_width_slots(p, bins)
    size = np.bincount(slots)
    filled = size > 0
    total, yeses = (np.bincount(slots, values)[filled].astype(float) for values in (p, y))
    return Pools(total / size[filled], size[filled], yeses)


def _effective_sizes(rows: Ints, questions: Ints, y: Floats, observed: Floats) -> Floats:
    """How many independent forecasts each bin is worth.

    Resampling questions gives the variance below, in the limit. On its own that is zero for a bin of all yeses,
    so the worth is capped at what the bin's sharing of questions allows (Kish's effective size).
    """
    shared, surprise = (coo_array((each, (rows, questions))).tocsr() for each in (np.ones(y.size), y - observed[rows]))
    size = shared.sum(axis=1)
    variance = surprise.power(2).sum(axis=1) / size**2
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.fmin(size**2 / shared.power(2).sum(axis=1), observed * (1 - observed) / variance)


@brief()
class Decomposition(NamedTuple):
    """score = miscalibration − discrimination + uncertainty."""

    score: float
    miscalibration: float
    discrimination: float
    uncertainty: float


def decompose(p: ArrayLike, y: ArrayLike, rule: str = "brier") -> Decomposition:
    """Split a mean score into what the forecaster lost, what they earned, and what the questions cost anyone.

    Parameters
    ----------
    p : array_like
        A flat list of forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.
    rule : {"brier", "log"}, default "brier"
        The scoring rule.

    Returns
    -------
    Decomposition
        Four floats, with `score` = `miscalibration` − `discrimination` + `uncertainty`.

    Notes
    -----
    The CORP decomposition. With S the mean score, Sc that of the `isotonic_curve` and Sr that of always giving the base
    rate: miscalibration = S − Sc, discrimination = Sr − Sc and uncertainty = Sr. The curve is fitted with hindsight, so
    on few forecasts the first two are both too large.

    References
    ----------
    Dimitriadis, T., Gneiting, T. and Jordan, A. I. (2021). Stable reliability diagrams for probabilistic classifiers.
    Proceedings of the National Academy of Sciences 118(8), e2016191118. doi:10.1073/pnas.2016191118

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.decompose([0.2, 0.2, 0.2, 0.6, 0.9], [0, 1, 1, 0, 1])
    Decomposition
      score           0.338
      miscalibration  0.138
      discrimination  0.04
      uncertainty     0.24
    """
    p, y = checks.forecasts_and_outcomes(p, y)
    scoring = scoring_rule(rule)
    fit = Ordered.of(p, y).pools().isotonic_fit()
    score = float(scoring.actual(p, y).mean())
    # A fitted value is its own block's frequency, so its mean score there is its subjective score.
    recalibrated = float(scoring.subjective(fit.x[fit.blocks[:-1]].clip(0, 1)) @ fit.weights / p.size)
    uncertainty = float(scoring.subjective(np.asarray(y.mean())))
    return Decomposition(score, max(score - recalibrated, 0.0), max(uncertainty - recalibrated, 0.0), uncertainty)
