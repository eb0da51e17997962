"""What the visitor says about their file, its outcomes included. They can see, change and take back each answer."""

from typing import Any

import streamlit as st

from forecastlab.core.wording import counted, shortened
from forecastlab.records.analysis.course import options_of
from forecastlab.records.corrections import (
    ABOUT,
    COLUMN_ROLES,
    LAYOUTS,
    ROLES_APART,
    SCALES,
    Answer,
    Doubt,
    given,
    pairs,
)
from forecastlab.records.reading.read_back import open_questions
from forecastlab.records.table import ForecastTable
from forecastlab.ui.data.upload import File, Upload, amend, answer, file_input
from forecastlab.ui.text import literal, note

MOST_CHOICES = 8
_WORDS = {
    "layout": LAYOUTS,
    "scale": SCALES,
    "repeats": {"last": "the last", "first": "the first", "apart": "they are different people"},
    "outcome_of": {"question": "the question", "forecast": "each own answer", "favourite": "each forecast's favourite"},
    "none_happened": {"void": "it was voided", "other": "something else happened"},
}
_ON_THE_SHEET = (*COLUMN_ROLES, *ROLES_APART)
_OTHERS = {name: ABOUT[name]["label"] for name in ABOUT if name not in (*_ON_THE_SHEET, "layout", "scale", "mark")}
MOST_MARKS = 100


def doubt_with_choices(upload: Upload, doubt: Doubt, number: int) -> None:
    """What is proposed, and the other answers, each a press away."""
    name, key = doubt.correction, f"answer_{number}_{upload.key}"
    on_sheet = name in _ON_THE_SHEET  # whose menus show the proposal, and offer the rest
    others = {shortened(_worded(name, each), 60): each for each in doubt.options[1 : 0 if on_sheet else MOST_CHOICES]}
    proposed = "" if on_sheet or name == "cell" else f" Proposed: {shortened(_worded(name, doubt.options[0]), 60)}."
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(literal(f"{doubt.question}{proposed}{' Or:' * bool(others)}"), width="content")
        for label, option in others.items():
            st.button(literal(label), f"{key}_{label}", on_click=answer, args=[upload], kwargs={name: option})
        if name == "as_of":
            _input(upload, name, "answer")


def retype(upload: Upload, cell: str) -> None:
    def take() -> None:
        answer(upload, cell=pairs(upload.corrections.cell, "retyped cell") | {cell: st.session_state[key]})

    label, key = f"The value meant in {cell}", f"meant_{upload.key}"
    st.text_input(label, key=key, on_change=take, max_chars=200, placeholder="Type it, then Enter", width=212)


def other_corrections(upload: Upload) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        for name in ("layout", "scale"):
            _input(upload, name)
        key, hint = f"other_{upload.file_key}", "A cell, the header row…"
        if other := st.selectbox(
            "Something else", [*_OTHERS], None, _OTHERS.__getitem__, key, placeholder=hint, width=212
        ):
            _input(upload, other)


def in_force(upload: Upload) -> None:
    """Every answer that is acting, each with a way to take it back."""
    said = given(upload.corrections)
    undoing: dict[str, dict[str, Any]] = {}
    if roles := [name for name in said if name in (*_ON_THE_SHEET, "layout")]:
        undoing["The columns' roles"] = dict.fromkeys(roles)
    for cell in (cells := said.pop("cell", ())):
        undoing[f"Cell {cell}"] = {"cell": [other for other in cells if other != cell]}
    for name in (name for name in said if name not in roles):
        shown = counted(len(said[name]), "question") if name == "mark" else _worded(name, said[name])
        undoing[f"{ABOUT[name]['label']}: {shown}"] = {name: None}
    if undoing:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="answers_in_force"):
            st.html('<p class="note">Your corrections:</p>', width="content")
            for number, (label, undo) in enumerate(undoing.items()):
                words, key = literal(shortened(label, 70)), f"undo_{number}_{upload.key}"
                st.button(words, key, "Take this back", answer, [upload], undo, icon=":material/close:")


def _worded(name: str, value: Answer | int) -> str:
    if isinstance(value, tuple):
        return ", ".join(filter(None, value)) or "none"
    return _WORDS.get(name, {}).get(str(value), str(value)) or "none"


def _input(upload: Upload, name: str, place: str = "correct") -> None:
    def take() -> None:
        answer(upload, **{name: None if (said := st.session_state[key]) == "" else said})

    about, told, key = ABOUT[name], getattr(upload.corrections, name), f"{place}_{name}_{upload.key}"
    understood = getattr(upload.read().reading, name)
    shared = {"label": about["label"], "help": about["help"], "key": key, "on_change": take}
    if choices := about["choices"]:
        index = choices.index(understood) if understood else None
        st.selectbox(options=choices, index=index, format_func=lambda each: _worded(name, each), width=260, **shared)
    elif about["multiple"]:
        shared["placeholder"] = "Such as C7=95, then Enter" if name == "cell" else "Type one, then Enter"
        st.multiselect(options=understood or (), default=understood, accept_new_options=True, width=260, **shared)
    elif about["type"] is int:
        st.number_input(min_value=0, max_value=10**7, value=understood, step=1, width=164, **shared)
    else:
        st.text_input(value=told, placeholder=understood, max_chars=200, width=212, **shared)


def outcomes_file(upload: Upload) -> None:
    label = "A file of outcomes: a column of questions and a column of yes or no"
    file_input(label, "outcomes_file", lambda file: amend(upload, outcomes=file))
    if isinstance(upload.outcomes, File):
        name = literal(f"Remove {upload.outcomes.name}")
        st.button(name, "remove_outcomes", on_click=lambda: amend(upload, outcomes=None), icon=":material/delete:")


def add_outcomes(upload: Upload, table: ForecastTable) -> None:
    """In a second file, marked on the page, or both."""
    outcomes_file(upload)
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
