"""What all the views of a room share: the store, the reveal, and noticing that the room has moved on."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from forecastlab.analysis.reveal import Reveal, work_out
from forecastlab.checks import InputError
from forecastlab.ui.text import problem
from forecastlab.workshop.database import StoreError, default_path
from forecastlab.workshop.queries import NoSuchRoom
from forecastlab.workshop.rooms import Rooms
from forecastlab.workshop.views import Room

POLL_SECONDS = 2
ANSWERING_POLL_SECONDS = 6
"""While people answer, the server is at its busiest and each answer brings news of a close anyway."""


def store() -> Rooms:
    return _store(default_path())


@st.cache_resource(show_spinner=False, on_release=lambda rooms: rooms.database.close())
def _store(path: Path) -> Rooms:
    return Rooms(path)


def revealed(room: Room) -> Reveal:
    return _revealed(room.code, room.revision)


@st.cache_resource(max_entries=32, ttl=3600, show_spinner="Working out the results…")
def _revealed(code: str, revision: int) -> Reveal:
    return work_out(store().results(code))


def act(action: Callable[[], object]) -> None:
    """Do it and draw the page afresh, or say why not."""
    try:
        action()
    except InputError as error:
        problem(str(error))
    else:
        st.rerun()


def watch(look: Callable[[], object], drawn: object, every: float = POLL_SECONDS) -> None:
    """Redraw the page when `look` gives something other than what was drawn. Until then it draws nothing."""
    st.fragment(_redraw_if_changed, run_every=every)(look, drawn)


def _redraw_if_changed(look: Callable[[], object], drawn: object) -> None:
    try:
        if look() != drawn:
            st.rerun()
    except NoSuchRoom:
        st.rerun()
    except StoreError:
        pass  # the next look may fare better
