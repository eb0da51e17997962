"""The questions of a round: puzzles, a quiz, the facilitator's own, or one guess in a lesson."""

import random
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, NamedTuple

from forecastlab.core import checks
from forecastlab.core.checks import InputError
from forecastlab.workshop.puzzles import KINDS
from forecastlab.workshop.quiz import quiz_round
from forecastlab.workshop.views import OWN, PUZZLES, QUIZ

MAX_QUESTIONS = 200
MAX_QUESTION_LENGTH = 300
LONG_SHOT = 0.04
"""No puzzle is closer than this to impossible or to certain."""
LIST_MARK = re.compile(r"^(?:Q?\d{1,3}[.):]|\(\d{1,3}\)|[-*•]) (?=\S)")


@dataclass(frozen=True)
class Question:
    text: str
    truth: float | None = None
    """A puzzle's true probability, or the answer to a guess."""
    outcome: int | None = None
    solution: str = ""
    """What to say of it at the reveal."""
    form: dict[str, Any] = field(default_factory=dict)
    """Public, like the text: a quiz question's `prompt` and `sides`, or a guess's `background` and `scale`."""


class Pack(NamedTuple):
    activity: str
    questions: Sequence[Question]
    position: int | None = None


def puzzle_pack(size: int, chance: random.Random | None = None) -> Pack:
    """Different puzzles, taking the kinds in turn, with probabilities spread from unlikely to likely.

    They are drawn from the system's secret randomness, so no seed exists that could give a pack away.
    """
    checks.count(size, "The number of puzzles", 1, MAX_QUESTIONS)
    chance = chance or random.SystemRandom()
    shelves = [
        [puzzle for numbers in settings if LONG_SHOT <= (puzzle := kind(*numbers)).probability <= 1 - LONG_SHOT]
        for kind, settings in KINDS.items()
    ]
    chance.shuffle(shelves)
    stocked = filter(None, cycle(shelves))
    pack = []
    for _ in range(size):
        shelf, target = next(stocked), chance.random()
        puzzle = min(shelf, key=lambda candidate: abs(candidate.probability - target))
        shelf.remove(puzzle)
        pack.append(Question(puzzle.text, float(puzzle.probability)))
    return Pack(PUZZLES, pack)


def quiz_pack(size: int, asked: Collection[str] = (), chance: random.Random | None = None) -> Pack:
    """As secret as puzzles: no link to Test yourself holds these questions."""
    checks.count(size, "The number of questions", 1, MAX_QUESTIONS)
    questions = [
        Question(
            each.claim,
            outcome=each.outcome,
            solution=f"{each.solution} Source: {each.topic.source}.",
            form={"prompt": each.topic.prompt, "sides": each.sides},
        )
        for each in quiz_round(chance or random.SystemRandom(), size, asked)
    ]
    return Pack(QUIZ, questions)


def own_questions(text: str) -> Pack:
    """One question for each line that is not blank, without the number or bullet of a pasted list."""
    lines = [LIST_MARK.sub("", " ".join(line.split())) for line in text.splitlines() if line.strip()]
    if not 1 <= len(lines) <= MAX_QUESTIONS:
        raise InputError(f"A room takes from 1 to {MAX_QUESTIONS} questions, one on each line; got {len(lines):,}.")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_QUESTION_LENGTH:
            raise InputError(
                f"A question can have up to {MAX_QUESTION_LENGTH} characters; question {number} has {len(line):,}."
            )
        if (first := lines.index(line) + 1) < number:
            raise InputError(f"Each question must be different; question {number} repeats question {first}.")
    return Pack(OWN, [Question(line) for line in lines])
