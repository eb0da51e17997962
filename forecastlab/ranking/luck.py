"""Luck or skill: do scores differ by more than chance gives, and does one half of the questions predict the other?

Everything here works on Brier scores less the mean on their question, which owe nothing to a fitted model.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecastlab.checks import Floats
from forecastlab.ranking.answers import Answers, Mask, blocks, ratio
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


def shuffled(
    answers: Answers, judged: Mask, rivals: Mask, leader: int, shuffles: int, rng: np.random.Generator
) -> tuple[Trial, Trial]:
    """Deal each question's forecasts at random among those who answered it.

    Gives the spread of the `judged`, and the lead of the best of the `rivals`, to set against that of `leader`.
    """
    # Questions with crowds of one size lie together, so that one call shuffles them all.
    place = np.argsort(np.argsort(answers.crowd_size, kind="stable"))
    answers = answers.take(np.argsort(place[answers.question] * answers.forecasters + answers.forecaster))
    scores = answers.centred(answers.brier)
    sizes, questions = np.unique(answers.crowd_size[answers.crowd_size > 0], return_counts=True)
    parts = np.split(scores, np.cumsum(sizes * questions)[:-1])
    crowds = [part.reshape(-1, size) for size, part in zip(sizes, parts, strict=True)]

    spreads, leads = [], []
    for dealt in _deals(crowds, shuffles, rng):
        totals = np.array([answers.forecaster_totals(row) for row in dealt])
        spreads.append(_spread(totals, answers, judged))
        best_two = np.partition(totals[:, rivals] / answers.answered[rivals], 1)
        leads.append(best_two[:, 1] - best_two[:, 0])

    means = answers.forecaster_means(scores)
    real_lead = float(means[rivals & (np.arange(means.size) != leader)].min() - means[leader])
    spread = Trial(_real_spread(answers, judged), np.concatenate(spreads)[:shuffles])
    return spread, Trial(real_lead, np.concatenate(leads)[:shuffles])


def replayed(answers: Answers, judged: Mask, replays: int, rng: np.random.Generator) -> Trial:
    """Redraw each outcome from the crowd's mean forecast, and toss a coin to keep or reverse each question's edges.

    Shuffling treats forecasters as interchangeable, but those with one habit are lucky together, and a bold one looks
    good until the upset comes. This keeps everyone's habits, and leaves nobody better on average.
    """
    chance = np.nan_to_num(answers.question_means(answers.probability))
    # A centred Brier score is an edge, which the forecasts fix, plus an exposure times the outcome's surprise.
    away = answers.centred(answers.probability)
    edge, exposure = answers.matrix(answers.centred(away**2)), answers.matrix(-2 * away)
    spreads = []
    for draws in blocks(replays, answers.forecasters + answers.questions):
        toss, fate = rng.random((2, answers.questions, draws))
        totals = edge @ np.sign(toss - 0.5) + exposure @ ((fate < chance[:, None]) - chance[:, None])
        spreads.append(_spread(totals.T, answers, judged))
    return Trial(_real_spread(answers, judged), np.concatenate(spreads))


def split_halves(answers: Answers, judged: Mask, splits: int, rng: np.random.Generator) -> SplitHalves | None:
    """None when no split leaves enough forecasters, with differing scores, in both halves."""
    used = np.flatnonzero(answers.crowd_size)
    scores, answered = (answers.matrix(values)[judged][:, used] for values in (answers.centred(answers.brier), 1.0))
    whole, whole_count = scores.sum(axis=1)[:, None], answered.sum(axis=1)[:, None]

    def halves(seed: int, draws: int) -> tuple[Floats, Floats]:
        alternate = np.tile(np.arange(used.size) % 2.0, (draws, 1))
        in_first = np.random.default_rng(seed).permuted(alternate, axis=1).T
        total, count = scores @ in_first, answered @ in_first
        count[count == whole_count] = 0
        return ratio(total, count), ratio(whole - total, (whole_count - count) * (count > 0))

    # Each block has its own seed, so that the typical split can be made again instead of every split being kept.
    plan = [(int(rng.integers(2**62)), draws) for draws in blocks(splits, answers.forecasters + used.size)]
    correlations = np.concatenate([_correlations(*halves(*block)) for block in plan])
    if np.isnan(correlations).all():
        return None
    typical = np.nanargmin(np.abs(correlations - np.nanmedian(correlations)))
    block, column = divmod(typical, plan[0][1])
    pair = np.full((2, answers.forecasters), np.nan)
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


def _real_spread(answers: Answers, judged: Mask) -> float:
    totals = answers.forecaster_totals(answers.centred(answers.brier))
    return float(_spread(totals[None], answers, judged)[0])


def _spread(totals: Floats, answers: Answers, judged: Mask) -> Floats:
    """For each row of totals, the root mean square of the forecasters' means, weighted by their answers."""
    weight = judged / np.maximum(answers.answered, 1) / answers.answered[judged].sum()
    return np.sqrt(totals**2 @ weight)


def _correlations(first: Floats, second: Floats) -> Floats:
    """Pearson's, column by column, over the rows that are not NaN."""
    present = ~np.isnan(first)
    count = present.sum(axis=0)
    x, y = (np.where(present, half - ratio(np.nansum(half, axis=0), count), 0) for half in (first, second))
    size_x, size_y = np.linalg.norm(x, axis=0), np.linalg.norm(y, axis=0)
    enough = (count >= FEWEST_TO_CORRELATE) & (size_x > TIE) & (size_y > TIE)
    return ratio((x * y).sum(axis=0), size_x * size_y * enough)
