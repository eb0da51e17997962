"""Tail probabilities of Σ weight × (outcome − forecast) for calibrated forecasters, many forecasters at a time.

The normal approximation cries wolf on few or extreme forecasts, and simulation cannot reach the tiny p-values
that testing thousands of people needs. The saddlepoint method does both: it tilts the forecasts until the sum
observed is their mean, and measures how far it had to go.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import sums

STEEPEST_TILT = 50.0
MOST_STEPS = 40


@dataclass(frozen=True)
class Forecasts:
    """Pools of equal forecasts, sorted by forecaster."""

    p: Floats
    size: np.ndarray
    forecaster: Ints
    """Of each pool, counted from 0."""
    option_of: Ints | None = None
    """As in `Evidence`. An option is a pool to itself."""

    def together(self, values: Floats) -> Floats:
        """For each option, the sum over all the options of its forecast."""
        if self.option_of is None:
            return values
        return np.where(self.option_of < 0, values, sums(self.option_of + 1, values)[self.option_of + 1])

    @property
    def is_yes_or_no(self) -> Floats:
        return np.ones(1) if self.option_of is None else (self.option_of < 0).astype(float)

    @property
    def gap_weight(self) -> Floats:
        """What a yes adds to the Brier score: against a no or, for an option, against the favourite's happening."""
        if self.option_of is None:
            return 1 - 2 * self.p
        favourite = np.zeros(self.option_of.max() + 2)
        np.maximum.at(favourite, self.option_of, self.p)
        return np.where(self.option_of < 0, 1 - self.p, favourite[self.option_of]) - self.p

    def total(self, values: np.ndarray) -> Floats:
        return sums(self.forecaster, values)

    def most(self, values: Floats) -> Floats:
        """Each forecaster's largest value, or 0 if that is larger."""
        largest = np.zeros(self.forecaster[-1] + 1)
        np.maximum.at(largest, self.forecaster, values)
        return largest

    def to_pools(self, by_forecaster: Floats) -> Floats:
        return by_forecaster[self.forecaster]

    def spread(self, weight: Floats) -> Floats:
        """The sum's standard deviation, kept above 0."""
        return np.sqrt(self.total(self.size * self.p * weight * (weight - self.together(self.p * weight))) + 1e-15)

    def sum_tail(self, weight: Floats, observed: Floats) -> Floats:
        """The chance of a sum this far from 0 on its side, by Barndorff-Nielsen's r*."""
        step = self.most(np.abs(weight)) + 1e-12
        # The sum moves in jumps, so half of the largest is given back, as in any continuity correction.
        distance = np.maximum(np.abs(observed) / step - 0.5, 0)
        root, wald = self._saddlepoint(weight * self.to_pools(np.sign(observed) / step), distance)
        with np.errstate(divide="ignore", invalid="ignore"):
            corrected = np.where(root > 0.3, root + np.log(wald / root) / root, root)
        # Past what calibrated forecasts could ever reach the correction breaks down, while Chernoff's bound holds.
        return np.fmin(ndtr(-corrected), np.exp(-(root**2) / 2))

    def swing_tail(self, weight: Floats, swing: Floats) -> Floats:
        """A bound on the chance that the running sum rises or falls this far: that of a Brownian motion's range."""
        root, _ = self._saddlepoint(weight * self.to_pools(np.sign(swing)), np.abs(swing))
        return 8 * ndtr(-root)

    def _saddlepoint(self, weight: Floats, distance: Floats) -> tuple[Floats, Floats]:
        """The distance in standard deviations, by the likelihood ratio and by Wald. Weights lie within ±1."""
        p = self.p.clip(1e-9, 1 - 1e-9)
        no = np.maximum(1 - self.together(p), 0)
        target = distance + self.total(self.size * weight * p)
        out_of_reach = target > self.total(self.size * np.maximum(weight, 0)) - 1e-9
        low, high = np.where(out_of_reach, STEEPEST_TILT, 0), np.full_like(distance, STEEPEST_TILT)
        tilt = np.maximum(np.minimum(distance / self.spread(weight) ** 2, 2), low)
        # Newton's method, falling back on bisection, finds the tilt that makes the target the sum's mean.
        for steps_left in range(MOST_STEPS, -1, -1):
            yes = p * np.exp(self.to_pools(tilt) * weight)
            scale = self.together(yes) + no
            tilted = yes / scale
            pull = self.size * weight * tilted
            short = target - self.total(pull)
            variance = np.maximum(self.total(pull * (weight - self.together(weight * tilted))), 1e-300)
            unsettled = (short**2 >= 1e-6 * variance) & (low <= STEEPEST_TILT - 1)
            if not (steps_left and unsettled.any()):
                break
            low, high = np.where(short > 0, tilt, low), np.where(short > 0, high, tilt)
            newton = tilt + short / np.maximum(variance, 1e-12)
            tilt = np.where(unsettled, np.where((low < newton) & (newton < high), newton, (low + high) / 2), tilt)
        log_scale = self.total(self.size / self.together(np.ones(scale.size)) * np.log(scale))
        return np.sqrt(2 * np.maximum(tilt * target - log_scale, 0)), tilt * np.sqrt(variance)
