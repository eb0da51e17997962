"""A table scored and ranked under one set of terms. It is fitted once, and every result about skill starts here."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from forecastlab.core import checks
from forecastlab.core.checks import InputError, Ints, Mask
from forecastlab.core.ranking.real_skill import Said
from forecastlab.core.ranking.scorecard import Scorecard
from forecastlab.core.ranking.standings import SKIPS, Standings, rank_scores
from forecastlab.core.scores import Rule, scoring_rule
from forecastlab.records.analysis.scoring import Scored
from forecastlab.records.table import ForecastTable


class NothingToCompareError(InputError):
    """Too few forecasters have questions in common."""


@dataclass(frozen=True)
class Terms:
    """How a contest is decided."""

    rule: str = "brier"
    at: str | None = None
    skips: str = "adjust"
    min_questions: int | None = None

    def __post_init__(self) -> None:
        scoring_rule(self.rule)
        checks.one_of(self.skips, "skips", SKIPS)
        if self.min_questions is not None:
            checks.count(self.min_questions, "min_questions")

    @property
    def scoring(self) -> Rule:
        return scoring_rule(self.rule)


@dataclass(frozen=True, eq=False)
class Contest:
    terms: Terms
    scored: Scored
    standings: Standings

    @classmethod
    def of(cls, table: ForecastTable, terms: Terms) -> Self:
        scored = Scored.of(table, terms.rule, terms.at)
        return cls(terms, scored, rank_scores(scored.card, scored.benchmark, terms.skips, terms.min_questions))

    @cached_property
    def has_rival(self) -> Mask:
        """Who is ranked, with a ranked rival."""
        ranked, group = self.standings.ranked, self.standings.group
        return ranked & (np.bincount(group, ranked)[group] > 1)

    @cached_property
    def order(self) -> Ints:
        """The leaderboard's: by group, the ranked first, then by score, and equals by name."""
        standings, by_name = self.standings, self.scored.names.argsort()
        within_group = np.where(standings.ranked, standings.rank, standings.adjusted)
        return by_name[np.lexsort((within_group[by_name], (2 * standings.group + ~standings.ranked)[by_name]))]

    def shared(self) -> tuple[Scorecard, Said]:
        """People's scores on the questions that two or more answered, and the forecasts behind them."""
        card, is_person = self.scored.card, ~self.scored.benchmark[self.scored.forecaster]
        entries = is_person & (card.take(is_person).crowd_size > 1)[card.question]
        return card.take(entries), self.scored.said(entries)

    def draws(self, asked: int | None, name: str, most: int) -> int:
        """How many random draws to make: by default 1,000, falling to 200 as the table grows, and at `most`."""
        if asked is not None:
            return checks.count(asked, name)
        return min(int(np.clip(30_000_000 // self.scored.question.size // 100 * 100, 200, 1000)), most)
