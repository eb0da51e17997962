"""Verdicts on calibration: how much too extreme a forecaster is, and whether a fault is more than luck."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import log_expit, logit, logsumexp

from forecastlab.core import checks
from forecastlab.core.calibration.pooling import Evidence, sort_keys
from forecastlab.core.calibration.tails import Forecasts
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import changes, label_codes, sorting_order, whole_runs
from forecastlab.core.fitting import logistic
from forecastlab.core.intervals import SIGNIFICANCE, Z_95
from forecastlab.core.printing import brief
from forecastlab.core.scores import NEAR_CERTAIN, held_from_certainty

NO_EVIDENCE = "no evidence of miscalibration"
VERDICTS = ("otherwise miscalibrated", "overconfident", "underconfident", "leans yes", "leans no", NO_EVIDENCE)
CELLS = 10_000
FACTOR_CELLS = 50_000
BLOCK = 16_000
"""About how many pools are tested at a time: few enough to stay in the processor's cache."""
ENOUGH_FORECASTS = 100
"""With fewer, even a marked fault such as confidence 1.4 is missed more often than not."""
RIVALS = dict.fromkeys((0.2, 0.35, 0.5, 0.65, 0.8), 0.75 / 5) | dict.fromkeys((1.25, 1.6, 2.0, 2.5), 0.25 / 4)
"""Each slope's weight. Most of it is on the less sure rivals, as overconfidence is the commoner fault."""
FURTHER_ANSWERS = np.arange(0, 2001, 10)


@brief()
class ConfidenceFactor(NamedTuple):
    """1 is calibrated; at 1.4 the log odds are 1.4 times as far from even as they should be. With a 95% interval."""

    factor: float
    low: float
    high: float


def confidence_factor(
    p: ArrayLike, y: ArrayLike, seed: int = 0, *, question: ArrayLike | None = None
) -> ConfidenceFactor | None:
    """How many times too extreme a forecaster's log odds are.

    Parameters
    ----------
    p : array_like
        A flat list of forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.
    seed : int, default 0
        Has no effect: nothing is drawn at random.
    question : array_like, optional
        A label for each forecast. Give it when pooling forecasters or options, as forecasts of one question share an
        outcome: each question then counts once.

    Returns
    -------
    ConfidenceFactor or None
        The `factor`, with its 95% interval from `low` to `high`: 1 is calibrated, more is too bold and less too timid.
        None when the slope's interval reaches 0, or there is no finite fit.

    Notes
    -----
    The factor is 1/b in the logistic regression logit P(yes) = a + b logit p, with a Wald interval. Forecasts of 0 and
    1 count as 0.001 and 0.999, and neighbours are merged into at most 50,000 cells. Noise also makes forecasts too
    extreme, so it raises the factor.

    References
    ----------
    Cox, D. R. (1958). Two further applications of a model for binary regression. Biometrika 45(3–4), 562–565.
    doi:10.1093/biomet/45.3-4.562

    Examples
    --------
    >>> import forecastlab as fl
    >>> p, y = fl.Forecaster(confidence=1.4).record(5000)
    >>> fl.confidence_factor(p, y)
    ConfidenceFactor
      factor  1.375
      low     1.298
      high    1.462
    """
    return factor_of(Evidence.of(p, y, question))


def factor_of(record: Evidence) -> ConfidenceFactor | None:
    forecast, size, yeses = record.pools(FACTOR_CELLS)
    log_odds = logit(np.select([forecast == 0, forecast == 1], [NEAR_CERTAIN, 1 - NEAR_CERTAIN], forecast))
    of_yeses, of_noes = log_odds[yeses > 0], log_odds[yeses < size]
    if not (of_yeses.size and of_noes.size and of_yeses.min() < of_noes.max() and of_noes.min() < of_yeses.max()):
        return None  # a threshold separates the outcomes, so the best slope is infinite
    fit = logistic(np.stack([np.ones_like(log_odds), log_odds]), yeses, size)
    slope, reach = float(fit.coefficients[1]), Z_95 * float(np.sqrt(fit.covariance[1, 1]))
    if not fit.converged or slope <= reach:
        return None
    return ConfidenceFactor(1 / slope, 1 / (slope + reach), 1 / (slope - reach))


@brief("verdict", "p_value", "forecasts", "too_few")
class CalibrationTest(NamedTuple):
    p_value: float
    verdict: str
    """"overconfident", "underconfident", "leans yes", "leans no", "otherwise miscalibrated" or `NO_EVIDENCE`."""
    forecasts: int
    """How many were tested. Those of one question count as one."""

    @property
    def too_few(self) -> bool:
        """Whether finding nothing says little."""
        return self.verdict == NO_EVIDENCE and self.forecasts < ENOUGH_FORECASTS


