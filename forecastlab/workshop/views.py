"""What the rooms hand out. Before a reveal it is never a truth, an outcome or another person's answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from forecastlab.core import checks
from forecastlab.core.checks import Floats

PUZZLES, OWN, QUIZ = "puzzles", "own", "quiz"
OF_RANGES = RANGES, ESTIMATES, RANGE_LESSON = "ranges", "estimates", "range_lesson"
"""In the first, each phone has its own questions, so that a class does not share their luck."""
MOST_STEPS = 5
GUESSES_SHOWN, TRUTH_SHOWN = 1, 2
"""The steps of a guess's reveal."""

Answer = Any
"""A probability, a guess on its own scale, or a low and a high."""


class Round(NamedTuple):
    number: int
    activity: str
    """`PUZZLES`, `OWN`, `QUIZ`, one `OF_RANGES`, or the name of a lesson."""
    position: int | None
    """Each step of a lesson is a round of one guess, and this says which."""
    is_open: bool
    step: int
    """How far the reveal has gone; 0 before it."""
    revision: int
    discussed: bool
    """Whether its first answers have been shown without names, and asked for again."""

    @property
    def is_guess(self) -> bool:
        return self.position is not None

    @property
    def can_be_discussed(self) -> bool:
        return not (self.is_open or self.step or self.discussed or self.is_guess or self.activity == RANGES)


@dataclass(frozen=True)
class Room:
    """What anyone with the code may know. It stays the same while people join and answer."""

    code: str
    rounds: tuple[Round, ...]
    title: str
    plan: str
    current: int
    revision: int
    expires: float = field(compare=False)
    changes: int = field(compare=False)
    """Rises with every answer too."""

    @property
    def round(self) -> Round:
        """The one on the projector and the phones."""
        return self.rounds[self.current - 1]

    def numbered(self, number: int) -> Round:
        return self.rounds[checks.count(number, "A round's number", 1, len(self.rounds)) - 1]

    def like(self, other: Round) -> list[Round]:
        """The rounds of the same activity, in order."""
        return [each for each in self.rounds if each.activity == other.activity]


class Asked(NamedTuple):
    """A question, without its secrets."""

    text: str
    form: Mapping[str, Any]


class Entry(NamedTuple):
    """A participant's own name and, in one round, their answers by question number and any questions dealt to them."""

    name: str
    answers: dict[int, Answer]
    dealt: list[Asked]


class Attendee(NamedTuple):
    """All that the facilitator learns of a participant before the reveal."""

    id: int
    name: str
    answered: int
    """In the current round. After a discussion, only changed answers count."""


class Guesses(NamedTuple):
    """A class's guesses at one step of a lesson, in rising order and without names."""

    values: Floats
    simulated: int
    truth: float | None
    """None, as the `moral` is empty, until it is shown."""
    moral: str
