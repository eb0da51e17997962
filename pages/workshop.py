import streamlit as st

from forecastlab.ui.page import page
from forecastlab.ui.room import room_lobby, room_view
from forecastlab.ui.sections import views

if code := st.query_params.get("room"):
    room_view(code)
else:
    with page("workshop"):
        views({"Lessons": lambda: None, "Live room": room_lobby})
