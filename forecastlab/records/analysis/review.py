"""Everything that is worked out about a table, each part once and only when asked for."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Self

import pandas as pd

from forecastlab.core.aggregation.recommendation import MethodScores
from forecastlab.core.calibration.recalibration import Recalibration
from forecastlab.records.analysis.breakdown import Breakdown, breakdown_of
from forecastlab.records.analysis.comparison import AgainstBaseRate, Comparison, against_base_rate, comparison_in
from forecastlab.records.analysis.contest import Contest, NothingToCompareError, Terms
from forecastlab.records.analysis.crowd import score_aggregators
from forecastlab.records.analysis.leaderboard import BENCHMARK, RANKED, joined, result_of, second_opinion
from forecastlab.records.analysis.person import Person, every_call, person_in
from forecastlab.records.analysis.skill import LuckTest, luck_in
from forecastlab.records.analysis.track_records import TrackRecord, calibration_of_each, certain_and_wrong, track_record
from forecastlab.records.table import ForecastTable


@dataclass(frozen=True, eq=False)
class Review:
    """The results behind the page, the report and the command line. One that the table cannot support is None."""

    table: ForecastTable
    compute: Callable[..., Any]
    """`compute(function, *arguments)` gives `function(table, *arguments)`, and remembers it."""
    terms: Terms
    seed: int = 0

    @classmethod
    def of(cls, table: ForecastTable, terms: Terms | None = None, seed: int = 0) -> Self:
        return cls(table, cache(lambda function, *arguments: function(table, *arguments)), terms or Terms(), seed)

    @property
    def contest(self) -> Contest:
        return self.compute(Contest.of, self.terms)

    @property
    def at(self) -> str:
        return self.contest.scored.at

    @property
    def result(self) -> pd.DataFrame:
        """The leaderboard without its real ranks, which take longer and which the four answers do not need."""
        return self._part(result_of, self.contest)

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        return joined(self.result, self._part(second_opinion, self.contest, None, self.seed))

    @property
    def adjusted_column(self) -> str:
        return f"adjusted_{self.terms.rule}"

    @cached_property
    def people(self) -> pd.DataFrame:
        """The result without its benchmarks."""
        return self.result[self.result["status"] != BENCHMARK]

    @cached_property
    def contenders(self) -> pd.DataFrame:
        """The ranked forecasters who have a ranked rival."""
        ranked = self.result[self.result["status"] == RANKED]
        return ranked[ranked["group"].duplicated(keep=False)]

    @property
    def is_personal(self) -> bool:
        """Whether it is one person's log, with at most benchmarks beside it."""
        return len(self.people) == 1

    @property
    def luck(self) -> LuckTest | None:
        return self._part(luck_in, self.contest, None, self.seed)

    @property
    def calibration(self) -> pd.DataFrame:
        return self.compute(calibration_of_each, self.terms.at)

    @property
    def crowd(self) -> MethodScores | None:
        scored = self.contest.scored
        if scored.card.take(~scored.benchmark[scored.forecaster]).crowd_size.max() < 2:
            return None
        return self.compute(_crowd, replace(self.terms, min_questions=None), self.seed)

    @property
    def wrong_certainties(self) -> pd.DataFrame:
        return self._part(_wrong_certainties, self.contest)

    @cached_property
    def head_counts(self) -> Counter[Any]:
        """How many contenders there are in each group, and at each (group, rank)."""
        groups, ranks = self.contenders["group"].tolist(), self.contenders["rank"].tolist()
        return Counter([*groups, *zip(groups, ranks, strict=True)])

    @property
    def calls(self) -> pd.DataFrame:
        return self._part(every_call, self.contest)

    def row_of(self, name: str) -> dict[Any, Any]:
        return self.leaderboard[self.leaderboard["forecaster"] == name].to_dict("records")[0]

    def person(self, name: str) -> Person:
        return person_in(self.contest, self.calls, name)

    def record(self, name: str) -> TrackRecord:
        return self.compute(track_record, name, None, self.seed, self.terms.at)

    def recalibration(self, name: str) -> Recalibration:
        return self._part(TrackRecord.recalibration, self.record(name), self.terms.rule)

    def breakdown(self, by: str, name: str | None = None) -> Breakdown:
        return self._part(breakdown_of, self.contest.scored, by, name)

    def comparison(self, first: str, second: str) -> Comparison | None:
        return self._part(comparison_in, self.contest, first, second)

    def group(self, number: int) -> pd.DataFrame:
        """Its contenders' rows of the leaderboard."""
        return self.leaderboard.loc[self.contenders.index[self.contenders["group"] == number]]

    def against_base_rate(self, name: str) -> AgainstBaseRate:
        return self._part(against_base_rate, self.contest, name)

    def _part(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self.compute(_if_possible, function, *arguments)


def _if_possible(_: ForecastTable, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except NothingToCompareError:
        return None


def _crowd(table: ForecastTable, terms: Terms, seed: int) -> MethodScores:
    return score_aggregators(table, rule=terms.rule, at=terms.at, skips=terms.skips, seed=seed)


def _wrong_certainties(contest: Contest) -> pd.DataFrame:
    counted = contest.scored.counted
    wrong = certain_and_wrong(counted.p, counted.y, counted.options)
    return counted.table.history.take(counted.rows[wrong]).sort_index()
