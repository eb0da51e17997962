"""What a download button is given."""

from collections.abc import Callable

import streamlit as st

from forecastlab.server.budget import SIMULATION_BYTES
from forecastlab.server.downloads import Content, made_in_turn
from forecastlab.server.host import slow_bytes
from forecastlab.ui.dataset import ON_SCREEN


def download(make: Callable[[], Content], is_slow: bool = False) -> Callable[[], Content]:
    """The file is made on a click, which is always slow work if the data set on screen is large."""
    dataset = st.session_state.get(ON_SCREEN)
    needs = max(slow_bytes(dataset.table) if dataset else 0, SIMULATION_BYTES * is_slow)
    return lambda: made_in_turn(make, needs)
