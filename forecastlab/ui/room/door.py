"""A room's link leads here, and on to the facilitator's view or a participant's, by what the browser holds."""

from html import escape

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.ui import navigation
from forecastlab.ui.assets import asset
from forecastlab.ui.room import facilitator, participant
from forecastlab.ui.room.keyring import keep_key, keyring
from forecastlab.ui.room.live import act, store
from forecastlab.ui.room.lobby import LOBBY, join_by_code
from forecastlab.ui.room.tools import TAKING_PART
from forecastlab.ui.settings import control, value_of
from forecastlab.ui.text import problem
from forecastlab.workshop.credentials import as_typed
from forecastlab.workshop.views import Room

STYLE = f"<style>{asset('room/room.css')}</style>"


def room_view(code: str) -> None:
    st.html(STYLE)
    if (held := keyring()) is None:
        return
    try:
        room = store().room(as_typed(code))
    except InputError as error:
        problem(str(error))
        join_by_code()
        navigation.link("workshop", "Back to the workshop", LOBBY)
        return

    key = held.keys.get(room.code, "")
    runs_it = store().is_key(room.code, key)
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


def _take_over(room: Room) -> None:
    def use(key: str) -> None:
        if not store().is_key(room.code, key):
            raise InputError("That is not this room's key.")
        keep_key(room.code, key)

    with st.expander("I am the facilitator", type="compact"), st.form("take_over", clear_on_submit=True, border=False):
        key = st.text_input("The key from the room's key file", type="password", max_chars=60, autocomplete="off")
        if st.form_submit_button("Run the room here", key="onward_take_over"):
            act(lambda: use(key))
