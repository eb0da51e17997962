"""A scene's work on the server: in bounded caches, in turns, and with its progress shown."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import streamlit as st

from forecastlab.core.tournament.tally import Progress
from forecastlab.records.analysis.crowd import MOST_ENTRIES
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.work import Host
from forecastlab.server.budget import BUDGET
from forecastlab.server.cache import ResultCache, shared_result, slow

LARGE_FROM_ROWS = min(BUDGET.file.forecasts // 10, 50_000)
SECONDS_BETWEEN_UPDATES = 0.2


class ServerHost(Host):
    def remembered(self, function: Callable[..., Any], *arguments: Hashable, **keywords: Hashable) -> Any:
        return shared_result(function, *arguments, **keywords)

    def results_of(self, table: ForecastTable) -> Callable[..., Any]:
        def run(function: Callable[..., Any], *arguments: Hashable) -> Any:
            with turn_for(table):
                return function(table, *arguments)

        return ResultCache(run, slow_bytes(table))

    @contextmanager
    def slow(self, message: str) -> Iterator[Progress]:
        """Each update of the bar also lets Streamlit drop a run that its visitor has moved on from."""
        bar, updated = None, time.monotonic()

        def update(done: float) -> None:
            nonlocal bar, updated
            if time.monotonic() - updated > SECONDS_BETWEEN_UPDATES:
                bar, updated = (bar or st).progress(done), time.monotonic()

        with slow(message):
            yield update
            if bar:
                bar.empty()


def turn_for(table: ForecastTable) -> AbstractContextManager[None]:
    """Work on a large table is slow work."""
    return slow("Working through the forecasts…", needs) if (needs := slow_bytes(table)) else nullcontext()


def slow_bytes(table: ForecastTable) -> int:
    """What work on it may take, or 0 if that is quick work."""
    rows = len(table.history)
    if table.changes_through_time:  # the crowd is combined anew at each update, for a tenth of a row's cost a member
        rows = max(rows, min(rows * len(table.history["forecaster"].cat.categories), MOST_ENTRIES) // 10)
    return BUDGET.job_bytes(rows) if rows >= LARGE_FROM_ROWS else 0
