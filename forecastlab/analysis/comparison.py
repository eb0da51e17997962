"""Any two forecasters, on the questions that both answered."""

import math
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from forecastlab.analysis.field import NothingToCompareError, coded_answers
from forecastlab.analysis.track_records import rows_of
from forecastlab.checks import InputError
from forecastlab.ranking import paired
from forecastlab.table import ForecastTable


@dataclass(frozen=True)
class Comparison(paired.Gap):
    first: str
    second: str
    first_brier: float
    second_brier: float
    pairs: int
    """How many pairs the table's forecasters make."""
    by_question: pd.DataFrame
    """`question`, `outcome`, the `first` and `second` forecasts, and the `difference` in Brier score."""


def against_coin_flip(table: ForecastTable, name: str) -> paired.Gap:
    """One forecaster against always saying 50%."""
    own = rows_of(table, name)
    return paired.gap(own["probability"].to_numpy(), np.full(len(own), 0.5), own["outcome"].to_numpy(), pairs=1)


def compare_forecasters(table: ForecastTable, first: str, second: str) -> Comparison:
    """Compare two forecasters' Brier scores on their shared questions.

    >>> table = ForecastTable.from_columns(list("AABB"), list("qrqr"), [0.9, 0.2, 0.6, 0.3], [1, 0, 1, 0])
    >>> result = compare_forecasters(table, "A", "B")
    >>> round(result.difference, 3), result.separated, result.more_questions
    (-0.1, False, 30)
    """
    answers = coded_answers(table)
    names = table.forecasts["forecaster"].cat.categories
    for name in (first, second):
        if not isinstance(name, str) or name not in names:
            raise InputError(f"Each name must be that of a forecaster in the table; got {name!r}.")
    if first == second:
        raise InputError(f"A comparison needs two different forecasters; got {first} twice.")

    one, other = (answers.take(answers.forecaster == names.get_loc(name)) for name in (first, second))
    shared, rows, other_rows = np.intersect1d(one.question, other.question, assume_unique=True, return_indices=True)
    if not shared.size:
        raise NothingToCompareError(f"{first} and {second} have no question in common, so they cannot be compared.")
    one, other = one.take(rows), other.take(other_rows)

    pairs = math.comb(answers.forecasters, 2)
    by_question = {
        "question": table.forecasts["question"].cat.categories[shared],
        "outcome": one.outcome,
        "first": one.probability,
        "second": other.probability,
        "difference": one.brier - other.brier,
    }
    return Comparison(
        **asdict(paired.gap(one.probability, other.probability, one.outcome, pairs)),
        first=first,
        second=second,
        first_brier=float(one.brier.mean()),
        second_brier=float(other.brier.mean()),
        pairs=pairs,
        by_question=pd.DataFrame(by_question),
    )
