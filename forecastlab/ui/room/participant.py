"""The room on a participant's phone."""

from contextlib import suppress
from functools import partial

import streamlit as st

from forecastlab.checks import InputError
from forecastlab.ui.assets import asset
from forecastlab.ui.room import own_results
from forecastlab.ui.room.live import ANSWERING_POLL_SECONDS, POLL_SECONDS, act, store, watch
from forecastlab.ui.text import finding, note
from forecastlab.wording import counted
from forecastlab.workshop.credentials import MAX_NAME_LENGTH
from forecastlab.workshop.queries import LIFETIME_DAYS
from forecastlab.workshop.views import Room

_card = st.components.v2.component(
    "forecastlab_answer_card", html=asset("room/card.html"), css=asset("room/card.css"), js=asset("room/card.js")
)


def view(room: Room, token: str) -> None:
    entry = store().entry(room.code, token)
    if room.step:
        own_results.view(room, entry)
    elif entry:
        st.session_state["joined"] = room.code
        if room.is_open:
            note(f"Answering as {entry.name}")
        else:
            finding("The room is closed.", f"Watch the screen, {entry.name}. Your results will appear here.")
        _answer(room, token, store().questions(room.code))
    elif room.is_open:
        _join(room, token)
    else:
        finding("This room is closed to new entries.", "The results will appear here.")
    every = ANSWERING_POLL_SECONDS if room.is_open else POLL_SECONDS
    watch(lambda: (store().room(room.code), store().entry(room.code, token) is None), (room, entry is None), every)


def _join(room: Room, token: str) -> None:
    if st.session_state.get("joined") == room.code:
        st.warning("The facilitator removed your entry. You can join again.")
    finding(
        f"{counted(len(store().questions(room.code)), 'question')}. How likely is each?",
        "Give your honest best guess, from 0% to 100%. Being sure pays when you are right, and costs dearly when not.",
    )
    with st.form("join", border=False):
        name = st.text_input("Your name or nickname", max_chars=MAX_NAME_LENGTH, autocomplete="nickname")
        if st.form_submit_button("Join the room", type="primary", width="stretch"):
            act(lambda: store().join(room.code, token, name))
    note(
        "Everyone in the room will see your name, and after the reveal your answers. They are kept for up to "
        f"{LIFETIME_DAYS} days. To come back to your entry, use this same browser."
    )


@st.fragment
def _answer(room: Room, token: str, questions: list[str]) -> None:
    if (entry := store().entry(room.code, token)) is None or store().room(room.code) != room:
        st.rerun()
    data = {
        "entry": f"{room.code}.{entry.name}",
        "open": room.is_open,
        "questions": questions,
        "answers": {str(number): round(100 * probability) for number, probability in entry.answers.items()},
        "receipt": st.session_state.get("receipt"),
    }
    key = f"card_{room.code}"
    _card(key=key, data=data, on_batch_change=partial(_save, room.code, token, key))


def _save(code: str, token: str, card_key: str) -> None:
    batch = st.session_state[card_key]["batch"]
    answers = {int(number): None if percent is None else percent / 100 for number, percent in batch["answers"].items()}
    # Without a receipt the card shows these as unsaved, and sends them again until it learns that the room has closed.
    with suppress(InputError):
        store().answer(code, token, answers)
        st.session_state["receipt"] = batch["id"]
