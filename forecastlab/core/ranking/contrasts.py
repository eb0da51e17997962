"""Differences in score: between two forecasters, or between one part of a record and the rest."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtr

from forecastlab.core.checks import Floats, Mask
from forecastlab.core.intervals import SIGNIFICANCE, t_margin
from forecastlab.core.ranking.scorecard import Scorecard
from forecastlab.core.ranking.standings import TIE

POWER = 0.8
OutcomeVariance = Callable[[Floats], float]
"""From a weight for each entry of a scorecard, the variance that the outcomes alone give the weighted sum of scores.

Until an upset comes, bolder forecasts win every time and the real differences hardly vary, so a test allows this much.
"""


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


class Contrast(NamedTuple):
    """The part's score less that of the rest. With too little to compare, it has no degrees of freedom."""

    difference: float = np.nan
    variance: float = np.nan
    freedom: int = 0


def across_questions(cells: Scorecard, own: Mask) -> Contrast:
    """`cells` has a mean score for each part and question, and `own` picks the part's."""
    rest = cells.take(~own)
    sides = cells.score[own], rest.question_means(rest.score)[rest.crowd_size > 0]
    if (fewest := min(side.size for side in sides)) < 2:
        return Contrast()
    # Scores are skewed, so a few questions can look steady by chance. The smaller side is never taken to be steadier.
    small, large = sorted(sides, key=len)
    variance = max(small.var(ddof=1), large.var(ddof=1)) / small.size + large.var(ddof=1) / large.size
    return Contrast(sides[0].mean() - sides[1].mean(), variance, fewest - 1)


def within_questions(cells: Scorecard, own: Mask, by_outcomes: OutcomeVariance) -> Contrast:
    """The same on the questions that the part shares, each against the other parts' mean there."""
    shared = (cells.question_totals(own.astype(float)) > 0) & (cells.crowd_size > 1)
    if (count := int(shared.sum())) < 2:
        return Contrast()
    weight = np.where(own, 1, -1 / np.maximum(cells.crowd_size - 1, 1)[cells.question]) * shared[cells.question]
    differences = cells.question_totals(weight * cells.score)[shared]
    return Contrast(differences.mean(), max(differences.var(ddof=1) / count, by_outcomes(weight / count)), count - 1)


def between_people(scores: Scorecard, own: Mask, by_outcomes: OutcomeVariance) -> Contrast:
    """The mean of the `own` people's means less that of the others', each score taken against its question's mean.

    Both the people and the questions are a sample, so both add variance (Cameron, Gelbach and Miller 2011).
    """
    centred, questions = scores.centred(scores.score), int(np.count_nonzero(scores.crowd_size))
    means, present = scores.forecaster_means(centred), scores.answered > 0
    mine, theirs = means[own & present], means[~own & present]
    if (fewest := min(mine.size, theirs.size, questions)) < 2:
        return Contrast()
    weight = (np.where(own, 1 / mine.size, -1 / theirs.size) / np.maximum(scores.answered, 1))[scores.forecaster]
    residuals = weight * (centred - np.where(own, mine.mean(), theirs.mean())[scores.forecaster])
    of_people = mine.var(ddof=1) / mine.size + theirs.var(ddof=1) / theirs.size
    of_questions = float(np.sum(scores.question_totals(residuals) ** 2)) * questions / (questions - 1)
    of_questions, counted_twice = max(of_questions, by_outcomes(weight)), np.sum(residuals**2)
    variance = max(of_people, of_questions, of_people + of_questions - counted_twice)
    return Contrast(mine.mean() - theirs.mean(), variance, fewest - 1)
