"""The room on a participant's phone."""

from collections import defaultdict
from functools import partial

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.server.internals import fragment_waker
from forecastlab.ui.assets import asset
from forecastlab.ui.room import lesson, news, own_results
from forecastlab.ui.room.live import questions, store
from forecastlab.ui.text import finding, note, problem
from forecastlab.workshop.credentials import MAX_NAME_LENGTH
from forecastlab.workshop.database import StoreError
from forecastlab.workshop.queries import LIFETIME_DAYS, NoSuchRoom, Refused
from forecastlab.workshop.rooms import Rooms
from forecastlab.workshop.views import Entry, Room, Round

_card = st.components.v2.component(
    "forecastlab_answer_card",
    html=asset("room/card.html"),
    css=asset("quiz/sides.css") + asset("room/card.css"),
    js=asset("quiz/sides.js") + asset("room/outbox.js") + asset("room/card.js"),
)


@st.fragment(run_every=news.RENEW_SECONDS)
def view(rooms: Rooms, code: str, token: str, beside_projector: bool = False) -> None:
    try:
        room = rooms.room(code)
        entry = rooms.entry(code, token, room.current)
    except NoSuchRoom:
        st.rerun()
    except StoreError as error:
        problem(f"{error} Any answer that is not yet saved stays on this phone.")
        return
    if waker := fragment_waker():
        news.listen(rooms, room, *waker)
    else:
        _ask_for_news(rooms, room)
    if entry:
        st.session_state["joined"] = code
        _answer(rooms, room, token, entry)
    else:
        _join(room, token)
    if room.round.step and room.round.is_guess:
        lesson.own_view(room, entry)
    elif room.round.step:
        own_results.view(room, entry, beside_projector)


@st.fragment(run_every=news.ASK_SECONDS)
def _ask_for_news(rooms: Rooms, drawn: Room) -> None:
    if news.revision(rooms, drawn.code) > drawn.revision:
        st.rerun()


def _join(room: Room, token: str) -> None:
    if st.session_state.get("joined") == room.code:
        st.warning("The facilitator removed your entry. You can join again.")
    finding(
        "Join once, and this phone follows the class." if room.round.is_open else "Join for what comes next.",
        "Give your honest best guess. Being sure pays when you are right, and costs dearly when not.",
    )
    with st.form("join", border=False):
        st.text_input("Your name or nickname", max_chars=MAX_NAME_LENGTH, autocomplete="nickname", key="own_name")
        st.form_submit_button(
            "Join the room", type="primary", width="stretch", key="onward_enter", on_click=_enter, args=[room, token]
        )
    if refusal := st.session_state.pop("join_refusal", None):
        problem(refusal)
    note(
        "Everyone in the room will see your name, and after a reveal your answers. They are kept for up to "
        f"{LIFETIME_DAYS} days. To come back to your entry, use this same browser."
    )


def _enter(room: Room, token: str) -> None:
    try:
        store().join(room.code, token, st.session_state["own_name"])
    except InputError as error:
        st.session_state["join_refusal"] = str(error)


def _answer(rooms: Rooms, room: Room, token: str, entry: Entry) -> None:
    """The card is there at every stage, as it may still hold answers that missed their round."""
    shown, key = room.round, f"card_{room.code}"
    data = {
        "room": room.code,
        "name": entry.name,
        "round": shown.number,
        "open": bool(shown.is_open),
        "questions": [] if shown.step else [{"text": each.text, **each.form} for each in questions(room)],
        "answers": {str(number): round(value * _per_unit(shown), 9) for number, value in entry.answers.items()},
        "receipt": st.session_state.get("receipt"),
    }
    _card(key=key, data=data, on_batch_change=partial(_save, rooms, room.code, token, key))


def _per_unit(which: Round) -> int:
    """A card deals in percents, or in a guess's own scale."""
    return 1 if which.is_guess else 100


def _save(rooms: Rooms, code: str, token: str, card_key: str) -> None:
    batch, by_round = st.session_state[card_key]["batch"], defaultdict[int, dict[int, float | None]](dict)
    for place, value in batch["answers"].items():
        round_number, question = map(int, place.split("."))
        by_round[round_number][question] = value
    try:
        known = [each for each in rooms.room(code).rounds if each.number in by_round]
        late = [place for each in known for place in _late_of(rooms, code, token, each, by_round[each.number])]
    except InputError:
        return  # without a receipt the card shows them as unsaved, and sends them again
    st.session_state["receipt"] = {"id": batch["id"], "late": late}


def _late_of(rooms: Rooms, code: str, token: str, which: Round, given: dict[int, float | None]) -> list[str]:
    """Save one round's answers, and give the places of those that it no longer takes."""
    answers = {number: None if value is None else value / _per_unit(which) for number, value in given.items()}
    try:
        rooms.answer(code, token, which.number, answers)
    except Refused:
        # An answer whose receipt was lost did come in time.
        counted = entry.answers if (entry := rooms.entry(code, token, which.number)) else {}
        return [f"{which.number}.{number}" for number, value in answers.items() if counted.get(number) != value]
    return []
