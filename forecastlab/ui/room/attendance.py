"""Who is in the room and how far they have got, kept up to date on the projector."""

from html import escape

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.ui.room.live import store
from forecastlab.ui.text import finding
from forecastlab.workshop.credentials import SIMULATED
from forecastlab.workshop.views import Room

POLL_SECONDS = 1


@st.fragment(run_every=POLL_SECONDS)
def attendance(room: Room, key: str, questions: int) -> None:
    try:
        people = store().attendance(room.code, key)
    except InputError:
        return  # the page is redrawn if the room has gone
    if not people:
        finding("Nobody has joined yet.", "People appear here as they join.")
        return
    finished = sum(person.answered == questions for person in people)
    simulated = sum(person.name.startswith(SIMULATED) for person in people)
    label = f"Simulated participants: {simulated}." if simulated else ""
    if room.round.is_guess:
        finding(f"{finished} of {len(people)} {'has' if finished == 1 else 'have'} guessed.", label)
        st.html(f'<progress class="guessed" aria-label="Guessed" value="{finished}" max="{len(people)}"></progress>')
        return
    finding(f"{len(people)} joined, {finished} answered everything.", label)
    # Those who are still answering come first, as they are the ones being waited for.
    chips = [
        f'<li style="--done: {person.answered / questions:.0%}"><bdi>{escape(person.name)}</bdi> '
        f"<small>{'✓' if person.answered == questions else f'{person.answered}/{questions}'}</small></li>"
        for person in sorted(people, key=lambda person: person.answered == questions)
    ]
    st.html(f'<ul class="attendance" tabindex="0" aria-label="Participants">{"".join(chips)}</ul>')
