"""The pages, and links between them."""

from typing import NamedTuple

import streamlit as st

from forecastlab.dashboard_folder import DASHBOARD


class PageInfo(NamedTuple):
    title: str
    question: str


PAGES = {
    "home": PageInfo("Home", "“70% chance of rain.” Was that a good forecast? Start with any question."),
    "subjective_scores": PageInfo("Subjective Score Explorer", "What does a score mean?"),
    "calibration": PageInfo("Calibration Plots", "When a forecaster says 70%, does it happen 70% of the time?"),
    "aggregators": PageInfo("Aggregator Playground", "How should many forecasts be combined into one?"),
    "tournament": PageInfo("Tournament Paradox", "Was the winner skilled, or lucky?"),
    "your_forecasts": PageInfo("Your forecasts", "Bring a file and get four plain answers."),
    "workshop": PageInfo("Workshop", "Short lessons, and a live room where a class tries it for themselves."),
}
DATA_VIEWS = {
    "your_forecasts": "Leaderboard",
    "calibration": "The curve",
    "aggregators": "On a data set",
    "subjective_scores": "Score map",
}
"""The view of each page that shows a data set best."""


def script(name: str) -> str:
    return str(DASHBOARD / "pages" / f"{name}.py")


def run_current_page() -> None:
    pages = [st.Page(script(name), title=info.title, default=name == "home") for name, info in PAGES.items()]
    st.navigation(pages, position="hidden" if st.context.is_embedded else "top").run()


def link(name: str, label: str | None = None, query: dict[str, str] | None = None) -> None:
    """A way to another page that keeps the visitor's data. `settings.query` makes the query."""
    label = label or f"Open {PAGES[name].title}"
    st.page_link(script(name), label=label, icon=":material/arrow_forward:", icon_position="right", query_params=query)
