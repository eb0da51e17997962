"""The leaderboard, and who is really best."""

from typing import Any

import pandas as pd
import streamlit as st

from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import ranking
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.settings import Toggle
from forecastlab.scenes.your_forecasts import exhibits
from forecastlab.ui.sections import MOST_ROWS_SHOWN, chart, details
from forecastlab.ui.settings import control, value_of
from forecastlab.ui.text import finding, note
from forecastlab.ui.your_forecasts.settings import code

MOST_GROUPS = 100
EVERY_COLUMN = Toggle("every_column", "Every column", False, None)
METHOD = r"""
**Ranking.** Plain means reward picking easy questions. So every score is fitted as
$\text{forecaster's factor} \times \text{question's factor}$, over the questions that two or more people answered.
With no skipped questions the result is simply the mean score. Or a skip can count as the mean score on that question.

**Through time.** A plain score is the average over the time that the person had a forecast standing. For ranking, time
without one counts as the mean score of those standing, so a last-minute forecast earns almost nothing.

**Options.** A question is one unit, however many options it has. Its Brier score is $\tfrac12 \sum (p - y)^2$.

**Real skill.** A score is what a person would expect if the crowd's forecast were the truth, which has no luck
in it, plus what the outcomes added. The estimate keeps as much of the second part as the whole field's record shows
to be real, and all of it for someone whose forecasts fit the outcomes far better than the crowd's.

**Metaculus scores** use the probability $P$ given to what happened, held within 0.1% and 99.9%:
baseline $= 100 \ln(KP) / \ln K$ for $K$ options, and peer $= 100\,(\ln P - \text{the others' mean} \ln P)$.
Through time they are summed over the scheduled life, and time without a forecast adds nothing.

""" + "\n".join(f"- **{column.label}.** {column.meaning}" for column in ranking.COLUMNS.values())


def view(dataset: Dataset, review: Review) -> None:
    groups = review.contenders["group"].unique()[:MOST_GROUPS]
    side_by_side = len(groups) and not value_of(EVERY_COLUMN)
    ranking_side, opinion_side = st.columns(2, gap="large") if side_by_side else (st.container(), st.container())
    with ranking_side:
        _table(review)
        control(EVERY_COLUMN)
        guide = "Lower scores are better. Every column is explained under “Method, data and code”."
        note(" ".join([guide, *ranking.leaderboard_notes(review)]))
    with opinion_side:
        labels = {f"Group {group}": group for group in groups}
        if labels:
            group = (
                labels[control(dataset.menu("Show the ranks of", "ranks_of", list(labels)))]
                if len(groups) > 1
                else groups[0]
            )
            exhibit = exhibits.really_best(review, group)
            finding(*exhibit.finding)
            chart(exhibit.figure, exhibit.alt)
    details(METHOD, lambda: review.leaderboard, code(dataset, review, "leaderboard"))


def _table(review: Review) -> None:
    shown = ranking.shown_leaderboard(review, _rows_to_show(review.leaderboard))
    for name in shown.columns:
        if ranking.COLUMNS[name].is_share:
            shown[name] *= 100
    shown = shown if value_of(EVERY_COLUMN) else ranking.plain_part(shown)
    longest_name = max(map(len, [*shown["forecaster"], "Forecaster"]))
    st.dataframe(
        shown,
        hide_index=True,
        column_config={name: _column(name, longest_name) for name in shown.columns},
        height=38 + 35 * min(len(shown), 14),
        placeholder="–",
        alt="The leaderboard",
    )


def _rows_to_show(board: pd.DataFrame) -> pd.DataFrame:
    if len(board) <= MOST_ROWS_SHOWN:
        return board
    label = f"Showing at most {MOST_ROWS_SHOWN:,} of {len(board):,} forecasters. Find one by name"
    wanted = st.text_input(label, max_chars=200, icon=":material/search:")
    found = board[board["forecaster"].str.contains(wanted, case=False, regex=False)] if wanted else board
    return found.head(MOST_ROWS_SHOWN)


def _column(name: str, longest_name: int) -> Any:
    column = ranking.COLUMNS[name]
    shared: dict[str, Any] = {"help": column.meaning, "pinned": name in ("group", "rank", "forecaster")}
    if name == "forecaster":
        shared["width"] = int(min(40 + 8 * longest_name, 220))
    if column.decimals is None:
        return st.column_config.TextColumn(column.label, **shared)
    unit = "%%" if column.is_share else ""
    return st.column_config.NumberColumn(column.label, format=f"%.{column.decimals}f{unit}", **shared)
