"""Ways to take the results away, and to see the same data on the other pages."""

import re

import streamlit as st

from forecastlab.report.web_page import render
from forecastlab.ui.dataset import Dataset
from forecastlab.ui.navigation import link
from forecastlab.ui.sections import download_csv
from forecastlab.ui.your_forecasts.settings import review_of

OTHER_PAGES = {
    "calibration": "See each calibration curve",
    "aggregators": "Try every way to combine them",
    "subjective_scores": "See what these scores mean",
}


def view(dataset: Dataset) -> None:
    review = review_of(dataset)
    with st.container(horizontal=True, vertical_alignment="center"):
        report_button(dataset, key="report")
        download_csv("Leaderboard as CSV", lambda: review.leaderboard, "leaderboard.csv")
        for name, label in OTHER_PAGES.items():
            link(name, label)


def report_button(dataset: Dataset, key: str = "shared_report") -> None:
    """The report is made only on a click. It needs a question with an outcome."""
    review = review_of(dataset)

    def report() -> str:
        credit = re.sub(r"\[(.+?)\]\((.+?)\)", r"\1 (\2)", dataset.description)
        return render(review, dataset.title, credit)

    st.download_button(
        "Download the report",
        report,
        "forecastlab-report.html",
        "text/html",
        key=key,
        help="One HTML file with the answers, the leaderboard and the charts. It opens without a network.",
        on_click="ignore",
        type="primary",
        icon=":material/description:",
        disabled=dataset.table.forecasts.empty,
    )
