"""Asking the visitor about their file, and letting them see, change and take back each answer."""

from typing import Any

import streamlit as st

from forecastlab.core.wording import counted, shortened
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
from forecastlab.ui.data.upload import Upload, answer
from forecastlab.ui.text import literal, note

MOST_CHOICES = 8
_WORDS = {
    "layout": LAYOUTS,
    "scale": SCALES,
    "repeats": {"last": "the last", "first": "the first", "apart": "they are different people"},
    "none_happened": {"void": "it was voided", "other": "something else happened"},
}
_ON_THE_SHEET = (*COLUMN_ROLES, *ROLES_APART)
_OTHERS = [name for name in ABOUT if name not in (*_ON_THE_SHEET, "layout", "scale", "cell", "mark")]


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
    label, key = f"The value meant in {cell}", f"meant_{upload.key}"
    take = lambda: _retype(upload, cell, st.session_state[key])  # noqa: E731
    st.text_input(label, key=key, on_change=take, max_chars=200, placeholder="Type it, then Enter", width=212)


def other_corrections(upload: Upload) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        for name in ("layout", "scale"):
            _input(upload, name)
        other = st.selectbox(
            "Something else",
            ["cell", *_OTHERS],
            None,
            lambda name: "Retype a cell" if name == "cell" else ABOUT[name]["label"],
            key=f"other_{upload.file_key}",
            placeholder="A cell, the header row…",
            width=212,
        )
        if other == "cell":
            _any_cell(upload)
        elif other:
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
        st.multiselect(options=understood or (), default=understood, accept_new_options=True, width=260, **shared)
    elif about["type"] is int:
        st.number_input(min_value=0, max_value=10**7, value=understood, step=1, width=164, **shared)
    else:
        st.text_input(value=told, placeholder=understood, max_chars=200, width=212, **shared)


def _any_cell(upload: Upload) -> None:
    def take() -> None:
        if cell := st.session_state["retyped_cell"].strip():
            _retype(upload, cell, st.session_state["retyped_value"])

    with (
        st.form("retype", clear_on_submit=True, border=False, width="content"),
        st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"),
    ):
        st.text_input("Cell", key="retyped_cell", placeholder="C7", max_chars=12, width=100)
        st.text_input("The value meant", key="retyped_value", max_chars=200, width=164)
        st.form_submit_button("Retype", on_click=take)
    note("Your own copy of the file is not changed.")


def _retype(upload: Upload, cell: str, value: str) -> None:
    answer(upload, cell=pairs(upload.corrections.cell, "retyped cell") | {cell.upper().replace("=", ""): value})
