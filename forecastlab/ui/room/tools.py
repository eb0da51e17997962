"""The facilitator's less frequent actions."""

from functools import partial

import streamlit as st

from forecastlab.scenes.settings import Choice
from forecastlab.ui.room import lesson, results
from forecastlab.ui.room.invitation import invitation
from forecastlab.ui.room.keyring import keep_key
from forecastlab.ui.room.live import act, attempt, questions, revealed, store
from forecastlab.ui.room.lobby import USUAL_CLASS, leave
from forecastlab.ui.sections import download_csv
from forecastlab.ui.settings import control
from forecastlab.ui.text import literal, note
from forecastlab.workshop.credentials import as_typed, grouped
from forecastlab.workshop.queries import MAX_PARTICIPANTS
from forecastlab.workshop.views import Room

TAKING_PART = Choice("as", "View as", False, None, {False: "Facilitator", True: "Participant"})
OUTCOMES = {"Yes": 1, "No": 0, "Not scored": None}


def toolbar(room: Room, key: str) -> None:
    dialogs = [
        ("Invite", "qr_code", _invite),
        ("Remove an entry", "person_remove", _remove),
        ("Add simulated people", "smart_toy", _add_simulated),
        ("Save the room", "save", _save),
        ("Delete", "delete", _delete),
    ]
    with st.container(horizontal=True, key="onward_tools", gap="xsmall"):
        if room.round.step and room.round.is_guess:
            lesson.download(room)
        elif room.round.step and (reveal := revealed(room, room.round)):
            results.data_buttons(room, reveal)
        elif not room.round.is_open:
            closed = partial(store().closed_round, room.code, key, room.current)
            download_csv("Download as CSV", lambda: closed().export(), results.file_name(room))
        for label, icon, dialog in dialogs:
            if st.button(label, icon=f":material/{icon}:"):
                dialog(room, key)
        control(TAKING_PART)


def outcomes(room: Room, key: str) -> None:
    """Each shows what is stored, which another device may have changed. Choosing it again changes nothing."""

    def save(number: int, control: str) -> None:
        attempt(lambda: store().set_outcomes(room.code, key, room.current, {number: OUTCOMES[state[control]]}))

    state, labels = st.session_state, {outcome: label for label, outcome in OUTCOMES.items()}
    stored = zip(questions(room), store().outcomes(room.code, key, room.current), strict=True)
    for number, (asked, outcome) in enumerate(stored, 1):
        control = f"outcome_{room.code}_{room.current}_{number}"
        if state.get(control) != labels[outcome]:
            state[control] = labels[outcome]
        st.segmented_control(
            literal(f"{number}. {asked.text}"),
            list(OUTCOMES),
            required=True,
            key=control,
            on_change=partial(save, number, control),
            wrap=True,
        )


@st.dialog("Join this room")
def _invite(room: Room, key: str) -> None:
    invitation(room, key="address_in_dialog")


@st.dialog("Remove an entry")
def _remove(room: Room, key: str) -> None:
    names = {person.id: person.name for person in store().attendance(room.code, key)}
    chosen = st.selectbox("Whose entry?", names, None, names.__getitem__, key="to_remove")
    if st.button("Remove it and its answers", disabled=chosen is None, key="onward_remove") and chosen:
        act(partial(store().remove, room.code, key, chosen))


@st.dialog("Add simulated people")
def _add_simulated(room: Room, key: str) -> None:
    people = st.number_input(
        "How many? Each answers the open rounds, and every later one.", 1, MAX_PARTICIPANTS, USUAL_CLASS
    )
    if st.button("Add them", key="onward_add"):
        act(partial(store().add_simulated, room.code, key, people))


@st.dialog("Save the room")
def _save(room: Room, key: str) -> None:
    note(
        "Whoever has the key runs the room, so it is never shown on this screen. To use another device, open the "
        "room's link there, choose “I am the facilitator” and enter the key from this file."
    )
    text = f"forecastlab room {grouped(room.code)}\nFacilitator's key: {grouped(as_typed(key))}\n"
    name = f"room-{room.code}-key.txt"
    st.download_button("Save the key file", lambda: text, name, "text/plain", on_click="ignore", key="onward_save")
    note("With its key, the room's file restores it on any server. It holds every name and answer, revealed or not.")
    copy = partial(store().copy, room.code, key)
    st.download_button("Save the room's file", copy, f"room-{room.code}.json.gz", "application/gzip", on_click="ignore")
    note("On a shared computer, save both and then have this browser forget them.")
    if st.button("I have saved them: forget them here", key="onward_forget"):
        act(partial(keep_key, room.code, None))


@st.dialog("Delete this room?")
def _delete(room: Room, key: str) -> None:
    def delete() -> None:
        store().delete(room.code, key)
        keep_key(room.code, None)
        leave()

    note("This erases the room, with every name and answer. It cannot be undone.")
    if st.button("Delete the room for good", type="primary", key="onward_delete"):
        act(delete)
