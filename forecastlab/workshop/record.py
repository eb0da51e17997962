"""A visitor's record of quiz answers, in the form in which their browser stores it."""

import json
from typing import NamedTuple

import pandas as pd

from forecastlab.core import checks
from forecastlab.core.checks import InputError
from forecastlab.records.table import ForecastTable
from forecastlab.workshop.ranges import checked_range

STORAGE_ITEM = "forecastlab.record"
RECORD_VERSION = 2
"""Version 1 is the same without `ranges`."""
LAST_SEED = 999_999_999
PLAYER = "You"
COLUMNS = {"round": int, "topic": str, "question": str, "percent": float, "outcome": float}
RANGE_COLUMNS = {"round": int, "topic": str, "question": str, "low": float, "high": float, "truth": float, "unit": str}


class QuizRecord(NamedTuple):
    round: int
    """The seed of the round being played."""
    answers: pd.DataFrame
    """`COLUMNS`, oldest first. `percent` is the chance given to the question's yes."""
    ranges: pd.DataFrame

    def table(self) -> ForecastTable:
        """Of the two-choice answers. A question that comes up twice counts twice."""
        answers = self.answers
        times = answers.groupby("question").cumcount() + 1
        return ForecastTable.from_columns(
            [PLAYER] * len(answers),
            answers["question"].where(times == 1, answers["question"] + " (" + times.astype(str) + ")"),
            answers["percent"] / 100,
            answers["outcome"],
            group=answers["topic"],
        )


def read_record(text: str) -> QuizRecord:
    try:
        stored = json.loads(text)
        if (version := stored["version"]) <= RECORD_VERSION:
            given = stored["ranges"] if version > 1 else []
            ranges = _rows([[*row[:3], *checked_range(row[3]), *row[4:]] for row in given], RANGE_COLUMNS)
            answers = _rows(stored["answers"], COLUMNS)
            checks.probabilities(answers["percent"] / 100)
            checks.outcomes(answers["outcome"])
            return QuizRecord(checks.count(stored["round"], "A round", 0, LAST_SEED), answers, ranges)
    except (ValueError, TypeError, LookupError, OverflowError):
        raise InputError("The record in this browser is damaged. Save a copy, then erase it to play on.") from None
    raise InputError(
        f"The record in this browser has format {version}, and this forecastlab reads up to format {RECORD_VERSION}. "
        "It is left as it is: upgrade forecastlab, or erase it to play here."
    )


def _rows(rows: list[list[object]], columns: dict[str, type]) -> pd.DataFrame:
    if not isinstance(rows, list) or any(len(row) != len(columns) or None in row for row in rows):
        raise ValueError
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)
