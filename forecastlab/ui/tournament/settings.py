"""The controls that describe a field, and the words that every view uses for it."""

from dataclasses import asdict
from typing import Any

from forecastlab.tournament.field import ERROR_MODELS, PAPER, Field
from forecastlab.ui.sections import more_settings
from forecastlab.ui.settings import SEED, Choice, Number
from forecastlab.wording import counted

BEST_ERROR = Number(
    "best_error",
    "Best contestant's error",
    round(100 * PAPER.min_error),
    "How far their forecasts typically are from the true probability, in percentage points. "
    "With an error of 10, a true 65% is called about 55% or 75%. With 0 they are perfect.",
    0,
    30,
    1,
    "%d points",
)
ERROR_RANGE = Number(
    "error_range",
    "Gap from best to worst",
    round(100 * (PAPER.max_error - PAPER.min_error)),
    "How much larger the worst contestant's error is. Everyone else is spread evenly in between.",
    0,
    50,
    1,
    "%d points",
)
SHARED_ERROR = Number(
    "shared_error",
    "Shared error",
    round(100 * PAPER.shared_error),
    "People who read the same news err together. At 0% each errs alone; at 100% all err in step on every question.",
    0,
    100,
    10,
    "%d%%",
)
QUESTIONS = Choice(
    "questions",
    "Questions",
    PAPER.questions,
    "Everyone answers them all. The more there are, the more luck cancels out.",
    {size: str(size) for size in (10, 20, 30, 50, 100, 200, 300, 500, 1000, 3000, 10_000)},
    "steps",
)
CONTESTANTS = Choice(
    "contestants",
    "Contestants",
    PAPER.contestants,
    "The more there are, the likelier that someone gets very lucky.",
    {size: str(size) for size in (10, 20, 30, 50, 100, 200, 300, 500, 1000)},
    "steps",
)
ERROR_MODEL = Choice(
    "error_model",
    "How contestants err",
    PAPER.error_model,
    "Each choice has the same typical size of error. Forecasts are cut off at 0% and 100%.",
    {name: model.label for name, model in ERROR_MODELS.items()},
    "menu",
)
Control = Number[Any] | Choice[Any]
IN_VIEW: tuple[Control, ...] = (BEST_ERROR, QUESTIONS, SHARED_ERROR)
FOLDED: tuple[Control, ...] = (CONTESTANTS, ERROR_RANGE, ERROR_MODEL, SEED)

MODEL = """
**The model** is from David Aldous, *A Prediction Tournament Paradox*. True probabilities are 5%, 15%, …, 95% in equal
numbers. Contestant $j$ of $n$, from 0, has root-mean-square error $\\sigma_j = \\text{best} + \\text{gap} \\times j/n$,
and forecasts are cut off at 0 and 1. The lowest total Brier score, $\\sum (\\text{forecast} - \\text{outcome})^2$,
wins. Tied winners share the win.
"""


def field_controls(*unused: Control) -> tuple[Field, int]:
    """Draw the controls, but for those that play no part in this view. Gives the field and the seed."""
    values = {setting: setting.default if setting in unused else setting() for setting in IN_VIEW}
    with more_settings():
        values |= {setting: setting.default if setting in unused else setting() for setting in FOLDED}
    field = Field(
        contestants=values[CONTESTANTS],
        questions=values[QUESTIONS],
        min_error=values[BEST_ERROR] / 100,
        max_error=(values[BEST_ERROR] + values[ERROR_RANGE]) / 100,
        error_model=values[ERROR_MODEL],
        shared_error=values[SHARED_ERROR] / 100,
    )
    return field, values[SEED]


def arguments(field: Field) -> str:
    """The field as Python keyword arguments."""
    return ", ".join(f"{name}={value!r}" for name, value in asdict(field).items())


def code_for(field: Field, call: str) -> str:
    return f"field = fl.tournament.Field({arguments(field)})\nfl.tournament.{call}"


def ability_note(field: Field) -> str:
    best, worst = round(100 * field.min_error), round(100 * field.max_error)
    how = "" if field.error_model == PAPER.error_model else f" ({ERROR_MODELS[field.error_model].label.lower()})"
    points = counted(best, "point")
    if best == worst:
        return f"Everyone misses the true probabilities by {points}{how}, so ability ranks mean nothing here."
    return f"Ability is closeness to the true probabilities: the best is {points} off, the worst {worst}{how}."
