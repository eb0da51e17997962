"""Two-choice questions made from the topics' figures, and rounds of them."""

import random
from collections.abc import Collection, Sequence
from functools import cache
from itertools import combinations, cycle, islice
from typing import NamedTuple, TypeVar

from forecastlab.core.wording import sentence_case
from forecastlab.workshop.topics import TOPICS, Topic

Item = TypeVar("Item")

ROUND_SIZE = 10
LEVELS = {"hard": (1, 2), "middling": (2, 4), "easy": (4, 10)}
"""How far apart the two figures are, in near-ties. Any further, and there is nothing to be unsure about."""
TAKE_THE = ("Czech Republic", "Dominican Republic", "Netherlands", "Philippines", "United Kingdom", "United States")


class Pairing(NamedTuple):
    topic: Topic
    names: tuple[str, str]
    figures: tuple[float, float]

    @property
    def claim(self) -> str:
        """The yes-or-no question whose yes is the first name."""
        return self.topic.claim.format(*(f"the {name}" if name in TAKE_THE else name for name in self.names))

    @property
    def outcome(self) -> int:
        return int(self.figures[0] > self.figures[1])

    @property
    def sides(self) -> list[str]:
        return [sentence_case(name) for name in self.names]

    @property
    def facts(self) -> list[str]:
        return [self.topic.in_words(figure) for figure in self.figures]

    @property
    def solution(self) -> str:
        first, second = (f"{side}: {fact}" for side, fact in zip(self.sides, self.facts, strict=True))
        return f"{first}. {second}."

    def swapped(self) -> "Pairing":
        return Pairing(self.topic, self.names[::-1], self.figures[::-1])


@cache
def comparisons(topic: Topic, level: str) -> list[Pairing]:
    """Every pair, once, in alphabetical order."""
    low, high = LEVELS[level]
    return [
        Pairing(topic, (first, second), (one, other))
        for (first, one), (second, other) in combinations(sorted(topic.figures().items()), 2)
        if low <= topic.distance(one, other) < high
    ]


def quiz_round(chance: random.Random, size: int = ROUND_SIZE, asked: Collection[str] = ()) -> list[Pairing]:
    """A mix of topics and levels, with either side as likely to be right, and none of the claims already `asked`.

    A name comes up again only when a long round has run out, as its first answer gives away its figure.
    """
    deck = [topic for topic in TOPICS for _ in range(topic.turns)]
    topics, levels = (islice(cycle(_shuffled(each, chance)), size) for each in (deck, list(LEVELS)))
    chosen: list[Pairing] = []
    named: set[str] = set()
    claims = set(asked)
    for topic, level in zip(topics, _shuffled(list(levels), chance), strict=False):
        pairs = _shuffled(comparisons(topic, level), chance)
        unasked = (pair for pair in pairs if claims.isdisjoint((pair.claim, pair.swapped().claim)))
        pair = min(islice(unasked, 50), key=lambda pair: len(named.intersection(pair.names)), default=pairs[0])
        chosen.append(pair if chance.random() < 0.5 else pair.swapped())
        named.update(pair.names)
        claims.add(pair.claim)
    return chosen


def _shuffled(items: Sequence[Item], chance: random.Random) -> list[Item]:
    # Of its methods, Python promises only `random` to repeat in later versions, and a challenge's link must.
    return sorted(items, key=lambda _: chance.random())
