"""Join a room, open one, rehearse, or return to one that this browser runs."""

from contextlib import suppress

import streamlit as st

from forecastlab.ui import navigation
from forecastlab.ui.room.keyring import Keyring, keep_key, keyring
from forecastlab.ui.room.live import act, store
from forecastlab.ui.text import finding, literal, note
from forecastlab.workshop.credentials import as_typed, grouped
from forecastlab.workshop.packs import MAX_QUESTION_LENGTH, MAX_QUESTIONS, Question, own_questions, puzzle_pack
from forecastlab.workshop.queries import LIFETIME_DAYS, MAX_PARTICIPANTS, NoSuchRoom
from forecastlab.workshop.rooms import MAX_TITLE_LENGTH

LOBBY = {"view": "Live room"}
USUAL_PUZZLES = 12
USUAL_CLASS = 30


def room_lobby() -> None:
    finding(
        "Hold a forecasting tournament on everyone's phones, then see how much of the result was luck.",
        "People join with a name and give a probability for each question. You reveal the results step by step.",
    )
    others, opening = st.columns([2, 3], gap="medium")
    held = keyring()
    with opening, st.container(border=True):
        _open_a_room(held)
    with others:
        with st.container(border=True):
            join_by_code()
        with st.container(border=True):
            _rehearse(held)
        if held and held.keys:
            _own_rooms(held)
    note(
        f"A room holds up to {MAX_PARTICIPANTS} people. It is stored on this server, names and answers included, "
        f"until its facilitator deletes it or it expires after {LIFETIME_DAYS} days."
    )


def join_by_code() -> None:
    st.subheader("Join a room", anchor=False)
    with st.form("join_by_code", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        code = st.text_input("Room code", placeholder="XXXX-XXXX", max_chars=20, autocomplete="off")
        if st.form_submit_button("Join"):
            act(lambda: _enter(store().room(as_typed(code)).code))


def _open_a_room(held: Keyring | None) -> None:
    st.subheader("Open a room", anchor=False)
    kinds = {
        "Puzzles": "Dice, cards and urns. Their true probabilities are known, so skill and luck can be told apart.",
        "My own questions": "Anything with a yes or no answer. You enter the outcomes after closing the room.",
    }
    puzzles = st.radio("Questions", list(kinds), captions=list(kinds.values())) == "Puzzles"
    with st.form("open_room", border=False):
        if puzzles:
            size = st.number_input("How many puzzles (allow half a minute each)", 1, MAX_QUESTIONS, USUAL_PUZZLES)
        else:
            text = st.text_area(
                f"One question on each line, up to {MAX_QUESTIONS}",
                placeholder="Will it rain here tomorrow?\nIs the Nile longer than the Mississippi?",
                max_chars=MAX_QUESTIONS * (MAX_QUESTION_LENGTH + 2),
                height=160,
            )
        title = st.text_input("Name of the room", "Forecasting tournament", max_chars=MAX_TITLE_LENGTH)
        if st.form_submit_button("Open the room", type="primary", disabled=held is None) and held:
            act(lambda: _open(held, title, puzzle_pack(size) if puzzles else own_questions(text)))


def _rehearse(held: Keyring | None) -> None:
    st.subheader("Rehearse", anchor=False)
    note(f"A room of {USUAL_CLASS} simulated participants: practise the reveal, or play against them on your own.")
    if st.button("Start a rehearsal", disabled=held is None) and held:
        act(lambda: store().add_simulated(*_open(held, "Rehearsal", puzzle_pack(USUAL_PUZZLES)), USUAL_CLASS))


def _own_rooms(held: Keyring) -> None:
    rooms = []
    for code in reversed(held.keys):
        with suppress(NoSuchRoom):
            rooms.append(store().room(code))
    if rooms:
        with st.container(border=True):
            st.subheader("Rooms that you run", anchor=False)
            for room in rooms:
                navigation.link("workshop", literal(f"{grouped(room.code)} · {room.title}"), {"room": room.code})


def _open(held: Keyring, title: str, questions: list[Question]) -> tuple[str, str]:
    code, key = store().open(title, questions, held.token)
    keep_key(code, key)
    _enter(code)
    return code, key


def _enter(code: str) -> None:
    st.query_params["room"] = code
