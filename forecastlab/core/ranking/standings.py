"""A ranking that is fair about skipped questions.

It fits score = forecaster's factor × question's factor, which allows for who answered what and stays above 0.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, cg

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import ratio, sorting_order, sums
from forecastlab.core.ranking.scorecard import Scorecard

TIE = 1e-9
"""Scores closer than this are equal: what parts them is rounding error."""
SKIPS = ("adjust", "average")
"""A skipped question is allowed for by its difficulty, or counts as the mean score of those who answered it."""
_CAP = 100
FLOOR = 1e-9
"""Added to every score for the fit, or perfect scores would send some factors to 0 and others to infinity."""
_MOST_STEPS = 60
_MOST_PASSES = 150
"""Over the scores. A chain of cohorts takes about four a link, and in a longer one the links are mostly noise."""


@dataclass(frozen=True, eq=False)
class Standings:
    """Arrays with one value a forecaster, and what they were worked out from."""

    group: Ints
    """Forecasters linked by shared questions, numbered from 0, the largest first."""
    adjusted: Floats
    """The score to expect on all of the group's shared questions."""
    needed: Ints
    """How many shared answers it takes to be ranked in the forecaster's group."""
    ranked: Mask
    question_group: Ints
    compared: Scorecard
    """The scores behind the adjusted ones."""
    out_of: Ints
    """How many questions a forecaster's mean is taken over: those answered, or all where a skip counts too."""
    difficulty: Floats
    """Each question's factor where skips are adjusted for, and otherwise its mean score."""
    skips: str

    @cached_property
    def rank(self) -> Floats:
        """From 1 within each group, and NaN for the unranked."""
        rank = np.full(self.ranked.size, np.nan)
        rank[self.ranked] = ranks_within(self.adjusted[None, self.ranked], self.group[self.ranked])[0]
        return rank


def rank_scores(
    scores: Scorecard, benchmark: Mask, skips: str = "adjust", min_questions: int | None = None
) -> Standings:
    """Benchmarks are measured against the others, but never move them."""
    people = scores.take(~benchmark[scores.forecaster])
    group, question_group = _groups(people)
    # A benchmark joins the largest group whose questions it answered.
    np.minimum.at(group, scores.forecaster, question_group[scores.question])

    # A question answered once says nothing about who is better, but is all there is in a group of one.
    groups = max(question_group.max(), group.max()) + 1
    alone = np.bincount(group[~benchmark], minlength=groups)[question_group] == 1
    shared = (people.crowd_size > 1) | alone
    compared = scores.take(shared[scores.question] & (group[scores.forecaster] == question_group[scores.question]))
    people = compared.take(~benchmark[compared.forecaster])
    on_offer = np.bincount(question_group[shared], minlength=groups)

    def group_mean(of_question: Floats) -> Floats:
        return ratio(sums(question_group[shared], of_question[shared], groups), on_offer)

    if skips == "average":
        difficulty, out_of = people.question_means(people.score), on_offer[group] * (compared.answered > 0)
        gain = compared.forecaster_totals(compared.score - difficulty[compared.question])
        adjusted = group_mean(difficulty)[group] + ratio(gain, out_of)
    else:
        own, theirs = people.forecaster_totals(people.score), people.question_totals(people.score)
        factors = question_factors(people.matrix(1.0), own[:, None], theirs[:, None])
        difficulty, out_of = ratio(factors[:, 0], group_mean(factors[:, 0])[question_group]), compared.answered
        faced = compared.forecaster_totals(difficulty[compared.question])
        adjusted = ratio(compared.forecaster_totals(compared.score + FLOOR), faced) - FLOOR

    needed = _half_the_usual(people.answered, group) if min_questions is None else np.full(group.size, min_questions)
    ranked = ~benchmark & (compared.answered >= needed)
    return Standings(group, adjusted, needed, ranked, question_group, compared, out_of, difficulty, skips)


def _groups(people: Scorecard) -> tuple[Ints, Ints]:
    """The group of each forecaster and of each question."""
    nodes = people.forecasters + people.questions
    links = np.ones(people.question.size, bool), (people.forecaster, people.forecasters + people.question)
    count, label = connected_components(sparse.coo_array(links, shape=(nodes, nodes)), directed=False)
    members = np.bincount(label[: people.forecasters], people.answered > 0, count)
    number = np.empty(count, np.intp)
    number[sorting_order(-members.astype(np.intp))] = np.arange(count)
    return number[label[: people.forecasters]], number[label[people.forecasters :]]


