"""Which of a record's forecasts count, and who is a benchmark: the choices that hold on every page."""

from dataclasses import replace

import streamlit as st

from forecastlab.records.analysis.track_records import by_activity
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.settings import Choice, Number
from forecastlab.ui.settings import control

MOST_LISTED = 2_000
MOST_BENCHMARKS = 20
LEAD = "lead"
MOMENT = Choice(
    "at",
    "Which forecasts count?",
    "average",
    "If only the latest counts, whoever answers last has the easiest job. Averaging over a question's life rewards "
    "being right early.",
    {"average": "All, averaged over time", "latest": "The latest", "first": "The first", LEAD: "Days before the end"},
    "menu",
)
LEAD_DAYS = Number("days", "Days before the end", 7, None, 0, 3650, 1, typed=True)


def on_chosen_terms(dataset: Dataset) -> Dataset:
    """Draw the controls that this record has a use for, and give the data set as they leave it."""
    table, at = dataset.table, dataset.table.at
    if table.changes_through_time:
        possible = MOMENT.options if table.has_ends else {name: MOMENT.options[name] for name in ("latest", "first")}
        with st.container(width=230):
            at = control(replace(MOMENT, default=table.at, options=possible))
        if at == LEAD:
            with st.container(width=170):
                at = f"{control(LEAD_DAYS)}d"
    names, given = dataset.compute(by_activity), sorted(table.benchmarks)
    if len(names) > 1:
        with st.popover("Benchmarks", icon=":material/flag:", type="tertiary"):
            label = "Score these for comparison, but leave them out of the ranks and the crowd"
            listed = list(dict.fromkeys([*given, *names[:MOST_LISTED]]))
            given = control(dataset.several(label, "benchmarks", listed, given, max(MOST_BENCHMARKS, len(given))))
    return dataset.on_terms(at, frozenset(given))
