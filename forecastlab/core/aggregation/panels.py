"""Many crowds to combine. A panel is those who have a forecast standing on one question at one moment."""

from dataclasses import dataclass
from functools import cached_property

from forecastlab.core.aggregation.certainties import checked_quantile
from forecastlab.core.aggregation.layout import Block, blocks_of_entries
from forecastlab.core.aggregation.methods import AGGREGATORS, FORMULAS, TRIM, Formula, checked_trim, combined
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import sums
from forecastlab.core.options import Options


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

    @cached_property
    def author(self) -> Ints:
        """For each entry of `p`."""
        return self.member if self.options.all_yes_or_no else self.member[self.members_options.forecast]

    @cached_property
    def members_options(self) -> Options:
        return Options(self.options.sizes[self.panel])

    @cached_property
    def crowd(self) -> Ints:
        """For each entry of `p`, the entry of the aggregates that it goes into."""
        return self.options.entries_of(self.panel)

    @cached_property
    def _blocks(self) -> list[Block]:
        return list(blocks_of_entries(self.crowd, self.p))

    def combined(self, *methods: Formula, trim: float = TRIM, quantile: float | None = None) -> list[Floats]:
        """Each method's aggregate of each option on its own."""
        crowds = int(self.options.sizes.sum())
        return combined(self._blocks, crowds, methods, checked_trim(trim), checked_quantile(quantile))

    def aggregates(self, trim: float, quantile: float | None) -> dict[str, Floats]:
        """Each method combines each option, and the options are then rescaled to sum to 1."""
        by_method = self.combined(*FORMULAS, trim=trim, quantile=quantile)
        return dict(zip(AGGREGATORS, map(self.options.rescaled, by_method), strict=True))

    def by_question(self, of_panel: Floats) -> Floats:
        return sums(self.question, of_panel * self.weight)
