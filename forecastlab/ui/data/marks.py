"""Outcomes that the visitor adds: in a second file, marked on the page, or both."""

import streamlit as st

from forecastlab.core.wording import shortened
from forecastlab.records.analysis.course import options_of
from forecastlab.records.corrections import pairs
from forecastlab.records.reading.read_back import open_questions
from forecastlab.records.table import ForecastTable
from forecastlab.ui.data.upload import File, Upload, amend, answer, file_input
from forecastlab.ui.text import literal, note

MOST_MARKS = 100


def outcomes_file(upload: Upload) -> None:
    label = "A file of outcomes: a column of questions and a column of yes or no"
    file_input(label, "outcomes_file", lambda file: amend(upload, outcomes=file))
    if isinstance(upload.outcomes, File):
        name = literal(f"Remove {upload.outcomes.name}")
        st.button(name, "remove_outcomes", on_click=lambda: amend(upload, outcomes=None), icon=":material/delete:")


def marks_form(upload: Upload, table: ForecastTable) -> None:
    marked = pairs(upload.corrections.mark, "marked outcome", last=True)
    questions = open_questions(table, list(marked))
    if not questions:
        return
    keys = {question: f"outcome_{index}_{upload.key}" for index, question in enumerate(questions[:MOST_MARKS])}

    def apply() -> None:
        said = marked | {question: st.session_state.get(key) for question, key in keys.items()}
        answer(upload, mark={question: outcome for question, outcome in said.items() if outcome})

    with st.form("typed_outcomes", border=False):
        rest = f" These are the first {MOST_MARKS} of {len(questions):,}." if len(questions) > MOST_MARKS else ""
        note(f"Or mark what happened. A void question is not scored, and an unmarked one stays open.{rest}")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for question, key in keys.items():
                label, said = literal(shortened(question, 300)), marked.get(question)
                if options := options_of(table, question):
                    options = list(dict.fromkeys([*options, "void", *filter(None, [said])]))
                    st.selectbox(label, options, options.index(said) if said else None, key=key, width=250)
                else:
                    st.segmented_control(label, ["yes", "no", "void"], default=said, key=key, width=250)
        st.form_submit_button("Use these outcomes", on_click=apply, type="primary")
