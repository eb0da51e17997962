"""The room on the projector. It never shows the key, nor before a reveal a truth or who answered what."""

from datetime import UTC, datetime
from html import escape

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.core.wording import counted
from forecastlab.scenes.workshop.discussion import spreads
from forecastlab.ui.room import lesson, participant, results, tools
from forecastlab.ui.room.attendance import follow
from forecastlab.ui.room.controls import control_bar
from forecastlab.ui.room.invitation import invitation
from forecastlab.ui.room.live import questions, revealed, store
from forecastlab.ui.sections import chart
from forecastlab.ui.text import finding, note, problem, takeaway
from forecastlab.workshop.credentials import grouped
from forecastlab.workshop.plans import REHEARSAL
from forecastlab.workshop.views import OF_RANGES, OWN, PUZZLES, RANGE_LESSON, Room


def view(room: Room, key: str, token: str) -> None:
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
        f"Unless it is used again, room {grouped(room.code)} is erased on {last_day.day} {last_day:%B %Y}. This "
        "browser holds its key, and a copy to bring it back if the server forgets it."
    )


def _advice(room: Room) -> str:
    if room.round.is_open:
        return "The class is answering. Try it yourself, under “Your phone”."
    if not room.round.step:
        return "Nobody can answer now. Ask who expects to do well."
    explore = "" if room.round.is_guess or room.round.activity in OF_RANGES else " Try “Explore this data”, below."
    return f"The class sees this, and each phone shows its owner's part.{explore}"


def _screen(room: Room, key: str) -> None:
    if room.round.step:
        with st.container(key="keeper_alone"):
            follow(room, key)
    if room.round.is_guess:
        lesson.view(room, key)
    elif room.round.is_open and room.round.discussed:
        _discuss(room, key)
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


def _discuss(room: Room, key: str) -> None:
    follow(room, key)
    with st.grid(2, min_column_width=320):
        for text, figure in spreads(store().first_answers(room.code, room.current), questions(room)):
            with st.container(border=True, gap="xxsmall"):
                st.html(f'<p class="disputed">{escape(text)}</p>')
                chart(figure, f"The first answers to question {text}", key=f"spread_{text}")
    note("The most disputed questions come first. Each orange mark is one person's first answer.")


def _gather(room: Room, key: str) -> None:
    asked, shown = questions(room), room.round
    if not shown.is_open and shown.activity == OWN:
        finding("The round is closed. What happened?")
        tools.outcomes(room, key)
    elif not shown.is_open:
        drawn = "The dice are rolled, the cards dealt and the urns drawn at the reveal."
        finding("The round is closed.", drawn if shown.activity == PUZZLES else "No phone has seen an answer yet.")
    teaching = shown.is_open and shown.activity == RANGE_LESSON
    inviting = shown.is_open and room.plan != REHEARSAL and not teaching
    *left, right = st.columns([3, 2] if teaching else [5, 6] if inviting else 1, gap="large")
    if inviting:
        with left[0]:
            invitation(room)
    for number, each in enumerate(asked if teaching else (), 1):
        with left[0]:
            finding(f"{number}. {each.form.get('title')}", str(each.form.get("advice")))
    with right:
        follow(room, key)
    if asked:
        with st.expander(f"The {counted(len(asked), 'question')}"):
            st.html(f"<ol>{''.join(f'<li>{escape(each.text)}</li>' for each in asked)}</ol>")
