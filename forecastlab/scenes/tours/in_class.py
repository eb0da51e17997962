"""A tour as a lesson in a room: each step is a round of one guess, and the crowds lesson opens on the class itself."""

from forecastlab.core.aggregation.methods import aggregate
from forecastlab.core.checks import Floats
from forecastlab.scenes import style
from forecastlab.scenes.aggregators.charts import CROWD_HEIGHT, crowd_chart
from forecastlab.scenes.tours import TOURS
from forecastlab.scenes.tours.step import PERCENT, Step
from forecastlab.scenes.workshop.guess_words import as_written, class_as_a_crowd
from forecastlab.workshop.packs import Pack, Question, puzzle_pack

CROWDS = "aggregators"
OWN_CROWD = 0
"""The position of the step that only a class can take. The tour's own steps count from 1."""


def positions(lesson: str) -> list[int]:
    return list(range(OWN_CROWD if lesson == CROWDS else 1, len(TOURS[lesson].steps) + 1))


def guess_pack(lesson: str, position: int, step: Step) -> Pack:
    """The step as phones ask it. They and the store deal in the numbers on its slider."""
    scale = step.scale
    form = {"background": step.background, "scale": scale._asdict()}
    truth = as_written(step.answer / scale.unit, scale.format)
    return Pack(lesson, [Question(step.question, truth, solution=step.moral, form=form)], position)


def new_own_crowd() -> Step:
    (puzzle,) = puzzle_pack(1).questions
    return own_crowd(puzzle.text, puzzle.truth)


def own_crowd(puzzle: str, truth: float | None = None, guesses: Floats | None = None) -> Step:
    """Until the truth is known, only the question and the first picture mean anything."""
    x_axis = style.axis("Chance of yes", **style.PROBABILITY_AXIS)
    waiting = [] if guesses is not None else [style.label(0.5, 0.2, "Everyone's guesses will pile up here")]
    y_axis, floor = style.axis("", visible=False, range=[0, 1]), [style.level(0, dash="solid")]
    blank = after = style.figure([], x_axis, y_axis, shapes=floor, annotations=waiting, font={"size": 16})
    explanation = ""
    if truth is not None and guesses is not None and guesses.size:
        aggregates = aggregate(guesses)
        explanation = class_as_a_crowd(guesses, aggregates, truth)
        after = style.changed(
            crowd_chart(guesses, aggregates, "mean"),
            shapes=[style.vertical(truth, style.IDEAL, "solid") | {"yref": "y", "y1": CROWD_HEIGHT}],
            labels=[style.above(truth, "<b>The truth</b>")],
            showlegend=False,
        )
    return Step(
        puzzle,
        "How likely is yes? Guess alone, and do not work it out: today you are the crowd.",
        PERCENT,
        truth or 0,
        explanation,
        "A crowd's average is never further off than its average member.",
        blank,
        after,
        "x",
        {},
    )
