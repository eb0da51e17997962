import streamlit as st

from forecastlab.scenes.tours import TOURS
from forecastlab.ui.page import page
from forecastlab.ui.quiz import view as quiz
from forecastlab.ui.room import room_lobby, room_view
from forecastlab.ui.sections import views
from forecastlab.ui.tour import FROM_WORKSHOP, tour, tour_list

if code := st.query_params.get("room"):
    room_view(code)
elif (name := st.query_params.get(FROM_WORKSHOP)) in TOURS:
    tour(name)
else:
    with page("workshop"):
        views({"Lessons": tour_list, quiz.TITLE: quiz.view, "Live room": room_lobby})