def calibration_test(
    p: ArrayLike, y: ArrayLike, seed: int = 0, *, question: ArrayLike | None = None
) -> CalibrationTest:
    """Whether a record shows miscalibration, and of what kind.

    Parameters
    ----------
    p : array_like
        A flat list of forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.
    seed : int, default 0
        Has no effect: nothing is drawn at random.
    question : array_like, optional
        A label for each forecast. Give it when pooling forecasters or options, as forecasts of one question share an
        outcome: each question then counts once.

    Returns
    -------
    CalibrationTest
        `p_value`; `verdict`, which below 0.05 is "overconfident", "underconfident", "leans yes", "leans no" or
        "otherwise miscalibrated", and else "no evidence of miscalibration"; how many `forecasts` were tested; and
        `too_few`, true when nothing was found in under 100.

    Notes
    -----
    Our own pairing of two tests, with a Bonferroni allowance: Spiegelhalter's sum Σ(y − p)(1 − 2p), which finds errors
    of confidence, and the range of the running sum of y − p in order of p, which finds a lean. Both tails are by the
    saddlepoint method. Neighbouring forecasts are merged into at most 10,000 cells. Forecasts of one `question` share
    its weight, unless they sum to 1 and just one came true: they are then its options, and have no yes to lean to.

    References
    ----------
    Spiegelhalter, D. J. (1986). Probabilistic prediction in patient management and clinical trials. Statistics in
    Medicine 5(5), 421–433. doi:10.1002/sim.4780050506

    Barndorff-Nielsen, O. E. (1986). Inference on full or partial parameters based on the standardized signed log
    likelihood ratio. Biometrika 73(2), 307–322. doi:10.1093/biomet/73.2.307

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.calibration_test([0.9] * 50, [1] * 35 + [0] * 15)
    CalibrationTest
      verdict    'overconfident'
      p_value    0.0003187
      forecasts  50
      too_few    False
    """
    return verdict_on(Evidence.of(p, y, question))


def verdict_on(record: Evidence) -> CalibrationTest:
    if record.option_of is None:
        forecast, size, yeses = record.pools(CELLS)
        (p_value,), (fault,) = _faults(Forecasts(forecast, size, np.zeros(size.size, np.intp)), yeses)
    else:
        (p_value,), (fault,) = _faults_of(np.zeros(record.p.size, np.intp), record.take(_order(record)))
    return CalibrationTest(float(p_value), VERDICTS[fault] if p_value < SIGNIFICANCE else NO_EVIDENCE, record.questions)


@brief()
class Verdict(NamedTuple):
    """All that is said of one record's calibration, wherever it is said: its `calibration_test`, and a fault's size."""

    p_value: float
    verdict: str
    forecasts: int
    too_few: bool
    factor: ConfidenceFactor | None
    mean_forecast: float
    came_true: float

    @classmethod
    def of(cls, record: Evidence) -> "Verdict":
        test, weight = verdict_on(record), record.weight
        means = (float(np.average(each, weights=weight)) for each in (record.p, record.y))
        return cls(*test, test.too_few, factor_of(record), *means)


def calibration_tests(p: ArrayLike, y: ArrayLike, forecaster: ArrayLike) -> pd.DataFrame:
    """`calibration_test` for each of many forecasters, allowing for their number.

    Parameters
    ----------
    p : array_like
        A flat list of forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.
    forecaster : array_like
        Who made each forecast.

    Returns
    -------
    DataFrame
        A row a `forecaster`, in order of name: their number of `forecasts`, `p_value`, `adjusted_p_value`, the
        `verdict` by the adjusted one, and the `own_verdict` that `calibration_test` gives them.

    Notes
    -----
    Holm's adjustment multiplies the k-th smallest of n p-values by n − k + 1, and keeps them in order. So the chance
    that anyone at all is wrongly named is at most 5%.

    References
    ----------
    Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of Statistics 6(2),
    65–70.

    Examples
    --------
    >>> import forecastlab as fl
    >>> y = [1] * 35 + [0] * 15
    >>> tests = fl.calibration_tests([0.9] * 50 + [0.7] * 50, y + y, ["Ann"] * 50 + ["Bob"] * 50)
    >>> tests.set_index("forecaster")["verdict"].to_dict()
    {'Ann': 'overconfident', 'Bob': 'no evidence of miscalibration'}
    """
    checks.in_step(p, y, forecaster)
    record = Evidence.of(p, y)
    return verdicts_on(record, *label_codes(forecaster, "forecaster", record.p))


def verdicts_on(record: Evidence, forecaster: Ints, names: pd.Index) -> pd.DataFrame:
    """Every name must have forecasts, and the `share`s of each person's question must sum to 1."""
    order = _order(record, forecaster)
    blocks = [order[run] for run in whole_runs(forecaster[order], BLOCK)]
    tested = [_faults_of(forecaster[rows], record.take(rows)) for rows in blocks]
    p_values, faults = map(np.concatenate, zip(*tested, strict=True))
    adjusted = _holm(p_values)
    verdict, own = (pd.Index(VERDICTS)[np.where(each < SIGNIFICANCE, faults, -1)] for each in (adjusted, p_values))
    columns = {"p_value": p_values, "adjusted_p_value": adjusted, "verdict": verdict, "own_verdict": own}
    counts = {"forecaster": np.asarray(names), "forecasts": np.bincount(forecaster)}
    return pd.DataFrame(counts | columns, copy=False).infer_objects()


