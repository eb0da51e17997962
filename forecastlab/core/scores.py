"""Scoring rules. Lower is better, and nothing is clipped: a wrong certainty has an infinite log score."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from forecastlab.core import checks
from forecastlab.core.checks import Floats, Ints

NEAR_CERTAIN = 0.001
"""How far from 0 and 1 a forecast is held, by the methods that say they hold it."""


@dataclass(frozen=True)
class Rule:
    """A proper scoring rule, as bare formulas over arrays that are already checked."""

    label: str
    actual: Callable[[Floats, Floats], Floats]
    expected: Callable[[Floats, Floats], Floats]
    """The mean score of a forecast, given the true probability."""
    of_options: Callable[[Floats, Ints], Floats]
    """From forecasts' options laid end to end, and how many each has: the score should each option happen."""
    bounds: tuple[float, float] = (0.0, 1.0)
    """What a score is held within for ranking, where one infinity would decide everything."""

    def subjective(self, p: Floats) -> Floats:
        return self.expected(p, p)

    @property
    def coin_flip(self) -> float:
        """The score of always saying 50%."""
        return float(self.subjective(np.array(0.5)))


def _brier(p: Floats, y: Floats) -> Floats:
    return (p - y) ** 2


def _expected_brier(p: Floats, t: Floats) -> Floats:
    return t * (1 - t) + (p - t) ** 2


