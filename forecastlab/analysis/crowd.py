"""The crowd of a forecast table. Benchmarks are themselves aggregates, so they stay out of it."""

import pandas as pd

from forecastlab import checks
from forecastlab.aggregation.methods import TRIM
from forecastlab.aggregation.scoring import MethodScores, aggregate_by_question, compare_aggregators
from forecastlab.table import ForecastTable, require_table


def crowd_members(table: ForecastTable, *, resolved: bool = True) -> pd.DataFrame:
    """The table's scored forecasts, or its open ones, without the benchmarks'."""
    require_table(table)
    forecasts = table.forecasts if resolved else table.open_forecasts
    return forecasts[~forecasts["forecaster"].isin(table.benchmarks)] if table.benchmarks else forecasts


def most_answered(table: ForecastTable, most: int) -> list[str]:
    """The questions with the largest crowds, open or not."""
    sizes = pd.concat([members["question"].value_counts(sort=False) for members in _resolved_and_open(table)])
    return sizes[sizes > 0].nlargest(most).index.tolist()


def question_crowd(table: ForecastTable, question: str) -> pd.DataFrame:
    """The members' forecasts of one question."""
    return pd.concat([members[members["question"] == question] for members in _resolved_and_open(table)])


def crowd_forecasts(table: ForecastTable, *, p: float = TRIM, q: float | None = None) -> pd.DataFrame:
    """A row a question, open ones last: `question`, `outcome` (NaN if open), `forecasts`, and a column a method."""
    parts = []
    for members in _resolved_and_open(table):
        aggregates = aggregate_by_question(members["question"], members["probability"], p=p, q=q)
        facts = members.groupby("question")[[name for name in ("question_text", "outcome") if name in members]].first()
        parts.append(pd.concat([facts.reset_index(), aggregates.reset_index(drop=True)], axis=1))
    return pd.concat([part.astype({"question": "str"}) for part in parts], ignore_index=True)


def score_aggregators(
    table: ForecastTable, *, rule: str = "brier", p: float = TRIM, q: float | None = None, seed: int = 0
) -> MethodScores:
    """`compare_aggregators` on the table's resolved questions."""
    members = crowd_members(table)
    if members.empty:
        raise checks.InputError("Scoring the methods needs a resolved question that someone forecast; got none.")
    columns = (members[name] for name in ("probability", "outcome", "question", "forecaster"))
    return compare_aggregators(*columns, rule=rule, p=p, q=q, seed=seed)


def _resolved_and_open(table: ForecastTable) -> list[pd.DataFrame]:
    return [crowd_members(table, resolved=resolved) for resolved in (True, False)]
