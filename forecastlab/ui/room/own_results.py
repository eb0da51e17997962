"""The reveal on a phone: this person's share of each step, their calibration and their answers."""

import math
from functools import partial

import streamlit as st

from forecastlab.scenes import markup
from forecastlab.ui.quiz.standing import range_standing, standing
from forecastlab.ui.room import results
from forecastlab.ui.room.live import revealed
from forecastlab.ui.text import note
from forecastlab.workshop.reveal import RangeReveal, Reveal
from forecastlab.workshop.views import Entry, Room


def view(room: Room, entry: Entry | None, beside_projector: bool) -> None:
    if (reveal := revealed(room, room.round)) is None:
        return
    tabs = {} if beside_projector else {"The room": partial(_room, room, reveal)}
    if entry and entry.name in reveal.people:
        tabs = {
            "You": partial(_scores, room, reveal, entry),
            "Calibration": partial(_calibration, reveal, entry.name),
            "Answers": partial(results.question_table, room, reveal, entry),
        } | tabs
    else:
        note("You have no scored answers in this round.")
    if tabs:
        # Tabs would be five elements to draw on each of hundreds of phones, and this is one.
        key = f"tab_{room.code}_{room.current}"  # so that each reveal opens on its owner's result
        tabs[st.segmented_control("Show", list(tabs), default=next(iter(tabs)), required=True, key=key)]()


def _scores(room: Room, reveal: Reveal | RangeReveal, entry: Entry) -> None:
    """The latest first, and in one element, as hundreds of phones are drawn at once."""
    so_far = [each.own(reveal, entry.name) for each in results.steps_so_far(room)]
    parts = [markup.finding(each) for each in reversed(so_far)]
    st.html(f'<div class="own">{"".join(parts)}</div>')
    if isinstance(reveal, RangeReveal) and room.round.step == 1:  # each truth lands inside or outside
        results.question_table(room, reveal, entry)


def _calibration(reveal: Reveal | RangeReveal, name: str) -> None:
    if isinstance(reveal, RangeReveal):
        range_standing(reveal.own(name), lesson=math.nan)
    else:
        own = reveal.table.forecasts[reveal.table.forecasts["forecaster"] == name]
        standing(own["probability"], own["outcome"])


def _room(room: Room, reveal: Reveal | RangeReveal) -> None:
    results.step_view(room, reveal)
    with st.container(horizontal=True):
        results.data_buttons(room, reveal)