def _order(record: Evidence, *first: Ints) -> Ints:
    """By size, with the options last, so that none comes between two equal yes/no forecasts."""
    kind = [] if record.option_of is None else [record.option_of >= 0]
    return sorting_order(*first, *kind, sort_keys(record.p, record.y))


def _faults_of(forecaster: Ints, record: Evidence) -> tuple[Floats, Ints]:
    """From forecasts in order of their forecaster and then their size."""
    p, y, _, share, option_of = record
    share, who = np.ones(p.size) if share is None else share, forecaster - forecaster[0]
    pools = np.flatnonzero(changes(who, p) if option_of is None else changes(who, p, option_of) | (option_of >= 0))
    size, yeses = (np.add.reduceat(each, pools) for each in (share, share * y))
    if option_of is not None:  # numbered afresh, so that sums over options cost no more than the pools do
        option_of = np.where(option_of[pools] < 0, -1, pd.factorize(option_of[pools])[0])
    return _faults(Forecasts(p[pools], size, who[pools], option_of), yeses)


def _faults(forecasts: Forecasts, yeses: Floats) -> tuple[Floats, Ints]:
    """Each forecaster's p-value, and the place in `VERDICTS` of the fault that fits best should it be small."""
    surplus = yeses - forecasts.size * forecasts.p
    gap_weight, lean_weight = forecasts.gap_weight, forecasts.is_yes_or_no
    gap, lean = forecasts.total(surplus * gap_weight), forecasts.total(surplus * lean_weight)
    swing = _widest_swing(forecasts, surplus * lean_weight)
    # Doubled for the gap's two sides, and again for making two tests.
    tails = np.minimum(2 * forecasts.sum_tail(gap_weight, gap), forecasts.swing_tail(lean_weight, swing))
    p_values, spread = np.minimum(1, 2 * tails), forecasts.spread(lean_weight)
    gap_size, lean_size = np.abs(gap) / forecasts.spread(gap_weight), np.abs(lean) / spread
    # A plain lean makes up nearly all of the swing, and a plain error of confidence outweighs it.
    neither = np.maximum(gap_size, lean_size) < 0.7 * np.abs(swing) / spread
    confidence = gap_size >= 0.999 * lean_size
    return p_values, np.select([neither, confidence & (gap > 0), confidence, lean < 0], [0, 1, 2, 3], 4)


def _widest_swing(forecasts: Forecasts, surplus: Floats) -> Floats:
    """The range of each forecaster's running sum: positive if it rises to its peak, negative if it falls from it."""
    totals, places = forecasts.total(surplus), np.arange(1.0, surplus.size + 1)
    running = np.cumsum(surplus) - forecasts.to_pools(np.cumsum(totals) - totals)
    peak, trough = forecasts.most(running), forecasts.most(-running)
    at_peak, at_trough = (forecasts.most(places * (running == forecasts.to_pools(end))) for end in (peak, -trough))
    return np.where(at_peak > at_trough, 1, -1) * (peak + trough)


def _holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(order.size, 0, -1))
    return np.minimum(adjusted, 1)


class RunningVerdict(NamedTuple):
    verdict: str
    """"overconfident", "underconfident" or `NO_EVIDENCE`."""
    p_value: float
    """One over the evidence."""
    more_answers: float
    """How many more just like these would show a fault, in tens. Infinite past the last of `FURTHER_ANSWERS`."""


def running_verdict(p: ArrayLike, y: ArrayLike) -> RunningVerdict:
    """A verdict on confidence that may be looked at after every answer, and still cries wolf at most 5% of the time.

    It takes all the answers so far, in any order. Rivals give the same answers with their log odds multiplied by a
    slope. The evidence is how much likelier the outcomes were by the rivals' forecasts, on average. For a calibrated
    player it ever reaches 20 with a chance of at most 1 in 20 (Ville 1939), however often it is looked at.

    >>> running_verdict([0.9] * 30, [1] * 18 + [0] * 12).verdict
    'overconfident'
    """
    p, y = checks.forecasts_and_outcomes(p, y)
    slopes, weights = np.array(list(RIVALS.items())).T
    for_what_happened = logit(held_from_certainty(p)) * (2 * y - 1)
    leads = (log_expit(np.outer(slopes, for_what_happened)) - log_expit(for_what_happened)).sum(axis=1)
    evidence = logsumexp(np.outer(1 + FURTHER_ANSWERS / p.size, leads), axis=1, b=weights)
    enough = evidence >= -math.log(SIGNIFICANCE)
    fault = "overconfident" if slopes[leads.argmax()] < 1 else "underconfident"
    more = float(FURTHER_ANSWERS[enough.argmax()]) if enough.any() else math.inf
    return RunningVerdict(fault if enough[0] else NO_EVIDENCE, math.exp(-max(evidence[0], 0)), more)
