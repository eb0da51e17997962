"""Taking forecasts that were made here to a file, or to the other pages."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from forecastlab.ui import navigation
from forecastlab.ui.sections import download_csv


def take_away(make_current: Callable[[], None], rows: Callable[[], pd.DataFrame], file_name: str) -> None:
    """`make_current` makes them the visitor's data set."""

    def explore(page: str) -> None:
        make_current()
        st.switch_page(st.Page(navigation.script(page)), query_params=navigation.data_query(page))

    download_csv("Download as CSV", rows, file_name)
    with st.popover("Explore this data", icon=":material/arrow_forward:"):
        for page in navigation.DATA_VIEWS:
            st.button(navigation.PAGES[page].title, type="tertiary", on_click=explore, args=(page,))
