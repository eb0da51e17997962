"""A class's guesses at one number."""

from typing import NamedTuple

import numpy as np

from forecastlab.core.checks import Floats


class GuessRange(NamedTuple):
    low: float
    middle: float
    high: float


def spread(guesses: Floats) -> GuessRange:
    return GuessRange(float(guesses.min()), float(np.median(guesses)), float(guesses.max()))


def further_off(guesses: Floats, truth: float, guess: float) -> int:
    """How many of the guesses miss the truth by more than this one.

    >>> further_off(np.array([0.1, 0.3, 0.9]), 0.2, 0.3)
    1
    """
    return int((np.abs(guesses - truth) > abs(guess - truth) + 1e-9).sum())
