"""What a class's guesses in a lesson say. Numbers are on the guess's own scale, which `form` writes: "%d%%", say."""

from collections.abc import Mapping

import numpy as np

from forecastlab.core.checks import Floats
from forecastlab.core.wording import counted
from forecastlab.records.findings import Finding
from forecastlab.scenes.aggregators.methods import chance


def written(value: float, form: str) -> str:
    return form % (round(value) if "%d" in form else value)


def as_written(value: float, form: str) -> float:
    """So that a miss is the difference between two numbers on the screen.

    >>> as_written(62.6, "%d%%"), as_written(0.18149, "%.3f")
    (63.0, 0.181)
    """
    return float("".join(each for each in written(value, form) if each in "-.0123456789"))


def further_off(guesses: Floats, truth: float, guess: float) -> int:
    """How many of the guesses miss the truth by more than this one.

    >>> further_off(np.array([0.1, 0.3, 0.9]), 0.2, 0.3)
    1
    """
    return int((np.abs(guesses - truth) > abs(guess - truth) + 1e-9).sum())


def class_guesses(guesses: Floats, form: str) -> Finding:
    if not guesses.size:
        return Finding("Nobody guessed.")
    low, middle, high = (written(value, form) for value in np.quantile(guesses, [0, 0.5, 1]))
    reach = f"The {guesses.size:,} guesses run from {low} to {high}." if low != high else "Nobody guessed otherwise."
    return Finding(f"The class's middle guess is {middle}.", reach)


def class_miss(guesses: Floats, truth: float, form: str) -> str:
    if not guesses.size:
        return ""
    middle = as_written(float(np.median(guesses)), form)
    return f"The class's middle guess, {written(middle, form)}, was {_miss(middle, truth, form)}."


def own_guess(guess: float | None, guesses: Floats, form: str) -> Finding:
    said = "You did not guess this one." if guess is None else f"You guessed {written(guess, form)}."
    return Finding(said, f"{class_guesses(guesses, form).headline} Watch the screen for the answer.")


def own_miss(guess: float | None, guesses: Floats, truth: float, form: str) -> Finding:
    own = "You did not guess this one."
    if guess is not None:
        own = f"You guessed {written(guess, form)}: {_miss(guess, truth, form)}."
        if others := guesses.size - 1:
            own += f" That is closer than {further_off(guesses, truth, guess):,} of {counted(others, 'other')}."
    return Finding(f"The answer: {written(truth, form)}.", f"{own} {class_miss(guesses, truth, form)}".strip())


def class_as_a_crowd(guesses: Floats, aggregates: Mapping[str, float], truth: float) -> str:
    """Here all are probabilities."""
    mean, low, high = aggregates["mean"], chance(min(aggregates.values())), chance(max(aggregates.values()))
    others = "" if low == high else f" Other ways to combine them give {low} to {high}."
    return (
        f"The mean of the guesses is {chance(mean)}, closer than {further_off(guesses, truth, mean):,} of the "
        f"{guesses.size:,}. It is {100 * abs(mean - truth):.1f} points off, and a person is on average "
        f"{100 * np.abs(guesses - truth).mean():.1f}.{others}"
    )


def _miss(guess: float, truth: float, form: str) -> str:
    """
    >>> _miss(40, 52, "%d%%"), _miss(3, 2, "rank %d"), _miss(0.2, 0.181, "%.3f"), _miss(0.1 + 0.2, 0.3, "%.3f")
    ('12 points too low', '1 place too far down', '0.019 too high', 'exactly right')
    """
    if not (distance := as_written(abs(guess - truth), form)):
        return "exactly right"
    if form.startswith("rank"):
        return f"{counted(int(distance), 'place')} too far {'down' if guess > truth else 'up'}"
    size = counted(int(distance), "point") if form == "%d%%" else written(distance, form)
    return f"{size} too {'high' if guess > truth else 'low'}"
