"""A simulated forecaster with known faults, and the scores that those faults earn."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit, roots_legendre

from forecastlab.core import checks
from forecastlab.core.checks import Floats
from forecastlab.core.printing import brief
from forecastlab.core.scores import scoring_rule

DIFFICULTIES = {"all": (0, 1 / 2), "easy": (0, 1 / 6), "medium": (1 / 6, 2 / 6), "hard": (2 / 6, 1 / 2)}
"""The range of the true probability of the less likely outcome."""
NOISE_SCALES = ("log_odds", "probability")
BLOCK = 16_000
"""Forecasts scored at a time: few enough to stay in the processor's cache."""


@brief("actual", "subjective", "gap")
class MeanScores(NamedTuple):
    actual: float
    subjective: float

    @property
    def gap(self) -> float:
        return self.actual - self.subjective


@brief()
class Replications(NamedTuple):
    """Each replication's mean score."""

    actual: Floats
    subjective: Floats


@brief()
class Record(NamedTuple):
    forecasts: Floats
    outcomes: Floats


@dataclass(frozen=True)
class Forecaster:
    """A simulated forecaster with known faults. The default one is perfect.

    Parameters
    ----------
    confidence : float, default 1.0
        At least 0. Above 1 the forecaster is too bold, and below 1 too timid.
    noise : float, default 0.0
        The standard deviation of their random error; at least 0.
    noise_on : {"log_odds", "probability"}, default "log_odds"
        What the noise is added to. On the probability, it is reflected at 0 and 1.

    Notes
    -----
    With t the true probability and Z standard normal: logit p = confidence × (logit t + noise × Z).

    References
    ----------
    nikos (2023). Mirror, mirror on the wall: how do forecasters fare by their own call? Metaculus Journal, and the
    Effective Altruism Forum, 7 November. https://forum.effectivealtruism.org/posts/infHe2LiNuKThkonh

    Examples
    --------
    >>> import forecastlab as fl
    >>> p, y = fl.Forecaster(confidence=1.4).record(5000)
    >>> fl.calibration_test(p, y).verdict
    'overconfident'
    """

    confidence: float = 1.0
    noise: float = 0.0
    noise_on: str = "log_odds"

    def __post_init__(self) -> None:
        checks.number(self.confidence, "confidence", low=0)
        checks.number(self.noise, "noise", low=0)
        checks.one_of(self.noise_on, "noise_on", NOISE_SCALES)

    def log_odds(self, truth: Floats, z: Floats) -> Floats:
        if self.noise_on == "log_odds":
            return distorted(np.log(truth / (1 - truth)), self.confidence, self.noise * z)
        moved = truth + self.noise * z
        reflected = np.abs(moved - 2 * np.round(moved / 2))
        tiny = np.finfo(reflected.dtype).eps  # landing exactly on 0 or 1 would be a certainty made by rounding
        return self.confidence * logit(reflected.clip(tiny, 1 - tiny))

    def long_run(self, felt: ArrayLike, lean: float = 0.0) -> tuple[Floats, Floats]:
        """The exact calibration curve: what they say when a chance seems to be `felt`, and how often it then happens.

        >>> [round(float(each), 2) for each in Forecaster(confidence=2).long_run(0.75)]
        [0.9, 0.75]
        """
        checks.one_of(self.noise_on, "noise_on", NOISE_SCALES[:1])
        log_odds, z = logit(checks.probabilities(felt)), np.linspace(-5, 5, 41)
        truth = expit(log_odds[..., None] * (self.confidence > 0) - self.noise * z)  # at 0, every chance is called 50%
        likelihood = np.exp(-(z**2) / 2) * truth * (1 - truth)
        return expit(self.confidence * log_odds + lean), np.average(truth, -1, likelihood)

    def mean_scores(self, difficulty: str = "all", rule: str = "brier") -> MeanScores:
        """The exact long-run scores, by numerical integration.

        Parameters
        ----------
        difficulty : {"all", "easy", "medium", "hard"}, default "all"
            The true probability is uniform over the range: easy is within 1/6 of 0 or 1, hard within 1/6 of a half, and
            medium the rest.
        rule : {"brier", "log"}, default "brier"
            The scoring rule.

        Returns
        -------
        MeanScores
            A pair of floats, `actual` and `subjective`. Its `gap` is the first less the second.

        Examples
        --------
        >>> import forecastlab as fl
        >>> fl.Forecaster(confidence=1.4).mean_scores()
        MeanScores
          actual      0.1696
          subjective  0.1377
          gap         0.0319
        """
        scoring = scoring_rule(rule)
        place, z, weight = _quadrature_grid()
        truth = _truth(place, difficulty)
        p, flipped = _less_likely_side(self.log_odds(truth, z))
        actual = scoring.expected(p, np.where(flipped, 1 - truth, truth))
        return MeanScores(float((weight * actual).sum()), float((weight * scoring.subjective(p)).sum()))

    def record(self, questions: int = 1000, difficulty: str = "all", lean: float = 0.0, seed: int = 0) -> Record:
        """One run of forecasts and their outcomes.

        Parameters
        ----------
        questions : int, default 1000
            How many; at least 1.
        difficulty : {"all", "easy", "medium", "hard"}, default "all"
            The true probability is uniform over the range: easy is within 1/6 of 0 or 1, hard within 1/6 of a half, and
            medium the rest.
        lean : float, default 0.0
            Added to every forecast's log odds, so that above 0 they lean to yes.
        seed : int, default 0
            Fixes the random draws; at least 0.

        Returns
        -------
        Record
            A pair of arrays, `forecasts` and `outcomes`.

        Examples
        --------
        >>> import forecastlab as fl
        >>> p, y = fl.Forecaster().record(100_000)
        >>> fl.brier_score(p, y).mean().round(2).item()
        0.17
        """
        random = checks.generator(seed)
        place, side, luck = random.random((3, checks.count(questions, "questions")))
        truth = _truth(place, difficulty)
        truth = np.where(side < 0.5, truth, 1 - truth)
        log_odds = self.log_odds(truth, random.standard_normal(questions)) + checks.number(lean, "lean")
        return Record(expit(log_odds), (luck < truth).astype(float))


