"""Experiments on the simulated forecaster: one fault at several levels, and questions from hard to easy."""

from collections.abc import Callable
from dataclasses import asdict
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from forecastlab.core import checks
from forecastlab.core.calibration.curves import calibration_curve
from forecastlab.core.checks import Floats
from forecastlab.core.forecaster import (
    DIFFICULTIES,
    Forecaster,
    MeanScores,
    Record,
    Replications,
    gamed_scores,
    simulate_forecaster,
)
from forecastlab.core.scores import scoring_rule

SAMPLE = 50_000
"""The questions behind a level's calibration curve."""
LONGEST_RECORD = 100_000
EASE_QUESTIONS, EASE_RUNS = 200, 500


class Spread(NamedTuple):
    """A histogram of simulated mean scores, and their long-run mean."""

    counts: Floats
    edges: Floats
    exact: float

    @classmethod
    def of(cls, scores: Floats, exact: float) -> "Spread":
        # Scores that never vary, as when always saying 50%, still get a bar that can be seen.
        middle, reach = (scores.max() + scores.min()) / 2, max(np.ptp(scores) / 2, 0.0002)
        counts, edges = np.histogram(scores, 25, (middle - 1.001 * reach, middle + 1.001 * reach))
        return cls(counts.astype(float), edges, exact)

    def table(self, score: str) -> pd.DataFrame:
        return pd.DataFrame({"score": score, "from": self.edges[:-1], "to": self.edges[1:], "runs": self.counts})


def score_spreads(forecaster: Forecaster, difficulty: str, rule: str, seed: int) -> tuple[Spread, Spread]:
    """The actual and the subjective score, over 1,000 runs of 1,000 questions."""
    runs = simulate_forecaster(**asdict(forecaster), difficulty=difficulty, rule=rule, seed=seed)
    exact = forecaster.mean_scores(difficulty, rule)
    return Spread.of(runs.actual, exact.actual), Spread.of(runs.subjective, exact.subjective)


class Level(NamedTuple):
    """What one level of an experiment looks like."""

    scores: tuple[Spread, Spread]
    curve: pd.DataFrame


class Experiment(NamedTuple):
    title: str
    fault: str
    levels: tuple[float, ...]
    forecaster: Callable[[float], Forecaster]

    def run(self, difficulty: str, rule: str, seed: int) -> dict[float, Level]:
        results = {}
        for level in self.levels:
            forecaster = self.forecaster(level)
            p, y = forecaster.record(SAMPLE, difficulty, seed=seed)
            curve = calibration_curve(p, y).query("count >= 50")
            results[level] = Level(score_spreads(forecaster, difficulty, rule, seed), curve)
        return results

    def exact_scores(self, rule: str) -> pd.DataFrame:
        return pd.DataFrame(
            {"level": level, "difficulty": difficulty, **scores._asdict(), "gap": scores.gap}
            for level in self.levels
            for difficulty in DIFFICULTIES
            for scores in [self.forecaster(level).mean_scores(difficulty, rule)]
        )


_NOISE_LEVELS = (0, 0.1, 0.25, 0.5, 0.75, 1)
EXPERIMENTS = {
    "confidence": Experiment("Too bold or too timid", "Confidence", (0.6, 0.85, 1, 1.15, 1.4), Forecaster),
    "collapse": Experiment("Ever more timid", "Confidence", (1, 0.6, 0.3, 0.15, 0.05, 0), Forecaster),
    "noise": Experiment("Noise on the log odds", "Noise", _NOISE_LEVELS, lambda noise: Forecaster(1, noise)),
    "reflected": Experiment(
        "Noise on the probability",
        "Noise",
        (0, 0.05, 0.1, 0.15, 0.2, 0.3),
        lambda noise: Forecaster(1, noise, "probability"),
    ),
    "offset": Experiment(
        "Noise offset by timidity",
        "Noise",
        _NOISE_LEVELS,
        lambda noise: Forecaster(1 - 0.15 * noise**2, noise),  # which about cancels the effect on the subjective score
    ),
}


def equally_easy_questions(
    forecaster: Forecaster,
    favourite: float,
    rule: str = "brier",
    questions: int = EASE_QUESTIONS,
    replications: int = EASE_RUNS,
    seed: int = 0,
) -> Replications:
    """A forecaster's mean scores in many runs of questions that are all as easy as each other.

    Parameters
    ----------
    forecaster : Forecaster
        Who forecasts.
    favourite : float
        The true probability of every question's likelier outcome, from 0.5 to 0.999.
    rule : {"brier", "log"}, default "brier"
        The scoring rule.
    questions : int, default 200
        In each run; at least 1.
    replications : int, default 500
        How many runs; at least 1.
    seed : int, default 0
        Fixes the random draws; at least 0.

    Returns
    -------
    Replications
        A pair of arrays with a mean score for each run: `actual`, and `subjective`, which the forecaster expected.

    Notes
    -----
    A perfect forecaster averages a Brier score of favourite × (1 − favourite), so a low score may show only that the
    questions were easy.

    Examples
    --------
    >>> import forecastlab as fl
    >>> runs = fl.equally_easy_questions(fl.Forecaster(), favourite=0.9)
    >>> runs.actual.mean().round(2).item(), runs.subjective.mean().round(2).item()
    (0.09, 0.09)
    """
    checks.instance(forecaster, "forecaster", Forecaster)
    scoring, random = scoring_rule(rule), checks.generator(seed)
    long_shot = 1 - checks.number(favourite, "favourite", 0.5, 0.999)
    shape = checks.count(replications, "replications"), checks.count(questions, "questions")
    upset = (random.random(shape) < long_shot).astype(float)
    z = random.standard_normal(shape) if forecaster.noise else np.zeros((replications, 1))
    p = expit(forecaster.log_odds(np.array(long_shot), z))
    return Replications(scoring.actual(p, upset).mean(axis=1), scoring.subjective(p).mean(axis=1))


def gaming_path(honest: MeanScores, rule: str) -> pd.DataFrame:
    """Both scores for each `share` of answers replaced by 50%."""
    return pd.DataFrame({"share": each, **gamed_scores(honest, each, rule)._asdict()} for each in np.arange(21) / 20)


def first_forecasts(forecaster: Forecaster, forecasts: int, lean: float = 0.0, seed: int = 0) -> Record:
    """The start of one long record, so that a longer one only adds to a shorter.

    Parameters
    ----------
    forecaster : Forecaster
        Who forecasts.
    forecasts : int
        How many, from 1 to 100,000.
    lean : float, default 0.0
        Added to every forecast's log odds, so that above 0 they lean to yes.
    seed : int, default 0
        Fixes the long record; at least 0.

    Returns
    -------
    Record
        A pair of arrays, `forecasts` and `outcomes`.

    Examples
    --------
    >>> import forecastlab as fl
    >>> bold = fl.Forecaster(confidence=1.4)
    >>> [fl.calibration_test(*fl.first_forecasts(bold, size)).verdict for size in (20, 2000)]
    ['no evidence of miscalibration', 'overconfident']
    """
    checks.instance(forecaster, "forecaster", Forecaster)
    size = checks.count(forecasts, "forecasts", high=LONGEST_RECORD)
    head = forecaster.record(1000, lean=lean, seed=seed)
    parts = [head] if size <= 1000 else [head, forecaster.record(LONGEST_RECORD - 1000, lean=lean, seed=seed + 1)]
    return Record(*(np.concatenate(column)[:size] for column in zip(*parts, strict=True)))
