"""A ranking that is fair about skipped questions, and how far it would move if the questions were redrawn."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, cg

from forecastlab.checks import Floats, InputError, Ints
from forecastlab.ranking.answers import Answers, Mask, blocks, ratio
from forecastlab.scores import RULES, held_from_certainty

TIE = 1e-9
"""Scores closer than this are equal: what parts them is rounding error."""
RANGE_TAIL = 0.05
"""The share of redraws left out at each end of a range of ranks."""
_FIT_BUDGET = 10**9
"""The most passes over an answer that the fit may make. Only a very long, thin chain of forecasters needs more."""


@dataclass(frozen=True, eq=False)
class Standings:
    """Arrays with one value a forecaster, and what they were worked out from."""

    group: Ints
    """Forecasters linked by shared questions, numbered from 0, the largest first."""
    adjusted: Floats
    """The Brier score to expect on all of the group's shared questions."""
    needed: Ints
    """How many answers it takes to be ranked in the forecaster's group."""
    ranked: Mask
    question_group: Ints
    difficulty: Floats
    """How much each question adds to a score, against the average shared question of its group."""
    compared: Answers
    """The answers behind the adjusted scores."""

    @property
    def rank(self) -> Floats:
        """From 1 within each group, and NaN for the unranked."""
        rank = np.full(self.ranked.size, np.nan)
        rank[self.ranked] = _ranks(self.adjusted[None, self.ranked], self.group[self.ranked])[0]
        return rank


def rank_field(answers: Answers, benchmark: Mask, min_questions: int | None = None) -> Standings:
    """Rank by difficulty-adjusted Brier score. Benchmarks are measured against the field, but never move it."""
    people = answers.take(~benchmark[answers.forecaster])
    group, question_group = _groups(people)
    np.minimum.at(group, answers.forecaster, question_group[answers.question])  # a benchmark joins its largest

    # A question answered once says nothing about who is better, but is all there is to score a loner on.
    alone = np.bincount(group[~benchmark], minlength=question_group.max() + 1)[question_group] == 1
    counts = (people.crowd_size > 1) | alone
    in_own_group = group[answers.forecaster] == question_group[answers.question]
    compared = answers.take(counts[answers.question] & in_own_group)

    effect = _question_effects(compared.take(~benchmark[compared.forecaster]))
    level = ratio(np.bincount(question_group, np.where(counts, effect, 0)), np.bincount(question_group, counts))
    difficulty = effect - level[question_group]
    adjusted = compared.forecaster_means(compared.brier - difficulty[compared.question])

    needed = _half_the_usual(people.answered, group) if min_questions is None else np.full(group.size, min_questions)
    ranked = ~benchmark & (answers.answered >= needed)
    return Standings(group, adjusted, needed, ranked, question_group, difficulty, compared)


def redrawn_ranks(field: Standings, resamples: int, rng: np.random.Generator) -> Floats:
    """Three rows: each forecaster's best and worst rank, tails left out, and share of first places.

    Each group's questions are drawn with replacement, and keep their difficulty. Tied winners share the first place.
    """
    result = np.full((3, field.ranked.size), np.nan)
    if not field.ranked.any():
        return result
    answers, group = field.compared, field.group[field.ranked]
    used = np.flatnonzero(answers.crowd_size)
    used = used[np.argsort(field.question_group[used], kind="stable")]
    # Deviations from the adjusted score: someone with no question in a redraw then simply keeps that score.
    deviation = answers.brier - field.difficulty[answers.question] - field.adjusted[answers.forecaster]
    deviations, answered = (answers.matrix(values)[field.ranked][:, used] for values in (deviation, 1.0))

    tail = int(RANGE_TAIL * resamples) + 1
    extremes = np.empty((group.size, 0), np.int32)
    firsts = np.zeros(group.size)
    for draws in blocks(resamples, group.size + used.size):
        times_drawn = _redraw(field.question_group[used], draws, rng)
        shift = (deviations @ times_drawn) / np.maximum(answered @ times_drawn, 1)
        ranks = _ranks(np.add(shift.T, field.adjusted[field.ranked], order="C"), group)
        firsts += _first_places(ranks, group)
        extremes = np.hstack([extremes, ranks.T])
        if extremes.shape[1] > 4 * tail:
            extremes.sort()
            extremes = np.hstack([extremes[:, :tail], extremes[:, -tail:]])
    extremes.sort()
    result[:, field.ranked] = extremes[:, tail - 1], extremes[:, -tail], firsts / resamples
    return result


