"""The record of Test yourself as a data set, fetched from the browser by whichever page has a data control."""

from contextlib import suppress

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.core.wording import counted
from forecastlab.scenes.dataset import Dataset
from forecastlab.ui.assets import component
from forecastlab.workshop.record import STORAGE_ITEM, read_record

QUIZ_RECORD = "quiz_record"
"""Its choice in the menu, and the state key of its data set."""
QUIZ_TITLE = "Your quiz answers"
_TEXT, _FETCHER = "quiz_record_text", "quiz_record_fetcher"
HEAD = 60
"""This much of a record holds its round. Within a round it only grows, so that and its length tell it apart."""

_fetcher = component("quiz_record", "data/quiz_record.js")


def fetch_record() -> None:
    def take() -> None:
        keep_record(st.session_state[_FETCHER]["record"]["text"])

    text = st.session_state.get(_TEXT, "")
    _fetcher(
        key=_FETCHER, data={"item": STORAGE_ITEM, "length": len(text), "start": text[:HEAD]}, on_record_change=take
    )


def keep_record(text: str) -> None:
    st.session_state[_TEXT], st.session_state[QUIZ_RECORD] = text, None
    with suppress(InputError):  # Test yourself says what is wrong with it
        if answers := len((record := read_record(text)).answers):
            description = f"Your {counted(answers, 'answer')} in Test yourself, each as the chance of the first choice."
            st.session_state[QUIZ_RECORD] = Dataset(QUIZ_TITLE, record.table(), description)
