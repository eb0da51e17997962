"""What a download button is given."""

from collections.abc import Callable

import streamlit as st

from forecastlab.server.downloads import Content, made_in_turn
from forecastlab.server.host import slow_bytes
from forecastlab.ui.dataset import ON_SCREEN


def download(make: Callable[[], Content]) -> Callable[[], Content]:
    """The file is made on a click, which is slow work if the data set on screen is large."""
    dataset = st.session_state.get(ON_SCREEN)
    needs = slow_bytes(dataset.table) if dataset else 0
    return lambda: made_in_turn(make, needs)
