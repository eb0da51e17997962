"""What all the views of a room share: the store, what is worked out from it, and acting on it."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import cachetools
import pandas as pd
import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.scenes.workshop.quiz_ranges import ranges_in_review
from forecastlab.ui.text import problem
from forecastlab.workshop.database import default_path
from forecastlab.workshop.reveal import RangeReveal, Reveal, work_out
from forecastlab.workshop.rooms import Rooms
from forecastlab.workshop.views import OF_RANGES, QUIZ, Asked, Guesses, Room, Round

Shared = TypeVar("Shared", bound=Callable[..., Any])
REFUSAL = "room_refusal"


def _shared(function: Shared) -> Shared:
    """For what everyone in a room may see, and its phones all ask for at once. A deleted room's is gone in an hour."""
    return cast(Shared, cachetools.cached(cachetools.TTLCache(64, 3600), condition=threading.Condition())(function))


def store() -> Rooms:
    return _store(default_path())


@st.cache_resource(show_spinner=False, on_release=lambda rooms: rooms.database.close())
def _store(path: Path) -> Rooms:
    return Rooms(path)


def questions(room: Room) -> list[Asked]:
    return _questions(room.code, room.current, room.round.revision)


def revealed(room: Room, which: Round) -> Reveal | RangeReveal | None:
    return _revealed(room.code, which.number, which.revision, which.activity) if which.step else None


def guesses(room: Room) -> Guesses:
    return _guesses(room.code, room.current, room.revision)


@_shared
def _questions(code: str, number: int, revision: int) -> list[Asked]:
    return store().questions(code, number)


@_shared
def _revealed(code: str, number: int, revision: int, activity: str) -> Reveal | RangeReveal | None:
    if (results := store().results(code, number)) is None:
        return None
    _ = results.second_thoughts  # once, here, where the other phones wait their turn
    if activity in OF_RANGES:
        return RangeReveal(results)
    reveal = work_out(results)
    _ = reveal.people, activity == QUIZ and reveal.tallies
    return reveal


@_shared
def _guesses(code: str, number: int, revision: int) -> Guesses:
    return store().guesses(code, number)


@_shared
def in_review(reveal: RangeReveal) -> tuple[pd.DataFrame, list[str]]:
    """Everyone's at once, which takes a fraction of the time of each phone's in turn."""
    return ranges_in_review(reveal.ranges)


def act(action: Callable[[], object]) -> None:
    """Do it and draw the page afresh, or say why not."""
    try:
        action()
    except InputError as error:
        problem(str(error))
    else:
        st.rerun()


def attempt(action: Callable[[], object]) -> None:
    """The same for a widget's callback, which acts on the room as it was drawn. The control bar says why not."""
    try:
        action()
    except InputError as error:
        st.session_state[REFUSAL] = str(error)
