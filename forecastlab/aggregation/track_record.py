"""Combining a crowd by how its members have done."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit

from forecastlab.aggregation.panels import Panels
from forecastlab.checks import Floats, Ints
from forecastlab.codes import sums
from forecastlab.fitting import FOLDS, logistic

STEEPNESS = 5
"""The last member weighs e to the minus this, against the first."""
USUAL_FACTOR, PULL = 1.2, 8
_SURE = 0.99
_MOST_FITTED = 20_000


class TrackRecordFit(NamedTuple):
    place: Floats
    """Each member's share of the way down the ranking."""
    factor: float

    def pool(self, panels: Panels, log_odds: Floats | None = None) -> Floats:
        """The weighted mean log odds of each option, before the factor."""
        weight = np.exp(-STEEPNESS * self.place)[panels.author]
        log_odds = _log_odds(panels) if log_odds is None else log_odds
        return sums(panels.crowd, weight * log_odds) / sums(panels.crowd, weight)

    def forecast(self, panels: Panels, pooled: Floats | None = None) -> Floats:
        return panels.options.rescaled(expit(self.factor * (self.pool(panels) if pooled is None else pooled)))

    def best_members(self, panels: Panels) -> Floats:
        """The forecast of the best placed of those who gave one. Equals are averaged."""
        place, best = self.place[panels.author], np.full(panels.options.forecast.size, np.inf)
        np.minimum.at(best, panels.crowd, place)
        is_best = place == best[panels.crowd]
        return sums(panels.crowd, panels.p * is_best) / sums(panels.crowd, is_best)


@dataclass(frozen=True, eq=False)
class TrackRecords:
    """Members' results in each part of the questions, so that a fit can leave any part out."""

    panels: Panels
    y: Floats
    part: Ints
    """Of each panel."""
    behind: Floats
    answered: Floats
    """A row a part: each member's total score less the panels' averages, and how many questions that is over."""

    @classmethod
    def of(cls, panels: Panels, y: Floats, part: Ints, less_average: Floats) -> Self:
        cell, weight = part[panels.panel] * panels.members + panels.member, panels.weight[panels.panel]
        totals = (sums(cell, each, FOLDS * panels.members) for each in (less_average * weight, weight))
        return cls(panels, y, part, *(each.reshape(FOLDS, -1) for each in totals))

    def fit(self, without: int | None = None) -> tuple[TrackRecordFit, Floats]:
        """The fit, and its forecast for every panel."""
        kept, rows = np.arange(FOLDS) != without, self.panels.options.forecast
        # A short record counts for little, so a newcomer starts in the middle.
        standing = (self.behind[kept].sum(axis=0) / (self.answered[kept].sum(axis=0) + 3)).round(12)
        order = np.sort(standing[self.answered.any(axis=0)])
        place = (np.searchsorted(order, standing) + np.searchsorted(order, standing, "right")) / 2 / order.size
        pooled = TrackRecordFit(place, 1).pool(self.panels, self._log_odds)
        seen = np.flatnonzero(kept[self.part][rows])
        seen = seen[:: seen.size // _MOST_FITTED + 1]
        weight = self.panels.weight[rows[seen]]
        (factor,) = logistic(pooled[None, seen], self.y[seen] * weight, weight, USUAL_FACTOR, PULL).coefficients
        fit = TrackRecordFit(place, max(float(factor), 0.0))
        return fit, fit.forecast(self.panels, pooled)

    @cached_property
    def _log_odds(self) -> Floats:
        return _log_odds(self.panels)


def _log_odds(panels: Panels) -> Floats:
    """A certainty counts as 99%, or as the surest other forecast anyone gave."""
    doubt = np.minimum(panels.p, 1 - panels.p)
    least = doubt.min(initial=1 - _SURE, where=doubt > 0)
    return logit(panels.p.clip(max(least, 1e-12), 1 - max(least, 1e-12)))
