"""How large a simulation a page will run, and the progress bar that a long one shows."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.tally import Progress, unwatched
from forecastlab.server.cache import slow

Result = TypeVar("Result")

MOST_FORECASTS = 3_000_000
"""Contestants × questions. A view that does more with each forecast allows fewer."""
SECONDS_BETWEEN_UPDATES = 0.2


def allowed(field: Field, most_forecasts: int) -> int:
    """Errors that are both shared and of any size take five times as long to draw."""
    return most_forecasts // 5 if field.shared_error and field.error_model != "plus_minus" else most_forecasts


def load(field: Field, most_forecasts: int = MOST_FORECASTS) -> float:
    """The field's size as a share of the limit. Past the limit it is refused."""
    forecasts, limit = field.contestants * field.questions, allowed(field, most_forecasts)
    if forecasts > limit:
        raise InputError(
            f"With these settings, contestants × questions can be at most {limit:,}; got {field.contestants:,} × "
            f"{field.questions:,} = {forecasts:,}. Choose fewer contestants or questions. "
            "The Python package has no limit."
        )
    return forecasts / limit


def slow_if_large(simulate: Callable[..., Result]) -> Callable[..., Result]:
    """A simulation of a field, which takes a slow turn if the field is past a tenth of the limit."""

    def in_turn(field: Field, *arguments: Any) -> Result:
        with slow() if load(field) > 0.1 else nullcontext():
            return simulate(field, *arguments)

    return in_turn


@contextmanager
def progress_bar(message: str, *, needed: bool = True) -> Iterator[Progress]:
    """Each update also lets Streamlit drop a run that its visitor has moved on from."""
    if not needed:
        yield unwatched
        return
    with slow(message):
        bar, updated = st.empty(), time.monotonic()

        def update(done: float) -> None:
            nonlocal updated
            if time.monotonic() - updated > SECONDS_BETWEEN_UPDATES:
                bar.progress(done)
                updated = time.monotonic()

        yield update
        bar.empty()
