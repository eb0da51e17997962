"""A room's link leads here, and on to the facilitator's view or a participant's, by what the browser holds."""

from contextlib import suppress
from html import escape

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.ui.assets import asset
from forecastlab.ui.room import facilitator, keeper, news, participant
from forecastlab.ui.room.keyring import Keyring, keep_key, keyring
from forecastlab.ui.room.live import act, store
from forecastlab.ui.room.lobby import enter, join_by_code, leave
from forecastlab.ui.room.tools import TAKING_PART
from forecastlab.ui.settings import control, value_of
from forecastlab.ui.text import note, problem
from forecastlab.workshop.credentials import as_typed
from forecastlab.workshop.queries import NoSuchRoom
from forecastlab.workshop.views import Room

STYLE = f"<style>{asset('room/room.css')}</style>"


def room_view(code: str) -> None:
    st.html(STYLE)
    if (held := keyring()) is None:
        return
    key = held.keys.get(code := as_typed(code), "")
    try:
        if (runs_it := store().is_key(code, key)) and st.session_state.get("renewed") != code:
            st.session_state["renewed"] = code
            with suppress(InputError):  # a store that cannot be written can still be read
                store().renew(code, key)
        room = store().room(code)
    except InputError as error:
        _missing(code, held, error)
        return
    if runs_it and not value_of(TAKING_PART):
        facilitator.view(room, key, held.token)
        return
    with st.container(key="phone"):
        st.html(f"<h1>{escape(room.title)}</h1>")
        participant.view(store(), room.code, held.token)
        if runs_it:
            control(TAKING_PART)
        else:
            _take_over(room)


def _missing(code: str, held: Keyring, error: InputError) -> None:
    copy = keeper.kept_copy(code) if code in held.keys and isinstance(error, NoSuchRoom) else b""
    if copy is None:
        note("Bringing the room back from this browser's copy…")
        return
    if copy:
        act(lambda: enter(keeper.restore(copy, held.keys[code], held.token, by_hand=False), held.keys[code]))
    elif isinstance(error, NoSuchRoom):
        problem(
            f"{error} If the code is right, the room was erased or the server has forgotten it. A forgotten room "
            "returns when its facilitator opens it, and this page then carries on by itself."
        )
    else:
        problem(str(error))
    st.fragment(_redraw_if_back, run_every=news.ASK_SECONDS)(code)
    join_by_code()
    st.button("Back to the workshop", icon=":material/arrow_back:", type="tertiary", on_click=leave)


def _redraw_if_back(code: str) -> None:
    with suppress(InputError):
        store().room(code)
        st.rerun()


def _take_over(room: Room) -> None:
    def use(key: str) -> None:
        if not store().is_key(room.code, key):
            raise InputError("That is not this room's key.")
        keep_key(room.code, as_typed(key))

    with st.expander("I am the facilitator", type="compact"), st.form("take_over", clear_on_submit=True, border=False):
        key = st.text_input("The key from the room's key file", type="password", max_chars=60, autocomplete="off")
        if st.form_submit_button("Run the room here", key="onward_take_over"):
            act(lambda: use(key))
