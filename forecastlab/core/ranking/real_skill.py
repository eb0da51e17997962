"""An estimate of real skill, which sets aside the part of a score that is probably luck. It leans on the crowd.

A score is the one to expect if the crowd's forecast were the truth, plus an *edge*: what the outcomes then added. The
first part has no luck in it. The edge is all luck if the crowd is right, and counts as far as the record suggests.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, ndtri, softmax

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import sorting_order, sums
from forecastlab.core.fitting import logistic
from forecastlab.core.options import Options
from forecastlab.core.ranking.scorecard import Scorecard, block_slices
from forecastlab.core.ranking.standings import ranks_within
from forecastlab.core.scores import RULES, Rule, held_from_certainty

SMALLEST_CROWD = 4
"""A smaller one says nothing of the truth, so the scores on its question are taken as they are."""
HALF_TRUSTED_AT = (3, 8, 25, 80, 600)
"""Guesses at the number of questions after which half of an edge is real."""
BOLDNESS_EARNED = (0, 0.25, 0.5, 0.75, 1)
"""Guesses at how far people do as well as they expect to, as they would if each had private evidence."""
INDEPENDENT_PEOPLE = 6
"""People are lucky together, so a field counts as at most this many when the guesses are weighed."""
EXPERTS = 2
"""How many in a field may be expected to know far better than the crowd."""
EXPERT_FALLIBLE = 0.15
"""Even an expert is taken to know no better than the crowd on this share of questions, so one miss is not fatal."""
BOLDNESS_DOUBTED = 3
"""Before the record is seen, fully earned boldness is this much less likely than none, in log odds."""

# The crowd's forecast.
SUREST = 0.99
CROWD_PARTS = 20
"""Weight in the crowd falls by a factor of e with each of this many parts of the field, the steadiest first."""
NEUTRAL_ANSWERS = 2
"""How far someone strays is averaged with this many ordinary answers, so that one answer cannot make them steadiest."""
USUAL_STRETCH, STRETCH_PULL, SHIFT_PULL = 1.25, 10, 0.8
"""The fit to the outcomes is pulled toward that stretch and toward no shift, by these ridge penalties."""

# Allowances for the model's own faults, set so that ranges hold the true rank in simulated fields. Each multiplies a
# variance: the field's mean doubt about edges, an expert's luck, and the square of the edge that was set aside.
FIELDS_DOUBT, EXPERTS_LUCK, EDGE_SET_ASIDE = 2, 2, 0.1
# These matter on short records, as they are divided by the square of the number of questions.
SHORT_FIELDS_SPREAD, SHORT_EXPERTS_EDGE, SHORT_EDGE = 250, 750, 60
_LEAST_VARIANCE = 1e-12

RANGE_TAIL = 0.05
"""The share of draws left out at each end of a range of ranks."""
_MOST_DRAWN = 6_000_000
_ARRAYS = 16
"""About how many a block of draws passes through. Counting them all keeps it within the processor's cache."""


@dataclass(frozen=True, eq=False)
class Said:
    """One forecast for each person and event, averaged over time where it changed."""

    entry: Ints
    """Its entry on the scorecard."""
    event: Ints
    share: Floats
    """The share of its question's life for which it stood."""
    options: Options
    p: Floats
    y: Floats

    @cached_property
    def events(self) -> Options:
        sizes = np.zeros(self.event.max() + 1, np.intp)
        sizes[self.event] = self.options.sizes
        return Options(sizes)

    @cached_property
    def column(self) -> Ints:
        """For each entry of `p`, its place among the options of all the events."""
        return self.events.entries_of(self.event)

    @cached_property
    def crowd_size(self) -> Ints:
        return np.bincount(self.event)

    def centred(self, of_forecast: Floats) -> Floats:
        return of_forecast - (sums(self.event, of_forecast) / self.crowd_size)[self.event]


class Skill(NamedTuple):
    """For each forecaster: the score to expect, less the average on the same questions, and how unsure that is."""

    estimate: Floats
    better: Floats
    worse: Floats
    """The standard deviation on each side."""


