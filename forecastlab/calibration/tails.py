"""Tail probabilities of Σ weight × (outcome − forecast) for calibrated forecasters, many forecasters at a time.

The normal approximation cries wolf on few or extreme forecasts, and simulation cannot reach the tiny p-values
that testing thousands of people needs. The saddlepoint method does both: it tilts the forecasts until the sum
observed is their mean, and measures how far it had to go.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from forecastlab.checks import Floats, Ints

STEEPEST_TILT = 50.0


@dataclass(frozen=True)
class Forecasts:
    """Pools of equal forecasts, sorted by forecaster."""

    p: Floats
    size: Ints
    starts: Ints
    """Where each forecaster's pools begin."""

    def total(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)

    def to_pools(self, by_forecaster: Floats) -> Floats:
        return np.repeat(by_forecaster, self._pools_each)

    def spread(self, weight: Floats) -> Floats:
        """The sum's standard deviation, kept above 0."""
        return np.sqrt(self.total(self.size * self.p * (1 - self.p) * weight**2)) + 1e-9

    def sum_tail(self, weight: Floats, observed: Floats) -> Floats:
        """The chance of a sum this far from 0 on its side, by Barndorff-Nielsen's r*."""
        step = np.maximum.reduceat(np.abs(weight), self.starts) + 1e-12
        # The sum moves in jumps, so half of the largest is given back, as in any continuity correction.
        distance = np.maximum(np.abs(observed) / step - 0.5, 0)
        root, wald = self._saddlepoint(weight * self.to_pools(np.sign(observed) / step), distance)
        with np.errstate(divide="ignore", invalid="ignore"):
            corrected = np.where(root > 0.3, root + np.log(wald / root) / root, root)
        # Past what calibrated forecasts could ever reach the correction breaks down, while Chernoff's bound holds.
        return np.fmin(ndtr(-corrected), np.exp(-(root**2) / 2))

    def swing_tail(self, swing: Floats) -> Floats:
        """A bound on the chance that the running sum rises or falls this far: that of a Brownian motion's range."""
        root, _ = self._saddlepoint(self.to_pools(np.sign(swing)), np.abs(swing))
        return 8 * ndtr(-root)

    @cached_property
    def _pools_each(self) -> Ints:
        return np.diff(self.starts, append=self.p.size)

    def _saddlepoint(self, weight: Floats, distance: Floats) -> tuple[Floats, Floats]:
        """The distance in standard deviations, by the likelihood ratio and by Wald. Weights lie within ±1."""
        p = self.p.clip(1e-9, 1 - 1e-9)
        pull, squared = self.size * weight, self.size * weight**2
        target = distance + self.total(pull * p)
        low, high = np.zeros_like(distance), np.full_like(distance, STEEPEST_TILT)
        proposed = np.minimum(distance / self.spread(weight) ** 2, 2)
        for _ in range(40):  # Newton's method, falling back on bisection
            tilt = proposed
            yes = p * np.exp(self.to_pools(tilt) * weight)
            scale = 1 - p + yes
            tilted = yes / scale
            short = target - self.total(pull * tilted)
            variance = self.total(squared * tilted * (1 - tilted)) + 1e-300
            settled = (short**2 < 1e-6 * variance) | (low > STEEPEST_TILT - 1)
            if settled.all():
                break
            low, high = np.where(short > 0, tilt, low), np.where(short > 0, high, tilt)
            newton = tilt + short / np.maximum(variance, 1e-12)
            proposed = np.select([settled, (low < newton) & (newton < high)], [tilt, newton], (low + high) / 2)
        divergence = tilt * target - self.total(self.size * np.log(scale))
        return np.sqrt(2 * np.maximum(divergence, 0)), tilt * np.sqrt(variance)
