"""Correcting a forecaster's numbers by their own record."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit, softmax

from forecastlab.core import checks
from forecastlab.core.calibration.pooling import Evidence, Ordered, sort_keys
from forecastlab.core.calibration.verdict import NO_EVIDENCE, verdict_on
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import sums
from forecastlab.core.fitting import FOLDS, deal, logistic
from forecastlab.core.intervals import standard_error, t_margin
from forecastlab.core.printing import brief
from forecastlab.core.scores import NEAR_CERTAIN, scoring_rule

LEFT_ALONE = (0.0, 1.0, 0.0)
FIXED = 1e8
PULLS = ((FIXED, FIXED, FIXED), (6, FIXED, FIXED), (FIXED, 10, FIXED), (6, 10, FIXED), (6, 10, 10))
"""How firmly each fit holds the lean, the stretch and the lopsidedness to `LEFT_ALONE`."""
PRIORS = (0.3, 0.15, 0.3, 0.2, 0.05)
LEAST_SLOPE = 0.01
CELLS = 300
MATTERS = 0.02
"""A correction that moves none of the `FEELINGS` this far is not worth advising."""
FEELINGS = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


@brief("needed", "forecasts", "before", "after", "gain_low", "gain_high", "coefficients")
@dataclass(frozen=True)
class Recalibration:
    """What `recalibrate` fitted, and what it would have gained. Call it on forecasts to correct them."""

    coefficients: tuple[float, ...]
    nearest: float = NEAR_CERTAIN
    """How near 0 or 1 a forecast can count: 0.001, or as near as the record has come short of certainty."""
    forecasts: int = 0
    before: float = np.nan
    after: float = np.nan
    """The mean score as given, and with each forecast corrected by a fit that did not see it. NaN with too few."""
    gain_low: float = np.nan
    gain_high: float = np.nan
    """The 95% interval of the first less the second."""
    objection: str = ""
    """Why it is not advised: "no fault", "too small", "no gain", or "outgrown" by the later half of the record."""

    @property
    def needed(self) -> bool:
        return not self.objection

    def __call__(self, p: ArrayLike) -> Floats:
        """Forecasts from 0 to 1, of any shape, corrected."""
        return expit(np.tensordot(self.coefficients, _terms(checks.probabilities(p), self.nearest), 1))

    def table(self, feelings: ArrayLike = FEELINGS) -> pd.DataFrame:
        """What to say for each degree of belief.

        Parameters
        ----------
        feelings : array_like, default 13 values from 0.01 to 0.99
            Forecasts to correct, from 0 to 1.

        Returns
        -------
        DataFrame
            When you `feel` this sure, `say` that.

        Examples
        --------
        >>> import forecastlab as fl
        >>> fl.recalibrate([0.9, 0.1] * 100, [1, 0] * 70 + [0, 1] * 30).table([0.6, 0.9]).round(2)
           feel   say
        0   0.6  0.54
        1   0.9  0.71
        """
        return pd.DataFrame({"feel": feelings, "say": self(feelings)})


def recalibrate(
    p: ArrayLike, y: ArrayLike, seed: int = 0, *, rule: str = "brier", question: ArrayLike | None = None
) -> Recalibration:
    """Fit a correction for a forecaster's future forecasts, and say whether their record calls for it.

    Parameters
    ----------
    p : array_like
        A flat list of forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.
    seed : int, default 0
        Deals the questions into the parts that are held out; at least 0. The correction does not depend on it.
    rule : {"brier", "log"}, default "brier"
        The rule that the gain is scored by. A log score holds forecasts within 0.001 to 0.999.
    question : array_like, optional
        A label for each forecast. Give it when pooling forecasters or options, as forecasts of one question share an
        outcome: each question then counts once.

    Returns
    -------
    Recalibration
        Call it on forecasts for the best guess at their true chances, or see its `table()`. `needed` is whether that is
        advised: `calibration_test` finds a fault, and the correction matters and gains. `before` is the mean score as
        given, and `after` that of each forecast corrected by a fit that did not see it. `gain_low` and `gain_high` are
        the 95% interval of the gain. The last three are NaN with under 10 `forecasts`.

    Notes
    -----
    logit q = a + b logit p + c ln 4p(1 − p), which is beta calibration. Five fits (nothing; a; b; both; all three),
    each pulled toward the `coefficients` (0, 1, 0), are averaged by their Laplace evidence. The curve always rises.

    References
    ----------
    Kull, M., Silva Filho, T. and Flach, P. (2017). Beta calibration: a well-founded and easily implemented improvement
    on logistic calibration for binary classifiers. Proceedings of Machine Learning Research 54, 623–631.

    Examples
    --------
    >>> import forecastlab as fl
    >>> fix = fl.recalibrate([0.9, 0.1] * 100, [1, 0] * 70 + [0, 1] * 30)
    >>> fix([0.9, 0.5]).round(2).tolist(), round(fix.before, 2), round(fix.after, 2)
    ([0.71, 0.5], 0.25, 0.21)
    """
    return recalibration_of(Evidence.of(p, y, question), rule, seed)


def recalibration_of(record: Evidence, rule: str, seed: int = 0) -> Recalibration:
    record, count = record.take(np.argsort(sort_keys(record.p, record.y))), record.questions
    question = np.arange(count) if record.question is None else np.unique_inverse(record.question).inverse_indices
    doubt = np.minimum(record.p, 1 - record.p)
    nearest = float(doubt.min(initial=NEAR_CERTAIN, where=doubt > 1e-12))
    part, terms = deal(count, seed)[question], _terms(record.p, nearest)
    *without_each, whole = _fitted(record, terms, part)
    before = scores_by_question(record, record.p, rule)
    fix = Recalibration(tuple(whole.tolist()), nearest, count, float(before.mean()))
    if count >= FOLDS:
        after = scores_by_question(record, expit((np.array(without_each)[part].T * terms).sum(0)), rule)
        gain, reach = float(np.mean(before - after)), float(t_margin(standard_error(before - after), count - 1))
        fix = replace(fix, after=float(after.mean()), gain_low=gain - reach, gain_high=gain + reach)
    objections = {
        "no fault": verdict_on(record).verdict == NO_EVIDENCE,
        "too small": np.abs(fix(FEELINGS) - FEELINGS).max() < MATTERS,
        "no gain": fix.after >= fix.before,
    }
    return replace(fix, objection=next(filter(objections.get, objections), ""))


def scores_by_question(record: Evidence, p: Floats, rule: str) -> Floats:
    """Had the record's forecasts been these."""
    scoring = scoring_rule(rule)
    scores = record.weight * scoring.actual(p, record.y).clip(*scoring.bounds)
    return scores if record.question is None else sums(np.unique_inverse(record.question).inverse_indices, scores)


