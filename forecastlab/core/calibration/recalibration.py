"""Correcting a forecaster's numbers by their own record, where that record shows a fault."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit

from forecastlab.core import checks
from forecastlab.core.calibration.pooling import Ordered, Pools, independent
from forecastlab.core.calibration.verdict import CELLS, NO_EVIDENCE, verdict_on
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import sums
from forecastlab.core.fitting import FOLDS, deal, held_out, logistic, rows_by_part
from forecastlab.core.intervals import Z_95
from forecastlab.core.printing import brief
from forecastlab.core.scores import held_from_certainty, scoring_rule

LEFT_ALONE = (0.0, 1.0, 0.0)
PULL = (8, 8, 200)
"""How firmly the lean, the stretch and the lopsidedness are each held to leaving the forecasts alone."""
FEELINGS = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True)
class Correction:
    """Beta calibration (Kull, Silva Filho and Flach 2017). Call it on forecasts to correct them."""

    coefficients: tuple[float, ...] = LEFT_ALONE

    @classmethod
    def fitted(cls, pools: Pools) -> Self:
        if verdict_on(pools).verdict == NO_EVIDENCE:
            return cls()
        forecast, size, yeses = pools
        return cls(tuple(logistic(_design(forecast), yeses, size, LEFT_ALONE, PULL).coefficients.tolist()))

    @property
    def needed(self) -> bool:
        return self.coefficients != LEFT_ALONE

    def __call__(self, p: ArrayLike) -> Floats:
        """Forecasts from 0 to 1, of any shape, corrected."""
        given = checks.probabilities(p)
        return expit(np.tensordot(self.coefficients, _design(given), 1)) if self.needed else given


@brief("needed", "before", "after", "gain_low", "gain_high", "coefficients")
@dataclass(frozen=True)
class Recalibration(Correction):
    """What `recalibrate` fitted, and what it would have gained. Call it on forecasts to correct them."""

    before: float = np.nan
    after: float = np.nan
    """The mean score as given, and with each forecast corrected by a fit that did not see it. NaN with too few."""
    gain_low: float = np.nan
    gain_high: float = np.nan
    """The 95% interval of the first less the second."""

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
    """Fit a correction for a forecaster's future forecasts, if their record shows a fault.

    Parameters
    ----------
    p : array_like
        A flat list of forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.
    seed : int, default 0
        Deals the forecasts into parts, and picks that of each `question`; at least 0.
    rule : {"brier", "log"}, default "brier"
        The rule that the gain is scored by. A log score holds forecasts within 0.001 to 0.999.
    question : array_like, optional
        A label for each forecast. Give it when pooling forecasters or options, as forecasts of one question share an
        outcome: one forecast of each is then used.

    Returns
    -------
    Recalibration
        Call it on forecasts to correct them, or see its `table()`. `needed` is whether it changes anything. `before` is
        the mean score as given, and `after` that of each forecast corrected by a fit that did not see it. `gain_low`
        and `gain_high` are the 95% interval of the gain. The last three are NaN if no correction is needed, or with
        under 10 forecasts.

    Notes
    -----
    Nothing changes unless `calibration_test` finds a fault. Then logit q = a + b logit p + c ln 4p(1 − p), which is
    beta calibration, with our ridge penalties of 8, 8 and 200 toward the `coefficients` (0, 1, 0). The gain is scored
    in 10 held-out parts, with the test repeated in each.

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
    p, y = ordered = Ordered.of(*independent(*checks.track_record(p, y, question), question, seed))
    scoring, pools = scoring_rule(rule), ordered.pools(CELLS)
    correction, before = Correction.fitted(pools), scoring.actual(p, y).clip(*scoring.bounds)
    if p.size < FOLDS or not correction.needed:
        return Recalibration(correction.coefficients, float(before.mean()))
    corrected = _held_out(ordered, pools, seed)
    after = scoring.actual(corrected, y).clip(*scoring.bounds)
    gain, reach = float(np.mean(before - after)), Z_95 * float(np.std(before - after, ddof=1)) / p.size**0.5
    return Recalibration(correction.coefficients, float(before.mean()), float(after.mean()), gain - reach, gain + reach)


def _held_out(record: Ordered, pools: Pools, seed: int) -> Floats:
    """Each forecast as corrected by a fit to the pools without its part of the record."""
    pool = np.repeat(np.arange(pools.size.size), pools.size)

    def fitted_without(_: int, out: Ints) -> Floats:
        size = pools.size - np.bincount(pool[out], minlength=pools.size.size)
        yeses, left = pools.yeses - sums(pool[out], record.y[out], size.size), size > 0
        return Correction.fitted(Pools(pools.forecast[left], size[left], yeses[left]))(record.p[out])

    return held_out(rows_by_part(deal(record.p.size, seed)), fitted_without)


def _design(p: Floats) -> Floats:
    held = held_from_certainty(p)
    return np.stack([np.ones_like(held), np.log(held / (1 - held)), np.log(4 * held * (1 - held))])
