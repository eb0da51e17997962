"""A step of a lesson with a class: how many have guessed, then everyone's guesses, then the truth."""

from functools import partial
from html import escape
from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from forecastlab.scenes.tours import in_class
from forecastlab.scenes.tours.step import Step
from forecastlab.scenes.workshop import guess_words as findings
from forecastlab.ui.room.attendance import follow
from forecastlab.ui.room.invitation import invitation
from forecastlab.ui.room.live import guesses, questions
from forecastlab.ui.sections import chart, download_csv
from forecastlab.ui.text import finding, note, takeaway
from forecastlab.ui.tour import step_of
from forecastlab.workshop.plans import REHEARSAL
from forecastlab.workshop.views import Entry, Guesses, Room

PICTURE_HEIGHT = 420


def view(room: Room, key: str) -> None:
    shown = guesses(room) if room.round.step else None
    step = _step(room, shown)
    with st.container(key="lesson"):
        finding(step.question, step.background)
        picture, words = st.columns([3, 2], gap="medium")
        with words:
            said = _words(room, key, step, shown)
            if shown and shown.simulated:
                note(f"Simulated participants: {shown.simulated}.")
        with picture:
            is_revealed = shown is not None and shown.truth is not None
            in_picture = is_revealed and room.round.position == in_class.OWN_CROWD
            marked = [] if shown is None or in_picture else (shown.values * step.scale.unit).tolist()
            chart(step.picture(is_revealed, None, marked), f"{step.question} {said}", height=PICTURE_HEIGHT)


def own_view(room: Room, entry: Entry | None) -> None:
    """On a phone, once the guesses are in."""
    (asked,), shown = questions(room), guesses(room)
    guess, form = entry.answers.get(1) if entry else None, asked.form["scale"]["format"]
    st.html(f'<p class="set-up">{escape(asked.text)}</p>')
    if shown.truth is None:
        finding(*findings.own_guess(guess, shown.values, form))
    else:
        finding(*findings.own_miss(guess, shown.values, shown.truth, form))
        takeaway(shown.moral)


def download(room: Room) -> None:
    (asked,), shown = questions(room), guesses(room)
    rows = partial(pd.DataFrame, {"question": asked.text, "guess": shown.values, "answer": shown.truth})
    download_csv("Download as CSV", rows, f"forecastlab-room-{room.current}-guesses.csv")


def _step(room: Room, shown: Guesses | None) -> Step:
    if position := room.round.position:  # any but the class's own crowd
        return step_of(room.round.activity, position)
    puzzle = questions(room)[0].text
    if shown is None:
        return in_class.own_crowd(puzzle)
    return in_class.own_crowd(puzzle, None if shown.truth is None else shown.truth / 100, shown.values / 100)


def _words(room: Room, key: str, step: Step, shown: Guesses | None) -> str:
    """Gives their headline."""
    if shown is None:
        follow(room, key)
        if room.plan != REHEARSAL:
            invitation(room)
        return ""
    if shown.truth is None:
        finding(*(said := findings.class_guesses(shown.values, step.scale.format)))
        return said.headline
    headline, explanation = step.reveal()
    finding(headline, f"{findings.class_miss(shown.values, shown.truth, step.scale.format)} {explanation}")
    takeaway(step.moral)
    if step.link:
        address = f"{room.round.activity}?{urlencode(step.link)}"
        st.link_button("Explore this in the full page", address, icon=":material/open_in_new:", type="tertiary")
    return headline
