"""Luck or skill, for a whole table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecastlab import checks
from forecastlab.analysis.field import Field, NothingToCompareError
from forecastlab.checks import Floats
from forecastlab.intervals import SIGNIFICANCE
from forecastlab.ranking import luck
from forecastlab.ranking.answers import Answers, Mask
from forecastlab.table import ForecastTable

SPLITS = 100


@dataclass(frozen=True, eq=False)
class LuckTest:
    spread: luck.Trial
    """How far the ranked forecasters' scores lie from the average, against shuffled forecasts."""
    replayed_spread: luck.Trial
    """The same spread against replayed questions, which allows for forecasters having habits."""
    leader: str
    lead: luck.Trial
    """The leader's margin over the next best, against that of each shuffle's winner. In the largest group."""

    @property
    def p_value(self) -> float:
        """The larger of the two for the spread: a difference is real only if neither kind of luck explains it."""
        return max(self.spread.p_value, self.replayed_spread.p_value)

    @property
    def real_differences(self) -> bool:
        return self.p_value <= SIGNIFICANCE


@dataclass(frozen=True, eq=False)
class Halves:
    correlation: float
    """The median over random splits of the questions."""
    correlations: Floats
    scores: pd.DataFrame
    """A typical split: each `forecaster`'s Brier score, less the questions' average, on the `first` and `second`."""


def luck_test(
    table: ForecastTable, min_questions: int | None = None, shuffles: int | None = None, seed: int = 0
) -> LuckTest:
    """Do the ranked forecasters' scores differ by more than luck gives? Benchmarks are left out."""
    field = Field.of(table, min_questions)
    answers, judged = _contest(field)
    rivals = judged & (field.standings.group == field.standings.group[judged].min())
    leader = int(np.argmin(np.where(rivals, field.standings.adjusted, np.inf)))
    draws, rng = field.draws(shuffles, "shuffles"), checks.generator(seed)
    spread, lead = luck.shuffled(answers, judged, rivals, leader, draws, rng)
    return LuckTest(spread, luck.replayed(answers, judged, draws, rng), field.names[leader], lead)


def split_halves(table: ForecastTable, min_questions: int | None = None, seed: int = 0) -> Halves:
    """How well scores on a random half of the questions predict scores on the other half."""
    field = Field.of(table, min_questions)
    halves = luck.split_halves(*_contest(field), SPLITS, checks.generator(seed))
    if halves is None:
        raise NothingToCompareError(
            f"Splitting the questions in two needs at least {luck.FEWEST_TO_CORRELATE} ranked forecasters, with "
            "differing scores, who answered in both halves."
        )
    scores = pd.DataFrame({"forecaster": field.names, "first": halves.first, "second": halves.second})
    return Halves(halves.correlation, halves.correlations, scores.dropna(ignore_index=True))


def _contest(field: Field) -> tuple[Answers, Mask]:
    """People's answers to shared questions, and which of those people have a ranked rival."""
    standings = field.standings
    judged = standings.ranked & (np.bincount(standings.group, standings.ranked)[standings.group] > 1)
    if not judged.any():
        raise NothingToCompareError("Telling luck from skill needs two ranked forecasters with questions in common.")
    answers = standings.compared
    in_contest = np.isin(standings.group, standings.group[judged]) & ~field.benchmark
    return answers.take(in_contest[answers.forecaster]), judged