def _fitted(record: Evidence, terms: Floats, part: Ints) -> Floats:
    """From a record in rising order: the coefficients without each part, and then with them all."""
    rows = Ordered(record.p, record.y).pools(CELLS).size
    cell, weight = np.repeat(np.arange(rows.size), rows), record.weight
    by_part = [sums(part * rows.size + cell, weight * each, (FOLDS + 1) * rows.size) for each in (1, record.y)]
    size, yeses = (each.sum(axis=0) - each for each in np.reshape(by_part, (2, FOLDS + 1, -1)))
    design, pulls = np.array([sums(cell, weight * term) / size[-1] for term in terms]), np.array(PULLS)[:, None]
    coefficients, covariance, _ = logistic(design, yeses, size, LEFT_ALONE, pulls)
    log_odds = coefficients @ design
    misfit = (pulls * (coefficients - LEFT_ALONE) ** 2).sum(-1) - np.linalg.slogdet(covariance * pulls[..., None])[1]
    evidence = (size * log_expit(log_odds) - (size - yeses) * log_odds).sum(-1) - misfit / 2
    averaged = (softmax(evidence.T + np.log(PRIORS), axis=1).T[..., None] * coefficients).sum(axis=0)
    # The curve rises if the stretch outweighs the lopsidedness. Where it is made to, the lean must be fitted again.
    lean, stretch, lopsided = averaged.T
    stretch = np.maximum(stretch, LEAST_SLOPE)
    rising = np.column_stack([lean, stretch, lopsided.clip(-stretch, stretch)])
    if (fell := (rising != averaged).any(axis=1)).any():
        rising[fell, 0] = logistic(design, yeses[fell], size[fell], rising[fell], (0.1, FIXED, FIXED))[0][:, 0]
    return rising


def _terms(p: Floats, nearest: float) -> Floats:
    held = np.clip(p, nearest, 1 - nearest)
    return np.stack([np.ones_like(held), np.log(held / (1 - held)), np.log(4 * held * (1 - held))])
