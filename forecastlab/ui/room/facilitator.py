"""The room on the projector. Nothing secret is drawn here: not the key, and before the reveal no answer or truth."""

from datetime import UTC, datetime
from functools import partial
from html import escape

import streamlit as st

from forecastlab.analysis.reveal import REPLAYS
from forecastlab.checks import InputError
from forecastlab.ui.room import results, tools
from forecastlab.ui.room.invitation import invitation
from forecastlab.ui.room.live import POLL_SECONDS, act, revealed, store, watch
from forecastlab.ui.sections import details
from forecastlab.ui.text import finding, note
from forecastlab.wording import counted
from forecastlab.workshop.credentials import SIMULATED, grouped
from forecastlab.workshop.queries import LIFETIME_DAYS
from forecastlab.workshop.views import REVEAL_STEPS, Room

METHOD = f"""
People are ranked by Brier score, the mean of (forecast − outcome)², adjusted for the difficulty of the
questions that each answered. With no skips it is the plain mean. Anyone with under half the usual number of answers is
scored but not ranked.

**Real accuracy** is the same ranking with the true probability in place of the outcome; “typically off by” is the root
mean square distance from it. Each of the {REPLAYS:,} **replays** draws every outcome again from its true probability
and ranks the room again. Without true probabilities, the questions are drawn again with replacement instead.
Tied winners share a win, and a share is good to about one percentage point.

**The crowd** is compared with each person on the questions that person answered. With so few questions, small
differences between the methods are mostly luck.
"""
COLUMNS_BY_STEP = [
    ["rank", "questions", "adjusted_brier", "brier", "subjective_brier", "log"],
    ["accuracy_rank", "error", "rank_low", "rank_high"],
    ["win_share"],
]


def view(room: Room, key: str) -> None:
    if room.step:
        _reveal(room, key)
    else:
        _gather(room, key)
    tools.toolbar(room, key)
    last_day = datetime.fromtimestamp(room.expires, UTC)
    note(
        f"Room {grouped(room.code)} is erased on {last_day.day} {last_day:%B %Y}, after {LIFETIME_DAYS} days. "
        "Only this browser can run it, unless you save its key."
    )
    watch(lambda: store().room(room.code), room)


def _gather(room: Room, key: str) -> None:
    questions = store().questions(room.code)
    left, right = st.columns([5, 6], gap="large")
    with left:
        if room.is_open:
            invitation(room)
        elif room.has_truth:
            finding("The room is closed.", "The dice are rolled, the cards dealt and the urns drawn at the reveal.")
        else:
            finding("The room is closed. What happened?", "A question that you leave blank is not scored.")
            tools.outcomes(room, key)
        # Away from the button that closes the room, so that a double click cannot start what cannot be undone.
        if not room.is_open and st.button("Start the reveal", type="primary", icon=":material/play_arrow:"):
            act(partial(store().reveal, room.code, key, 1))
    with right:
        label, icon = ("Close the room", "lock") if room.is_open else ("Reopen", "lock_open")
        if st.button(label, key="door", type="primary" if room.is_open else "secondary", icon=f":material/{icon}:"):
            act(partial(store().set_open, room.code, key, not room.is_open))
        _attendance(room, key, len(questions))
    with st.expander(f"The {counted(len(questions), 'question')}"):
        st.html(f"<ol>{''.join(f'<li>{escape(text)}</li>' for text in questions)}</ol>")


@st.fragment(run_every=POLL_SECONDS)
def _attendance(room: Room, key: str, questions: int) -> None:
    try:
        people = store().attendance(room.code, key)
    except InputError:
        return  # the watch redraws the page if the room has gone
    if not people:
        finding("Nobody has joined yet.", "Names appear here as people join.")
        return
    finished = sum(person.answered == questions for person in people)
    simulated = sum(person.name.startswith(SIMULATED) for person in people)
    rehearsing = f"Simulated participants: {simulated}."
    rehearsing += " To play against them, view the room as a participant." if room.is_open else ""
    finding(f"{len(people)} joined, {finished} answered everything.", rehearsing if simulated else "")
    # Those who are still answering come first, as they are the ones being waited for.
    chips = [
        f'<li style="--done: {person.answered / questions:.0%}"><bdi>{escape(person.name)}</bdi> '
        f"<small>{'✓' if person.answered == questions else f'{person.answered}/{questions}'}</small></li>"
        for person in sorted(people, key=lambda person: person.answered == questions)
    ]
    st.html(f'<ul class="attendance" tabindex="0" aria-label="Participants">{"".join(chips)}</ul>')


def _reveal(room: Room, key: str) -> None:
    titles = [title for title, _ in results.steps(room)]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<h2 class="step">{room.step} of {REVEAL_STEPS} · {titles[room.step - 1]}</h2>')
        if st.button("Back", disabled=room.step == 1):
            act(partial(store().reveal, room.code, key, room.step - 1))
        if room.step < REVEAL_STEPS and st.button(f"Next: {titles[room.step]}", type="primary", key="next_step"):
            act(partial(store().reveal, room.code, key, room.step + 1))
    reveal = revealed(room)
    results.step_view(room, reveal)
    with st.expander("Questions and outcomes"):
        results.question_table(room, reveal)
    if not room.has_truth:
        with st.expander("Enter or correct outcomes"):
            tools.outcomes(room, key)
    so_far = [column for columns in COLUMNS_BY_STEP[: room.step] for column in columns]
    details(METHOD, lambda: reveal.board.filter(so_far).reset_index())
