"""Luck or skill: do scores differ by more than chance gives, and does one half of the questions predict the other?

Everything here works on scores less the mean on their question, which owe nothing to a fitted model.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecastlab.checks import Floats, Ints, Mask
from forecastlab.codes import changes, ratio, sorting_order
from forecastlab.ranking.scorecard import Scorecard, WhatIf, blocks
from forecastlab.ranking.standings import TIE

FEWEST_TO_CORRELATE = 4
CUTS = 10


@dataclass(frozen=True, eq=False)
class Trial:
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
class SplitHalves:
    correlations: Floats
    """Between forecasters' scores on the two halves, for each random split of the questions."""
    first: Floats
    second: Floats
    """Each forecaster's score on each half of the most typical split; NaN for those left out of it."""

    @property
    def correlation(self) -> float:
        return float(np.median(self.correlations))


@dataclass(frozen=True, eq=False)
class Rivals:
    """People's scores on shared questions, and how their means are taken."""

    scores: Scorecard
    judged: Mask
    """Who is ranked, with a ranked rival."""
    out_of: Ints
    """How many questions each mean is taken over."""

    @property
    def real_spread(self) -> float:
        return float(self.spread(self.scores.forecaster_totals(self.scores.centred(self.scores.score))[None])[0])

    def spread(self, totals: Floats) -> Floats:
        """For each row of totals, the root mean square of the forecasters' means, weighted by their questions."""
        weight = self.judged / np.maximum(self.out_of, 1) / self.out_of[self.judged].sum()
        return np.sqrt(totals**2 @ weight)


def shuffled(
    rivals: Rivals, contenders: Mask, leader: int, shuffles: int, rng: np.random.Generator
) -> tuple[Trial, Trial]:
    """Deal each question's scores at random among those who answered it.

    Gives the spread, and the lead of the best of the `contenders`, to set against that of `leader`.
    """
    # Questions with crowds of one size lie together, so that one call shuffles them all.
    scores = rivals.scores
    place = np.argsort(np.argsort(scores.crowd_size, kind="stable"))
    scores = scores.take(sorting_order(place[scores.question]))
    centred = scores.centred(scores.score)
    sizes, questions = np.unique(scores.crowd_size[scores.crowd_size > 0], return_counts=True)
    parts = np.split(centred, np.cumsum(sizes * questions)[:-1])
    crowds = [part.reshape(-1, size) for size, part in zip(sizes, parts, strict=True)]

    spreads, leads = [], []
    for dealt in _deals(crowds, shuffles, rng):
        totals = np.array([scores.forecaster_totals(row) for row in dealt])
        spreads.append(rivals.spread(totals))
        best_two = np.partition(totals[:, contenders] / rivals.out_of[contenders], 1)
        leads.append(best_two[:, 1] - best_two[:, 0])

    means = ratio(scores.forecaster_totals(centred), rivals.out_of)
    real_lead = float(means[contenders & (np.arange(means.size) != leader)].min() - means[leader])
    spread = Trial(rivals.real_spread, np.concatenate(spreads)[:shuffles])
    return spread, Trial(real_lead, np.concatenate(leads)[:shuffles])


def replayed(rivals: Rivals, what_if: WhatIf, replays: int, rng: np.random.Generator) -> Trial:
    """Redraw each outcome from the crowd's mean forecast, and toss a coin to keep or reverse each question's edges.

    Shuffling treats forecasters as interchangeable, but those with one habit are lucky together, and a bold one looks
    good until the upset comes. This keeps everyone's habits, and leaves nobody better on average.
    """
    parts, event = what_if.parts, what_if.event
    chance = np.nan_to_num(parts.question_means(what_if.chance))
    below = np.cumsum(chance) - chance
    below -= below[changes(event)][event]
    # A centred score is an edge, which the forecasts fix, plus what they stood to gain from the outcome's surprise.
    stakes = parts.matrix(parts.centred(parts.score))
    spreads = []
    for draws in blocks(replays, parts.forecasters + parts.questions):
        toss, fate = rng.random((rivals.scores.questions, draws)), rng.random((event[-1] + 1, draws))
        past = fate[event] - below[:, None]
        happened = (past >= 0) & (past < chance[:, None])
        totals = stakes @ (happened - 2 * chance[:, None] * (toss < 0.5)[what_if.question])
        spreads.append(rivals.spread(totals.T))
    return Trial(rivals.real_spread, np.concatenate(spreads))


def split_halves(rivals: Rivals, splits: int, rng: np.random.Generator) -> SplitHalves | None:
    """None when no split leaves enough forecasters, with differing scores, in both halves."""
    scores, judged = rivals.scores, rivals.judged
    used = np.flatnonzero(scores.crowd_size)
    centred, answered = (scores.matrix(values)[judged][:, used] for values in (scores.centred(scores.score), 1.0))
    whole, whole_count = centred.sum(axis=1)[:, None], answered.sum(axis=1)[:, None]
    # Where a skip counts as the average, it waters a half's mean down as it does the whole's.
    share = whole_count / rivals.out_of[judged, None]

    def halves(seed: int, draws: int) -> tuple[Floats, Floats]:
        alternate = np.tile(np.arange(used.size) % 2.0, (draws, 1))
        in_first = np.random.default_rng(seed).permuted(alternate, axis=1).T
        total, count = centred @ in_first, answered @ in_first
        count[count == whole_count] = 0
        return share * ratio(total, count), share * ratio(whole - total, (whole_count - count) * (count > 0))

    # Each block has its own seed, so that the typical split can be made again instead of every split being kept.
    plan = [(int(rng.integers(2**62)), draws) for draws in blocks(splits, scores.forecasters + used.size)]
    correlations = np.concatenate([_correlations(*halves(*block)) for block in plan])
    if np.isnan(correlations).all():
        return None
    typical = np.nanargmin(np.abs(correlations - np.nanmedian(correlations)))
    block, column = divmod(typical, plan[0][1])
    pair = np.full((2, scores.forecasters), np.nan)
    pair[:, judged] = [half[:, column] for half in halves(*plan[block])]
    return SplitHalves(correlations[~np.isnan(correlations)], *pair)


def _deals(crowds: list[Floats], shuffles: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Blocks of deals, a row each. Every row of the `crowds` is shuffled like a pack of cards, and then cut many times.

    A cut of a shuffled pack is as random as the shuffle, is uncorrelated with the other cuts, and costs far less.
    """
    for packs in blocks(math.ceil(shuffles / CUTS), sum(crowd.size for crowd in crowds)):
        orders = (rng.permuted(np.tile(crowd, (packs, 1)), axis=1) for crowd in crowds)
        cuts = [sliding_window_view(np.tile(order, 2), order.shape[1], axis=1) for order in orders]
        for _ in range(CUTS):
            picked = (cut[np.arange(len(cut)), rng.integers(cut.shape[2], size=len(cut))] for cut in cuts)
            yield np.hstack([deal.reshape(packs, -1) for deal in picked])


def _correlations(first: Floats, second: Floats) -> Floats:
    """Pearson's, column by column, over the rows that are not NaN."""
    present = ~np.isnan(first)
    count = present.sum(axis=0)
    x, y = (np.where(present, half - ratio(np.nansum(half, axis=0), count), 0) for half in (first, second))
    size_x, size_y = np.linalg.norm(x, axis=0), np.linalg.norm(y, axis=0)
    enough = (count >= FEWEST_TO_CORRELATE) & (size_x > TIE) & (size_y > TIE)
    return ratio((x * y).sum(axis=0), size_x * size_y * enough)
