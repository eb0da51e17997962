"""Everything that is worked out about a table, each part once and only when asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Self

import pandas as pd

from forecastlab.aggregation.scoring import MethodScores
from forecastlab.analysis.comparison import Comparison, against_coin_flip, compare_forecasters
from forecastlab.analysis.crowd import crowd_members, score_aggregators
from forecastlab.analysis.field import NothingToCompareError
from forecastlab.analysis.leaderboard import BENCHMARK, RANKED, leaderboard
from forecastlab.analysis.skill import Halves, LuckTest, luck_test, split_halves
from forecastlab.analysis.track_records import wrong_certainties
from forecastlab.calibration import calibration_tests
from forecastlab.ranking.paired import Gap
from forecastlab.table import ForecastTable


@dataclass(frozen=True, eq=False)
class Review:
    """The results behind the page, the report and the command line. One that the table cannot support is None."""

    table: ForecastTable
    compute: Callable[..., Any]
    """`compute(function, *arguments)` gives `function(table, *arguments)`, and remembers it."""
    min_questions: int | None = None
    seed: int = 0

    @classmethod
    def of(cls, table: ForecastTable, min_questions: int | None = None, seed: int = 0) -> Self:
        return cls(table, cache(lambda function, *arguments: function(table, *arguments)), min_questions, seed)

    @property
    def leaderboard(self) -> pd.DataFrame:
        return self.compute(leaderboard, self.min_questions, None, self.seed)

    @cached_property
    def people(self) -> pd.DataFrame:
        """The leaderboard without its benchmarks."""
        return self.leaderboard[self.leaderboard["status"] != BENCHMARK]

    @cached_property
    def contests(self) -> pd.DataFrame:
        """The leaderboard's ranked forecasters who have a ranked rival."""
        ranked = self.leaderboard[self.leaderboard["status"] == RANKED]
        return ranked[ranked["group"].duplicated(keep=False)]

    @property
    def luck(self) -> LuckTest | None:
        return self.compute(_if_possible, luck_test, self.min_questions, None, self.seed)

    @property
    def halves(self) -> Halves | None:
        return self.compute(_if_possible, split_halves, self.min_questions, self.seed)

    @property
    def calibration(self) -> pd.DataFrame:
        return self.compute(_calibration)

    @property
    def crowd(self) -> MethodScores | None:
        return self.compute(_crowd, self.seed)

    def comparison(self, first: str, second: str) -> Comparison | None:
        return self.compute(_if_possible, compare_forecasters, first, second)

    def contest(self, group: int) -> pd.DataFrame:
        return self.contests[self.contests["group"] == group]

    def top_two(self, group: int) -> Comparison | None:
        return self.comparison(*self.contest(group)["forecaster"].head(2))

    def against_coin_flip(self, name: str) -> Gap:
        return self.compute(against_coin_flip, name)

    @property
    def wrong_certainties(self) -> pd.DataFrame:
        return self.compute(_wrong_certainties)


def _if_possible(table: ForecastTable, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(table, *arguments)
    except NothingToCompareError:
        return None


def _calibration(table: ForecastTable) -> pd.DataFrame:
    return calibration_tests(*(table.forecasts[name] for name in ("probability", "outcome", "forecaster")))


def _crowd(table: ForecastTable, seed: int) -> MethodScores | None:
    return None if crowd_members(table)["question"].is_unique else score_aggregators(table, seed=seed)


def _wrong_certainties(table: ForecastTable) -> pd.DataFrame:
    return wrong_certainties(table.forecasts)
