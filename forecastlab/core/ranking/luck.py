"""Luck or skill: do scores differ by more than chance gives, and does one half of the questions predict the other?

Everything here works on scores less the mean on their question, which owe nothing to a fitted model.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import changes, places_within, ratio, sorting_order
from forecastlab.core.intervals import t_margin
from forecastlab.core.printing import brief
from forecastlab.core.ranking.scorecard import Scorecard, WhatIf, blocks
from forecastlab.core.ranking.standings import TIE

FEWEST_TO_CORRELATE = 4
CUTS = 10


@brief("observed", "p_value")
@dataclass(frozen=True, eq=False)
class AgainstLuck:
    """A figure from the real scores, and the same figure from each draw of pure luck."""

    observed: float
    by_luck: Floats

    @property
    def p_value(self) -> float:
        """The share of draws at least as large, counting the real one among them (Phipson and Smyth 2010)."""
        return float((1 + np.sum(self.by_luck >= self.observed - TIE)) / (1 + self.by_luck.size))

    @property
    def never_by_luck(self) -> bool:
        """Then the p-value is only the least that so many draws can give."""
        return not (self.by_luck >= self.observed - TIE).any()


@dataclass(frozen=True, eq=False)
class Rivals:
    """People's scores on shared questions, and how their means are taken."""

    scores: Scorecard
    judged: Mask
    """Who is ranked, with a ranked rival."""
    out_of: Ints
    """How many questions each mean is taken over."""

    @cached_property
    def totals(self) -> Floats:
        """Each forecaster's scores less the means on their questions, summed."""
        return self.scores.forecaster_totals(self.scores.centred(self.scores.score))

    @property
    def real_spread(self) -> float:
        return float(self.spread(self.totals))

    def spread(self, totals: Floats) -> Floats:
        """For each row of totals, the root mean square of the forecasters' means, weighted by their questions."""
        return np.sqrt(totals**2 @ self._weight)

    @cached_property
    def _weight(self) -> Floats:
        return self.judged / np.maximum(self.out_of, 1) / self.out_of[self.judged].sum()


def affordable_draws(scores: Scorecard) -> int:
    """Each person and question adds to the cost of a draw. A test holds its level with any number of draws."""
    draws = 20_000_000 // (scores.forecasters + scores.questions)
    return draws // 100 * 100 or max(draws // 20 * 20, 40)


def shuffled(
    rivals: Rivals, contenders: Mask, leader: int, shuffles: int, rng: np.random.Generator
) -> tuple[AgainstLuck, AgainstLuck]:
    """Deal each question's scores at random among those who answered it.

    Gives the spread, and the lead of the best of the `contenders`, to set against that of `leader`.
    """
    each, barred = 1 / np.maximum(rivals.out_of, 1), np.where(contenders, 0, np.inf)
    spreads, leads = [], []
    for totals in _dealt_totals(rivals.scores, shuffles, rng):
        spreads.append(rivals.spread(totals))
        totals *= each
        totals += barred
        winners = np.arange(len(totals)), totals.argmin(axis=1)
        best, totals[winners] = totals[winners], np.inf
        leads.append(totals.min(axis=1) - best)

    means = rivals.totals * each
    real_lead = float(means[contenders & (np.arange(means.size) != leader)].min() - means[leader])
    spread = AgainstLuck(rivals.real_spread, np.concatenate(spreads)[:shuffles])
    return spread, AgainstLuck(real_lead, np.concatenate(leads)[:shuffles])


