"""Ways to take the results away."""

import streamlit as st

from forecastlab.export.web_page import render
from forecastlab.scenes.dataset import Dataset
from forecastlab.ui.download import download
from forecastlab.ui.sections import download_csv
from forecastlab.ui.your_forecasts.settings import last_review


def view(dataset: Dataset) -> None:
    review = last_review(dataset)
    report_button(dataset, key="report")
    download_csv(
        f"{'Scores' if review.is_personal else 'Leaderboard'} as CSV", lambda: review.leaderboard, "leaderboard.csv"
    )


def report_button(dataset: Dataset, key: str = "shared_report") -> None:
    """The report is made only on a click. It needs a question with an outcome."""
    review = last_review(dataset)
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
