"""What the projector keeps up to date: who is in the room, how far they have got, and the browser's copy of it."""

from html import escape

import streamlit as st

from forecastlab.core.wording import counted
from forecastlab.ui.room.keeper import keep_copy
from forecastlab.ui.room.live import questions, store
from forecastlab.ui.text import finding
from forecastlab.workshop.credentials import SIMULATED
from forecastlab.workshop.database import StoreError
from forecastlab.workshop.dealing import ROUND_SIZE
from forecastlab.workshop.queries import NoSuchRoom
from forecastlab.workshop.views import Attendee, Room

POLL_SECONDS = 1


@st.fragment(run_every=POLL_SECONDS)
def follow(room: Room, key: str) -> None:
    """Another device may be running the room too. Until the reveal, this also shows the attendance."""
    try:
        if store().room(room.code) != room:
            st.rerun()
        if not room.round.step:
            _attendance(room, store().attendance(room.code, key))
        keep_copy(room, key)
    except NoSuchRoom:
        st.rerun()
    except StoreError:
        pass  # the next look may fare better


def _attendance(room: Room, people: list[Attendee]) -> None:
    asked = len(questions(room)) or ROUND_SIZE
    finished = sum(person.answered == asked for person in people)
    simulated = sum(person.name.startswith(SIMULATED) for person in people)
    label = f"Simulated participants: {simulated}." if simulated else ""
    if not people:
        finding("Nobody has joined yet.", "People appear here as they join.")
    elif room.round.discussed and room.round.is_open:
        changed = counted(sum(person.answered for person in people), "answer")
        finding("Talk it over, then change any answer.", f"Ask who is at each end, and why. {changed} changed so far.")
    elif room.round.is_guess:
        finding(f"{finished} of {len(people)} {'has' if finished == 1 else 'have'} guessed.", label)
        st.html(f'<progress class="guessed" aria-label="Guessed" value="{finished}" max="{len(people)}"></progress>')
    elif not room.round.discussed:
        finding(f"{len(people)} joined, {finished} answered everything.", label)
        # Those who are still answering come first, as they are the ones being waited for.
        chips = [
            f'<li style="--done: {person.answered / asked:.0%}"><bdi>{escape(person.name)}</bdi> '
            f"<small>{'✓' if person.answered == asked else f'{person.answered}/{asked}'}</small></li>"
            for person in sorted(people, key=lambda person: person.answered == asked)
        ]
        st.html(f'<ul class="attendance" tabindex="0" aria-label="Participants">{"".join(chips)}</ul>')
