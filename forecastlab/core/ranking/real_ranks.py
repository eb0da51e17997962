"""The real ranks that an estimate of skill allows, by drawing everyone's skill about their estimate."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import erfcx, ndtri

from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import changes, sorting_order
from forecastlab.core.ranking.real_skill import Skill
from forecastlab.core.ranking.scorecard import block_slices, blocks
from forecastlab.core.ranking.standings import ranks_within

RANGE_TAIL = 0.05
"""The share of draws left out at each end of a range of ranks."""
_MOST_DRAWN = 6_000_000
_ARRAYS = 16
"""About how many a block of draws passes through. Counting them all keeps it within the processor's cache."""


def affordable_draws(people: int) -> int:
    """In a large field the others' luck evens out, so that a few draws do.

    An odd multiple of ten puts a draw of each person's luck at just 5% from each end.
    """
    return _MOST_DRAWN // people // 20 * 20 + 10


def likely_ranks(skill: Skill, group: Ints, draws: int, rng: np.random.Generator) -> Floats:
    """Three rows: each forecaster's best and worst real rank, tails left out, and chance of being the best."""
    order, result = sorting_order(group), np.empty((3, group.size))
    skill, group = Skill(*(each[order] for each in skill)), group[order]
    result[:2, order] = _range_within(_drawn_ranks(skill, group, draws, rng))
    result[2, order] = _chances_of_first(skill, group, max(draws // 4, 10), rng)
    return result


def _drawn_ranks(skill: Skill, group: Ints, draws: int, rng: np.random.Generator) -> NDArray[np.int32]:
    """A row a person. Everyone meets the same even spread of luck in their own order, so the seed hardly matters."""
    spread = ndtri((np.arange(draws) + 0.5) / draws)
    # Each place holds first the luck that the person meets in that draw, and then the rank that it gives them.
    places = np.tile(np.arange(draws, dtype=np.int32), (group.size, 1))
    rng.permuted(places, axis=1, out=places)
    for block in block_slices(draws, _ARRAYS * group.size):
        luck = spread.take(places[:, block].T)
        places[:, block] = ranks_within(skill.estimate + _deviation(skill, luck) * luck, group).T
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


def _chances_of_first(skill: Skill, group: Ints, draws: int, rng: np.random.Generator) -> Floats:
    """Each draw's best skill is shared out by how likely each person was to be the one who had it: their hazard there.

    That has the mean of counting the winners, with far less noise. Each group's people must lie together.
    """
    starts, chances = np.flatnonzero(changes(group)), np.zeros(group.size)
    sizes = np.diff(starts, append=group.size)
    for count in blocks(draws, _ARRAYS * group.size):
        luck = rng.standard_normal((count, group.size))
        best = np.minimum.reduceat(skill.estimate + _deviation(skill, luck) * luck, starts, axis=1)
        needed = np.repeat(best, sizes, axis=1) - skill.estimate
        deviation = _deviation(skill, needed)
        hazard = 1 / erfcx(needed / deviation / np.sqrt(2)) / deviation
        chances += (hazard / np.repeat(np.add.reduceat(hazard, starts, axis=1), sizes, axis=1)).sum(axis=0)
    return chances / draws


def _deviation(skill: Skill, side: Floats) -> Floats:
    return skill.better + (side > 0) * (skill.worse - skill.better)
