"""Two-choice answers, seen as a pick and how sure of it someone was. `p` is the chance given to the first choice."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

from forecastlab.core import checks
from forecastlab.core.calibration.curves import calibration_curve
from forecastlab.core.checks import Floats
from forecastlab.core.intervals import SIGNIFICANCE
from forecastlab.core.scores import brier_score, subjective_brier


class Tally(NamedTuple):
    answers: int
    expected: float
    """How many would be right, were each as likely as was said."""
    right: float
    """An answer of 50% picks neither side, and counts as half."""
    subjective: float
    actual: float
    """The mean Brier score that was expected, and the one that came."""


class Change(NamedTuple):
    """Two rounds, over the people who played both."""

    people: int
    before: Tally
    after: Tally
    luck: float
    """How far the excess of expected over right, as a share, moves 19 times in 20 through the draw of questions."""

    @property
    def shift(self) -> float:
        before, after = ((tally.expected - tally.right) / tally.answers for tally in (self.before, self.after))
        return after - before


def picks(p: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """How sure each pick was, and whether it was right."""
    p, y = checks.track_record(p, y)
    return np.maximum(p, 1 - p), np.select([p > 0.5, p < 0.5], [y, 1 - y], 0.5)


def tally(p: ArrayLike, y: ArrayLike) -> Tally:
    """
    >>> tally([0.75, 0.0, 0.5], [0, 0, 1])[:3]
    (3, 2.25, 1.5)
    """
    sure, right = picks(p, y)
    scores = float(subjective_brier(p).mean()), float(brier_score(p, y).mean())
    return Tally(sure.size, float(sure.sum()), float(right.sum()), *scores)


def sureness_curve(p: ArrayLike, y: ArrayLike, question: ArrayLike | None = None) -> pd.DataFrame:
    """`calibration_curve` of the picks. It is empty if every answer was 50%."""
    sure, right = picks(p, y)
    if not (picked := sure > 0.5).any():
        return pd.DataFrame(columns=["forecast", "observed", "count", "low", "high"], dtype=float)
    shared = None if question is None else np.asarray(question)[picked]
    return calibration_curve(sure[picked], right[picked], bins=20, question=shared)


def answers_to_tell(p: ArrayLike, y: ArrayLike) -> float:
    """How many more answers just like these would bring their Brier gap to the edge of `calibration_test`."""
    p, y = checks.track_record(p, y)
    gap, variance = ((y - p) * (1 - 2 * p)).sum(), ((1 - 2 * p) ** 2 * p * (1 - p)).sum()
    if abs(gap) < 1e-9:
        return math.inf
    edge = ndtri(1 - SIGNIFICANCE / 4)  # the gap has two sides, and is one of two tests
    return max(0.0, float(p.size * (edge**2 * variance / gap**2 - 1)))


def change(before: pd.DataFrame, after: pd.DataFrame) -> Change | None:
    """From two rounds' forecasts, or None if nobody played both.

    Everyone meets the same surprises, so the luck is Welch's interval over questions, not over people.
    """
    if not (people := set(before["forecaster"]) & set(after["forecaster"])):
        return None
    tallies, variances, freedoms = [], [], []
    for forecasts in (before, after):
        rows = forecasts[forecasts["forecaster"].isin(people)]
        sure, right = picks(rows["probability"], rows["outcome"])
        excess = pd.Series(sure - right).groupby(rows["question"].to_numpy()).mean()
        tallies.append(tally(rows["probability"], rows["outcome"]))
        variances.append(float(np.var(excess, ddof=1)) / excess.size if excess.size > 1 else math.inf)
        freedoms.append(excess.size - 1)
    total, luck = sum(variances), math.inf
    if 0 < total < math.inf:
        freedom = total**2 / sum(variance**2 / each for variance, each in zip(variances, freedoms, strict=True))
        luck = float(stdtrit(freedom, 1 - SIGNIFICANCE / 2)) * math.sqrt(total)
    return Change(len(people), tallies[0], tallies[1], luck)
