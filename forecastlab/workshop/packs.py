"""The questions of a round: puzzles, a quiz, ranges, the facilitator's own, or one guess in a lesson."""

import random
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import cycle
from typing import Any, NamedTuple

from forecastlab.core import checks
from forecastlab.core.checks import InputError
from forecastlab.workshop.puzzles import KINDS
from forecastlab.workshop.quiz import quiz_round
from forecastlab.workshop.range_questions import RangeQuestion, range_lesson, range_round
from forecastlab.workshop.ranges import LARGEST, amount
from forecastlab.workshop.views import ESTIMATES, OWN, PUZZLES, QUIZ, RANGE_LESSON

MAX_QUESTIONS = 200
MAX_QUESTION_LENGTH = 300
LONG_SHOT = 0.04
"""No puzzle is closer than this to impossible or to certain."""
LIST_MARK = re.compile(r"^(?:Q?\d{1,3}[.):]|\(\d{1,3}\)|[-*•]) (?=\S)")
ANSWERED = re.compile(r"(.*?\S) *[|\t][| \t]*([^|\t]+)|([^|\t]+\?) ([^|\t?]+)")
"""A question, and its answer after a bar, a tab or the last question mark."""
YES_OR_NO = {"yes": 1, "true": 1, "no": 0, "false": 0}
SIZES = {"": 1, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
NUMBER = re.compile(
    r"(?P<whole>-?(?:[1-9]\d{0,2}(?:[, ]\d{3})+|\d+))(?:[.,](?P<fraction>\d+))?"
    rf"(?P<size> ?(?i:{'|'.join(filter(None, SIZES))})\b|)(?!(?<=\d)[kKMB]\b|(?<=\d)m\b| ?bn\b) ?"  # or is that a size?
    r"(?P<unit>[^\d,.;()]{0,20})\.?"
)


class Question(NamedTuple):
    text: str
    truth: float | None = None
    """A puzzle's true probability, or the answer to a guess or a range."""
    outcome: int | None = None
    solution: str = ""
    """What to say of it at the reveal."""
    form: Mapping[str, Any] = {}
    """Public, like the text: a quiz question's `prompt` and `sides`, a guess's `scale`, or a range's `unit`."""


class Pack(NamedTuple):
    activity: str
    questions: Sequence[Question]
    position: int | None = None
    then: "Pack | None" = None
    """The round that follows it."""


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


def range_pack(size: int, asked: Collection[str] = (), chance: random.Random | None = None) -> Pack:
    checks.count(size, "The number of questions", 1, MAX_QUESTIONS)
    return Pack(ESTIMATES, _asking(range_round(chance or random.SystemRandom(), size, asked)))


def range_lesson_pack(asked: Collection[str] = ()) -> Pack:
    return Pack(RANGE_LESSON, _asking(range_lesson(random.SystemRandom(), asked)))


def _asking(ranges: list[RangeQuestion]) -> list[Question]:
    return [Question(each.text, each.truth, None, each.solution, each.form) for each in ranges]


def own_quiz(text: str) -> Pack:
    """A question and its answer on each line. Those with a yes or no make one round, and those with a number the next.

    A line that cannot be read is refused, as its answer would otherwise go to the phones with the question.
    """
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    matches = [ANSWERED.fullmatch(line) if len(line) <= 2 * MAX_QUESTION_LENGTH else None for line in lines]
    pairs = [
        [*filter(None, found.groups())] if found else [line, ""] for found, line in zip(matches, lines, strict=True)
    ]
    choices, numbers = [], []
    for number, (asked, (_, answer)) in enumerate(zip(_listed([each[0] for each in pairs]), pairs, strict=True), 1):
        if (outcome := YES_OR_NO.get(answer.lower().strip(" .!"))) is not None:
            choices.append(Question(asked, outcome=outcome, form={"sides": ["Yes", "No"]}))
        elif (found := NUMBER.fullmatch(answer.replace("−", "-"))) and abs(truth := _value(found)) <= LARGEST:
            unit = found["unit"].strip()
            numbers.append(Question(asked, truth, solution=f"It is {amount(truth, unit)}.", form={"unit": unit}))
        else:
            raise InputError(
                f"Question {number} needs its answer after a bar or its question mark: yes, no, or a number such as "
                "8,849 m or 2.5 million."
            )
    ranges = Pack(ESTIMATES, numbers)
    return Pack(QUIZ, choices, then=ranges if numbers else None) if choices else ranges


def _value(number: re.Match[str]) -> float:
    digits = f"{re.sub('[, ]', '', number['whole'])}.{number['fraction'] or 0}"
    return float(f"{float(digits) * SIZES[number['size'].strip().lower()]:.15g}")


def own_questions(text: str) -> Pack:
    return Pack(OWN, [Question(line) for line in _listed(text.splitlines())])


def _listed(lines: list[str]) -> list[str]:
    """One question for each line that is not blank, without the number or bullet of a pasted list."""
    lines = [LIST_MARK.sub("", " ".join(line.split())) for line in lines if line.strip()]
    if not 1 <= len(lines) <= MAX_QUESTIONS:
        raise InputError(f"A room takes from 1 to {MAX_QUESTIONS} questions, one on each line; got {len(lines):,}.")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_QUESTION_LENGTH:
            raise InputError(
                f"A question can have up to {MAX_QUESTION_LENGTH} characters; question {number} has {len(line):,}."
            )
        if (first := lines.index(line) + 1) < number:
            raise InputError(f"Each question must be different; question {number} repeats question {first}.")
    return lines
