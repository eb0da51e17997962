"""The model: who enters, what they are asked, and how they err."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from forecastlab.core import checks
from forecastlab.core.checks import Floats, Ints

Reals = NDArray[np.floating]
"""Single or double precision. A function that is given either answers in the same."""

TRUE_PROBABILITIES = (np.arange(10) + 0.5) / 10
ROOT_THREE = 3**0.5


def coin_flips(chance: Floats, rows: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Rows of yes or no, a column for each chance. Raw bits cost half as much as uniform numbers."""
    size = rows * len(chance)
    bits = rng.bit_generator.random_raw((size + 1) // 2).view(np.uint32)[:size]
    return bits.reshape(rows, -1) < (chance * (2**32 - 1)).astype(np.uint32)


def _uniforms(contestants: int, questions: int, shared: float, rng: np.random.Generator) -> Reals:
    """u = Φ(√ρ C + √(1 − ρ) E), with one C a question and one E a forecast."""
    if not shared:
        return rng.random((contestants, questions), np.float32)
    common = rng.standard_normal(questions, np.float32)
    return ndtr(shared**0.5 * common + (1 - shared) ** 0.5 * rng.standard_normal((contestants, questions), np.float32))


def _coins(contestants: int, questions: int, shared: float, rng: np.random.Generator) -> NDArray[np.int8]:
    """u rounded to 0 or 1, in a byte. Given a question's C that is a coin flip, so no E need be drawn."""
    if not shared:
        size = contestants * questions
        heads = np.unpackbits(rng.bit_generator.random_raw(size // 64 + 1).view(np.uint8), count=size)
        return heads.reshape(contestants, questions).view(np.int8)
    with np.errstate(divide="ignore"):
        chance = ndtr(shared**0.5 * rng.standard_normal(questions) / (1 - shared) ** 0.5)
    return coin_flips(chance, contestants, rng).view(np.int8)


@dataclass(frozen=True)
class ErrorModel:
    label: str
    unit_error: Callable[[NDArray], NDArray] = field(repr=False)
    """From u, a row a contestant, to an error whose root mean square is 1."""
    draw: Callable[[int, int, float, np.random.Generator], NDArray] = field(default=_uniforms, repr=False)
    grid: tuple[float, ...] = field(default=tuple((np.arange(200) + 0.5) / 200), repr=False)
    """Equally likely values of u, for taking means without simulating."""


def _split(u: Reals) -> Reals:
    errors = ROOT_THREE * u
    errors[1::2] *= -1
    return errors


ERROR_MODELS = {
    "plus_minus": ErrorModel("Up or down by a fixed amount", lambda u: 2 * u - 1, _coins, grid=(0.0, 1.0)),
    "uniform": ErrorModel("Up or down by any amount", lambda u: (2 * u - 1) * ROOT_THREE),
    "one_sided": ErrorModel("Everyone too high", lambda u: ROOT_THREE * u),
    "split": ErrorModel("Half too high, half too low", _split),
}
"""The choices of a `Field`'s `error_model`, each with a `label` in words."""


@dataclass(frozen=True)
class Field:
    """A tournament's contestants and questions. The defaults are the paper's.

    Parameters
    ----------
    contestants : int, default 300
        How many; at least 1.
    questions : int, default 100
        How many each answers; at least 1.
    min_error : float, default 0.0
        The most accurate contestant's root-mean-square error, from 0 to 1.
    max_error : float, default 0.3
        What the others' errors rise towards in even steps, from `min_error` to 1.
    error_model : {"plus_minus", "uniform", "one_sided", "split"}, default "plus_minus"
        Errors go up or down by a fixed amount; up or down by any amount; all up; or up for half the contestants and
        down for the rest.
    shared_error : float, default 0.0
        From 0, where contestants err independently, to 1, where they all err together.

    Attributes
    ----------
    rms_error : ndarray
        Each contestant's error, the most accurate first.
    truth : ndarray
        Each question's true probability.

    Notes
    -----
    True probabilities are 0.05, 0.15, …, 0.95 in equal numbers. Contestant j of n, from 0, misses them by min_error +
    (max_error − min_error) × j/n, as a root mean square, before forecasts are cut off at 0 and 1. Shared error is our
    addition: the correlation of the normal draws behind two contestants' errors.

    References
    ----------
    Aldous, D. J. (2021). A prediction tournament paradox. The American Statistician 75(3), 243–248.
    doi:10.1080/00031305.2019.1604430; arXiv:1903.02131 (2019).

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.tournament.Field(contestants=3).rms_error.round(2).tolist()
    [0.0, 0.1, 0.2]
    """

    contestants: int = 300
    questions: int = 100
    min_error: float = 0.0
    max_error: float = 0.3
    error_model: str = "plus_minus"
    shared_error: float = 0.0

    def __post_init__(self) -> None:
        checks.count(self.contestants, "contestants")
        checks.count(self.questions, "questions")
        checks.number(self.min_error, "min_error", 0, 1)
        checks.number(self.max_error, "max_error", self.min_error, 1)
        checks.one_of(self.error_model, "error_model", ERROR_MODELS)
        checks.number(self.shared_error, "shared_error", 0, 1)

    @cached_property
    def rms_error(self) -> Floats:
        return self.min_error + (self.max_error - self.min_error) * np.arange(self.contestants) / self.contestants

    @cached_property
    def truth(self) -> Floats:
        """Each question's true probability: 0.05, 0.15, …, 0.95 in equal numbers."""
        return np.repeat(TRUE_PROBABILITIES, self.questions_by_truth)

    @property
    def questions_by_truth(self) -> Ints:
        return np.bincount(10 * np.arange(self.questions) // self.questions, minlength=10)

    @property
    def best_tenth(self) -> int:
        """How many contestants make up the most accurate 10%, rounded up."""
        return -(-self.contestants // 10)

    @property
    def is_level(self) -> bool:
        """Whether everyone is equally able, so that ability ranks mean nothing."""
        return self.min_error == self.max_error

    @property
    def score_scale(self) -> float:
        """Roughly how far a total Brier score can stray from a perfect forecaster's. Rounding error grows with it."""
        return self.questions * self.max_error**2 + 2 * self.questions**0.5 * self.max_error

    def draw_unit_errors(self, questions: int, rng: np.random.Generator) -> NDArray:
        model = ERROR_MODELS[self.error_model]
        return model.unit_error(model.draw(self.contestants, questions, float(self.shared_error), rng))

    def draw_errors(self, rng: np.random.Generator) -> Floats:
        """Forecast minus true probability: a row a contestant, a column a question."""
        return cut_off(self.rms_error[:, None] * self.draw_unit_errors(self.questions, rng), self.truth)


PAPER = Field()


def cut_off(errors: NDArray, truth: Reals) -> NDArray:
    """Shorten, in place, the errors that would take a forecast below 0 or above 1."""
    return np.minimum(np.maximum(errors, -truth, out=errors), 1 - truth, out=errors)


def excess_brier(errors: Floats, truth: Floats, outcomes: NDArray[np.bool_]) -> Floats:
    """Total Brier score minus a perfect forecaster's, Σe² + 2Σe(t − y): a row a tournament, a column a contestant."""
    return np.vecdot(errors, errors) + 2 * (truth - outcomes) @ errors.T
