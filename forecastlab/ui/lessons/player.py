"""Listing the lessons, and walking through one. The lesson, the step, the guess and the reveal are all in the URL."""

from urllib.parse import urlencode

import streamlit as st

from forecastlab.charts.style import mark_guess
from forecastlab.ui.lessons import calibration, crowds, scores, tournament
from forecastlab.ui.navigation import PAGES
from forecastlab.ui.page import page
from forecastlab.ui.sections import chart, stage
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
    with page("workshop", lesson.title, f"Step {number} of {len(numbers)}"):
        st.progress(number / len(numbers))
        step = lesson.steps[number - 1]()
        revealed = "revealed" in st.query_params
        main, side = stage()
        with side:
            guess = step.scale.control(f"guess_{name}_{number}")() * step.scale.unit
            verdict = f"The answer: {step.scale.words(step.answer)}. You guessed {step.scale.words(guess)}."
            if revealed:
                finding(verdict, step.explanation)
                # A new tab starts from exactly these settings, and leaves the lesson where it is.
                address = f"{name}?{urlencode(query(step.settings, step.view))}"
                st.link_button("Explore this in the full page", address, icon=":material/open_in_new:")
            _buttons(name, number, revealed, last=number == len(numbers))
        with main:
            finding(step.question, step.background)
            if revealed:
                chart(mark_guess(step.figure, step.axis, guess), f"{step.question} {verdict}")
                note("Simulated or calculated just now, by the same code as the full page.")


def _buttons(name: str, number: int, revealed: bool, last: bool) -> None:
    with st.container(horizontal=True):
        if not revealed:
            st.button("Reveal", type="primary", on_click=st.query_params.update, args=({"revealed": "yes"},))
        elif not last:
            st.button("Next step", type="primary", on_click=_go, args=(name, number + 1))
        if number > 1:
            st.button("Back", on_click=_go, args=(name, number - 1))
        st.button("All lessons", type="primary" if revealed and last else "tertiary", on_click=_go)


def _go(name: str | None = None, number: int = 1) -> None:
    for key in ("lesson", "step", "revealed"):
        st.query_params.pop(key, None)
    if name:
        st.query_params.update(lesson=name, step=str(number))
