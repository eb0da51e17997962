"""Fitting score = forecaster's factor × question's factor, which allows for who answered what and stays above 0."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from forecastlab.checks import Floats, InputError

FLOOR = 1e-9
"""Added to every score for the fit. Perfect scores would otherwise send some factors to 0 and others to infinity."""
_MOST_STEPS = 200
_BUDGET = 10**9
"""The most passes over a score that the fit may make. Only a very long, thin chain of forecasters needs more."""


def question_factors(answered: Any, by_forecaster: Floats, by_question: Floats, tolerance: float = 1e-12) -> Floats:
    """The Poisson two-way fit, whose totals for each forecaster and each question are the real ones.

    `answered` is a matrix of 0 and 1 with a row a forecaster. The totals of the scores, `FLOOR` included, have a
    column for each set of scores to fit. Factors are fixed only up to a constant in each linked group.
    """
    tiny, passes = np.finfo(float).tiny ** 0.25, _BUDGET // (answered.size + 10_000)

    def balanced(person: Floats) -> tuple[Floats, Floats]:
        load = np.maximum(answered.T @ person, tiny)
        return by_question / load, load

    def count_pass(_: Floats) -> None:
        nonlocal passes
        passes -= 1

    person = np.ones_like(by_forecaster)
    for _ in range(_MOST_STEPS):
        # One turn of proportional fitting settles a table with no skips. Newton's step crosses weak links.
        person = by_forecaster / np.maximum(answered @ balanced(person)[0], tiny)
        question, load = balanced(person)
        fitted = person * (answered @ question)
        misfit = by_forecaster - fitted
        if (np.abs(misfit) <= tolerance * by_forecaster).all():
            return question
        if passes <= 0 or not np.isfinite(misfit).all():
            break
        size = np.sqrt(np.maximum(fitted, tiny))
        curvature = _curvature(answered, person / size, question / load)
        step = cg(curvature, (misfit / size).ravel(), rtol=1e-3, maxiter=passes, callback=count_pass)[0]
        step = step.reshape(size.shape) / size
        person = person * np.exp(step / np.maximum(np.abs(step).max(axis=0) / 3, 1))
    raise InputError(
        "To be ranked together, forecasters must overlap in their questions; these are linked only through long "
        "chains of others. Rank a part of the file at a time, or count a skip as the average."
    )


def _curvature(answered: Any, person: Floats, question: Floats) -> LinearOperator:
    """The likelihood's, in the forecasters' log factors, scaled to a unit diagonal. A trace of ridge keeps it whole."""

    def times(direction: Floats) -> Floats:
        shared = person * (answered @ (question * (answered.T @ (person * direction.reshape(person.shape)))))
        return direction * (1 + 1e-12) - shared.ravel()

    return LinearOperator((person.size, person.size), times, dtype=float)
