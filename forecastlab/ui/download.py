"""Files that are made on a click. Streamlit would make any number at once, and keep them all."""

import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

import streamlit as st

from forecastlab.server.budget import BUDGET
from forecastlab.server.heap import tidy
from forecastlab.server.internals import SECONDS_TO_FETCH, download_bytes, drop_old_downloads
from forecastlab.server.turns import quick_turn, slow_turn
from forecastlab.ui.dataset import ON_SCREEN, slow_bytes

Content = TypeVar("Content", str, bytes)

_downloads = threading.Lock()


def download(make: Callable[[], Content]) -> Callable[[], Content]:
    """For a download button. Files are made one at a time, in a slow turn if the data set on screen is large."""
    dataset = st.session_state.get(ON_SCREEN)
    needs = slow_bytes(dataset.table) if dataset else 0

    def in_turn() -> Content:
        with slow_turn(needs) if needs else nullcontext(), _downloads:
            deadline = time.monotonic() + SECONDS_TO_FETCH
            while download_bytes() > BUDGET.downloads and time.monotonic() < deadline:
                time.sleep(0.05)
                drop_old_downloads()
            tidy()
            with quick_turn():
                return make()

    return in_turn
