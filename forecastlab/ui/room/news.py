"""Noticing that a room has moved on. Were 500 phones to ask for themselves, the server would do little else."""

import gc
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from forecastlab.workshop.database import StoreError
from forecastlab.workshop.queries import NoSuchRoom
from forecastlab.workshop.rooms import Rooms
from forecastlab.workshop.views import Room

LOOK_SECONDS = 0.1
TURN_SECONDS = 0.005
RENEW_SECONDS = 20
"""A phone redraws itself this often in any case. One that stops doing so is forgotten."""
ASK_SECONDS = 2
"""How often a phone asks for itself, if the server has no way to wake it."""


class Listener(NamedTuple):
    revision: int
    wake: Callable[[], None]
    since: float


_listeners: dict[tuple[Rooms, str], dict[str, Listener]] = {}
"""By store and room, then by visitor. Each room has a thread for as long as it is here."""
_lock = threading.Lock()
_heard = threading.Condition(_lock)


def listen(rooms: Rooms, drawn: Room, visitor: str, wake: Callable[[], None]) -> None:
    """Call `wake` once, when the room is no longer as drawn. The change may come from another process."""
    with _lock:
        _heard.notify_all()
        if (rooms, drawn.code) not in _listeners:
            threading.Thread(target=_watch, args=(rooms, drawn.code), daemon=True).start()
        _listeners.setdefault((rooms, drawn.code), {})[visitor] = Listener(drawn.revision, wake, time.monotonic())


def revision(rooms: Rooms, code: str) -> float:
    try:
        return rooms.room(code).revision
    except NoSuchRoom:
        return float("inf")
    except StoreError:
        return -1  # the next look may fare better


def _watch(rooms: Rooms, code: str) -> None:
    while True:
        time.sleep(LOOK_SECONDS)
        latest = revision(rooms, code)
        with _lock:
            listeners, forgotten = _listeners[rooms, code], time.monotonic() - 3 * RENEW_SECONDS
            behind = [each for each in listeners.values() if each.revision < latest]
            waiting = {who: each for who, each in listeners.items() if each.revision >= latest}
            _listeners[rooms, code] = {who: each for who, each in waiting.items() if each.since > forgotten}
            if done := not _listeners[rooms, code]:
                del _listeners[rooms, code]
        if behind:
            _wake_in_turn(behind)
        if done:
            return


def _wake_in_turn(listeners: list[Listener]) -> None:
    """Each as an earlier one listens again. Hundreds of threads at once would mostly fight over the interpreter."""
    gc.disable()  # a full collection stops every phone, and can wait these few seconds
    try:
        for each in listeners:
            with _heard:
                each.wake()
                _heard.wait(TURN_SECONDS)
    finally:
        gc.enable()
