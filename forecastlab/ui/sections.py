"""The parts that every view is made of."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.export.spreadsheet import to_csv
from forecastlab.scenes.settings import Choice, Values
from forecastlab.scenes.style import CONFIG, Figure
from forecastlab.ui import url
from forecastlab.ui.copying import copyable
from forecastlab.ui.download import download
from forecastlab.ui.settings import assign, value_of, visitor
from forecastlab.ui.text import note, problem

MOST_ROWS_SHOWN = 2_000
VIEW = "view"


def views(by_title: Mapping[str, Callable[[], None]]) -> None:
    """Tabs of which only the open one is computed. Its title is in the URL."""
    with open_tab({title: [title] for title in by_title}) as title:
        by_title[title]()


@contextmanager
def open_tab(tabs: Mapping[str, Sequence[str]], moved: Mapping[str, str] | None = None) -> Iterator[str]:
    """Draw tabs that each hold the views with these titles. Enters the open tab, and gives its open view's title.

    `moved` gives the view that each former one has become part of.
    """
    titles = {title: title for group in tabs.values() for title in group}
    linked = (moved or {}).get("".join(visitor().texts(VIEW)))
    title = linked or value_of(Choice(VIEW, "View", next(iter(titles)), None, titles))
    label = next(label for label, group in tabs.items() if title in group)
    if st.session_state.get(VIEW, label) != label:
        st.session_state[VIEW] = label
    drawn = st.tabs(list(tabs), default=label, key=VIEW, on_change=lambda: open_view(tabs[st.session_state[VIEW]][0]))
    with drawn[list(tabs).index(label)]:
        try:
            yield title
        except InputError as error:
            problem(str(error))


def open_view(title: str | None, values: Values | None = None) -> None:
    """Go to these settings, and to another view of this page if one is named. Call it from a widget's callback."""
    if title:
        url.write({VIEW: [title]})
    assign(values or {})


class _Unchecked(go.Figure):
    """Streamlit would have Plotly check a plain dict, which costs more than the rest of a page. The tests check."""

    def __init__(self, figure: Figure) -> None:
        object.__setattr__(self, "figure", figure)

    def to_dict(self) -> Figure:
        return vars(self)["figure"]


def chart(figure: Figure, alt: str, **options: Any) -> Any:
    """`alt` says what the chart shows, for those who cannot see it."""
    return st.plotly_chart(_Unchecked(figure), config=CONFIG, alt=alt, **options)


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
        label, download(lambda: to_csv(frame())), file_name, "text/csv", on_click="ignore", icon=":material/download:"
    )


def details(method: str, data: Callable[[], pd.DataFrame], code: str = "", drawing: Callable[[], str] = str) -> None:
    """Folded away, and built only once opened: the method in Markdown, the chart as a table, and Python for both."""
    fold = st.expander("Method, data and code", icon=":material/functions:", key="details", on_change="rerun")
    if not fold.open:
        return
    with fold:
        st.markdown(method)
    # The player hides this part while it moves, as it describes the frame where it last stopped.
    with fold, st.container(key="numbers"):
        frame = data()
        table(frame, "The chart's data")
        download_csv("Download this data as CSV", lambda: frame, "forecastlab-chart.csv")
        if code:
            copyable(f"import forecastlab as fl\n\n{code}\n\n{drawing()}".strip(), "code", "python")