def _log(p: Floats, y: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return 0.0 - np.log(np.abs(1 - y - p))


def _expected_log(p: Floats, t: Floats) -> Floats:
    # An outcome that cannot happen costs nothing: adding the mask turns its 0 × ln 0 into 0 × ln 1.
    with np.errstate(divide="ignore"):
        return 0.0 - t * np.log(p + (t == 0)) - (1 - t) * np.log(1 - p + (t == 1))


def _brier_of_options(p: Floats, sizes: Ints) -> Floats:
    return ((_total(p**2, sizes) + 1) / 2 - p).clip(0, 1)


def _log_of_options(p: Floats, sizes: Ints) -> Floats:
    return _log(p, np.ones(1))


def _ranked_of_options(p: Floats, sizes: Ints) -> Floats:
    # Before the option that happens the cumulative outcome is 0, and from there on it is 1.
    so_far = _before(p, sizes) + p
    misses = _total((1 - so_far) ** 2, sizes) + _before(2 * so_far - 1, sizes)
    return (misses / np.repeat(sizes - 1, sizes)).clip(0, 1)


def _total(values: Floats, sizes: Ints) -> Floats:
    return np.repeat(np.add.reduceat(values, np.cumsum(sizes) - sizes), sizes)


def _before(values: Floats, sizes: Ints) -> Floats:
    """The sum over a forecast's earlier options. Centring keeps the running sum, and so its rounding error, small."""
    starts, mean = np.cumsum(sizes) - sizes, _total(values, sizes) / np.repeat(sizes, sizes)
    running = np.cumsum(values - mean) - (values - mean)
    return running - np.repeat(running[starts], sizes) + mean * (np.arange(values.size) - np.repeat(starts, sizes))


RULES = {
    "brier": Rule("Brier", _brier, _expected_brier, _brier_of_options),
    "log": Rule("Log", _log, _expected_log, _log_of_options, (-math.log1p(-NEAR_CERTAIN), -math.log(NEAR_CERTAIN))),
    "ranked": Rule("Ranked", _brier, _expected_brier, _ranked_of_options),
}
"""The ranked score is for options that have an order. On a yes/no question it is the Brier score."""
YES_OR_NO_RULES = ("brier", "log")


def scoring_rule(name: str) -> Rule:
    return RULES[checks.one_of(name, "rule", RULES)]


def brier_score(p: ArrayLike, y: ArrayLike) -> Floats:
    """The squared error of each forecast.

    Parameters
    ----------
    p : array_like
        Forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.

    Returns
    -------
    ndarray
        A score for each forecast, from 0 to 1. Lower is better.

    Notes
    -----
    Brier = (p − y)². Always saying 50% scores 0.25. Brier's own score sums over yes and no, so it is twice this, as
    Fatebook and Good Judgment print it.

    References
    ----------
    Brier, G. W. (1950). Verification of forecasts expressed in terms of probability. Monthly Weather Review 78(1), 1–3.
    doi:10.1175/1520-0493(1950)078<0001:VOFEIT>2.0.CO;2

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.brier_score([0.9, 0.8], [1, 0]).round(2).tolist()
    [0.01, 0.64]
    """
    return _brier(*_with_outcomes(p, y))


def log_score(p: ArrayLike, y: ArrayLike) -> Floats:
    """The surprise at each outcome, given its forecast.

    Parameters
    ----------
    p : array_like
        Forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.

    Returns
    -------
    ndarray
        A score for each forecast, from 0 to infinity. Lower is better.

    Notes
    -----
    Log = −ln p if the outcome is yes, and −ln(1 − p) if it is no. Always saying 50% scores 0.693. Nothing is clipped,
    so a wrong certainty scores infinity.

    References
    ----------
    Good, I. J. (1952). Rational decisions. Journal of the Royal Statistical Society, Series B 14(1), 107–114.
    doi:10.1111/j.2517-6161.1952.tb00104.x

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.log_score([1, 0.5, 0], [1, 1, 1]).round(3).tolist()
    [0.0, 0.693, inf]
    """
    return _log(*_with_outcomes(p, y))


def expected_brier(p: ArrayLike, true_p: ArrayLike) -> Floats:
    """The Brier score that each forecast would average, given its true probability.

    Parameters
    ----------
    p : array_like
        Forecasts, from 0 to 1.
    true_p : array_like
        The true probability of each, from 0 to 1, or one for all.

    Returns
    -------
    ndarray
        A score for each forecast, from 0 to 1. Lower is better.

    Notes
    -----
    With t the true probability: t(1 − p)² + (1 − t)p². It is lowest at p = t, which makes the rule proper.

    References
    ----------
    nikos (2023). Mirror, mirror on the wall: how do forecasters fare by their own call? Metaculus Journal, and the
    Effective Altruism Forum, 7 November. https://forum.effectivealtruism.org/posts/infHe2LiNuKThkonh

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.expected_brier([0.7, 0.8, 0.9], true_p=0.8).round(2).tolist()
    [0.17, 0.16, 0.17]
    """
    return _expected_brier(*_with_truth(p, true_p))


def expected_log(p: ArrayLike, true_p: ArrayLike) -> Floats:
    """The log score that each forecast would average, given its true probability.

    Parameters
    ----------
    p : array_like
        Forecasts, from 0 to 1.
    true_p : array_like
        The true probability of each, from 0 to 1, or one for all.

    Returns
    -------
    ndarray
        A score for each forecast, from 0 to infinity. Lower is better.

    Notes
    -----
    With t the true probability: −t ln p − (1 − t) ln(1 − p). It is lowest at p = t, which makes the rule proper.

    References
    ----------
    Good, I. J. (1952). Rational decisions. Journal of the Royal Statistical Society, Series B 14(1), 107–114.
    doi:10.1111/j.2517-6161.1952.tb00104.x

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.expected_log([0.7, 0.8, 0.9], true_p=0.8).round(3).tolist()
    [0.526, 0.5, 0.545]
    """
    return _expected_log(*_with_truth(p, true_p))


def subjective_brier(p: ArrayLike) -> Floats:
    """The Brier score that a forecaster expects, taking each forecast as the truth.

    Parameters
    ----------
    p : array_like
        Forecasts, from 0 to 1.

    Returns
    -------
    ndarray
        A score for each forecast, from 0 to 0.25.

    Notes
    -----
    Subjective Brier = p − p². A calibrated forecaster's actual score averages the same, and an overconfident one's is
    higher.

    References
    ----------
    nikos (2023). Mirror, mirror on the wall: how do forecasters fare by their own call? Metaculus Journal, and the
    Effective Altruism Forum, 7 November. https://forum.effectivealtruism.org/posts/infHe2LiNuKThkonh

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.subjective_brier([0.5, 0.9]).round(2).tolist()
    [0.25, 0.09]
    """
    return RULES["brier"].subjective(checks.probabilities(p))


def subjective_log(p: ArrayLike) -> Floats:
    """The log score that a forecaster expects, taking each forecast as the truth.

    Parameters
    ----------
    p : array_like
        Forecasts, from 0 to 1.

    Returns
    -------
    ndarray
        A score for each forecast, from 0 to ln 2.

    Notes
    -----
    Subjective log = −p ln p − (1 − p) ln(1 − p), the entropy of p. The essay's idea, which we carry over to the log
    score.

    References
    ----------
    nikos (2023). Mirror, mirror on the wall: how do forecasters fare by their own call? Metaculus Journal, and the
    Effective Altruism Forum, 7 November. https://forum.effectivealtruism.org/posts/infHe2LiNuKThkonh

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.subjective_log([0.5, 0.9]).round(3).tolist()
    [0.693, 0.325]
    """
    return RULES["log"].subjective(checks.probabilities(p))


def implied_probability(score: float, rule: str = "brier") -> float:
    """How likely the favourite must be, on every question, for an ideal forecaster to average this score.

    Parameters
    ----------
    score : float
        A mean score, from 0 to that of always saying 50%: 0.25 for Brier, and ln 2 for log.
    rule : {"brier", "log"}, default "brier"
        The scoring rule.

    Returns
    -------
    float
        From 0.5 to 1.

    Notes
    -----
    The probability whose subjective score is `score`. For a Brier score B that is (1 + √(1 − 4B))/2.

    References
    ----------
    nikos (2023). Mirror, mirror on the wall: how do forecasters fare by their own call? Metaculus Journal, and the
    Effective Altruism Forum, 7 November. https://forum.effectivealtruism.org/posts/infHe2LiNuKThkonh

    Examples
    --------
    >>> import forecastlab as fl
    >>> round(fl.implied_probability(0.085), 3)
    0.906
    """
    scoring = scoring_rule(rule)
    score = checks.number(score, f"An ideal forecaster's {scoring.label} score", 0, scoring.coin_flip)
    return float(brentq(lambda t: scoring.subjective(np.array(t)) - score, 0.5, 1))


def held_from_certainty(p: Floats) -> Floats:
    return np.clip(p, NEAR_CERTAIN, 1 - NEAR_CERTAIN)


def interval_score(low: ArrayLike, high: ArrayLike, truth: ArrayLike, level: float = 0.9) -> Floats:
    """The width of each range, plus a penalty if the truth lies outside it.

    Parameters
    ----------
    low, high : array_like
        The ends of each range. A truth on an end is inside.
    truth : array_like
        The number that each range was meant to hold.
    level : float
        How often the ranges are meant to hold the truth, between 0 and 1, with misses as likely on either side.

    Returns
    -------
    ndarray
        A score for each range, in the units of the truth. Lower is better.

    Notes
    -----
    Score = (high − low) + 2 / (1 − level) × the distance from the range to the truth. It is proper: neither a vast
    range nor a bold one expects to beat an honest one. Before averaging over questions in different units, put them on
    one scale, as by taking logarithms of all three arguments.

    References
    ----------
    Gneiting, T. and Raftery, A. E. (2007). Strictly proper scoring rules, prediction, and estimation. Journal of the
    American Statistical Association 102(477), 359–378. doi:10.1198/016214506000001437

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.interval_score(10, 20, [15, 7, 21]).round(2).tolist()
    [10.0, 70.0, 30.0]
    """
    if not 0 < checks.number(level, "level") < 1:
        raise checks.InputError(f"level must be above 0 and below 1, such as 0.9 for 90% ranges; got {level!r}.")
    checks.in_step(low, high, truth)
    given = {"Lows": low, "Highs": high, "Truths": truth}
    arrays = [checks.numbers(values, name) for name, values in given.items()]
    for name, values in zip(given, arrays, strict=True):
        checks.require(np.isfinite(values), values, f"{name} must be finite numbers")
    for first, second in combinations(arrays, 2):
        checks.matching(first, second, "Lows, highs and truths")
    lows, highs, truths = np.broadcast_arrays(*arrays)
    checks.require(lows <= highs, lows, "A low must not be above its high")
    return highs - lows + 2 / (1 - level) * np.abs(truths - truths.clip(lows, highs))


def _with_outcomes(p: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    checks.in_step(p, y)
    pair = checks.probabilities(p), checks.outcomes(y)
    checks.matching(*pair, "Forecasts and outcomes")
    return pair


def _with_truth(p: ArrayLike, true_p: ArrayLike) -> tuple[Floats, Floats]:
    checks.in_step(p, true_p)
    pair = checks.probabilities(p), checks.probabilities(true_p, "True probabilities")
    checks.matching(*pair, "Forecasts and true probabilities")
    return pair
