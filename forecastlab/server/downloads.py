"""Files that are made on a click. Streamlit would make any number at once, and keep them all."""

import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from forecastlab.server.budget import BUDGET
from forecastlab.server.internals import (
    SECONDS_TO_FETCH,
    download_bytes,
    drop_old_downloads,
    keep_downloads_until_fetched,
)
from forecastlab.server.process import tidy
from forecastlab.server.turns import quick_turn, slow_turn

Content = TypeVar("Content", str, bytes)

_one_at_a_time = threading.Lock()
keep_downloads_until_fetched()


def made_in_turn(make: Callable[[], Content], needs: int) -> Content:
    """Once earlier files have left room, and in a slow turn if it `needs` any bytes."""
    with slow_turn(needs) if needs else nullcontext(), _one_at_a_time:
        deadline = time.monotonic() + SECONDS_TO_FETCH
        while download_bytes() > BUDGET.downloads and time.monotonic() < deadline:
            time.sleep(0.05)
            drop_old_downloads()
        tidy()
        with quick_turn():
            return make()