def replayed(rivals: Rivals, what_if: WhatIf, replays: int, rng: np.random.Generator) -> AgainstLuck:
    """Redraw each outcome from the crowd's mean forecast, and toss a coin to keep or reverse who stood to gain on it.

    Shuffling treats forecasters as interchangeable, but those with one habit are lucky together, and a bold one looks
    good until the upset comes. This keeps everyone's habits, and leaves nobody better on average.
    """
    parts, event = what_if.parts, what_if.event
    chance = np.nan_to_num(parts.question_means(what_if.chance))
    below = np.cumsum(chance) - chance
    below -= below[changes(event)][event]
    # Score = expected score + what the outcome adds. Reversing the first part subtracts it twice.
    stakes = parts.matrix(parts.centred(parts.score))
    start, stop = (each.astype(np.float32)[:, None] for each in (below, below + chance))
    reversal, spreads = -2 * chance[:, None], []
    for draws in blocks(replays, parts.forecasters + parts.questions):
        toss = rng.integers(2, size=(rivals.scores.questions, draws), dtype=bool)
        fate = rng.random((event[-1] + 1, draws), np.float32).take(event, axis=0)
        surprise = reversal * toss.take(what_if.question, axis=0)
        surprise += (start <= fate) & (fate < stop)
        spreads.append(rivals.spread((stakes @ surprise).T))
    return AgainstLuck(rivals.real_spread, np.concatenate(spreads))


def split_halves(rivals: Rivals, splits: int, rng: np.random.Generator) -> tuple[Floats, Floats] | None:
    """Each split's correlation; and for a typical split, everyone's score on each half, or NaN if they lack one.

    None when no split leaves enough forecasters, with differing scores, in both halves.
    """
    scores, judged = rivals.scores, rivals.judged & (rivals.scores.answered > 1)
    if judged.sum() < FEWEST_TO_CORRELATE:
        return None
    used = np.flatnonzero(scores.crowd_size)
    centred, answered = (scores.matrix(values)[judged][:, used] for values in (scores.centred(scores.score), 1.0))
    whole, whole_count = centred.sum(axis=1), answered.sum(axis=1)
    # Where a skip counts as the average, it pulls a half's mean toward 0, as it does the whole's.
    share = whole_count / rivals.out_of[judged]

    def halves(seed: int, draws: int) -> tuple[Floats, Floats, Mask]:
        """A row a split: each forecaster's score on either half, and whether they answered in both."""
        alternate = np.tile(np.arange(used.size) % 2.0, (draws, 1))
        in_first = np.random.default_rng(seed).permuted(alternate, axis=1).T
        total, count = (np.ascontiguousarray((each @ in_first).T) for each in (centred, answered))
        rest = whole_count - count
        first, second = total / np.maximum(count, 1), (whole - total) / np.maximum(rest, 1)
        return share * first, share * second, count * rest > 0

    # Each block has its own seed, so that the typical split can be made again instead of every split being kept.
    plan = [(int(rng.integers(2**62)), draws) for draws in blocks(splits, scores.forecasters + used.size)]
    correlations = np.concatenate([_correlations(*halves(*block)) for block in plan])
    if np.isnan(correlations).all():
        return None
    typical = np.nanargmin(np.abs(correlations - np.nanmedian(correlations)))
    block, row = divmod(typical, plan[0][1])
    first, second, present = (each[row] for each in halves(*plan[block]))
    pair = np.full((2, scores.forecasters), np.nan)
    pair[:, judged] = np.where(present, [first, second], np.nan)
    return correlations[~np.isnan(correlations)], pair


