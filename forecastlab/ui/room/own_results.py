"""The reveal on a phone: this person's share of each step, their calibration and their answers."""

from functools import partial

import streamlit as st

from forecastlab.analysis.reveal import Reveal
from forecastlab.calibration.curves import calibration_curve
from forecastlab.calibration.verdict import calibration_test
from forecastlab.charts.calibration import calibration_chart
from forecastlab.findings import room as findings
from forecastlab.findings.track_record import MEANINGS
from forecastlab.ui.room import results
from forecastlab.ui.room.live import revealed
from forecastlab.ui.sections import chart, views
from forecastlab.ui.text import finding, note
from forecastlab.wording import counted, percent
from forecastlab.workshop.views import Entry, Room


def view(room: Room, entry: Entry | None) -> None:
    reveal = revealed(room)
    tabs = {"The room": partial(_room, room, reveal)}
    if entry and entry.name in reveal.board.index:
        tabs = {
            "You": partial(_scores, room, reveal, entry.name),
            "Calibration": partial(_calibration, reveal, entry.name),
            "Answers": partial(results.question_table, room, reveal, entry),
        } | tabs
    else:
        note("You have no scored answers in this room.")
    views(tabs)


def _scores(room: Room, reveal: Reveal, name: str) -> None:
    note(f"Results for {name}")
    for headline, explanation in findings.personal(reveal, name, room.step):
        finding(headline, explanation)


def _calibration(reveal: Reveal, name: str) -> None:
    own = reveal.forecasts_of(name)
    curve = calibration_curve(own["probability"], own["outcome"], bins=3 if len(own) < 30 else 5)
    test = calibration_test(own["probability"], own["outcome"])
    verdict, meaning = MEANINGS[test.verdict]
    if test.too_few:
        meaning = f"With only {counted(test.forecasts, 'forecast')}, even a marked fault usually goes unseen."
    finding(f"{name} {verdict}.", f"You are calibrated if things you call 70% happen 70% of the time. {meaning}")
    points = [f"said {percent(p)}, happened {percent(y)}" for p, y in curve[["forecast", "observed"]].to_numpy()]
    chart(calibration_chart({"You": curve}, height=380), alt=f"Your calibration curve: {'; '.join(points)}.")
    note("Each dot is a group of similar forecasts, and its line a 95% interval.")


def _room(room: Room, reveal: Reveal) -> None:
    results.step_view(room, reveal)
    with st.container(horizontal=True):
        results.take_away(room, reveal)
