"""The facilitator's less frequent actions."""

from functools import partial

import streamlit as st

from forecastlab.checks import InputError
from forecastlab.ui.room import results
from forecastlab.ui.room.keyring import keep_key
from forecastlab.ui.room.live import act, revealed, store
from forecastlab.ui.room.lobby import LOBBY, USUAL_CLASS
from forecastlab.ui.text import literal, note
from forecastlab.workshop.credentials import as_typed, grouped
from forecastlab.workshop.queries import MAX_PARTICIPANTS
from forecastlab.workshop.views import Room

OUTCOMES = {1: "Yes", 0: "No"}


def toolbar(room: Room, key: str) -> None:
    with st.container(horizontal=True):
        if room.step:
            results.take_away(room, revealed(room))
        if st.button("Remove an entry", icon=":material/person_remove:"):
            _remove(room, key)
        if room.is_open and st.button("Add simulated people", icon=":material/smart_toy:"):
            _add_simulated(room, key)
        if st.button("The room's key", icon=":material/key:"):
            _key(room, key)
        if st.button("Delete", icon=":material/delete:"):
            _delete(room, key)


def outcomes(room: Room, key: str) -> None:
    def save(number: int, control: str, stored: int | None) -> None:
        try:
            store().set_outcomes(room.code, key, {number: st.session_state[control]})
        except InputError as error:
            st.session_state[control] = stored
            st.toast(literal(str(error)), icon=":material/error:")

    asked = zip(store().questions(room.code), store().outcomes(room.code, key), strict=True)
    for number, (text, outcome) in enumerate(asked, 1):
        control = f"outcome_{room.code}_{number}"
        st.segmented_control(
            literal(f"{number}. {text}"),
            list(OUTCOMES),
            default=outcome,
            format_func=OUTCOMES.__getitem__,
            key=control,
            on_change=partial(save, number, control, outcome),
            wrap=True,
        )


@st.dialog("Remove an entry")
def _remove(room: Room, key: str) -> None:
    names = {person.id: person.name for person in store().attendance(room.code, key)}
    chosen = st.selectbox("Whose entry?", names, None, names.__getitem__, key="to_remove")
    if st.button("Remove it and its answers", disabled=chosen is None) and chosen:
        act(partial(store().remove, room.code, key, chosen))


@st.dialog("Add simulated people")
def _add_simulated(room: Room, key: str) -> None:
    people = st.number_input("How many? Each answers every question.", 1, MAX_PARTICIPANTS, USUAL_CLASS)
    if st.button("Add them"):
        act(partial(store().add_simulated, room.code, key, people))


@st.dialog("The room's key")
def _key(room: Room, key: str) -> None:
    note(
        "Whoever has the key runs the room, so it is never shown on this screen. To use another device, open the "
        "room's link there, choose “I am the facilitator” and enter the key from this file."
    )
    text = f"forecastlab room {grouped(room.code)}\nFacilitator's key: {grouped(as_typed(key))}\n"
    st.download_button("Save the key file", lambda: text, f"room-{room.code}-key.txt", "text/plain", on_click="ignore")
    note("On a shared computer, save the key and then have this browser forget it.")
    if st.button("I have saved it: forget it here"):
        act(partial(keep_key, room.code, None))


@st.dialog("Delete this room?")
def _delete(room: Room, key: str) -> None:
    def delete() -> None:
        store().delete(room.code, key)
        keep_key(room.code, None)
        del st.query_params["room"]
        st.session_state.update(LOBBY)

    note("This erases the room, with every name and answer. It cannot be undone.")
    if st.button("Delete the room for good", type="primary"):
        act(delete)
