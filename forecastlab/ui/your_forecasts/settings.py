"""The page's settings, and the results that follow from them."""

import streamlit as st

from forecastlab.analysis.review import Review
from forecastlab.ui.dataset import Dataset
from forecastlab.ui.sections import more_settings
from forecastlab.ui.settings import SEED, Number

_CHOSEN = "ranking_settings"
READ = 'table = fl.read_forecasts("forecasts.csv")'
MIN_QUESTIONS = Number(
    "min_questions",
    "Answers needed to be ranked (0 is automatic)",
    0,
    "One lucky answer should not win. The automatic number is half as many as the typical forecast's author gave.",
    0,
    1_000_000,
    1,
    typed=True,
)


def controls() -> None:
    with more_settings(), st.container(horizontal=True):
        st.session_state[_CHOSEN] = MIN_QUESTIONS() or None, SEED()


def review_of(dataset: Dataset) -> Review:
    """With the settings that `controls` last gave, so that a report asked for on any page agrees with this one."""
    return Review(dataset.table, dataset.compute, *st.session_state.get(_CHOSEN, ()))


def code(review: Review, function: str) -> str:
    """Python that gives the same result from the visitor's own copy of the data."""
    arguments = f"min_questions={review.min_questions}, seed={review.seed}"
    return f"{READ}\nfl.{function}(table, {arguments})"
