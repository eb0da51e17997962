"""The contest's settings, and the report that follows them."""

import streamlit as st

from forecastlab.export.web_page import render
from forecastlab.records.analysis.contest import Terms
from forecastlab.records.analysis.review import Review
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.settings import SEED
from forecastlab.scenes.your_forecasts.common import MIN_QUESTIONS, SKIPS, review_of
from forecastlab.ui.download import download
from forecastlab.ui.settings import control, visitor

_CHOSEN = "ranking_settings"


def settings(dataset: Dataset) -> None:
    if dataset.table.forecasts.empty:
        return
    has_rivals = dataset.table.in_crowd.sum() > 1
    control(dataset.rule)
    if has_rivals:
        control(SKIPS)
    with st.popover("More settings", icon=":material/tune:", type="tertiary"):
        if has_rivals:
            control(MIN_QUESTIONS)
        control(SEED)
    review = review_of(visitor(dataset))
    st.session_state[_CHOSEN] = review.terms, review.seed


def report_button(dataset: Dataset, key: str = "shared_report") -> None:
    """The report is made only on a click. On any page it has the settings last chosen, so that it agrees with them."""
    review = Review(dataset.table, dataset.compute, *st.session_state.get(_CHOSEN, (Terms(), SEED.default)))
    st.download_button(
        "Download the report",
        download(lambda: render(review, dataset.title)),
        "forecastlab-report.html",
        "text/html",
        key=key,
        help="One HTML file with the answers, the leaderboard and the charts. It opens without a network.",
        on_click="ignore",
        type="primary",
        icon=":material/description:",
        disabled=dataset.table.forecasts.empty,
    )