def simulate_forecaster(
    confidence: float = 1.0,
    noise: float = 0.0,
    difficulty: str = "all",
    rule: str = "brier",
    questions: int = 1000,
    replications: int = 1000,
    seed: int = 0,
    *,
    noise_on: str = "log_odds",
) -> Replications:
    """A `Forecaster`'s mean actual and subjective score, in each of many runs of fresh questions.

    Parameters
    ----------
    confidence : float, default 1.0
        At least 0. Above 1 the forecaster is too bold, and below 1 too timid.
    noise : float, default 0.0
        The standard deviation of their random error; at least 0.
    difficulty : {"all", "easy", "medium", "hard"}, default "all"
        The true probability is uniform over the range: easy is within 1/6 of 0 or 1, hard within 1/6 of a half, and
        medium the rest.
    rule : {"brier", "log"}, default "brier"
        The scoring rule.
    questions : int, default 1000
        In each run; at least 1.
    replications : int, default 1000
        How many runs; at least 1.
    seed : int, default 0
        Fixes the random draws; at least 0.
    noise_on : {"log_odds", "probability"}, default "log_odds"
        What the noise is added to. On the probability, it is reflected at 0 and 1.

    Returns
    -------
    Replications
        A pair of arrays with a mean score for each run: `actual`, and `subjective`, which the forecaster expected.

    Notes
    -----
    Each outcome is drawn from a true probability t, and logit p = confidence × (logit t + noise × Z), with Z standard
    normal. The defaults are the essay's experiment.

    References
    ----------
    nikos (2023). Mirror, mirror on the wall: how do forecasters fare by their own call? Metaculus Journal, and the
    Effective Altruism Forum, 7 November. https://forum.effectivealtruism.org/posts/infHe2LiNuKThkonh

    Examples
    --------
    >>> import forecastlab as fl
    >>> runs = fl.simulate_forecaster(confidence=1.4)
    >>> runs.actual.mean().round(2).item(), runs.subjective.mean().round(2).item()
    (0.17, 0.14)
    """
    forecaster, scoring, random = Forecaster(confidence, noise, noise_on), scoring_rule(rule), checks.generator(seed)
    totals = np.zeros((2, checks.count(replications, "replications")))
    rows = max(1, BLOCK // checks.count(questions, "questions"))
    for first in range(0, replications, rows):
        block = totals[:, first : first + rows]
        for done in range(0, questions, BLOCK):
            shape = block.shape[1], min(BLOCK, questions - done)
            # Single precision is ample for the draws, and twice as quick. Forecasts need double to stay off 0.
            place, luck = random.random((2, *shape), np.float32)
            truth = _truth(place, difficulty)
            z: np.ndarray = random.standard_normal(shape, np.float32) if noise else np.zeros(1, np.float32)
            p, flipped = _less_likely_side(forecaster.log_odds(truth, z).astype(float))
            happened = (luck < truth) ^ flipped
            block[0] += scoring.actual(p, happened.astype(float)).sum(axis=1)
            block[1] += scoring.subjective(p).sum(axis=1)
    totals /= questions
    return Replications(*totals)


def distorted(true_log_odds: Floats, confidence: Floats | float, error: Floats) -> Floats:
    """The log odds that every simulated forecaster gives."""
    return confidence * (true_log_odds + error)


def as_typed(log_odds: Floats) -> Floats:
    """In whole percents from 1 to 99, as a person would give them."""
    return expit(log_odds).round(2).clip(0.01, 0.99)


def gamed_scores(honest: MeanScores, share: float, rule: str = "brier") -> MeanScores:
    """The scores of a forecaster who gives up and says 50% on a random share of the questions.

    Parameters
    ----------
    honest : MeanScores
        Their actual and subjective score otherwise, as from `Forecaster.mean_scores`.
    share : float
        From 0 to 1.
    rule : {"brier", "log"}, default "brier"
        The rule that `honest` was scored by.

    Returns
    -------
    MeanScores
        A pair of floats, `actual` and `subjective`. Its `gap` is the first less the second.

    Notes
    -----
    Each score moves that share of the way to the score of saying 50%. So the gap is multiplied by 1 − share while the
    actual score worsens: the gap is not a proper score.

    Examples
    --------
    >>> import forecastlab as fl
    >>> honest = fl.Forecaster(confidence=1.4).mean_scores()
    >>> round(honest.gap, 3), round(fl.gamed_scores(honest, share=0.5).gap, 3)
    (0.032, 0.016)
    """
    if checks.numbers(honest, "Scores").shape[:1] != (2,):
        raise checks.InputError(f"honest must be an actual and a subjective score; got {honest!r}.")
    coin_flip = scoring_rule(rule).coin_flip
    return MeanScores(*(score + checks.number(share, "share", 0, 1) * (coin_flip - score) for score in honest))


def _truth(place: Floats, difficulty: str) -> Floats:
    """True probabilities up to one half, from places in [0, 1). Scores are the same on the other side."""
    low, high = DIFFICULTIES[checks.one_of(difficulty, "difficulty", DIFFICULTIES)]
    return low + (high - low) * (1 - place)


def _less_likely_side(log_odds: Floats) -> tuple[Floats, np.ndarray]:
    """The forecast for the side it thinks less likely, and whether that is "no". Near 1 a float would round to 1."""
    odds = np.exp(-np.abs(log_odds))
    return odds / (1 + odds), log_odds > 0


@cache
def _quadrature_grid() -> tuple[Floats, Floats, Floats]:
    nodes, weights = roots_legendre(64)
    root = (nodes[:, None] + 1) / 2
    z = np.linspace(-7, 7, 141)
    # Cubing crowds the nodes toward a true probability of 0, where the log odds run off to infinity.
    weight = weights[:, None] * root**2 * np.exp(-(z**2) / 2)
    return 1 - root**3, z, weight / weight.sum()
