"""The real ranks that an estimate of skill allows, by drawing everyone's skill about their estimate."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import sorting_order
from forecastlab.core.ranking.real_skill import Skill
from forecastlab.core.ranking.scorecard import block_slices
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
    """Two rows: each forecaster's best and worst real rank, with the tails left out."""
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
