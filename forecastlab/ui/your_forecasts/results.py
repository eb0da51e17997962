"""The results on Your forecasts: the four answers, and a view laid out across the page."""

from typing import Any

import pandas as pd
import streamlit as st

from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import Finding, ranking
from forecastlab.records.findings.answers import questions_for
from forecastlab.scenes.given import Given
from forecastlab.scenes.provenance import drawing_code
from forecastlab.scenes.scene import Part, Picture, View
from forecastlab.scenes.settings import Toggle
from forecastlab.scenes.your_forecasts.common import answer_cards, review_of
from forecastlab.scenes.your_forecasts.leaderboard import VIEW as LEADERBOARD
from forecastlab.server.host import LARGE_FROM_ROWS
from forecastlab.ui.parts import draw
from forecastlab.ui.saving import save_control
from forecastlab.ui.sections import MOST_ROWS_SHOWN, details
from forecastlab.ui.settings import control, value_of

WAITING = Finding("Working on it…", "")
HIDE_OLD_RESULTS = '<style>[data-stale="true"] { visibility: hidden; }</style>'
EVERY_COLUMN = Toggle("every_column", "Every column", False, None)


def answers(review: Review) -> None:
    cards = st.empty()
    questions = questions_for(review)
    found = dict.fromkeys(questions, WAITING)
    # On a large table each answer takes seconds, so it is shown as soon as it is known.
    for question, answer in questions.items():
        if len(review.table.history) >= LARGE_FROM_ROWS:
            cards.html(answer_cards(found) + HIDE_OLD_RESULTS)
        found[question] = answer(review)
    cards.html(answer_cards(found))


def show(view: View, given: Given) -> None:
    """Its menus on top, and its findings side by side."""
    with st.container(horizontal=True):
        draw(view.controls(given) if callable(view.controls) else view.controls, given)
    scene = view.scene(given)
    if view is LEADERBOARD:
        _leaderboard(review_of(given))
        draw([scene.caption], given)
    else:
        picture: list[Part] = [Picture(scene.figure, scene.alt)] if scene.figure else []
        _row([[scene.finding, *picture, scene.caption]], given)

    panels: list[list[Part]] = []
    for part in scene.more():
        panels += [[]] if isinstance(part, Finding) else []
        panels[-1].append(part)
    for first in range(0, len(panels), 2):
        _row(panels[first : first + 2], given)
    if scene.details:
        details(*scene.details, lambda: drawing_code(view, given))
    if scene.figure or any(isinstance(part, Picture) for part in scene.more()):
        save_control(view.scene, given)


def _row(panels: list[list[Part]], given: Given) -> None:
    """A panel is a finding and what follows it. One that has the row to itself has its picture beside it."""
    widths = [1] * len(panels)
    if len(panels) == 1 and any(isinstance(part, Picture) for part in panels[0]):
        panels, widths = [panels[0][:1], panels[0][1:]], [2, 3]
    for column, panel in zip(st.columns(widths, gap="large"), panels, strict=True):
        with column:
            draw(panel, given)


def _leaderboard(review: Review) -> None:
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
