"""A forecast table as the arrays that the ranking core takes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from forecastlab import checks
from forecastlab.checks import InputError
from forecastlab.ranking.answers import Answers, Mask
from forecastlab.ranking.standings import Standings, rank_field
from forecastlab.table import ForecastTable, require_table


class NothingToCompareError(InputError):
    """Too few forecasters have questions in common."""


@dataclass(frozen=True, eq=False)
class Field:
    """Everyone in a table, coded and ranked."""

    names: pd.Index
    answers: Answers
    benchmark: Mask
    standings: Standings

    @classmethod
    def of(cls, table: ForecastTable, min_questions: int | None = None) -> Self:
        if min_questions is not None:
            checks.count(min_questions, "min_questions")
        answers = coded_answers(table)
        names = table.forecasts["forecaster"].cat.categories
        benchmark = names.isin(table.benchmarks)
        if benchmark.all():  # with nobody else to measure, they are the field
            benchmark = ~benchmark
        return cls(names, answers, benchmark, rank_field(answers, benchmark, min_questions))

    def draws(self, asked: int | None, name: str) -> int:
        """How many random draws to make: by default 1,000, falling to 200 as the table grows."""
        if asked is not None:
            return checks.count(asked, name)
        return int(np.clip(30_000_000 // self.answers.question.size // 100 * 100, 200, 1000))


def coded_answers(table: ForecastTable) -> Answers:
    forecasts = require_table(table).forecasts
    if forecasts.empty:
        aside = ", ".join(f"{reason} ({count:,})" for reason, count in table.set_aside_counts.items())
        found = f"every forecast here is set aside: {aside}" if aside else "this table has none"
        raise InputError(" ".join([f"Scoring needs at least one question with an outcome; {found}.", *table.warnings]))
    forecaster, question = forecasts["forecaster"].cat, forecasts["question"].cat
    return Answers(
        np.asarray(forecaster.codes, np.intp),
        np.asarray(question.codes, np.intp),
        forecasts["probability"].to_numpy(),
        forecasts["outcome"].to_numpy(),
        len(forecaster.categories),
        len(question.categories),
    )
