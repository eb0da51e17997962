"""What the rooms hand out. Before a reveal it is never a truth, an outcome or another person's answer."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from forecastlab.core.checks import Floats

PUZZLES, OWN, QUIZ = "puzzles", "own", "quiz"
MOST_STEPS = 4
GUESSES_SHOWN, TRUTH_SHOWN = 1, 2
"""The steps of a guess's reveal."""


class Round(NamedTuple):
    number: int
    activity: str
    """`PUZZLES`, `OWN`, `QUIZ`, or the name of a lesson."""
    position: int | None
    """Each step of a lesson is a round of one guess, and this says which."""
    is_open: bool
    step: int
    """How far the reveal has gone; 0 before it."""
    revision: int

    @property
    def is_guess(self) -> bool:
        return self.position is not None


@dataclass(frozen=True)
class Room:
    """What anyone with the code may know. It stays the same while people join and answer."""

    code: str
    title: str
    expires: float
    plan: str
    current: int
    revision: int
    rounds: tuple[Round, ...]

    @property
    def round(self) -> Round:
        """The one on the projector and the phones."""
        return self.rounds[self.current - 1]

    def like(self, other: Round) -> list[Round]:
        """The rounds of the same activity, in order."""
        return [each for each in self.rounds if each.activity == other.activity]


class Asked(NamedTuple):
    """A question, without its secrets."""

    text: str
    form: dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """A participant's own name, and their answers in one round by question number."""

    name: str
    answers: dict[int, float]


class Attendee(NamedTuple):
    """All that the facilitator learns of a participant before the reveal."""

    id: int
    name: str
    answered: int
    """In the current round."""


class Guesses(NamedTuple):
    """A class's guesses at one step of a lesson, in rising order and without names."""

    values: Floats
    simulated: int
    truth: float | None
    """None, as the `moral` is empty, until it is shown."""
    moral: str
