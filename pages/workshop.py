import streamlit as st

from forecastlab.ui.lessons import LESSONS, lesson_list, lesson_view
from forecastlab.ui.page import page
from forecastlab.ui.room import room_lobby, room_view
from forecastlab.ui.sections import views

if code := st.query_params.get("room"):
    room_view(code)
elif (lesson := st.query_params.get("lesson")) in LESSONS:
    lesson_view(lesson)
else:
    with page("workshop"):
        views({"Lessons": lesson_list, "Live room": room_lobby})
