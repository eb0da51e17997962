from functools import partial

import streamlit as st

from forecastlab.ui.data import data_control
from forecastlab.ui.data.terms import through_time
from forecastlab.ui.page import page
from forecastlab.ui.sections import views
from forecastlab.ui.your_forecasts import answers, compare, downloads, elsewhere, leaderboard, luck, settings

with page("your_forecasts"):
    dataset = data_control(prominent=True, more=settings.controls)
    if dataset and dataset.table.forecasts.empty:
        elsewhere.nothing_resolved()
    elif dataset:
        review = settings.review_of(dataset)
        answers.view(review)
        tabs = {
            "Leaderboard": partial(leaderboard.view, dataset, review),
            "Compare two": partial(compare.view, dataset, review),
            "Luck or skill": partial(luck.view, dataset, review),
        }
        views(tabs | ({"Through time": partial(through_time, dataset)} if dataset.table.changes_through_time else {}))
        with st.container(horizontal=True, vertical_alignment="center"):
            downloads.view(dataset)
            elsewhere.view()
