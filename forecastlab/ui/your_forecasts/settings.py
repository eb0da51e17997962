"""The page's settings, and the results that follow from them."""

import streamlit as st

from forecastlab.records.analysis.contest import Terms
from forecastlab.records.analysis.review import Review
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.settings import SEED
from forecastlab.scenes.your_forecasts.common import MIN_QUESTIONS, SKIPS, review_of
from forecastlab.ui.settings import control, visitor

_CHOSEN = "ranking_settings"


def controls(dataset: Dataset) -> None:
    if dataset.table.forecasts.empty:
        return
    has_rivals = dataset.table.in_crowd.sum() > 1
    control(dataset.rule)
    if has_rivals:
        control(SKIPS)
    with st.popover("More settings", icon=":material/tune:", type="tertiary"):
        if has_rivals:
            control(MIN_QUESTIONS)
        control(SEED)
    review = review_of(visitor(dataset))
    st.session_state[_CHOSEN] = review.terms, review.seed


def last_review(dataset: Dataset) -> Review:
    """With the settings that `controls` last gave, so that a report asked for on any page agrees with this one."""
    return Review(dataset.table, dataset.compute, *st.session_state.get(_CHOSEN, (Terms(), SEED.default)))