def _half_the_usual(answered: Ints, group: Ints) -> Ints:
    """Half as many answers as the author of the median shared forecast in the forecaster's group, rounded up."""
    order = sorting_order(group, answered)
    forecasts = np.bincount(group, answered)
    middle = np.cumsum(forecasts) - forecasts / 2
    author = order[np.searchsorted(np.cumsum(answered[order]), middle)]
    return np.maximum((answered[author][group] + 1) // 2, 1)


def ranks_within(scores: Floats, group: Ints) -> NDArray[np.int32]:
    """Rank each row within groups, lowest first. Equal scores share the better rank: 1, 1, 3."""
    # Shifting each group past the last lets one sort rank them all. The cap keeps a wild fitted score in its own group.
    apart = scores.clip(-_CAP, _CAP) + (2 * _CAP + 1) * group if group.any() else scores
    order = np.argsort(apart)
    order += np.arange(len(scores))[:, None] * group.size
    ordered, place = apart.take(order), np.zeros(scores.shape, np.int32)
    np.multiply(ordered[:, 1:] - ordered[:, :-1] > TIE, np.arange(1, group.size, dtype=np.int32), out=place[:, 1:])
    np.maximum.accumulate(place, axis=1, out=place)
    members = np.bincount(group)
    ranks = np.empty(scores.shape, np.int32)
    ranks.ravel()[order] = place
    ranks -= (np.cumsum(members) - members - 1).astype(np.int32)[group]
    return ranks


def question_factors(answered: Any, by_forecaster: Floats, by_question: Floats, tolerance: float = 1e-12) -> Floats:
    """The Poisson two-way fit, whose totals for each forecaster and each question are the real ones.

    `answered` is a matrix of 0 and 1 with a row a forecaster. The totals of the scores have a column for each set of
    scores to fit. Factors are fixed only up to a constant in each linked group. Where people overlap too little for
    that fit to mean much, every factor is pulled toward the average.
    """
    own, crowd = (answered.sum(axis=axis)[:, None] for axis in (1, 0))
    totals = by_forecaster + FLOOR * own, by_question + FLOOR * crowd
    tolerance += np.finfo(float).eps * max(own.max(), crowd.max())  # the rounding error of the longest sum
    is_thin = min(answered.shape) > 1000 and answered.size < 3 * sum(answered.shape)
    with np.errstate(all="ignore"):
        factors = None if is_thin else _exact(answered, *totals, tolerance)
    return _pulled(answered, *totals) if factors is None else factors


def _pulled(answered: Any, by_forecaster: Floats, by_question: Floats) -> Floats:
    """As if each forecaster and each question had one more score, an average one. Noise then cannot travel far."""
    average, person = by_question.sum(axis=0) / answered.sum(), np.ones_like(by_forecaster)
    for _ in range(_MOST_PASSES):
        question = (by_question + average) / (answered.T @ person + 1)
        person, before = (by_forecaster + average) / (answered @ question + average), person
        if np.allclose(person, before):
            break
    return question


def _exact(answered: Any, by_forecaster: Floats, by_question: Floats, tolerance: float) -> Floats | None:
    tiny, passes = np.finfo(float).tiny ** 0.25, _MOST_PASSES

    def balanced(person: Floats) -> tuple[Floats, Floats]:
        load = np.maximum(answered.T @ person, tiny)
        return by_question / load, load

    def count_pass(_: Floats) -> None:
        nonlocal passes
        passes -= 1

    person = np.ones_like(by_forecaster)
    for _ in range(_MOST_STEPS):
        # Proportional fitting alone is exact with no skips, but slow where groups barely overlap: Newton's step is not.
        person = by_forecaster / np.maximum(answered @ balanced(person)[0], tiny)
        question, load = balanced(person)
        fitted = person * (answered @ question)
        misfit = by_forecaster - fitted
        if (np.abs(misfit) <= tolerance * by_forecaster).all():
            return question
        if passes <= 0 or not np.isfinite(misfit).all():
            break
        # Scaling by the curvature's diagonal halves the passes where people's activity is very uneven.
        diagonal = fitted - person**2 * (answered @ (question / load))
        size = np.sqrt(np.maximum(diagonal, 1e-3 * fitted + tiny))
        curvature = _curvature(answered, fitted / size**2, person / size, question / load)
        step = cg(curvature, (misfit / size).ravel(), rtol=1e-2, maxiter=passes, callback=count_pass)[0]
        step = step.reshape(size.shape) / size
        person = person * np.exp(step / np.maximum(np.abs(step).max(axis=0) / 3, 1))
    return None


def _curvature(answered: Any, own: Floats, person: Floats, question: Floats) -> LinearOperator:
    """The likelihood's, in the forecasters' log factors, scaled to a unit diagonal. A tiny ridge lets it invert."""

    ridged = own.ravel() * (1 + 1e-12)

    def times(direction: Floats) -> Floats:
        shared = person * (answered @ (question * (answered.T @ (person * direction.reshape(person.shape)))))
        return direction * ridged - shared.ravel()

    return LinearOperator((person.size, person.size), times, dtype=float)