def estimate_skill(scores: Scorecard, said: Said, rule: Rule, judged: Mask) -> Skill:
    """The `judged` forecasters are the field from which is learned how far edges are real."""
    answered = np.maximum(scores.answered, 1.0)
    steady, sampling, edge, luck, boldness, evidence = _split_scores(scores, said, rule)
    # Someone whose forecasts fit the outcomes far better than the crowd's may simply know more, and keeps their score.
    expert = expit(evidence + np.log(EXPERTS / max(judged.sum(), 2 * EXPERTS)))
    real, doubt = _real_part(edge, luck, boldness, answered, judged * (1 - expert))
    gain = np.minimum(edge - real, 0)
    real, doubt = real + expert * gain, doubt + expert * (1 - expert) * gain**2

    estimate = steady + real
    short, set_aside = 1 / answered**2, (edge - real) ** 2
    common = FIELDS_DOUBT * doubt[judged].mean() + np.median(sampling[judged])
    common += SHORT_FIELDS_SPREAD * short * estimate[judged].var()
    # Straying far from the crowd leaves room to be much worse than it seems, but not much better.
    better = SHORT_EXPERTS_EDGE * short * expert * set_aside
    worse = sampling + doubt + (EDGE_SET_ASIDE + SHORT_EDGE * short) * set_aside + EXPERTS_LUCK * expert * luck
    return Skill(estimate, np.sqrt(common + better), np.sqrt(common + worse))


def _split_scores(scores: Scorecard, said: Said, rule: Rule) -> tuple[Floats, ...]:
    """For each forecaster: the mean score if the crowd is right, and that mean's variance; the mean edge, and its
    variance; the edge that they expected; and the log likelihood of their forecasts against the crowd's."""
    options, p = said.options, said.options.rescaled(held_from_certainty(said.p))
    crowd = crowd_forecast(scores, said)[said.column]
    counts = said.share * (said.crowd_size >= SMALLEST_CROWD)[said.event] / np.bincount(said.entry)[said.entry]
    answered = np.maximum(scores.answered, 1.0)

    def by_entry(of_forecast: Floats) -> Floats:
        return sums(said.entry, of_forecast * counts)

    def mean(of_entry: Floats) -> Floats:
        return scores.forecaster_totals(of_entry) / answered

    odds = np.exp(options.actual(RULES["log"], crowd, said.y) - options.actual(RULES["log"], p, said.y))
    evidence = scores.forecaster_totals(by_entry(np.log(EXPERT_FALLIBLE + (1 - EXPERT_FALLIBLE) * odds)))
    expected = options.expected(rule, p, crowd)
    boldness = mean(by_entry(said.centred(options.subjective(rule, p) - expected)))
    edges = by_entry(said.centred(options.actual(rule, p, said.y) - expected))
    rest = scores.centred(scores.score) - edges
    steady = mean(rest)
    sampling = (mean(rest**2) - steady**2).clip(0) / np.maximum(answered - 1, 1)
    return steady, sampling, mean(edges), mean(edges**2) / answered + _LEAST_VARIANCE, boldness, evidence


def crowd_forecast(scores: Scorecard, said: Said) -> Floats:
    """The mean log odds of those who stray least from everyone's, stretched and shifted to fit the outcomes."""
    events, column, forecast = said.events, said.column, said.options.forecast
    log_odds, who = logit(said.p.clip(1 - SUREST, SUREST)), scores.forecaster[said.entry]
    everyone = expit(sums(column, log_odds) / np.bincount(column))
    strays = said.centred(sums(forecast, (said.p - everyone[column]) ** 2))
    strays = (sums(who, strays, scores.forecasters) / (scores.answered + NEUTRAL_ANSWERS)).round(12)
    present = scores.answered > 0
    _, level, equals = np.unique(np.where(present, strays, np.inf), return_inverse=True, return_counts=True)
    # Those who stray equally share the better place, so that the order of the names does not matter.
    weight = np.exp((equals - np.cumsum(equals)) / max(present.sum() / CROWD_PARTS, 1))[level][who][forecast]
    pooled = sums(column, weight * log_odds) / sums(column, weight)

    y = np.empty(pooled.size)
    y[column] = said.y
    design = np.stack([pooled, (events.sizes == 1)[events.forecast]])
    fit = logistic(design, y, toward=[USUAL_STRETCH, 0], pull=[STRETCH_PULL, SHIFT_PULL])
    return events.rescaled(expit(fit.coefficients @ design).clip(1 - SUREST, SUREST))


