"""The leaderboard's grid."""

from typing import Any

import pandas as pd
import streamlit as st

from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import ranking
from forecastlab.scenes.settings import Toggle
from forecastlab.ui.sections import MOST_ROWS_SHOWN
from forecastlab.ui.settings import control, value_of

EVERY_COLUMN = Toggle("every_column", "Every column", False, None)


def table(review: Review) -> None:
    shown = ranking.shown_leaderboard(review, _rows_to_show(review.leaderboard))
    shown["coverage"] *= 100
    shown = shown if value_of(EVERY_COLUMN) else ranking.plain_part(shown)
    columns = {name: _column(name) for name in shown.columns}
    columns["forecaster"]["width"] = int(min(40 + 8 * max(map(len, [*shown["forecaster"], "Forecaster"])), 220))
    if not value_of(EVERY_COLUMN):
        bar, longest = ranking.COLUMNS[review.adjusted_column], float(shown[review.adjusted_column].max()) or 1
        columns[review.adjusted_column] = st.column_config.ProgressColumn(
            bar.label, width=120, help=bar.meaning, format="%.3f", max_value=longest
        )
    height = 38 + 35 * min(len(shown), 14)
    st.dataframe(shown, hide_index=True, column_config=columns, height=height, placeholder="–", alt="The leaderboard")
    control(EVERY_COLUMN)


def _rows_to_show(board: pd.DataFrame) -> pd.DataFrame:
    if len(board) <= MOST_ROWS_SHOWN:
        return board
    label = f"Showing at most {MOST_ROWS_SHOWN:,} of {len(board):,} forecasters. Find one by name"
    wanted = st.text_input(label, max_chars=200, icon=":material/search:")
    found = board[board["forecaster"].str.contains(wanted, case=False, regex=False)] if wanted else board
    return found.head(MOST_ROWS_SHOWN)


def _column(name: str) -> Any:
    column = ranking.COLUMNS[name]
    shared: dict[str, Any] = {"help": column.meaning, "pinned": name in ("group", "rank", "forecaster")}
    if column.decimals is None:
        return st.column_config.TextColumn(column.label, **shared)
    unit = "%%" if column.is_share else ""
    return st.column_config.NumberColumn(column.label, format=f"%.{column.decimals}f{unit}", **shared)
