"""Uploads stay in memory, and all visitors' uploads together stay within a bound."""

import asyncio
import gc
import threading
import time
from weakref import WeakKeyDictionary

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from forecastlab.core.checks import InputError
from forecastlab.records.table import ForecastTable
from forecastlab.server.budget import BUDGET
from forecastlab.server.internals import (
    close_abandoned_visits,
    keep_uploads_in_memory,
    limit_uploads,
    unclaimed_upload_bytes,
)
from forecastlab.server.machine import MEGABYTE
from forecastlab.server.turns import LONGEST_WAIT_SECONDS

SMALL_BYTES = MEGABYTE
SHARE_FOR_LARGE = 0.85
"""Large files leave the rest of the room to small ones, so that a few visitors cannot shut out a class."""
FULL = (
    "This server is holding as many visitors' files as it has room for. Try again in a few minutes, try a smaller "
    "file, or run forecastlab on your own computer."
)

_held: WeakKeyDictionary[object, int] = WeakKeyDictionary()
_lock = threading.Lock()
keep_uploads_in_memory()


class NoRoomError(InputError):
    """The fault is not the file's."""


def reserve(holder: object, size: int, instead_of: object = None) -> None:
    """Count this many bytes for as long as the holder lives, or refuse."""

    def fits() -> bool:
        sizes = [size, *(held for other, held in _held.items() if other is not holder and other is not instead_of)]
        large = sum(each for each in sizes if each > SMALL_BYTES)
        return sum(sizes) <= BUDGET.held and large <= SHARE_FOR_LARGE * BUDGET.held

    with _lock:
        if not fits():
            gc.collect()  # the state of visitors who have left can linger in cycles
        if not fits():
            raise NoRoomError(FULL)
        _held[holder] = size
        if instead_of is not None:
            _held.pop(instead_of, None)


def check_names(table: ForecastTable) -> None:
    """The limits that only the analysis needs, which reading does not."""
    more = "On a computer with more memory, forecastlab takes more."
    if (people := len(table.history["forecaster"].cat.categories)) > BUDGET.forecasters:
        raise InputError(f"The file has {people:,} forecasters, and the limit here is {BUDGET.forecasters:,}. {more}")
    words = (column.cat.categories for _, column in table.history.select_dtypes("category").items())
    if sum(each.array.nbytes for each in words) > BUDGET.text_megabytes * MEGABYTE:
        raise InputError(f"The file's names and questions pass the limit here of {BUDGET.text_megabytes} MB. {more}")


def _is_crowded() -> bool:
    with _lock:
        return sum(_held.values()) + unclaimed_upload_bytes() > BUDGET.held / 4


class UploadGate:
    """Middleware that bounds the files which are still on their way to a page, where `reserve` cannot see them."""

    def __init__(self, app: ASGIApp, state_key: str) -> None:
        """A visitor's state holds their file under `state_key`."""
        self.app, self.state_key, self.in_transit = app, state_key, 0
        limit_uploads(BUDGET.file.megabytes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)
        length = Headers(scope=scope).get("content-length", "")
        most = BUDGET.file.megabytes * MEGABYTE
        size = min(int(length), most) if length.isdecimal() else most
        if _is_crowded():
            close_abandoned_visits(self.state_key)
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while self.in_transit + unclaimed_upload_bytes() + size > BUDGET.arriving:
            if time.monotonic() >= deadline:
                return await PlainTextResponse(FULL, 503)(scope, receive, send)
            await asyncio.sleep(0.05)
        self.in_transit += size
        try:
            return await self.app(scope, receive, send)
        finally:
            self.in_transit -= size
