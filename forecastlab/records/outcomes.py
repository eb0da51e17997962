"""What happened: the spellings of an outcome, and one outcome a question."""

import numpy as np
import pandas as pd

from forecastlab.checks import Floats, InputError, Ints
from forecastlab.records import cells, vocabulary
from forecastlab.records.corrections import AmbiguityError, Corrections, listed, quoted

VOID = 0.5
"""A draw, or a question that was withdrawn. An unresolved question is NaN."""
_WORDS = {1.0: "yes", 0.0: "no", VOID: "void"}


def read_outcomes(text: pd.Series, rows: Ints, plan: Corrections) -> Floats:
    codes, values = cells.distinct(text)
    spelling = _spelling(values)
    outcome = np.select(
        [cells.is_among(spelling, words) for words in (vocabulary.YES, vocabulary.NO, vocabulary.VOID)],
        [1.0, 0.0, VOID],
        np.nan,
    )
    empty = cells.is_empty(values, plan.missing) | cells.is_among(spelling, vocabulary.UNRESOLVED)
    decided = ~empty & (outcome != VOID)
    sides = sorted(set(spelling[decided]))
    if plan.yes is not None and len(sides) <= 2:
        yes = _spelling(pd.Series([plan.yes], dtype="str"))[0]
        if len(sides) == 2 and yes not in sides:
            raise InputError(f"The value for yes must be one of the outcomes, {listed(sides)}; got {quoted(plan.yes)}.")
        outcome[decided] = spelling[decided] == yes
    if (unread := np.isnan(outcome) & ~empty).any():
        if _is_a_code(sides, unread[decided].all()):
            raise AmbiguityError(f"The outcomes are {listed(sides)}. Which means yes?", "yes", sides)
        first = np.argmax(unread[codes])
        raise InputError(
            f"Row {rows[first]}: {quoted(values[codes[first]])} is not an outcome. Outcomes are 0 or 1, yes or no, "
            "true or false, void, or empty while the question is open."
        )
    return np.where(empty, np.nan, outcome)[codes]


def _spelling(values: pd.Series) -> pd.Series:
    return (
        cells.comparable(values).str.replace(r"^(\d+),(\d)", r"\1.\2", regex=True).str.replace(r"\.0*$", "", regex=True)
    )


def _is_a_code(sides: list[str], none_known: bool) -> bool:
    """True of 1 and 2, or of home and away; not of 0.9 and 0.1, or of yes and maybe."""
    number = cells.numbers(pd.Series(sides, dtype="str"))
    return len(sides) <= 2 and bool((number == number.round()).all() or (none_known and np.isnan(number).all()))


def one_per_question(question: pd.Series, outcome: Floats, rows: Ints) -> Floats:
    """The outcome of each category of `question`, from whichever of its rows state one."""
    stated = np.flatnonzero(~np.isnan(outcome))[::-1]
    codes = question.cat.codes.to_numpy()[stated]
    first = np.full(len(question.cat.categories), -1)
    first[codes] = stated
    if len(clashes := stated[outcome[stated] != outcome[first[codes]]]):
        later = clashes[-1]
        earlier = first[question.cat.codes.iloc[later]]
        raise InputError(
            f"The question {quoted(question.iloc[later])} is {_WORDS[outcome[earlier]]} in row {rows[earlier]} but "
            f"{_WORDS[outcome[later]]} in row {rows[later]}. A question has one outcome; if these are different "
            "questions, name a further question column that tells them apart."
        )
    return np.append(outcome, np.nan)[first]
