"""Uploads stay in memory, and all visitors' uploads together stay within a bound."""

import gc
import threading
from weakref import WeakKeyDictionary

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from forecastlab.checks import InputError
from forecastlab.reading.limits import MAX_BYTES
from forecastlab.ui.internals import unclaimed_upload_bytes

MOST_HELD_BYTES = 6 * MAX_BYTES
MOST_ARRIVING_BYTES = 3 * MAX_BYTES
FULL = (
    "This server is holding as many visitors' files as it has room for. Try again in a few minutes, try a smaller "
    "file, or run forecastlab on your own computer."
)

_held: WeakKeyDictionary[object, int] = WeakKeyDictionary()
_lock = threading.Lock()


def reserve(holder: object, size: int, instead_of: object = None) -> None:
    """Count this many bytes for as long as the holder lives, or refuse."""

    def fits() -> bool:
        others = sum(held for other, held in _held.items() if other is not holder and other is not instead_of)
        return others + size <= MOST_HELD_BYTES

    with _lock:
        if not fits():
            gc.collect()  # the state of visitors who have left can linger in cycles
        if not fits():
            raise InputError(FULL)
        _held[holder] = size
        if instead_of is not None:
            _held.pop(instead_of, None)


class UploadGate:
    """Middleware that bounds the files which are still on their way to a page, where `reserve` cannot see them."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.in_transit = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)
        length = Headers(scope=scope).get("content-length", "")
        size = min(int(length), MAX_BYTES) if length.isdecimal() else MAX_BYTES
        if self.in_transit + unclaimed_upload_bytes() + size > MOST_ARRIVING_BYTES:
            return await PlainTextResponse(FULL, 503)(scope, receive, send)
        self.in_transit += size
        try:
            return await self.app(scope, receive, send)
        finally:
            self.in_transit -= size