def _dealt_totals(scores: Scorecard, shuffles: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Everyone's totals after each shuffle, a row each, in blocks.

    Each random order of a question's scores serves several times, rotated by a random amount like a cut pack of cards.
    A rotation is as random as a new order, is uncorrelated with the other rotations, and costs far less.
    The scores must be in the order of their questions.
    """
    plan = list(blocks(math.ceil(shuffles / CUTS), 4 * scores.score.size))
    # A small table is dealt in many copies at once, as though each had its own people and questions.
    copies = np.arange(plan[0])[:, None]
    forecaster = (scores.forecaster + scores.forecasters * copies).ravel()
    sizes = np.tile(scores.crowd_size, copies.size)
    question, cards = np.repeat(np.arange(sizes.size), sizes), np.tile(scores.centred(scores.score), copies.size)

    # Each question's scores are stored twice in a row, so that rotating them only adds an offset to each index.
    seat = (2 * np.arange(question.size) - places_within(sizes)).astype(np.int32)
    in_pack = np.empty(2 * seat.size, np.intp)
    in_pack[seat] = in_pack[seat + sizes[question]] = np.arange(seat.size)
    order = sorting_order(forecaster)
    seat, seat_question = seat[order], question[order]
    firsts = np.append(0, np.cumsum(np.tile(scores.answered, copies.size))).astype(np.int32)
    hands = sparse.csr_array((np.ones(seat.size), seat.copy(), firsts), shape=(firsts.size - 1, in_pack.size))
    # Random bits below each question's number, as many as `sorting_order` has room for, shuffle within questions.
    spare = 63 - question.size.bit_length() - int(question.max()).bit_length()
    for _ in plan:
        packs = cards.take(sorting_order(question << spare | rng.integers(1 << spare, size=question.size)))[in_pack]
        for _ in range(CUTS):
            cut = (rng.random(sizes.size) * sizes).astype(np.int32)
            cut.take(seat_question, out=hands.indices, mode="clip")  # in this mode NumPy makes no copy
            hands.indices += seat
            yield (hands @ packs).reshape(copies.size, -1)


def _correlations(first: Floats, second: Floats, present: Mask) -> Floats:
    """Pearson's, row by row, over the places that are `present`."""
    weight, count = present.astype(float), np.count_nonzero(present, axis=1)
    x, y = ((half - (np.vecdot(half, weight) / np.maximum(count, 1))[:, None]) * weight for half in (first, second))
    size_x, size_y = np.sqrt(np.vecdot(x, x)), np.sqrt(np.vecdot(y, y))
    enough = (count >= FEWEST_TO_CORRELATE) & (size_x > TIE) & (size_y > TIE)
    return ratio(np.vecdot(x, y), size_x * size_y * enough)


class SkillSpread(NamedTuple):
    """Variances among the forecasters' mean scores."""

    luck: float
    """What their swings from question to question explain."""
    skill: float
    """What that leaves."""
    least: float
    most: float
    """The 95% interval of `skill`."""

    def share_of_luck(self, skill: float) -> float:
        return self.luck / (self.luck + skill) if skill > TIE**2 else 1.0


def skill_spread(scores: Scorecard, judged: Mask, *, is_real: bool) -> SkillSpread:
    """The interval leaves out 0 just if a test has found that the differences are real."""
    centred, answered, known = scores.centred(scores.score), scores.answered, judged & (scores.answered > 1)
    if not known.any():
        return SkillSpread(0.0, 0.0, 0.0, np.inf)
    means = scores.forecaster_means(centred)
    luck = float(np.mean((scores.forecaster_means(centred**2) - means**2)[known] / (answered[known] - 1)).clip(0))
    skill, reach = max(float(means[judged].var()) - luck, 0), _reach(scores, judged)
    # A variance cannot pass 0, so the lower end is taken on a log scale.
    least = skill * np.exp(-reach / skill) if is_real and skill else 0.0
    return SkillSpread(luck, skill, float(least), skill + reach)


def _reach(scores: Scorecard, judged: Mask) -> float:
    """From the jackknife over questions, as people who err alike are lucky together."""
    judged, centred = judged & (scores.answered > 2), scores.centred(scores.score)
    if not judged.any():
        return np.inf
    kept = judged[scores.forecaster]
    scores, value = scores.take(kept), centred[kept] - centred[kept].mean()
    total, squares = (scores.forecaster_totals(each)[scores.forecaster] for each in (value, value**2))
    count = scores.answered[scores.forecaster]
    # Luck on two different questions is independent, so the product of their scores estimates squared skill.
    with_all = (total**2 - squares) / (count * (count - 1))
    without = ((total - value) ** 2 - squares + value**2) / ((count - 1) * (count - 2))
    shifts = scores.question_totals(without - with_all)[scores.crowd_size > 0] / judged.sum()
    return float(t_margin(np.sqrt((shifts.size - 1) * shifts.var()), shifts.size - 1))
