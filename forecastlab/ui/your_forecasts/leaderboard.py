"""The leaderboard, and how firm its ranks are."""

from typing import Any

import pandas as pd
import streamlit as st

from forecastlab.analysis.review import Review
from forecastlab.findings import ranking as captions
from forecastlab.report import exhibits
from forecastlab.ui.dataset import Dataset
from forecastlab.ui.sections import MOST_ROWS_SHOWN, chart, details
from forecastlab.ui.text import finding, note
from forecastlab.ui.your_forecasts.settings import code

MOST_GROUPS = 100
METHOD = r"""
**Ranking.** Plain means reward picking easy questions. So every Brier score is fitted, by least squares, as
$\text{forecaster effect} + \text{question effect}$, over the questions that two or more people answered.
With no skipped questions the result is simply the mean score.

**Redraws** pick the questions again with replacement, each keeping its difficulty.

**Metaculus scores** use the probability $P$ given to what happened, held within 0.1% and 99.9%:
baseline $= 100 \log_2 2P$, and peer $= 100\,(\ln P - \text{the others' mean} \ln P)$.

""" + "\n".join(f"- **{column.label}.** {column.meaning}" for column in captions.COLUMNS.values())


def view(dataset: Dataset, review: Review) -> None:
    rows = _rows_to_show(review.leaderboard)
    shown = captions.shown_leaderboard(review, rows)
    for name in shown.columns:
        if captions.COLUMNS[name].is_share:
            shown[name] *= 100
    st.dataframe(
        shown,
        hide_index=True,
        column_config={name: _column(name) for name in shown.columns},
        height=38 + 35 * min(len(shown), 10),
        placeholder="–",
        alt="The leaderboard",
    )
    guide = "Lower Brier and log scores are better. Every column is explained under “Method, data and code”."
    note(" ".join([guide, *captions.leaderboard_notes(review)]))

    groups = review.contests["group"].unique()[:MOST_GROUPS]
    if len(groups):
        labels = {f"Group {group}": group for group in groups}
        group = labels[dataset.pick("Show the ranks of", "ranks_of", list(labels))] if len(groups) > 1 else groups[0]
        exhibit = exhibits.redraws(review.contest(group))
        finding(*exhibit.finding)
        chart(exhibit.figure, exhibit.alt)
    details(METHOD, lambda: review.leaderboard, code(review, "leaderboard"))


def _rows_to_show(board: pd.DataFrame) -> pd.DataFrame:
    if len(board) <= MOST_ROWS_SHOWN:
        return board
    label = f"Showing at most {MOST_ROWS_SHOWN:,} of {len(board):,} forecasters. Find one by name"
    wanted = st.text_input(label, max_chars=200, icon=":material/search:")
    found = board[board["forecaster"].str.contains(wanted, case=False, regex=False)] if wanted else board
    return found.head(MOST_ROWS_SHOWN)


def _column(name: str) -> Any:
    column = captions.COLUMNS[name]
    shared: dict[str, Any] = {"help": column.meaning, "pinned": name in ("group", "rank", "forecaster")}
    if column.decimals is None:
        return st.column_config.TextColumn(column.label, **shared)
    unit = "%%" if column.is_share else ""
    return st.column_config.NumberColumn(column.label, format=f"%.{column.decimals}f{unit}", **shared)