def _real_part(edge: Floats, luck: Floats, boldness: Floats, answered: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of the real part of each edge, over the guesses as the whole field bears them out."""
    weight = weight * min(1, INDEPENDENT_PEOPLE / max(int(np.count_nonzero(weight)), 1))
    # Both the fit and the moments are quadratic in the boldness earned, so one pass serves all the guesses at it.
    powers, support = np.vander(BOLDNESS_EARNED, 3, increasing=True), []
    misfit = np.array([edge**2, -2 * edge * boldness, boldness**2]) * weight
    for half in HALF_TRUSTED_AT:
        variance = luck * (1 + answered / half)
        likelihood = -(powers @ (misfit @ (1 / variance)) + weight @ np.log(variance)) / 2
        support.append(likelihood - BOLDNESS_DOUBTED * powers[:, 1])
    first, second = np.zeros(edge.size), np.zeros(edge.size)
    for half, (chance, earned, earned_squared) in zip(HALF_TRUSTED_AT, softmax(support) @ powers, strict=True):
        trust = answered / (answered + half)
        kept, claimed = trust * edge, (1 - trust) * boldness
        first += chance * kept + earned * claimed
        second += chance * (kept**2 + trust * luck) + claimed * (2 * earned * kept + earned_squared * claimed)
    return first, (second - first**2).clip(0)


def affordable_draws(people: int) -> int:
    """In a large field the others' luck evens out, so that a few draws do.

    An odd multiple of ten puts a draw of each person's luck at just 5% from each end.
    """
    return _MOST_DRAWN // people // 20 * 20 + 10


def likely_ranks(skill: Skill, group: Ints, draws: int, rng: np.random.Generator) -> Floats:
    """Two rows: each forecaster's best and worst real rank, from draws about the estimates, less the tails."""
    order, result = sorting_order(group), np.empty((2, group.size))
    result[:, order] = _range_within(_drawn_ranks(Skill(*(each[order] for each in skill)), group[order], draws, rng))
    return result


def _drawn_ranks(skill: Skill, group: Ints, draws: int, rng: np.random.Generator) -> NDArray[np.int32]:
    """A row a person. Everyone meets the same even spread of luck in their own order, so the seed hardly matters."""
    spread = ndtri((np.arange(draws) + 0.5) / draws)
    # To save memory one array serves twice: it holds each draw's index into `spread`, and then the rank in that draw.
    places = np.tile(np.arange(draws, dtype=np.int32), (group.size, 1))
    rng.permuted(places, axis=1, out=places)
    for block in block_slices(draws, _ARRAYS * group.size):
        luck = spread.take(places[:, block].T)
        deviation = skill.better + (luck > 0) * (skill.worse - skill.better)
        places[:, block] = ranks_within(skill.estimate + deviation * luck, group).T
    return places


def _range_within(ranks: NDArray[np.int32]) -> NDArray[np.int32]:
    """Half of the spare draws may be left out at each end; but ranks repeat, so one end often uses less than its
    half, and the other then gets the rest."""
    ranks.sort()
    people, half = np.arange(len(ranks)), int(RANGE_TAIL * ranks.shape[1])
    best, worst = ranks, ranks[:, ::-1]
    low, high = best[:, half], worst[:, half]
    below, above = (best[:, :half] < low[:, None]).sum(axis=1), (worst[:, :half] > high[:, None]).sum(axis=1)
    return np.where(below <= above, [low, worst[people, 2 * half - below]], [best[people, 2 * half - above], high])
