"""Bounded caching, and a limit on how much slow work runs at once."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ParamSpec, TypeVar, cast

import streamlit as st

from forecastlab.checks import InputError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MOST_ENTRIES = 128
MOST_SLOW_JOBS = 2
LONGEST_WAIT_SECONDS = 20

_slow_jobs = threading.BoundedSemaphore(MOST_SLOW_JOBS)
_this_thread = threading.local()


def cached(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Share a small result among all visitors. Never give it a visitor's data, and never change what it returns."""
    return cast(Callable[Arguments, Result], st.cache_resource(max_entries=MOST_ENTRIES, show_spinner=False)(function))


@contextmanager
def slow(message: str) -> Iterator[None]:
    """Show progress, and take turns with other slow work so that memory is bounded and quick pages stay quick."""
    if getattr(_this_thread, "has_turn", False):
        yield
        return
    with st.spinner(message, show_time=True):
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
