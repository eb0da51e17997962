"""Two-choice questions made from the topics' figures, and rounds of them."""

import random
from collections.abc import Collection
from functools import cache
from itertools import combinations
from typing import NamedTuple

from forecastlab.core.wording import sentence_case
from forecastlab.workshop.dealing import ROUND_SIZE, deal, in_turn
from forecastlab.workshop.topics import TOPICS, Topic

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
    def wordings(self) -> tuple[str, ...]:
        return self.claim, self.swapped().claim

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
    """A mix of topics and levels, with either side as likely to be right, and none of the claims already `asked`."""
    topics = in_turn([topic for topic in TOPICS for _ in range(topic.turns)], size, chance)
    shelves = list(map(comparisons, topics, in_turn(list(LEVELS), size, chance)))
    return [pair if chance.random() < 0.5 else pair.swapped() for pair in deal(shelves, chance, asked)]
