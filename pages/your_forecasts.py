import streamlit as st

from forecastlab.scenes.your_forecasts.common import review_of
from forecastlab.scenes.your_forecasts.tabs import tabs_for
from forecastlab.server.host import turn_for
from forecastlab.ui.data import data_control
from forecastlab.ui.navigation import data_query, link
from forecastlab.ui.page import page
from forecastlab.ui.sections import download_csv
from forecastlab.ui.settings import visitor
from forecastlab.ui.story import views_in_tabs
from forecastlab.ui.text import finding
from forecastlab.ui.your_forecasts import controls, results

ELSEWHERE = {
    "calibration": "See the calibration curves",
    "aggregators": "Try every way to combine them",
    "subjective_scores": "See who scored as they expected",
}

with page("your_forecasts"):
    dataset = data_control(prominent=True, more=controls.settings)
    if dataset and dataset.table.forecasts.empty:
        finding("There is nothing to score yet.", "No question has an outcome, but the forecasts can be combined.")
        link("aggregators", ELSEWHERE["aggregators"], data_query("aggregators"))
    elif dataset:
        review = review_of(given := visitor(dataset))
        with turn_for(dataset.table):  # one for all the results, which build on each other
            results.answers(review)
            with views_in_tabs(tabs_for(review)) as view:
                results.show(view, given)
        with st.container(horizontal=True, vertical_alignment="center"):
            controls.report_button(dataset, key="report")
            label = f"{'Scores' if review.is_personal else 'Leaderboard'} as CSV"
            download_csv(label, lambda: review.leaderboard, "leaderboard.csv")
            for other in ["calibration"] if review.is_personal else ELSEWHERE:
                link(other, ELSEWHERE[other], data_query(other))
