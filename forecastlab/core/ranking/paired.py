"""Two forecasters on the same questions: the difference in their scores, and what it would take to trust it."""

import math
from dataclasses import dataclass

from scipy.special import ndtri, stdtr

from forecastlab.core.checks import Floats
from forecastlab.core.intervals import SIGNIFICANCE, t_margin
from forecastlab.core.ranking.standings import TIE

POWER = 0.8


@dataclass(frozen=True)
class PairedTest:
    """The first forecaster's mean score less the second's: negative when the first did better."""

    questions: int
    difference: float
    low: float
    high: float
    """The 95% interval of the difference, which allows for all the pairs as the verdict does."""
    p_value: float
    adjusted_p_value: float
    """Allowing for all the pairs that could have been picked (Bonferroni)."""
    more_questions: int | None
    """About how many more give an 80% chance to separate the two, were this difference real. None if level."""

    @property
    def separated(self) -> bool:
        return self.adjusted_p_value <= SIGNIFICANCE


def paired_test(differences: Floats, least_variance: float, pairs: int) -> PairedTest:
    """A paired t-test (Diebold and Mariano 1995) of one difference a question, with a floor under its variance."""
    count, mean = differences.size, float(differences.mean())
    mean *= abs(mean) > TIE
    variance = max(least_variance, TIE**2)
    if count == 1:
        margin, p_value = math.inf, 1.0
    else:
        variance = max(variance, float(differences.var(ddof=1)))
        error = math.sqrt(variance / count)
        margin = float(t_margin(error, count - 1, pairs))
        p_value = float(2 * stdtr(count - 1, -abs(mean) / error)) if mean else 1.0

    adjusted = min(1.0, p_value * pairs)
    more = None
    if mean:
        strict = -ndtri(SIGNIFICANCE / pairs / 2)
        needed = variance * ((strict + ndtri(POWER)) / mean) ** 2 + strict**2 / 2  # the last term corrects z to t
        more = 0 if adjusted <= SIGNIFICANCE else max(1, math.ceil(needed) - count)
    return PairedTest(count, mean, mean - margin, mean + margin, p_value, adjusted, more)
