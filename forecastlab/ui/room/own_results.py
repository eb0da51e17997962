"""The reveal on a phone: this person's share of each step, their calibration and their answers."""

from functools import partial

import streamlit as st

from forecastlab.core.calibration.curves import calibration_curve
from forecastlab.core.calibration.verdict import calibration_test
from forecastlab.core.wording import counted, percent
from forecastlab.records.findings.track_record import MEANINGS
from forecastlab.scenes import markup
from forecastlab.scenes.calibration.charts import calibration_chart
from forecastlab.scenes.settings import Choice
from forecastlab.ui import url
from forecastlab.ui.quiz.standing import standing
from forecastlab.ui.room import results
from forecastlab.ui.room.live import revealed
from forecastlab.ui.sections import VIEW, chart
from forecastlab.ui.settings import control
from forecastlab.ui.text import finding, note
from forecastlab.workshop.reveal import Reveal
from forecastlab.workshop.views import QUIZ, Entry, Room


def view(room: Room, entry: Entry | None, beside_projector: bool) -> None:
    if (reveal := revealed(room, room.round)) is None:
        return
    tabs = {} if beside_projector else {"The room": partial(_room, room, reveal)}
    if entry and entry.name in reveal.people:
        curve = _sureness if room.round.activity == QUIZ else _calibration
        tabs = {
            "You": partial(_scores, room, reveal, entry.name),
            "Calibration": partial(curve, reveal, entry.name),
            "Answers": partial(results.question_table, room, reveal, entry),
        } | tabs
    else:
        note("You have no scored answers in this round.")
    if tabs:
        # Tabs would be five elements to draw on each of hundreds of phones, and this is one.
        tabs[control(Choice(VIEW, "Show", next(iter(tabs)), None, {title: title for title in tabs}))]()
        url.take_refusals()  # a link's tab that this visitor does not have is no fault of the link


def _scores(room: Room, reveal: Reveal, name: str) -> None:
    """The latest first, and in one element, as hundreds of phones are drawn at once."""
    so_far = [each.own(reveal, name) for each in results.steps(room)[: room.round.step]]
    parts = [markup.finding(each) for each in reversed(so_far)]
    st.html(f'<div class="own">{"".join(parts)}</div>')


def _sureness(reveal: Reveal, name: str) -> None:
    own = reveal.forecasts_of(name)
    standing(own["probability"], own["outcome"])


def _calibration(reveal: Reveal, name: str) -> None:
    own = reveal.forecasts_of(name)
    curve = calibration_curve(own["probability"], own["outcome"], bins=3 if len(own) < 30 else 5)
    test = calibration_test(own["probability"], own["outcome"])
    verdict, meaning = MEANINGS[test.verdict]
    if test.too_few:
        meaning = f"With only {counted(test.forecasts, 'forecast')}, even a marked fault usually goes unseen."
    finding(f"{name} {verdict}.", f"You are calibrated if things you call 70% happen 70% of the time. {meaning}")
    points = [f"said {percent(p)}, happened {percent(y)}" for p, y in curve[["forecast", "observed"]].to_numpy()]
    chart(calibration_chart({"You": curve}), alt=f"Your calibration curve: {'; '.join(points)}.")
    note("Each dot is a group of similar forecasts, and its line a 95% interval.")


def _room(room: Room, reveal: Reveal) -> None:
    results.step_view(room, reveal)
    with st.container(horizontal=True):
        results.data_buttons(room, reveal)
