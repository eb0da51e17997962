"""The room on a participant's phone."""

from collections import defaultdict
from functools import partial

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.server.internals import fragment_waker
from forecastlab.ui.assets import component
from forecastlab.ui.quiz import ANSWERING
from forecastlab.ui.room import lesson, news, own_results
from forecastlab.ui.room.live import questions, store
from forecastlab.ui.text import finding, note, problem
from forecastlab.workshop.credentials import MAX_NAME_LENGTH
from forecastlab.workshop.database import StoreError
from forecastlab.workshop.queries import LIFETIME_DAYS, NoSuchRoom
from forecastlab.workshop.rooms import Rooms
from forecastlab.workshop.views import OF_RANGES, Answer, Entry, Room, Round

_card = component("answer_card", *ANSWERING, "room/outbox.js", "room/card.html", "room/card.css", "room/card.js")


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
        st.warning("Your entry is no longer in this room. You can join again.")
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
        "Everyone in the room will see your name, and after a reveal your answers. The facilitator keeps a copy. The "
        f"server keeps them for {LIFETIME_DAYS} days after the room's last use, or a year while outcomes are awaited. "
        "To come back to your entry, use this same browser."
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
        "discussed": bool(shown.discussed),
        "questions": [] if shown.step else [{"text": text, **form} for text, form in entry.dealt or questions(room)],
        "answers": {str(number): _on_card(shown, value) for number, value in entry.answers.items()},
        "receipt": st.session_state.get("receipt"),
    }
    _card(key=key, data=data, on_batch_change=partial(_save, rooms, room.code, token, key))


def _in_percents(which: Round) -> bool:
    """A card deals in them, unless in a guess's own scale or in a low and a high."""
    return not (which.is_guess or which.activity in OF_RANGES)


def _on_card(which: Round, value: Answer) -> Answer:
    return round(100 * value, 9) if _in_percents(which) else value


def _save(rooms: Rooms, code: str, token: str, card_key: str) -> None:
    batch, by_round = st.session_state[card_key]["batch"], defaultdict[int, dict[int, Answer]](dict)
    for place, value in batch["answers"].items():
        round_number, question = map(int, place.split("."))
        by_round[round_number][question] = tuple(value) if isinstance(value, list) else value
    try:
        known = [each for each in rooms.room(code).rounds if each.number in by_round]
        late = [place for each in known for place in _late_of(rooms, code, token, each, by_round[each.number])]
    except InputError:
        return  # without a receipt the card shows them as unsaved, and sends them again
    st.session_state["receipt"] = {"id": batch["id"], "late": late}


def _late_of(rooms: Rooms, code: str, token: str, which: Round, given: dict[int, Answer]) -> list[str]:
    """Save one round's answers, and give the places of those that it no longer takes."""
    in_percents = _in_percents(which)
    answers = {n: value / 100 if in_percents and type(value) in (int, float) else value for n, value in given.items()}
    try:
        rooms.answer(code, token, which.number, answers)
    except (StoreError, NoSuchRoom):
        raise
    except InputError:
        # An answer whose receipt was lost did come in time.
        counted = entry.answers if (entry := rooms.entry(code, token, which.number)) else {}
        return [f"{which.number}.{number}" for number, value in answers.items() if counted.get(number) != value]
    return []
