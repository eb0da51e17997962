"""Two-choice answers, seen as a pick and how sure of it someone was. `p` is the chance given to the first choice."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from forecastlab.core import checks
from forecastlab.core.calibration.curves import calibration_curve
from forecastlab.core.checks import Floats
from forecastlab.core.scores import brier_score, subjective_brier


class Totals(NamedTuple):
    answers: int
    expected: float
    """How many would be right, were each as likely as was said."""
    right: float
    """An answer of 50% picks neither side, and counts as half."""
    subjective: float
    actual: float
    """The mean Brier score that was expected, and the one that came."""


def picks(p: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """How sure each pick was, and whether it was right."""
    p, y = checks.forecasts_and_outcomes(p, y)
    return np.maximum(p, 1 - p), np.select([p > 0.5, p < 0.5], [y, 1 - y], 0.5)


def tally(p: ArrayLike, y: ArrayLike) -> Totals:
    """
    >>> tally([0.75, 0.0, 0.5], [0, 0, 1])[:3]
    (3, 2.25, 1.5)
    """
    sure, right = picks(p, y)
    scores = float(subjective_brier(p).mean()), float(brier_score(p, y).mean())
    return Totals(sure.size, float(sure.sum()), float(right.sum()), *scores)


def sureness_curve(p: ArrayLike, y: ArrayLike, question: ArrayLike | None = None) -> pd.DataFrame:
    """`calibration_curve` of the picks. It is empty if every answer was 50%."""
    sure, right = picks(p, y)
    if not (picked := sure > 0.5).any():
        return pd.DataFrame(columns=["forecast", "observed", "count", "low", "high"], dtype=float)
    shared = None if question is None else np.asarray(question)[picked]
    return calibration_curve(sure[picked], right[picked], bins=20, question=shared)
