"""Listing the lessons, and walking through one. The lesson, the step, the guess and the reveal are all in the URL."""

from functools import partial
from urllib.parse import urlencode

import streamlit as st

from forecastlab.charts.style import mark_guess
from forecastlab.ui.lessons import calibration, crowds, scores, tournament
from forecastlab.ui.lessons.step import Step
from forecastlab.ui.navigation import PAGES
from forecastlab.ui.page import page
from forecastlab.ui.sections import chart
from forecastlab.ui.settings import query
from forecastlab.ui.text import finding, note

LESSONS = {
    "subjective_scores": scores.LESSON,
    "calibration": calibration.LESSON,
    "aggregators": crowds.LESSON,
    "tournament": tournament.LESSON,
}
"""By the page that each leads to."""


def lesson_list() -> None:
    finding("Four lessons of five to ten minutes each.", "At every step you guess first, then see the live result.")
    with st.grid(2, min_column_width=280):
        for name, lesson in LESSONS.items():
            with st.card(lesson.title, caption=f"{len(lesson.steps)} steps, leading to {PAGES[name].title}"):
                st.markdown(lesson.summary)
                st.button(f"Start: {lesson.title}", on_click=_go, args=(name, 1), icon=":material/play_arrow:")


def lesson_view(name: str) -> None:
    """The whole page, for a name in `LESSONS`."""
    lesson = LESSONS[name]
    numbers = {str(number): number for number in range(1, len(lesson.steps) + 1)}
    number = numbers.get(st.query_params.get("step", ""), 1)
    with page("workshop", lesson.title, f"Step {number} of {len(numbers)}"), st.container(key="projector"):
        step = lesson.steps[number - 1]()
        revealed = "revealed" in st.query_params
        finding(step.question, step.background)
        slider, buttons = st.columns([2, 1], gap="medium", vertical_alignment="bottom")
        with slider:
            guess = step.scale.control(f"guess_{name}_{number}")() * step.scale.unit
        with buttons:
            _buttons(name, number, revealed, last=number == len(numbers))
        if revealed:
            _reveal(name, step, guess)


def _reveal(name: str, step: Step, guess: float) -> None:
    answer, guessed = f"The answer: {step.scale.words(step.answer)}.", f"You guessed {step.scale.words(guess)}."
    words, picture = st.columns([2, 3], gap="medium")
    with words:
        finding(answer, f"{guessed} {step.explanation}")
        # A new tab starts from exactly these settings, and leaves the lesson where it is.
        address = f"{name}?{urlencode(query(step.settings, step.view))}"
        st.link_button("Explore this in the full page", address, icon=":material/open_in_new:")
    with picture:
        ringed = None if step.answer_at is None else (step.answer_at, step.answer)
        chart(mark_guess(step.figure, step.axis, guess, ringed), f"{step.question} {answer} {guessed}")
        note("Simulated or calculated just now, by the same code as the full page.")


def _buttons(name: str, number: int, revealed: bool, last: bool) -> None:
    label, action = "Reveal", partial(st.query_params.update, {"revealed": "yes"})
    if revealed:
        label, action = ("Finish", partial(_go)) if last else ("Next step", partial(_go, name, number + 1))
    with st.container(horizontal=True):
        # One button for every way forward, so that it keeps the keyboard's focus.
        st.button(label, key="forward", type="primary", on_click=action)
        st.button("Back", on_click=_go, args=(name, number - 1), disabled=number == 1)
        st.button("All lessons", type="tertiary", on_click=_go)


def _go(name: str | None = None, number: int = 1) -> None:
    for key in ("lesson", "step", "revealed"):
        st.query_params.pop(key, None)
    if name:
        st.query_params.update(lesson=name, step=str(number))
