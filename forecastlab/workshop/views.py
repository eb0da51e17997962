"""What the rooms hand out before the reveal: never a true probability, an outcome or another person's answer."""

from dataclasses import dataclass
from typing import NamedTuple

REVEAL_STEPS = 4


@dataclass(frozen=True)
class Room:
    """What anyone with the code may know. It stays the same while people join and answer."""

    code: str
    title: str
    expires: float
    is_open: bool
    step: int
    """How far the reveal has gone; 0 before it."""
    revision: int
    has_truth: bool
    """Whether the questions are puzzles, with known probabilities."""


@dataclass(frozen=True)
class Entry:
    """A participant's own name, and probabilities by question number."""

    name: str
    answers: dict[int, float]


class Attendee(NamedTuple):
    """All that the facilitator learns of a participant before the reveal."""

    id: int
    name: str
    answered: int
