"""The controls that describe a field, and the words that every view uses for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import streamlit as st

from forecastlab.core.tournament.field import ERROR_MODELS, PAPER, Field
from forecastlab.core.wording import counted
from forecastlab.ui.frame import things_to_try
from forecastlab.ui.sections import more_settings
from forecastlab.ui.settings import SEED, Choice, Number, Setting, Values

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
    "Spread from best to worst",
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
QUESTIONS = Number(
    "questions",
    "Questions",
    PAPER.questions,
    "Everyone answers them all. The more there are, the more luck cancels out.",
    1,
    10_000,
    10,
    typed=True,
)
CONTESTANTS = Number(
    "contestants",
    "Contestants",
    PAPER.contestants,
    "The more there are, the likelier that someone gets very lucky.",
    2,
    1000,
    10,
    typed=True,
)
ERROR_MODEL = Choice(
    "error_model",
    "How contestants err",
    PAPER.error_model,
    "Each choice has the same typical size of error. Forecasts are cut off at 0% and 100%.",
    {name: model.label for name, model in ERROR_MODELS.items()},
    "menu",
)
SIZES = (CONTESTANTS, QUESTIONS)
FOLDED = (ERROR_RANGE, SHARED_ERROR, ERROR_MODEL, SEED)
MORE_QUESTIONS: dict[str, Values] = {"What if there were 1,000 questions?": {QUESTIONS: 1000}}
NOBODY_PERFECT: dict[str, Values] = {"What if nobody is perfect?": {BEST_ERROR: 10}}

MODEL = """
**The model** is from David Aldous, *A Prediction Tournament Paradox*. True probabilities are 5%, 15%, …, 95% in equal
numbers. Contestant $j$ of $n$, from 0, has RMS error $\\sigma_j = \\text{best} + \\text{spread} \\times j/n$,
and forecasts are cut off at 0 and 1. The lowest total Brier score, $\\sum (\\text{forecast} - \\text{outcome})^2$,
wins. Tied winners share the win.
"""


def field_controls(
    to_try: Mapping[str, Values], *unused: Setting[Any], folded: Sequence[Callable[[], object]] = ()
) -> tuple[Field, int]:
    """Draw the controls, but for those that play no part in this view. Gives the field and the seed."""

    def value(setting: Any) -> Any:
        return setting.default if setting in unused else setting()

    with st.container(horizontal=True, wrap=False):
        contestants, questions = map(value, SIZES)
    best = value(BEST_ERROR)
    things_to_try(to_try)
    with more_settings():
        spread, shared, model, seed = map(value, FOLDED)
        for control in folded:
            control()
    return Field(contestants, questions, best / 100, (best + spread) / 100, model, shared / 100), seed


def arguments(field: Field) -> str:
    """The field as Python keyword arguments."""
    return ", ".join(f"{name}={value!r}" for name, value in asdict(field).items())


def code_for(field: Field, *lines: str) -> str:
    return "\n".join([f"field = fl.tournament.Field({arguments(field)})", *lines])


def contest(field: Field) -> str:
    """Who enters, and what they are asked."""
    return f"{field.contestants:,} people forecast the same {counted(field.questions, 'yes-or-no question')}"


def abilities(field: Field) -> str:
    best, worst = round(100 * field.min_error), round(100 * field.max_error)
    how = "" if field.error_model == PAPER.error_model else f" ({ERROR_MODELS[field.error_model].label.lower()})"
    if field.is_level:
        return f"all miss the true chances by {counted(best, 'point')}{how}"
    if best == 0:
        return f"the best knows every true chance, and the worst is {counted(worst, 'point')} off{how}"
    return f"the best misses the true chances by {counted(best, 'point')}, and the worst by {worst}{how}"
