"""A ranking that is fair about skipped questions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import ratio, sorting_order, sums
from forecastlab.core.ranking.factors import FLOOR, question_factors
from forecastlab.core.ranking.scorecard import Scorecard

TIE = 1e-9
"""Scores closer than this are equal: what parts them is rounding error."""
SKIPS = ("adjust", "average")
"""A skipped question is allowed for by its difficulty, or counts as the mean score of those who answered it."""
_CAP = 100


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
