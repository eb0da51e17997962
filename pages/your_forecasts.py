import streamlit as st

from forecastlab.scenes.your_forecasts.common import review_of
from forecastlab.scenes.your_forecasts.tabs import tabs_for
from forecastlab.server.host import turn_for
from forecastlab.ui.data import data_control
from forecastlab.ui.page import page
from forecastlab.ui.settings import visitor
from forecastlab.ui.story import views_in_tabs
from forecastlab.ui.your_forecasts import answers, downloads, elsewhere, layout, settings

with page("your_forecasts"):
    dataset = data_control(prominent=True, more=settings.controls)
    if dataset and dataset.table.forecasts.empty:
        elsewhere.nothing_resolved()
    elif dataset:
        review = review_of(given := visitor(dataset))
        with turn_for(dataset.table):  # one for all the results, which build on each other
            answers.view(review)
            with views_in_tabs(tabs_for(review)) as view:
                layout.show(view, given)
        with st.container(horizontal=True, vertical_alignment="center"):
            downloads.view(dataset)
            elsewhere.view(review)
