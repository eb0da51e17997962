"""What this is and where to start, in one screen: four questions, each with a live picture and a way in."""

import streamlit as st

from forecastlab.scenes.pages import PAGES
from forecastlab.scenes.style import Figure
from forecastlab.server.previews import pictures
from forecastlab.ui.navigation import link
from forecastlab.ui.quiz import TITLE as QUIZ
from forecastlab.ui.sections import chart

QUESTIONS = {
    "subjective_scores": "What does a score mean?",
    "calibration": "Does 70% mean 70%?",
    "aggregators": "How do you combine a crowd?",
    "tournament": "Was the winner just lucky?",
}


def view() -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="welcome"):
        st.markdown(
            "One forecast can't be right or wrong, but many can be judged. This lab shows how, with experiments that "
            "you can play. It takes no statistics and no account.",
            width="stretch",
        )
        with st.container(key="start", width="content"):
            link("tournament", "Start here: guess who wins a contest", {"step": "1"})
    with st.grid(4, min_column_width=250):
        for name, (sentence, figure) in pictures().items():
            _card(name, sentence, figure)
    with st.grid(3, min_column_width=340):
        _other_way("workshop", "**How sure should you be?** Ten quick questions will show you.", QUIZ)
        _other_way("your_forecasts", "**Have forecasts of your own?** Drop in a file to see who did best.")
        _other_way("workshop", "**Teaching this?** Run a live room that a class joins by phone.")


def _card(name: str, sentence: str, figure: Figure) -> None:
    with st.container(border=True, height="stretch", gap="xsmall", key=f"card_{name}"):
        st.header(QUESTIONS[name], anchor=False)
        st.markdown(sentence)
        st.space("stretch")
        chart(figure, sentence)
        link(name, PAGES[name].title)


def _other_way(name: str, invitation: str, view: str | None = None) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(invitation, width="stretch")
        link(name, view or PAGES[name].title, {"view": view} if view else None)
