from functools import partial

import streamlit as st

from forecastlab.ui.data import data_control
from forecastlab.ui.page import page
from forecastlab.ui.sections import views
from forecastlab.ui.your_forecasts import answers, compare, downloads, leaderboard, luck, settings

with page("your_forecasts"):
    if dataset := data_control(prominent=True):
        top = st.container()
        settings.controls()
        review = settings.review_of(dataset)
        with top:
            answers.view(review)
        views(
            {
                "Leaderboard": partial(leaderboard.view, dataset, review),
                "Compare two": partial(compare.view, dataset, review),
                "Luck or skill": partial(luck.view, review),
            }
        )
        downloads.view(dataset)
