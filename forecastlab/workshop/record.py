"""A visitor's record of quiz answers, in the form in which their browser stores it."""

import json
from typing import NamedTuple

import pandas as pd

from forecastlab.core import checks
from forecastlab.core.checks import InputError
from forecastlab.records.table import ForecastTable

STORAGE_ITEM = "forecastlab.record"
RECORD_VERSION = 1
LAST_SEED = 999_999_999
PLAYER = "You"
COLUMNS = ["round", "topic", "question", "percent", "outcome"]


class QuizRecord(NamedTuple):
    round: int
    """The seed of the round being played."""
    answers: pd.DataFrame
    """`COLUMNS`, oldest first. `percent` is the chance given to the question's yes."""

    def table(self) -> ForecastTable:
        """Questions are numbered, so that one which comes up twice counts twice."""
        answers = self.answers
        return ForecastTable.from_columns(
            [PLAYER] * len(answers),
            [f"Q{number:0{len(str(len(answers)))}}" for number in range(1, len(answers) + 1)],
            answers["percent"] / 100,
            answers["outcome"],
            question_text=answers["question"],
            group=answers["topic"],
        )


def read_record(text: str) -> QuizRecord:
    try:
        stored = json.loads(text)
        if (version := stored["version"]) <= RECORD_VERSION:
            answers = pd.DataFrame(stored["answers"], columns=COLUMNS).astype({"percent": float, "outcome": float})
            checks.probabilities(answers["percent"] / 100)
            checks.outcomes(answers["outcome"])
            return QuizRecord(checks.count(stored["round"], "A round", 0, LAST_SEED), answers)
    except (ValueError, TypeError, KeyError):
        raise InputError("The record in this browser is damaged. Save a copy, then erase it to play on.") from None
    raise InputError(
        f"The record in this browser has format {version}, and this forecastlab reads up to format {RECORD_VERSION}. "
        "It is left as it is: upgrade forecastlab, or erase it to play here."
    )
