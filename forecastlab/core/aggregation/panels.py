"""Many crowds to combine. A panel is those who have a forecast standing on one question at one moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logit

from forecastlab.core.aggregation.formulas import Block, blocks_of_entries, geo_mean_of_odds
from forecastlab.core.aggregation.methods import AGGREGATORS, FORMULAS, Formula, combined
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import sums
from forecastlab.core.options import Options
from forecastlab.core.scores import Rule


@dataclass(frozen=True, eq=False)
class Panels:
    options: Options
    """Each panel's aggregate is one forecast of these."""
    question: Ints
    weight: Floats
    """Each panel's share of its question."""
    panel: Ints
    member: Ints
    """The panel and the author of each member's forecast."""
    p: Floats
    """Those forecasts, with their options end to end."""
    members: int
    trim: float
    quantile: float | None
    """The settings of the standard methods, already checked."""

    @cached_property
    def crowd(self) -> Ints:
        """For each entry of `p`, the entry of the aggregates that it goes into."""
        return self.options.entries_of(self.panel)

    @cached_property
    def _blocks(self) -> list[Block]:
        return list(blocks_of_entries(self.crowd, self.p))

    def combined(self, *methods: Formula, trim: float) -> list[Floats]:
        """Each method's aggregate of each option on its own."""
        return combined(self._blocks, int(self.options.sizes.sum()), methods, trim, self.quantile)

    @cached_property
    def aggregates(self) -> dict[str, Floats]:
        """Each standard method combines each option, and the options are then rescaled to sum to 1."""
        by_method = self.combined(*FORMULAS, trim=self.trim)
        return dict(zip(AGGREGATORS, map(self.options.rescaled, by_method), strict=True))

    @cached_property
    def mean_log_odds(self) -> Floats:
        return logit(self.combined(geo_mean_of_odds, trim=self.trim)[0])

    def members_scores(self, scoring: Rule, y: Floats) -> Floats:
        return Options(self.options.sizes[self.panel]).actual(scoring, self.p, y[self.crowd])

    def average(self, of_members: Floats) -> Floats:
        return sums(self.panel, of_members) / np.bincount(self.panel)

    def by_question(self, of_panel: Floats) -> Floats:
        return sums(self.question, of_panel * self.weight)
