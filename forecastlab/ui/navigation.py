"""The pages, and links between them."""

from copy import copy
from functools import cache
from typing import Any

import streamlit as st

from forecastlab.scenes import settings
from forecastlab.scenes.pages import PAGES
from forecastlab.scenes.whose import FORECASTERS
from forecastlab.server.dashboard_folder import DASHBOARD
from forecastlab.ui import url

DATA_VIEWS = {
    "your_forecasts": "Leaderboard",
    "calibration": "The curve",
    "aggregators": "On a data set",
    "subjective_scores": "Score map",
}
"""The view of each page that shows a data set best."""


def data_query(name: str) -> dict[str, str]:
    """The query that opens a page on the visitor's data set, rather than on a made-up example."""
    made_up_first = name in ("calibration", "subjective_scores")
    return settings.query({FORECASTERS: "data"} if made_up_first else {}, DATA_VIEWS[name])


def script(name: str) -> str:
    return str(DASHBOARD / "pages" / f"{name}.py")


@cache
def _pages() -> list[Any]:
    return [st.Page(script(name), title=info.title, default=name == "home") for name, info in PAGES.items()]


def run_current_page() -> None:
    pages = list(map(copy, _pages()))  # making one looks at the disk, and running one changes it
    current = st.navigation(pages, position="hidden" if st.context.is_embedded else "top")
    url.follow(current.title)
    current.run()


def link(name: str, label: str | None = None, query: dict[str, str] | None = None) -> None:
    """A way to another page that keeps the visitor's data. `settings.query` makes the query."""
    label = label or f"Open {PAGES[name].title}"
    st.page_link(script(name), label=label, icon=":material/arrow_forward:", icon_position="right", query_params=query)
