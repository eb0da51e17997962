"""Scores by any column, by month or by lead time."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from forecastlab.core.checks import InputError
from forecastlab.core.scores import RULES
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.analysis.moments import Counted
from forecastlab.records.analysis.scoring import Scored
from forecastlab.records.table import ForecastTable
from forecastlab.records.updates import DAY, NEVER

MONTH, LEAD_TIME = "month", "lead time"
LEADS = {"Under a day": 1, "1 to 7 days": 7, "1 to 4 weeks": 28, "1 to 3 months": 91, "Longer": np.inf}
MOST_VALUES = 12
"""A column with more different numbers is cut into ranges."""
_NOT_PARTS = ("forecaster", "question", "option", "probability", "outcome", "time", "until", "question_text")


def ways_to_break_down(table: ForecastTable) -> list[str]:
    ways = [str(name) for name in table.history if name not in _NOT_PARTS]
    return list(dict.fromkeys([*ways, *[MONTH] * table.is_timed, *[LEAD_TIME] * table.has_ends]))


def breakdown(
    table: TableLike, by: str, forecaster: str | None = None, *, rule: str = "brier", at: str | None = None
) -> pd.DataFrame:
    """Mean scores by a column of the record, by month or by lead time.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    by : str
        A column, "month" or "lead time". A column of more than 12 different numbers is cut into five ranges.
    forecaster : str, optional
        Whose scores. By default, everyone's but the benchmarks'.
    rule : {"brier", "log", "ranked"}, default "brier"
        The score; lower is better. "ranked" is for options in an order.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.

    Returns
    -------
    DataFrame
        A row a `part`: its number of `questions`, and their mean `score` with a 95% interval (`low`, `high`).

    Notes
    -----
    Each question counts once, however many answered it. The interval is mean ± t × standard error over questions.

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.breakdown(fl.simulated_record("club"), "group", "Careful").round(3)
          part  questions  score    low   high
    0  Economy        123  0.145  0.112  0.179
    1  Science        120  0.215  0.177  0.253
    2    Sport        118  0.166  0.132  0.201
    """
    return breakdown_of(Scored.of(as_table(table), rule, at), by, forecaster)


def breakdown_of(scored: Scored, by: str, forecaster: str | None) -> pd.DataFrame:
    counted, table = scored.counted, scored.counted.table
    by = "group" if by == table.understood.group else by
    if by not in (ways := ways_to_break_down(table)):
        raise InputError(
            f"Scores here can be broken down by {all_quoted(ways, 20) or 'nothing'}; got {quoted(str(by))}."
        )
    whose = ~scored.benchmark if forecaster is None else np.arange(len(scored.names)) == scored.place_of(forecaster)
    weight = counted.spans.share / np.repeat(counted.spans.stood, counted.spans.sizes)
    scores = counted.options.actual(scored.rule, counted.p, counted.y) * weight
    rows = pd.DataFrame(
        {"part": _parts(counted, by), "question": counted.updates.question, "total": scores, "weight": weight}
    )
    totals = rows[whose[scored.authors]].groupby(["part", "question"], observed=True).sum()
    with np.errstate(invalid="ignore"):
        parts = (totals["total"] / totals["weight"]).groupby("part", observed=True).agg(["size", "mean", "sem"])
    score, reach = parts["mean"], stdtrit(parts["size"] - 1, 0.975) * parts["sem"]
    highest = np.inf if scored.rule is RULES["log"] else 1
    columns = {
        "questions": parts["size"],
        "score": score,
        "low": (score - reach).clip(0),
        "high": (score + reach).clip(0, highest),
    }
    return pd.DataFrame(columns).reset_index().astype({"part": "str"})


def _parts(counted: Counted, by: str) -> pd.Series:
    """For each update, as categories in their order."""
    table, updates = counted.table, counted.updates
    if by in table.history:
        values = table.history[by].take(updates.row).reset_index(drop=True)
    elif by == MONTH:
        months = table.history["time"].to_numpy()[updates.row].astype("M8[M]")
        codes, distinct = pd.factorize(months.view(np.int64), sort=True)
        values = pd.Series(pd.Categorical.from_codes(codes, pd.Index(distinct.view("M8[M]").astype(str))))
        values = values.mask(values == "NaT")
    else:
        known = (updates.made > -NEVER) & table.end_is_stated[updates.question]
        days = np.where(known, (table.ends[updates.question] - updates.made) / DAY, np.nan)
        values = pd.cut(pd.Series(days), [-np.inf, *LEADS.values()], right=False, labels=list(LEADS))
    if values.dtype.kind in "iuf":
        values = _in_ranges(values)
    values = values.astype("category")
    blank = values.isna() | values.isin([""])
    return values.cat.add_categories(pd.Index(["(empty)"]).difference(values.cat.categories)).mask(blank, "(empty)")


def _in_ranges(numbers: pd.Series) -> pd.Series:
    parts = numbers if numbers.nunique() <= MOST_VALUES else pd.qcut(numbers, 5, labels=False, duplicates="drop")
    ends = numbers.groupby(parts).agg(["min", "max"])
    labels = [f"{low:.10g}" if low == high else f"{low:.10g} to {high:.10g}" for low, high in ends.to_numpy()]
    return pd.Series(pd.Categorical.from_codes(ends.index.get_indexer(pd.Index(parts)), pd.Index(labels, dtype="str")))
