"""Fitting score = forecaster's factor × question's factor, which allows for who answered what and stays above 0."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from forecastlab.core.checks import Floats, InputError

FLOORS = (1e-9, 1e-2, 10.0)
"""One is added to every score for the fit, or perfect scores would send some factors to 0 and others to infinity.
Thin chains of forecasters can still compound them past all reach. A higher floor tames that: under the last, the fit is
close to a sum of two effects."""
_MOST_STEPS = 60
_BUDGET = 4 * 10**8
"""The most passes over a score that a fit may make. Only a very long, thin chain of forecasters needs more."""


def question_factors(
    answered: Any, by_forecaster: Floats, by_question: Floats, tolerance: float = 1e-12
) -> tuple[Floats, float]:
    """The Poisson two-way fit, whose totals for each forecaster and each question are the real ones; and its floor.

    `answered` is a matrix of 0 and 1 with a row a forecaster. The totals of the scores have a column for each set of
    scores to fit. Factors are fixed only up to a constant in each linked group.
    """
    own, crowd = (answered.sum(axis=axis)[:, None] for axis in (1, 0))
    tolerance += np.finfo(float).eps * max(own.max(), crowd.max())  # what rounding leaves in the longest total
    # With so few scores to each factor, a product only compounds their noise, and is slow to fit as well.
    is_thin = min(answered.shape) > 1000 and answered.size < 3 * sum(answered.shape)
    for floor in FLOORS[-1:] if is_thin else FLOORS:
        with np.errstate(all="ignore"):
            factors = _fit(answered, by_forecaster + floor * own, by_question + floor * crowd, tolerance)
        if factors is not None:
            return factors, floor
    raise InputError(
        "To be ranked together, forecasters must overlap in their questions; these are linked only through long "
        "chains of others. Rank a part of the file at a time, or count a skip as the average."
    )


def _fit(answered: Any, by_forecaster: Floats, by_question: Floats, tolerance: float) -> Floats | None:
    tiny, passes = np.finfo(float).tiny ** 0.25, _BUDGET // (answered.size + 10_000) + 100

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
