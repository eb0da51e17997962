"""The page's settings, and the results that follow from them."""

import pandas as pd
import streamlit as st

from forecastlab.records.analysis.contest import Terms
from forecastlab.records.analysis.review import Review
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.settings import SEED, Choice, Number
from forecastlab.ui.settings import control

MOST_IN_MENU = 5_000
_CHOSEN = "ranking_settings"
SKIPS = Choice(
    "skips",
    "A skipped question",
    "adjust",
    "Adjusting asks how each person would have done on all the questions, given how hard theirs were. Many contests "
    "count a skip as the average score instead, which pulls those who answer few toward the middle.",
    {"adjust": "Is adjusted for", "average": "Counts as average"},
)
MIN_QUESTIONS = Number(
    "min_questions",
    "Shared answers needed to be ranked (0 is automatic)",
    0,
    "One lucky answer should not win. The automatic number is half as many as the typical forecast's author gave.",
    0,
    1_000_000,
    1,
    typed=True,
)


def controls(dataset: Dataset) -> None:
    if dataset.table.forecasts.empty:
        return
    rule, skips = control(dataset.rule), control(SKIPS) if len(dataset.table.forecasters) > 1 else SKIPS.default
    with st.popover("More settings", icon=":material/tune:", type="tertiary"):
        st.session_state[_CHOSEN] = Terms(rule, None, skips, control(MIN_QUESTIONS) or None), control(SEED)


def review_of(dataset: Dataset) -> Review:
    """With the settings that `controls` last gave, so that a report asked for on any page agrees with this one."""
    return Review(dataset.table, dataset.compute, *st.session_state.get(_CHOSEN, (Terms(), SEED.default)))


def code(dataset: Dataset, review: Review, function: str, arguments: str = "") -> str:
    """Python that gives the same result from the visitor's own copy of the data."""
    terms = review.terms
    arguments = arguments or f"min_questions={terms.min_questions}, seed={review.seed}"
    chosen = f"rule={terms.rule!r}, skips={terms.skips!r}{dataset.at_argument}"
    return f"{dataset.code()}\nfl.{function}(table, {arguments}, {chosen})"


def pick_name(dataset: Dataset, label: str, key: str, names: pd.Series, index: int) -> str:
    if len(names) <= MOST_IN_MENU:
        return control(dataset.menu(label, key, names.tolist(), names.iloc[index]))
    return st.text_input(label, names.iloc[index], help="Type a name as it stands on the leaderboard.")
