"""The methods that learn from a record's outcomes. A fit can leave out any parts of the questions."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import permutations, product
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from forecastlab.core.aggregation.formulas import trimmed_mean
from forecastlab.core.aggregation.methods import MOST_TRIM
from forecastlab.core.aggregation.panels import Panels
from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import sums
from forecastlab.core.fitting import FOLDS, logistic
from forecastlab.core.intervals import Z_95
from forecastlab.core.options import Options
from forecastlab.core.scores import Rule

TUNED_TRIM, TUNED_BOLDNESS = "tuned_trim", "tuned_extremizing"
WEIGHTED, BEST_MEMBER = "track_record", "best_member"
GRIDS = {TUNED_TRIM: np.linspace(0, MOST_TRIM, 11).round(2), TUNED_BOLDNESS: np.linspace(0.5, 3, 26).round(1)}
"""The settings that each tuned method tries."""
BY_RECORD = (WEIGHTED, BEST_MEMBER)
FITTED = (*GRIDS, *BY_RECORD)

STEEPNESS = 5
"""The last member weighs e to the minus this, against the first."""
USUAL_FACTOR, PULL = 1.2, 8
NEWCOMER_QUESTIONS = 3
"""Everyone starts with this many average results, so that a short record counts for little."""
SURE = 0.99
MOST_FITTED = 20_000
"""About the most crowds that a factor is fitted to."""


class Fit(NamedTuple):
    """What some of the questions teach."""

    tuned: dict[str, float]
    place: Floats
    """Each member's share of the way down the ranking."""
    factor: float
    """What the weighted mean of the log odds is multiplied by."""

    def forecast(self, method: str, panels: Panels) -> Floats:
        if method in GRIDS:
            return _tuned(method, panels, self.tuned[method])
        return self.by_record(method, _Pool.of(panels), panels.options)

    def by_record(self, method: str, pool: "_Pool", options: Options) -> Floats:
        if method == BEST_MEMBER:
            return pool.best_placed(self.place)
        return options.rescaled(expit(self.factor * pool.mean_log_odds(self.place)))


@dataclass(frozen=True, eq=False)
class _Pool:
    said: csr_array
    """A row a crowd, and a column a member."""
    least_doubt: float
    """A certainty counts as 99%, or as the surest other forecast that anyone gave."""

    @classmethod
    def of(cls, panels: Panels) -> Self:
        author = np.repeat(panels.member.astype(np.int32), panels.options.sizes[panels.panel])  # half the room
        said = csr_array(
            (panels.p, (panels.crowd.astype(np.int32), author)), (panels.options.forecast.size, panels.members)
        )
        doubt = np.minimum(panels.p, 1 - panels.p)
        return cls(said, max(doubt.min(initial=1 - SURE, where=doubt > 0), 1e-12))

    def mean_log_odds(self, place: Floats) -> Floats:
        weight, (log_odds, present) = np.exp(-STEEPNESS * place), self._log_odds_and_presence
        return (log_odds @ weight) / (present @ weight)

    def best_placed(self, place: Floats) -> Floats:
        """The forecast of the best placed of those who gave one. Equals are averaged."""
        starts, places = self.said.indptr[:-1], place[self.said.indices]
        is_best = places == np.repeat(np.minimum.reduceat(places, starts), np.diff(self.said.indptr))
        return np.add.reduceat(self.said.data * is_best, starts) / np.add.reduceat(is_best, starts)

    @cached_property
    def _log_odds_and_presence(self) -> list[csr_array]:
        said, least = self.said, self.least_doubt
        values = logit(said.data.clip(least, 1 - least)), np.ones(said.data.size)
        return [csr_array((each, said.indices, said.indptr), said.shape) for each in values]


