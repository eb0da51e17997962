"""Bounded caching, and a limit on how much slow work runs at once."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import ParamSpec, TypeVar

import cachetools
import pandas as pd
import streamlit as st

from forecastlab.checks import InputError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MOST_ENTRIES = 128
BYTES_AN_ENTRY = 20_000_000
MOST_SLOW_JOBS = 2
LONGEST_WAIT_SECONDS = 20

_slow_jobs = threading.BoundedSemaphore(MOST_SLOW_JOBS)
_this_thread = threading.local()


def cached(function: Callable[Arguments, Result], most: int = MOST_ENTRIES) -> Callable[Arguments, Result]:
    """Remember the latest results. Callers who want the same one wait for the first to work it out.

    At module level this shares them among all visitors: never give it a visitor's data, and never change a result.
    Streamlit's own caches keep a lock for every key that they have ever seen, so links could grow them without end.
    """
    return cachetools.cached(cachetools.LRUCache(most, _entries_worth), condition=threading.Condition())(function)


def _entries_worth(result: object) -> int:
    """A leaderboard of a million people must not count as just one entry."""
    return 1 + (int(result.memory_usage().sum()) // BYTES_AN_ENTRY if isinstance(result, pd.DataFrame) else 0)


@contextmanager
def slow(message: str = "") -> Iterator[None]:
    """Show progress, and take turns with other slow work so that memory is bounded and quick pages stay quick."""
    if getattr(_this_thread, "has_turn", False):
        yield
        return
    with st.spinner(message, show_time=True) if message else nullcontext():
        if not _slow_jobs.acquire(timeout=LONGEST_WAIT_SECONDS):
            raise InputError("The server is busy with other large jobs. Try again in a moment.")
        _this_thread.has_turn = True
        try:
            # Touching the state lets Streamlit stop a run that its visitor has moved on from while it waited.
            st.session_state.get("view")
            yield
        finally:
            _this_thread.has_turn = False
            _slow_jobs.release()
