"""One person's page, and scores broken down."""

import pandas as pd
import streamlit as st

from forecastlab.records.analysis.breakdown import ways_to_break_down
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import person as said
from forecastlab.records.findings.ranking import leaderboard_notes
from forecastlab.records.findings.track_record import what_to_say
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.your_forecasts import exhibits
from forecastlab.ui.sections import chart, details
from forecastlab.ui.settings import control
from forecastlab.ui.text import finding, literal, note
from forecastlab.ui.your_forecasts.settings import pick_name

EVERYONE = "Everyone"
METHOD = """
**Calls** are ranked by the person's score less the mean of the others' on that question or, with nobody to compare, by
the score itself. **The trend** sets the earlier half of those questions against the later, with a 95% *t* interval.
"""
PARTS_METHOD = """
Each question counts once in a part, with the mean score of the forecasts that fall there. Intervals are 95% *t*
intervals over questions. A forecast's month and lead time are those at which it was made. A column with many
different numbers is cut into five ranges.
"""


def view(dataset: Dataset, review: Review) -> None:
    names = review.leaderboard["forecaster"]
    name = pick_name(dataset, "Whose results?", "person", names, 0) if len(names) > 1 else names.iloc[0]
    person = review.person(name)
    if len(names) > 1:
        finding(*said.place(review, review.row_of(name)))
    if len(review.people) == 1 and (notes := leaderboard_notes(review)):
        note(" ".join(notes))
    calls = said.best_and_worst(person)
    for column, (title, lines) in zip(st.columns(2, gap="large"), calls.items(), strict=False):
        column.markdown(f"**{title}**\n" + "".join(f"\n- {literal(line)}" for line in lines))
    left, right = st.columns(2, gap="large")
    for column, exhibit in ((left, exhibits.own_curve(review, name)), (right, exhibits.progress(person))):
        with column:
            finding(*exhibit.finding)
            chart(exhibit.figure, exhibit.alt)
    if (fix := review.recalibration(name)).needed:
        finding(*what_to_say(name, fix, review.terms.rule))
    scores = f"fl.question_scores(table, rule={review.terms.rule!r}{dataset.at_argument})"
    code = f"{dataset.code()}\nscores = {scores}\nprint(scores[scores.forecaster == {name!r}])"
    details(METHOD, lambda: person.calls.drop(columns="order"), code)


def breakdown_view(dataset: Dataset, review: Review) -> None:
    if not (ways := ways_to_break_down(review.table)):
        finding("There is nothing to break the scores down by.", "Add a column to the file, such as a topic or a date.")
        return
    names, name = review.leaderboard["forecaster"], None
    with st.container(horizontal=True):
        by = control(dataset.menu("By", "by", ways))
        if len(names) > 1:
            everyone = EVERYONE + " " * (EVERYONE in names.array)
            name = pick_name(dataset, "Whose scores?", "parts_of", pd.Series([everyone, *names]), 0)
            name = None if name == everyone else name
    parts = review.breakdown(by, name)
    exhibit = exhibits.by_part(parts, by, review.terms.rule)
    finding(*exhibit.finding)
    chart(exhibit.figure, exhibit.alt)
    note("Lines are 95% intervals. In brackets is each part's number of questions.")
    call = f"fl.breakdown(table, {by!r}, {name!r}, rule={review.terms.rule!r}{dataset.at_argument})"
    details(PARTS_METHOD, lambda: parts, f"{dataset.code()}\n{call}")
