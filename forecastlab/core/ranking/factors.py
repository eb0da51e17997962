"""Fitting score = forecaster's factor × question's factor, which allows for who answered what and stays above 0."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from forecastlab.core.checks import Floats

FLOOR = 1e-9
"""Added to every score for the fit, or perfect scores would send some factors to 0 and others to infinity."""
_MOST_STEPS = 60
_MOST_PASSES = 150
"""Over the scores. A chain of cohorts takes about four a link, and in a longer one the links are mostly noise."""


def question_factors(answered: Any, by_forecaster: Floats, by_question: Floats, tolerance: float = 1e-12) -> Floats:
    """The Poisson two-way fit, whose totals for each forecaster and each question are the real ones.

    `answered` is a matrix of 0 and 1 with a row a forecaster. The totals of the scores have a column for each set of
    scores to fit. Factors are fixed only up to a constant in each linked group. Where people overlap too little for
    that fit to mean much, every factor is pulled toward the average.
    """
    own, crowd = (answered.sum(axis=axis)[:, None] for axis in (1, 0))
    totals = by_forecaster + FLOOR * own, by_question + FLOOR * crowd
    tolerance += np.finfo(float).eps * max(own.max(), crowd.max())  # the rounding error of the longest sum
    is_thin = min(answered.shape) > 1000 and answered.size < 3 * sum(answered.shape)
    with np.errstate(all="ignore"):
        factors = None if is_thin else _exact(answered, *totals, tolerance)
    return _pulled(answered, *totals) if factors is None else factors


def _pulled(answered: Any, by_forecaster: Floats, by_question: Floats) -> Floats:
    """As if each forecaster and each question had one more score, an average one. Noise then cannot travel far."""
    average, person = by_question.sum(axis=0) / answered.sum(), np.ones_like(by_forecaster)
    for _ in range(_MOST_PASSES):
        question = (by_question + average) / (answered.T @ person + 1)
        person, before = (by_forecaster + average) / (answered @ question + average), person
        if np.allclose(person, before):
            break
    return question


def _exact(answered: Any, by_forecaster: Floats, by_question: Floats, tolerance: float) -> Floats | None:
    tiny, passes = np.finfo(float).tiny ** 0.25, _MOST_PASSES

    def balanced(person: Floats) -> tuple[Floats, Floats]:
        load = np.maximum(answered.T @ person, tiny)
        return by_question / load, load

    def count_pass(_: Floats) -> None:
        nonlocal passes
        passes -= 1

    person = np.ones_like(by_forecaster)
    for _ in range(_MOST_STEPS):
        # Proportional fitting alone is exact with no skips, but slow where groups barely overlap: Newton's step is not.
        person = by_forecaster / np.maximum(answered @ balanced(person)[0], tiny)
        question, load = balanced(person)
        fitted = person * (answered @ question)
        misfit = by_forecaster - fitted
        if (np.abs(misfit) <= tolerance * by_forecaster).all():
            return question
        if passes <= 0 or not np.isfinite(misfit).all():
            break
        # Scaling by the curvature's diagonal halves the passes where people's activity is very uneven.
        diagonal = fitted - person**2 * (answered @ (question / load))
        size = np.sqrt(np.maximum(diagonal, 1e-3 * fitted + tiny))
        curvature = _curvature(answered, fitted / size**2, person / size, question / load)
        step = cg(curvature, (misfit / size).ravel(), rtol=1e-2, maxiter=passes, callback=count_pass)[0]
        step = step.reshape(size.shape) / size
        person = person * np.exp(step / np.maximum(np.abs(step).max(axis=0) / 3, 1))
    return None


def _curvature(answered: Any, own: Floats, person: Floats, question: Floats) -> LinearOperator:
    """The likelihood's, in the forecasters' log factors, scaled to a unit diagonal. A tiny ridge lets it invert."""

    ridged = own.ravel() * (1 + 1e-12)

    def times(direction: Floats) -> Floats:
        shared = person * (answered @ (question * (answered.T @ (person * direction.reshape(person.shape)))))
        return direction * ridged - shared.ravel()

    return LinearOperator((person.size, person.size), times, dtype=float)
