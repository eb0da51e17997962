"""The one click from made-up forecasters to real ones."""

import streamlit as st

from forecastlab.ui.data.choice import choose
from forecastlab.ui.settings import Values, assign


def offer_real_forecasters(record: str, settings: Values) -> None:
    """A button that opens this public record, with the settings that put it on screen."""

    def open_record() -> None:
        choose(record)
        assign(settings)

    st.button(
        "Show real forecasters", icon=":material/public:", width="stretch", key="onward_real", on_click=open_record
    )
