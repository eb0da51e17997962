"""Forecasts of questions with any number of options, laid end to end in flat arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from forecastlab.core import checks
from forecastlab.core.checks import Floats, InputError, Ints, Mask
from forecastlab.core.codes import places_within, rows_from, sums
from forecastlab.core.scores import Rule, scoring_rule

SUM_TOLERANCE = 0.1
"""Options whose probabilities sum to within this of 1 are rescaled. Further off, they are no forecast."""


class Possible(NamedTuple):
    """An entry for each forecast and each way that its question could go. Yes comes before no."""

    forecast: Ints
    option: Ints
    chance: Floats
    """The probability that the forecast gives it."""
    score: Floats
    """The forecast's score should it happen."""


@dataclass(frozen=True, eq=False)
class Options:
    sizes: Ints
    """How many entries each forecast has: one for yes or no, and otherwise one an option, in their order."""

    @cached_property
    def all_yes_or_no(self) -> bool:
        return not (self.sizes > 1).any()

    @cached_property
    def forecast(self) -> Ints:
        """The forecast that each entry belongs to."""
        return np.repeat(np.arange(self.sizes.size), self.sizes)

    @property
    def ways(self) -> Ints:
        """How many ways each forecast's question could go."""
        return np.maximum(self.sizes, 2)

    def entries_of(self, forecasts: Ints) -> Ints:
        """The entries of each of these forecasts, end to end."""
        if self.all_yes_or_no:
            return forecasts
        return rows_from((np.cumsum(self.sizes) - self.sizes)[forecasts], self.sizes[forecasts])

    def actual(self, rule: Rule, p: Floats, y: Floats) -> Floats:
        if self.all_yes_or_no:
            return rule.actual(p, y)
        several = self._among_several
        scores = np.empty(self.sizes.size)
        scores[self.sizes == 1] = rule.actual(p[~several], y[~several])
        scores[self.sizes > 1] = rule.of_options(p[several], self.sizes[self.sizes > 1])[y[several] == 1]
        return scores

    def expected(self, rule: Rule, p: Floats, truth: Floats) -> Floats:
        if self.all_yes_or_no:
            return rule.expected(p, truth)
        possible, chance = self.possible(rule, p), self._chances(truth)
        return sums(possible.forecast, chance * np.where(chance > 0, possible.score, 0))

    def subjective(self, rule: Rule, p: Floats) -> Floats:
        return rule.subjective(p) if self.all_yes_or_no else self.expected(rule, p, p)

    def possible(self, rule: Rule, p: Floats) -> Possible:
        ways, chance = self.ways, self._chances(p)
        forecast = np.repeat(np.arange(ways.size), ways)
        return Possible(forecast, places_within(ways), chance, rule.of_options(chance, ways))

    def variance_between_equals(self, rule: Rule, first: Floats, second: Floats) -> Floats:
        """For each forecast; see the function of this name."""
        if self.all_yes_or_no:
            yes, no, midway = np.ones(1), np.zeros(1), (first + second) / 2
            swing = (
                rule.actual(first, yes) - rule.actual(second, yes) - rule.actual(first, no) + rule.actual(second, no)
            )
            return midway * (1 - midway) * swing**2
        one, other = self.possible(rule, first), self.possible(rule, second)
        return variance_between_equals(one.forecast, one.chance, other.chance, one.score - other.score)

    def rescaled(self, p: Floats) -> Floats:
        """Each forecast's options made to sum to 1. Where all are 0, they share it equally."""
        if self.all_yes_or_no:
            return p
        p = p + (self._among_several & (sums(self.forecast, p) == 0)[self.forecast])
        return p / np.where(self._among_several, sums(self.forecast, p)[self.forecast], 1)

    def _chances(self, p: Floats) -> Floats:
        """With the chance of no after each lone chance of yes."""
        chance, noes = np.repeat(p, 2 - self._among_several), (np.cumsum(self.ways) - 1)[self.sizes == 1]
        chance[noes] = 1 - chance[noes]
        return chance

    @cached_property
    def _among_several(self) -> Mask:
        return np.repeat(self.sizes > 1, self.sizes)


