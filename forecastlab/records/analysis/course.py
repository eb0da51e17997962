"""The course of one question: its forecasts through time."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.codes import ratio, sums
from forecastlab.core.ranking.spans import Sweep
from forecastlab.records.table import ForecastTable
from forecastlab.records.updates import NEVER

MOST_PEOPLE = 40
MOST_STEPS = 400


class Course(NamedTuple):
    question: str
    """In its own words, where the record has them."""
    option: str | None
    outcome: float
    """NaN while the question is open."""
    lines: dict[str, pd.DataFrame]
    """`time` and `probability` for the most active forecasters. Each holds until the next; NaN is a withdrawal."""
    mean: pd.DataFrame
    """The same for the mean of everyone standing, benchmarks aside."""
    forecasters: int
    updates: int


def most_updated(table: ForecastTable, most: int) -> list[str]:
    """The questions on which the forecasts moved most, of those that have times."""
    updates = table.updates.take(table.updates.made > -NEVER)
    p = table.history["probability"].to_numpy()[updates.row]
    # How far each person's forecasts stray from their first, on average over the question.
    start = np.maximum.accumulate(np.arange(p.size) * updates.first)
    counts = np.bincount(updates.question, minlength=len(table.asked))
    moved = sums(updates.question, np.abs(p - p[start]) + 1e-9, len(table.asked)) / np.maximum(counts, 1)
    return table.asked.index[np.argsort(-moved, kind="stable")[: min(most, np.count_nonzero(moved))]].tolist()


def options_of(table: ForecastTable, question: str) -> list[str]:
    """The one that happened first. A yes/no question has none."""
    rows = table.history[table.history["question"] == question]
    if "option" not in rows:
        return []
    return rows.sort_values("outcome", ascending=False, kind="stable")["option"].dropna().unique().tolist()


def course_of(table: ForecastTable, question: str, option: str | None = None) -> Course:
    history, updates, code = table.history, table.updates, table.asked.index.get_loc(question)
    update = np.flatnonzero((updates.question == code) & (updates.made > -NEVER))
    rows = history.take(updates.rows(update)).assign(update=np.repeat(update, updates.options[update]))
    rows = rows if option is None else rows[rows["option"] == option]
    made, p = updates.made[rows["update"]], rows["probability"].to_numpy()
    end = max(table.ends[code], made.max()) if table.end_is_stated[code] else made.max() + np.ptp(made) // 20 + 1
    stop = updates.ended[rows["update"]].clip(made, end)

    def line(own: np.ndarray) -> pd.DataFrame:
        sweep = Sweep.through(np.zeros(own.sum(), np.intp), made[own], stop[own], np.ones(1, np.intp))
        mean = ratio(sweep.standing(p[own]), sweep.standing(np.ones(own.sum())))
        times, mean = _thinned(np.union1d(made[own], stop[own])), _thinned(mean)
        # One more point at the end of each stretch, so that its last step is drawn.
        closing = np.flatnonzero(np.isnan(mean[1:]) & ~np.isnan(mean[:-1])) + 1
        times, mean = np.insert(times, closing, times[closing]), np.insert(mean, closing, mean[closing - 1])
        return pd.DataFrame({"time": times.astype("M8[ms]"), "probability": mean.clip(0, 1)})

    who = rows["forecaster"].astype("str")
    is_member = table.in_crowd[updates.forecaster[rows["update"]]]
    return Course(
        next(filter(None, rows["question_text"].dropna() if "question_text" in rows else ()), question),
        option,
        float(rows["outcome"].iloc[0]),
        {str(name): line((who == name).to_numpy()) for name in who.value_counts().index[:MOST_PEOPLE]},
        line(is_member if is_member.any() else ~is_member),
        who.nunique(),
        len(rows),
    )


def _thinned(steps: np.ndarray) -> np.ndarray:
    return steps[np.unique(np.linspace(0, steps.size - 1, MOST_STEPS).round().astype(int))]