def metaculus_scores(answers: Answers, benchmark: Mask) -> tuple[Floats, Floats]:
    """Each forecaster's mean baseline and peer score. A question with no other person on it has no peer score."""
    log_p = -RULES["log"].actual(held_from_certainty(answers.probability), answers.outcome)
    person = ~benchmark[answers.forecaster]
    others = np.bincount(answers.question, person)[answers.question] - person
    others_total = np.bincount(answers.question, log_p * person)[answers.question] - log_p * person
    peer = 100 * (log_p - ratio(others_total, others))
    baseline = 100 * (1 + answers.forecaster_means(log_p) / np.log(2))
    return baseline, answers.take(others > 0).forecaster_means(peer[others > 0])


def _groups(people: Answers) -> tuple[Ints, Ints]:
    """The group of each forecaster and of each question."""
    nodes = people.forecasters + people.questions
    links = np.ones(people.question.size, bool), (people.forecaster, people.forecasters + people.question)
    count, label = connected_components(sparse.coo_array(links, shape=(nodes, nodes)), directed=False)
    members = np.bincount(label[: people.forecasters], people.answered > 0, count)
    number = np.argsort(np.argsort(-members, kind="stable"))[label]
    return number[: people.forecasters], number[people.forecasters :]


def _question_effects(people: Answers) -> Floats:
    """Least squares for score = forecaster effect + question effect, with the question effects eliminated first."""
    size = people.forecasters
    answered, per_answer = people.matrix(1.0), 1 / np.maximum(people.crowd_size, 1)

    # The effects are fixed only up to a constant in each group; a trace of ridge picks one.
    def normal(skill: Floats) -> Floats:
        return (people.answered + 1e-13) * skill - answered @ (per_answer * (skill @ answered))

    skill, unfinished = cg(
        LinearOperator((size, size), normal, dtype=float),
        people.forecaster_totals(people.centred(people.brier)),
        M=sparse.diags_array(1 / np.maximum(people.answered, 1)),
        rtol=1e-12,
        atol=1e-12,
        maxiter=_FIT_BUDGET // (people.question.size + 10_000),
    )
    if unfinished:
        raise InputError(
            "To be ranked together, forecasters must overlap in their questions; these are linked only through "
            "chains of thousands of others. Rank a part of the file at a time."
        )
    return people.question_means(people.brier - skill[people.forecaster])


def _half_the_usual(answered: Ints, group: Ints) -> Ints:
    """Half as many answers as the author of the median forecast in the forecaster's group, rounded up."""
    order = np.lexsort((answered, group))
    forecasts = np.bincount(group, answered)
    middle = np.cumsum(forecasts) - forecasts / 2
    author = order[np.searchsorted(np.cumsum(answered[order]), middle)]
    return (answered[author][group] + 1) // 2


def _ranks(scores: Floats, group: Ints) -> NDArray[np.int32]:
    """Rank each row within groups, lowest first. Equal scores share the better rank: 1, 1, 3."""
    apart = scores + group * (np.ptp(scores) + 1) if scores.size else scores
    order = np.argsort(apart)
    order += np.arange(len(scores))[:, None] * group.size
    opens_rank = np.diff(apart.take(order), prepend=-np.inf) > TIE
    place = np.maximum.accumulate(opens_rank * np.arange(group.size, dtype=np.int32), axis=1)
    members = np.bincount(group)
    ranks = np.empty(scores.shape, np.int32)
    ranks.ravel()[order] = place
    ranks -= (np.cumsum(members) - members - 1).astype(np.int32)[group]
    return ranks


def _redraw(sorted_group: Ints, draws: int, rng: np.random.Generator) -> Floats:
    """How often each question (row) comes up in each redraw (column). Every group keeps its number of questions."""
    sizes = np.bincount(sorted_group)
    first = (np.cumsum(sizes) - sizes)[sorted_group]
    picks = first + (rng.random((draws, first.size)) * sizes[sorted_group]).astype(np.intp)
    cells = picks * draws + np.arange(draws)[:, None]
    return np.bincount(cells.ravel(), minlength=cells.size).reshape(-1, draws).astype(float)


def _first_places(ranks: NDArray[np.int32], group: Ints) -> Floats:
    draw, winner = np.nonzero(ranks == 1)
    contest = group[winner] * len(ranks) + draw
    return np.bincount(winner, 1 / np.bincount(contest)[contest], group.size).astype(float)
