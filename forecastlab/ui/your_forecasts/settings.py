"""The page's settings, and the results that follow from them."""

import streamlit as st

from forecastlab.analysis.review import Review
from forecastlab.ui.dataset import Dataset
from forecastlab.ui.sections import more_settings
from forecastlab.ui.settings import SEED, Number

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
        MIN_QUESTIONS()
        SEED()


def review_of(dataset: Dataset) -> Review:
    """Call it after `controls`. On a page without them, it takes the defaults."""
    min_questions, seed = (st.session_state.get(setting.key, setting.default) for setting in (MIN_QUESTIONS, SEED))
    return Review(dataset.table, dataset.compute, min_questions or None, seed)


def code(review: Review, function: str) -> str:
    """Python that gives the same result from the visitor's own copy of the data."""
    arguments = f"min_questions={review.min_questions}, seed={review.seed}"
    return f"{READ}\nfl.{function}(table, {arguments})"
