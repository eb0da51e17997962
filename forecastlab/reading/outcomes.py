"""What happened: the spellings of an outcome, and one outcome a question."""

import numpy as np
import pandas as pd

from forecastlab.checks import Floats, InputError, Ints
from forecastlab.corrections import AmbiguityError, Corrections, listed, quoted
from forecastlab.reading import cells, vocabulary

VOID = 0.5
"""A draw, or a question that was withdrawn. An unresolved question is NaN."""
_WORDS = {1.0: "yes", 0.0: "no", VOID: "void"}


def read_outcomes(text: pd.Series, wanted: cells.Flags, rows: Ints, plan: Corrections) -> Floats:
    """1, 0, `VOID` or NaN for each wanted cell, and NaN for the others."""
    codes, values = cells.distinct(text)
    if not wanted.all():
        codes = np.where(wanted, codes, len(values))
        values = pd.Series([*values.where(values.index.isin(codes), ""), ""], dtype="str")
    spelling = _spelling(values)
    outcome = np.select(
        [cells.is_among(spelling, words) for words in (vocabulary.YES, vocabulary.NO, vocabulary.VOID)],
        [1.0, 0.0, VOID],
        np.nan,
    )
    empty = cells.is_empty(values, plan.missing) | cells.is_among(spelling, vocabulary.UNRESOLVED)
    decided = ~empty & (outcome != VOID)
    sides = sorted(set(spelling[decided]))
    # Outcomes typed in beside a coded file are in plain words.
    if plan.yes is not None and len(sides) <= 2 and (plan.yes in sides or not set(sides) <= {"yes", "no"}):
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
    """One spelling for 1, 1.0 and 1,00, and one for Yes and YES."""
    number = pd.Series(cells.numbers(values), dtype="float64[pyarrow]")
    return cells.comparable(values).str.rstrip(".!").mask(number.notna(), number.astype("str").str.removesuffix(".0"))


def _is_a_code(sides: list[str], none_known: bool) -> bool:
    """True of 1 and 2, or of home and away; not of 0.9 and 0.1, or of yes and maybe."""
    number = cells.numbers(pd.Series(sides, dtype="str"))
    return len(sides) <= 2 and bool((number == number.round()).all() or (none_known and np.isnan(number).all()))


def one_per_question(question: pd.Series, outcome: Floats, rows: Ints) -> Floats:
    """The outcome of each category of `question`, from whichever of its rows state one; then NaN, for code -1."""
    stated = ~np.isnan(outcome)
    codes = question.cat.codes.to_numpy()
    of_question = np.full(len(question.cat.categories) + 1, np.nan)
    of_question[np.where(stated, codes, -1)] = outcome
    of_question[-1] = np.nan
    if (clashes := stated & (outcome != of_question[codes])).any():
        same_question = np.flatnonzero(stated & (codes == codes[clashes.argmax()]))
        earlier = same_question[0]
        later = same_question[outcome[same_question] != outcome[earlier]][0]
        raise InputError(
            f"The question {quoted(question.iloc[later])} is {_WORDS[outcome[earlier]]} in row {rows[earlier]} but "
            f"{_WORDS[outcome[later]]} in row {rows[later]}. A question has one outcome; if these are different "
            "questions, name a further question column that tells them apart."
        )
    return of_question
