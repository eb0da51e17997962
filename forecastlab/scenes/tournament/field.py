"""The settings that describe a field, its limits on a page, and the words that every view uses for it."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields, replace
from typing import Any

from forecastlab.core.checks import InputError
from forecastlab.core.tournament.field import ERROR_MODELS, PAPER, Field
from forecastlab.core.tournament.tally import Progress, unwatched
from forecastlab.core.wording import counted
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Fold, Part, Row, ToTry
from forecastlab.scenes.settings import SEED, Choice, Number, Setting, Values
from forecastlab.scenes.work import slow

BEST_ERROR = Number(
    "best_error",
    "The best's error",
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
FOLDED = (BEST_ERROR, ERROR_RANGE, SHARED_ERROR, ERROR_MODEL, SEED)
MORE_QUESTIONS: dict[str, Values] = {"What if there were 1,000 questions?": {QUESTIONS: 1000}}
NOBODY_PERFECT: dict[str, Values] = {"What if nobody is perfect?": {BEST_ERROR: 10}}

MODEL = """
**The model** is from David Aldous, *A Prediction Tournament Paradox*. True probabilities are 5%, 15%, …, 95% in equal
numbers. Contestant $j$ of $n$, from 0, has RMS error $\\sigma_j = \\text{best} + \\text{spread} \\times j/n$,
and forecasts are cut off at 0 and 1. The lowest total Brier score, $\\sum (\\text{forecast} - \\text{outcome})^2$,
wins. Tied winners share the win.
"""
LEVEL_FIELD = "Everyone is equally able, so luck alone picks the winner."
MOST_FORECASTS = 3_000_000
"""Contestants × questions. A view that does more with each forecast allows fewer."""


def field_of(given: Given, *unused: Setting[Any]) -> Field:
    """Settings that play no part in the view keep their defaults."""
    given |= {setting: setting.default for setting in unused}
    best, worst = given[BEST_ERROR] / 100, (given[BEST_ERROR] + given[ERROR_RANGE]) / 100
    return Field(given[CONTESTANTS], given[QUESTIONS], best, worst, given[ERROR_MODEL], given[SHARED_ERROR] / 100)


def field_controls(to_try: Mapping[str, Values], *unused: Setting[Any], folded: Sequence[Part] = ()) -> list[Part]:
    """Leaves out the settings that the view does not use, or has a handle for."""

    def used(*settings: Setting[Any]) -> list[Part]:
        return [setting for setting in settings if setting not in unused]

    return [ToTry(to_try), Row(used(*SIZES)), Fold([*used(*FOLDED), *folded])]


def allowed(field: Field, most_forecasts: int) -> int:
    """Errors that are both shared and of any size take five times as long to draw."""
    return most_forecasts // 5 if field.shared_error and field.error_model != "plus_minus" else most_forecasts


def within(field: Field, most_forecasts: int) -> tuple[Field, str]:
    """The field with no more questions than a costly view can play, and words to say so if it has lost any."""
    most = allowed(field, most_forecasts) // field.contestants
    if field.questions <= most:
        return field, ""
    return replace(field, questions=most), f" This view plays only {most:,} of the {field.questions:,} questions."


def slow_if_large(field: Field) -> AbstractContextManager[Progress]:
    """Past the limit, the field is refused."""
    forecasts, limit = field.contestants * field.questions, allowed(field, MOST_FORECASTS)
    if forecasts > limit:
        raise InputError(
            f"With these settings, contestants × questions can be at most {limit:,}; got {field.contestants:,} × "
            f"{field.questions:,} = {forecasts:,}. Choose fewer contestants or questions. "
            "The Python package has no limit."
        )
    return slow("Playing the tournaments…") if forecasts > limit / 10 else nullcontext(unwatched)


def arguments(field: Field) -> str:
    """The field as Python keyword arguments."""
    return ", ".join(f"{each.name}={getattr(field, each.name)!r}" for each in fields(field))


def code_for(field: Field, *lines: str) -> str:
    return "\n".join([f"field = fl.tournament.Field({arguments(field)})", *lines])


def contest(field: Field) -> str:
    """Who enters, what they are asked, and how able they are."""
    asked = counted(field.questions, "yes-or-no question")
    return f"{field.contestants:,} people forecast the same {asked}, and {abilities(field)}"


def abilities(field: Field) -> str:
    best, worst = round(100 * field.min_error), round(100 * field.max_error)
    how = "" if field.error_model == PAPER.error_model else f" ({ERROR_MODELS[field.error_model].label.lower()})"
    if field.is_level:
        return f"all miss the true chances by {counted(best, 'point')}{how}"
    if best == 0:
        return f"the best knows every true chance, and the worst is {counted(worst, 'point')} off{how}"
    return f"the best misses the true chances by {counted(best, 'point')}, and the worst by {worst}{how}"
