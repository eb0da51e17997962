"""What everything fitted to a record shares: one regression, and one way to score it on questions it has not seen."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from forecastlab.core import checks
from forecastlab.core.checks import Floats, Ints

FOLDS = 10
"""Each of this many parts of the questions is held out in turn, so fitting needs at least as many questions."""
_MOST_STEPS = 50


class Logistic(NamedTuple):
    coefficients: Floats
    covariance: Floats
    converged: bool


def deal(questions: int, seed: int) -> Ints:
    """A part for each question, at random."""
    return checks.generator(seed).permutation(questions) % FOLDS


def logistic(
    design: Floats, yeses: Floats, size: ArrayLike = 1, toward: ArrayLike = 0, pull: ArrayLike = 0
) -> Logistic:
    """Regress the yeses among `size` tries on the rows of `design`, with a ridge penalty of `pull` about `toward`.

    With more axes before their last, `yeses`, `size` and `pull` make many fits at once.
    """
    fits = np.broadcast_shapes(yeses.shape[:-1], np.shape(pull)[:-1])
    coefficients, covariance = np.zeros((*fits, len(design))), np.eye(len(design))
    toward, pull = (np.broadcast_to(np.asarray(each, float), coefficients.shape) for each in (toward, pull))
    # A penalty on every coefficient keeps the curvature invertible, and the plain inverse is far cheaper.
    invert = np.linalg.inv if pull.all() else partial(np.linalg.pinv, hermitian=True)
    for _ in range(_MOST_STEPS):
        fitted = expit(coefficients @ design)
        curvature = (design * (size * fitted * (1 - fitted))[..., None, :]) @ design.T
        covariance = invert(curvature + pull[..., None] * np.eye(len(design)))
        slope = (yeses - size * fitted) @ design.T - pull * (coefficients - toward)
        step = (covariance @ slope[..., None])[..., 0]
        coefficients += step
        if np.abs(step).max() < 1e-7:
            return Logistic(coefficients, covariance, True)
    return Logistic(coefficients, covariance, False)
