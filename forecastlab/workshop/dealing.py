"""Drawing a round from shelves of questions.

Only `random()` is used: of its methods, Python promises that one to repeat in later versions, as a challenge must.
"""

import random
from collections.abc import Collection, Sequence
from itertools import chain, cycle, islice
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from forecastlab.workshop.quiz import Pairing
    from forecastlab.workshop.range_questions import RangeQuestion

Item = TypeVar("Item")
Asked = TypeVar("Asked", "Pairing", "RangeQuestion")

ROUND_SIZE = 10
TRIES = 50


def in_turn(items: Sequence[Item], size: int, chance: random.Random) -> list[Item]:
    """So many of the items in a random order, each as often as any other, give or take one."""
    evenly = islice(cycle(sorted(items, key=lambda _: chance.random())), size)
    return sorted(evenly, key=lambda _: chance.random())


def deal(shelves: Sequence[Sequence[Asked]], chance: random.Random, asked: Collection[str]) -> list[Asked]:
    """A question from each shelf, and none that was already `asked`.

    A name comes up again only when a long round has run out, as its first answer gives away its figure.
    """
    dealt: list[Asked] = []
    named: set[str] = set()
    used = set(asked)
    for shelf in shelves:
        drawn = (shelf[int(chance.random() * len(shelf))] for _ in range(TRIES))
        fresh = (each for each in drawn if named.isdisjoint(each.names))
        dealt.append(next((each for each in chain(fresh, shelf, *shelves) if used.isdisjoint(each.wordings)), shelf[0]))
        named.update(dealt[-1].names)
        used.update(dealt[-1].wordings)
    return dealt
