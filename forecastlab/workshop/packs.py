"""The questions of a room: a generated pack of puzzles, or the facilitator's own."""

import random
from dataclasses import dataclass
from itertools import cycle

from forecastlab import checks
from forecastlab.checks import InputError
from forecastlab.workshop.puzzles import KINDS

MAX_QUESTIONS = 200
MAX_QUESTION_LENGTH = 300
LONG_SHOT = 0.04
"""No puzzle is closer than this to impossible or to certain."""


@dataclass(frozen=True)
class Question:
    text: str
    true_probability: float | None = None


def puzzle_pack(size: int, chance: random.Random | None = None) -> list[Question]:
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
    return pack


def own_questions(text: str) -> list[Question]:
    """One question for each line that is not blank."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    if not 1 <= len(lines) <= MAX_QUESTIONS:
        raise InputError(f"A room takes from 1 to {MAX_QUESTIONS} questions, one on each line; got {len(lines):,}.")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_QUESTION_LENGTH:
            raise InputError(
                f"A question can have up to {MAX_QUESTION_LENGTH} characters; question {number} has {len(line):,}."
            )
        if (first := lines.index(line) + 1) < number:
            raise InputError(f"Each question must be different; question {number} repeats question {first}.")
    return [Question(line) for line in lines]
