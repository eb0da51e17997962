"""The room on the projector. Nothing secret is drawn here: not the key, and before a reveal no answer or truth."""

from datetime import UTC, datetime
from html import escape

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.core.wording import counted
from forecastlab.ui.room import lesson, participant, results, tools
from forecastlab.ui.room.attendance import POLL_SECONDS, attendance
from forecastlab.ui.room.controls import control_bar
from forecastlab.ui.room.invitation import invitation
from forecastlab.ui.room.live import questions, revealed, store
from forecastlab.ui.text import finding, note, problem, takeaway
from forecastlab.workshop.credentials import grouped
from forecastlab.workshop.database import StoreError
from forecastlab.workshop.plans import REHEARSAL
from forecastlab.workshop.queries import LIFETIME_DAYS, NoSuchRoom
from forecastlab.workshop.views import OWN, PUZZLES, Room


def view(room: Room, key: str, token: str) -> None:
    st.fragment(_redraw_if_changed, run_every=POLL_SECONDS)(room)
    place = control_bar(room, key)
    if room.plan == REHEARSAL:
        screen, phone = st.columns([5, 2], gap="medium")
        with phone, st.container(key="own_phone", border=True):
            note("Your phone")
            participant.view(store(), room.code, token, beside_projector=True)
        with screen:
            takeaway(f"{_advice(room)} Then press “{place.forward.label}”.")
    else:
        screen = st.container(key="projector")
    with screen:
        try:
            _screen(room, key)
        except InputError as error:
            problem(str(error))
    tools.toolbar(room, key)
    last_day = datetime.fromtimestamp(room.expires, UTC)
    note(
        f"Room {grouped(room.code)} is erased on {last_day.day} {last_day:%B %Y}, after {LIFETIME_DAYS} days. "
        "Only this browser can run it, unless you save its key."
    )


def _redraw_if_changed(drawn: Room) -> None:
    """Another device may be running the room too."""
    try:
        if store().room(drawn.code) != drawn:
            st.rerun()
    except NoSuchRoom:
        st.rerun()
    except StoreError:
        pass  # the next look may fare better


def _advice(room: Room) -> str:
    if room.round.is_open:
        return "The class is answering. Try it yourself, under “Your phone”."
    if not room.round.step:
        return "Nobody can answer now. Ask who expects to do well."
    return "The class sees this, and each phone shows its owner's part."


def _screen(room: Room, key: str) -> None:
    if room.round.is_guess:
        lesson.view(room, key)
    elif not room.round.step:
        _gather(room, key)
    elif reveal := revealed(room, room.round):
        results.step_view(room, reveal)
        with st.expander("Questions and outcomes"):
            results.question_table(room, reveal)
        if room.round.activity == OWN:
            with st.expander("Enter or correct outcomes"):
                tools.outcomes(room, key)
        results.method_and_scores(room, reveal)
    else:
        finding("Nothing is left to score.", "Everyone who answered this round has been removed.")


def _gather(room: Room, key: str) -> None:
    asked = questions(room)
    if not room.round.is_open and room.round.activity == OWN:
        finding("The round is closed. What happened?")
        tools.outcomes(room, key)
        return
    if not room.round.is_open:
        drawn = "The dice are rolled, the cards dealt and the urns drawn at the reveal."
        finding("The round is closed.", drawn if room.round.activity == PUZZLES else "No phone has seen an answer yet.")
    inviting = room.round.is_open and room.plan != REHEARSAL
    *left, right = st.columns([5, 6] if inviting else 1, gap="large")
    if inviting:
        with left[0]:
            invitation(room)
    with right:
        attendance(room, key, len(asked))
    with st.expander(f"The {counted(len(asked), 'question')}"):
        st.html(f"<ol>{''.join(f'<li>{escape(each.text)}</li>' for each in asked)}</ol>")