def sums_to_one(totals: Floats) -> Mask:
    return np.abs(totals - 1) <= SUM_TOLERANCE + 1e-9


def options_score(p: ArrayLike, happened: ArrayLike, rule: str = "brier") -> Floats:
    """The score of a forecast of several options, of which one happens.

    Parameters
    ----------
    p : array_like
        The probabilities of two or more options, or a matrix with a row for each forecast. A forecast must sum to
        between 0.9 and 1.1, and is rescaled to 1.
    happened : int or array_like
        For each forecast, the place of the option that happened, from 0.
    rule : {"brier", "log", "ranked"}, default "brier"
        The scoring rule. "ranked" is for options in an order, and counts a near miss for less.

    Returns
    -------
    ndarray
        A score for each forecast. Lower is better.

    Notes
    -----
    With K options, and y = 1 for the one that happened and 0 for the rest:

        Brier = ½ Σ(p − y)²
        Log = −ln of the probability given to what happened
        Ranked = Σ(cumulative p − cumulative y)² / (K − 1)

    With two options each equals the yes/no score.

    References
    ----------
    Brier, G. W. (1950). Verification of forecasts expressed in terms of probability. Monthly Weather Review 78(1), 1–3.
    doi:10.1175/1520-0493(1950)078<0001:VOFEIT>2.0.CO;2

    Epstein, E. S. (1969). A scoring system for probability forecasts of ranked categories. Journal of Applied
    Meteorology 8(6), 985–987. doi:10.1175/1520-0450(1969)008<0985:ASSFPF>2.0.CO;2

    Examples
    --------
    >>> import forecastlab as fl
    >>> chances = [0.15, 0.45, 0.25, 0.15]
    >>> [fl.options_score(chances, 2, rule).round(3).item() for rule in ("brier", "log", "ranked")]
    [0.405, 1.386, 0.135]
    """
    given, place = checks.probabilities(p), checks.numbers(happened, "The options that happened")
    if given.ndim not in (1, 2) or given.shape[-1] < 2 or place.shape != given.shape[:-1]:
        raise InputError(
            f"Each forecast needs two or more options and one outcome; got shapes {given.shape} and {place.shape}."
        )
    count, totals = given.shape[-1], given.sum(axis=-1)
    checks.require(
        place == place.round().clip(0, count - 1), place, f"An outcome must be an option's place, from 0 to {count - 1}"
    )
    checks.require(sums_to_one(totals), totals, "A forecast's options must sum to 1")
    options = Options(np.full(place.size, count))
    y = (np.arange(count) == place[..., None]).ravel().astype(float)
    return options.actual(scoring_rule(rule), options.rescaled(given.ravel()), y).reshape(place.shape)


def from_decimal_odds(odds: ArrayLike) -> Floats:
    """The probabilities that a bookmaker's decimal odds imply, without the bookmaker's margin.

    Parameters
    ----------
    odds : array_like
        What a stake of 1 returns, at least 1, for all of a question's options; or a matrix with a row a question.

    Returns
    -------
    ndarray
        Probabilities of the same shape. Each question's sum to 1.

    Notes
    -----
    p = (1 / odds) / Σ(1 / odds), which takes the margin from each option in proportion.

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.from_decimal_odds([2.7, 2.3, 4.4]).round(3).tolist()
    [0.359, 0.421, 0.22]
    """
    given = np.atleast_1d(checks.numbers(odds, "Decimal odds"))
    checks.require((given >= 1) & np.isfinite(given), given, "Decimal odds must be at least 1")
    checks.count(given.shape[-1], "The number of options", low=2)
    return 1 / given / (1 / given).sum(axis=-1, keepdims=True)


def variance_between_equals(event: Ints, first_chance: Floats, second_chance: Floats, differences: Floats) -> Floats:
    """For each event, the variance that its outcome gives a difference in score if the truth lies midway.

    The arrays have an entry for each possible outcome. Until an upset comes, the bolder of two forecasts wins every
    time and the real differences hardly vary, so a test must allow at least this much.
    """
    midway = (first_chance + second_chance) / 2
    return np.maximum(sums(event, midway * differences**2) - sums(event, midway * differences) ** 2, 0)