@dataclass(frozen=True, eq=False)
class Folds:
    """A resolved record, with its questions dealt into parts."""

    panels: Panels
    y: Floats
    scoring: Rule
    part: Ints
    """Of each panel."""
    _fits: dict[tuple[int, ...], Fit] = field(default_factory=dict)
    _inner_totals: dict[tuple[str, int, int], float] = field(default_factory=dict)

    def totals(self, forecasts: Floats) -> Floats:
        """The total score in each part."""
        return sums(self.part, self.panels.weight * self.panels.options.actual(self.scoring, forecasts, self.y))

    def fit(self, *without: int) -> Fit:
        if without not in self._fits:
            self._fits[without] = self._fit(*without)
        return self._fits[without]

    def held_out(self, method: str) -> Floats:
        """Each panel's forecast, by the fit that left out its part."""
        if method in GRIDS:
            with_setting = cache(partial(_tuned, method, self.panels))
            return by_part(self._row_part, lambda part, rows: with_setting(self.fit(part).tuned[method])[rows])
        return by_part(self._row_part, lambda part, _: self.fit(part).by_record(method, *self._parts[part][:2]))

    def total_without(self, method: str, outer: int) -> float:
        """The held-out total over the other parts, had the outer one never been asked."""
        return sum(self._total(method, inner, outer) for inner in range(FOLDS) if inner != outer)

    def members_differ(self, *without: int) -> bool:
        """Whether the same members do well in one part and in another, by more than luck would explain."""
        kept = _kept(*without)
        agreement = self._agreement[np.ix_(kept, kept)]
        # Among equals each pair of parts is as likely to disagree as to agree.
        return bool(agreement.sum() > Z_95 * np.linalg.norm(agreement))

    def _total(self, method: str, inner: int, outer: int) -> float:
        if method in GRIDS:
            return float(self._grid_totals[method][self._best_setting(method, inner, outer), inner])
        if (method, inner, outer) not in self._inner_totals:
            fit = self._fit(inner, outer)  # used up at once: there are 45, each with a figure for every member
            for each, (scored, other) in product(BY_RECORD, permutations((inner, outer))):
                pool, options, weight, y = self._parts[scored]
                scores = options.actual(self.scoring, fit.by_record(each, pool, options), y)
                self._inner_totals[each, scored, other] = float(scores @ weight)
        return self._inner_totals[method, inner, outer]

    def _best_setting(self, method: str, *without: int) -> int:
        return int(self._grid_totals[method][:, _kept(*without)].sum(axis=1).argmin())

    def _fit(self, *without: int) -> Fit:
        kept, (behind, answered) = _kept(*without), self._results
        place = _places((kept @ behind / (kept @ answered + NEWCOMER_QUESTIONS)).round(12), answered.sum(axis=0) > 0)
        rows = np.flatnonzero(kept[self._row_part])
        rows = rows[:: rows.size // MOST_FITTED + 1]
        pooled, weight = self._pool.mean_log_odds(place)[rows], self.panels.weight[self.panels.options.forecast[rows]]
        (factor,) = logistic(pooled[None], self.y[rows] * weight, weight, USUAL_FACTOR, PULL).coefficients
        tuned = {method: float(grid[self._best_setting(method, *without)]) for method, grid in GRIDS.items()}
        return Fit(tuned, place, max(float(factor), 0.0))

    @cached_property
    def _grid_totals(self) -> dict[str, Floats]:
        """A row a setting, and a column a part."""
        return {
            method: np.array([self.totals(_tuned(method, self.panels, setting)) for setting in grid.tolist()])
            for method, grid in GRIDS.items()
        }

    @cached_property
    def _results(self) -> tuple[Floats, Floats]:
        """A row a part: each member's total score less the panels' averages, and how many questions that is over."""
        panels = self.panels
        scores = panels.members_scores(self.scoring, self.y).clip(*self.scoring.bounds)
        cell, weight = self.part[panels.panel] * panels.members + panels.member, panels.weight[panels.panel]
        behind = (scores - panels.average(scores)[panels.panel]) * weight
        totals, answered = (sums(cell, each, FOLDS * panels.members).reshape(FOLDS, -1) for each in (behind, weight))
        return totals, answered

    @cached_property
    def _agreement(self) -> Floats:
        """For each pair of parts, once: how far the same members did well in both."""
        behind = self._results[0].round(12)
        return np.triu(behind @ behind.T, 1)

    @cached_property
    def _row_part(self) -> Ints:
        return self.part[self.panels.options.forecast]

    @cached_property
    def _pool(self) -> _Pool:
        return _Pool.of(self.panels)

    @cached_property
    def _parts(self) -> list[tuple[_Pool, Options, Floats, Floats]]:
        """Each part's crowds, with its panels' options, weights and outcomes."""
        parts = []
        for number in range(FOLDS):
            own, rows = self.part == number, np.flatnonzero(self._row_part == number)
            pool = replace(self._pool, said=self._pool.said[rows])
            parts.append((pool, Options(self.panels.options.sizes[own]), self.panels.weight[own], self.y[rows]))
        return parts


def by_part(part: Ints, forecast: Callable[[int, Mask], Floats]) -> Floats:
    """The forecasts of all the parts, each from its number and its rows."""
    forecasts = np.empty(part.size)
    for number in np.flatnonzero(np.bincount(part)).tolist():
        rows = part == number
        forecasts[rows] = forecast(number, rows)
    return forecasts


def _kept(*without: int) -> Mask:
    kept = np.ones(FOLDS, bool)
    kept[list(without)] = False
    return kept


def _tuned(method: str, panels: Panels, setting: float) -> Floats:
    if method == TUNED_TRIM:
        return panels.options.rescaled(panels.combined(trimmed_mean, trim=setting)[0])
    return panels.options.rescaled(expit(setting * panels.mean_log_odds))


def _places(standing: Floats, has_answered: Mask) -> Floats:
    """Each member's share of the way down those who answered anything. Equals share the middle of their run."""
    level = np.unique(standing, return_inverse=True)[1]
    equals = np.bincount(level, has_answered)
    return ((equals.cumsum() - equals / 2) / has_answered.sum())[level]
