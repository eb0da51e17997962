"""The parts that every view is made of."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecastlab.charts.style import CONFIG
from forecastlab.checks import InputError
from forecastlab.reading.export import to_csv
from forecastlab.ui.text import note, problem

MOST_ROWS_SHOWN = 2_000


def views(by_title: Mapping[str, Callable[[], None]]) -> None:
    """Tabs of which only the open one is computed. Its title is in the URL."""
    for tab, draw in zip(st.tabs(list(by_title), key="view", bind="query-params"), by_title.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    draw()
                except InputError as error:
                    problem(str(error))


def stage() -> tuple[DeltaGenerator, DeltaGenerator]:
    """Room for a result, and for its controls: beside it on a laptop, under it on a phone."""
    result, controls = st.columns([5, 2], gap="large")
    return result, controls


def more_settings() -> DeltaGenerator:
    return st.expander("More settings", icon=":material/tune:", type="compact")


def chart(figure: go.Figure, alt: str, **options: Any) -> Any:
    """`alt` says what the chart shows, for those who cannot see it."""
    return st.plotly_chart(figure, config=CONFIG, alt=alt, **options)


def table(frame: pd.DataFrame, alt: str) -> None:
    shown = frame.head(MOST_ROWS_SHOWN)
    # A category would send every name it knows along with the few rows shown.
    shown = shown.astype(dict.fromkeys(shown.select_dtypes("category"), "str"))
    st.dataframe(shown, hide_index=True, height=min(280, 38 + 35 * len(shown)), alt=alt)
    if len(frame) > len(shown):
        note(f"The first {len(shown):,} of {len(frame):,} rows.")


def download_csv(label: str, frame: Callable[[], pd.DataFrame], file_name: str) -> None:
    """The frame is made only on a click, where the visitor's state is out of reach."""
    st.download_button(
        label, lambda: to_csv(frame()), file_name, "text/csv", on_click="ignore", icon=":material/download:"
    )


def details(method: str, data: Callable[[], pd.DataFrame], code: str = "") -> None:
    """Folded away, and built only once opened: the method in Markdown, the chart as a table, and Python to redo it."""
    fold = st.expander("Method, data and code", icon=":material/functions:", key="details", on_change="rerun")
    if not fold.open:
        return
    with fold:
        st.markdown(method)
        frame = data()
        table(frame, "The chart's data")
        download_csv("Download this data as CSV", lambda: frame, "forecastlab-chart.csv")
        if code:
            st.code(f"import forecastlab as fl\n\n{code}", wrap_lines=True)
