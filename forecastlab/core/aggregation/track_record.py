"""Combining a crowd by how its members have done."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array
from scipy.special import expit, logit

from forecastlab.core.aggregation.panels import Panels
from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import changes, sums
from forecastlab.core.fitting import FOLDS, logistic, rows_by_part
from forecastlab.core.scores import Rule

STEEPNESS = 5
"""The last member weighs e to the minus this, against the first."""
USUAL_FACTOR, PULL = 1.2, 8
_SURE = 0.99
_MOST_FITTED = 20_000


class TrackRecordFit(NamedTuple):
    place: Floats
    """Each member's share of the way down the ranking."""
    factor: float

    def forecast(self, panels: Panels) -> Floats:
        return panels.options.rescaled(expit(self.factor * _Pool.of(panels).mean_log_odds(self.place)))


class _Pool(NamedTuple):
    """A row a crowd and a column a member: their log odds, and whether they gave any."""

    log_odds: coo_array
    present: coo_array

    @classmethod
    def of(cls, panels: Panels) -> Self:
        cells, shape = (panels.crowd, panels.author), (panels.options.forecast.size, panels.members)
        return cls(*(coo_array((each, cells), shape) for each in (_log_odds(panels), np.ones(panels.p.size))))

    def mean_log_odds(self, place: Floats) -> Floats:
        weight = np.exp(-STEEPNESS * place)
        return np.atleast_1d((self.log_odds @ weight) / (self.present @ weight))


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
        kept = np.arange(FOLDS) != without
        # A short record counts for little, so a newcomer starts in the middle.
        place = self._places((kept @ self.behind / (kept @ self.answered + 3)).round(12))
        pooled, seen = self._pool.mean_log_odds(place), np.flatnonzero(kept[self.row_part])
        seen = seen[:: seen.size // _MOST_FITTED + 1]
        weight = self.panels.weight[self.panels.options.forecast[seen]]
        (factor,) = logistic(pooled[None, seen], self.y[seen] * weight, weight, USUAL_FACTOR, PULL).coefficients
        fit = TrackRecordFit(place, max(float(factor), 0.0))
        return fit, self.panels.options.rescaled(expit(fit.factor * pooled))

    def best_members(self, places: Floats) -> Floats:
        """The forecast of the best placed of those who gave one, from a row of places a part. Equals are averaged."""
        crowd, best = self.panels.crowd, np.full(self.row_part.size, np.inf)
        place = places[self.row_part[crowd], self.panels.author]
        np.minimum.at(best, crowd, place)
        is_best = place == best[crowd]
        return sums(crowd, self.panels.p * is_best) / sums(crowd, is_best)

    def totals(self, forecasts: Floats, scoring: Rule) -> Floats:
        """The total score in each part of the questions."""
        return self._by_part @ self.panels.options.actual(scoring, forecasts, self.y)

    @cached_property
    def row_part(self) -> Ints:
        """Of each option of each panel."""
        return self.part[self.panels.options.forecast]

    @cached_property
    def parts(self) -> list[Ints]:
        return rows_by_part(self.row_part)

    def _places(self, standing: Floats) -> Floats:
        """Each member's share of the way down those who answered anything. Equals share the middle of their run."""
        order = np.argsort(standing)
        run = np.cumsum(changes(standing[order])) - 1
        equals, places = sums(run, self._answered_any[order]), np.empty(standing.size)
        places[order] = ((np.cumsum(equals) - equals / 2) / equals.sum())[run]
        return places

    @cached_property
    def _answered_any(self) -> Mask:
        return np.asarray(self.answered.any(axis=0))

    @cached_property
    def _pool(self) -> _Pool:
        return _Pool.of(self.panels)

    @cached_property
    def _by_part(self) -> coo_array:
        return coo_array((self.panels.weight, (self.part, np.arange(self.part.size))), (FOLDS, self.part.size))


def _log_odds(panels: Panels) -> Floats:
    """A certainty counts as 99%, or as the surest other forecast anyone gave."""
    doubt = np.minimum(panels.p, 1 - panels.p)
    least = doubt.min(initial=1 - _SURE, where=doubt > 0)
    return logit(panels.p.clip(max(least, 1e-12), 1 - max(least, 1e-12)))
