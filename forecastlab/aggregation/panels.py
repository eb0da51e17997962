"""Many crowds to combine. A panel is those who have a forecast standing on one question at one moment."""

from dataclasses import dataclass
from functools import cached_property

from forecastlab.aggregation.certainties import checked_quantile
from forecastlab.aggregation.layout import Crowds
from forecastlab.aggregation.methods import AGGREGATORS, checked_trim
from forecastlab.checks import Floats, Ints
from forecastlab.codes import sums
from forecastlab.options import Options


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
    def crowds(self) -> Crowds:
        return Crowds.from_long(self.crowd, self.p)

    def aggregates(self, trim: float, quantile: float | None) -> dict[str, Floats]:
        """Each method combines each option, and the options are then rescaled to sum to 1."""
        settings = checked_trim(trim), checked_quantile(quantile)
        return {name: self.options.rescaled(method.of(self.crowds, *settings)) for name, method in AGGREGATORS.items()}

    def by_question(self, of_panel: Floats) -> Floats:
        return sums(self.question, of_panel * self.weight)
