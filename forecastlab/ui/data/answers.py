"""Asking the visitor about their file, and letting them see, change and take back each answer."""

from typing import Any

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.core.wording import counted, shortened
from forecastlab.records.corrections import (
    ABOUT,
    COLUMN_ROLES,
    LAYOUTS,
    SCALES,
    AmbiguityError,
    Answer,
    CellError,
    Corrections,
    given,
    pairs,
)
from forecastlab.ui.data.upload import Upload, amend, answer
from forecastlab.ui.text import literal, note, problem

MOST_BUTTONS = 12
_WORDS = {
    "layout": LAYOUTS,
    "scale": SCALES,
    "repeats": {"last": "the last", "first": "the first", "apart": "they are different people"},
    "none_happened": {"void": "it was voided", "other": "something else happened"},
}
_OTHERS = [name for name in ABOUT if name not in (*COLUMN_ROLES, "layout", "scale", "cell", "mark", "benchmark")]


def ask(upload: Upload, error: InputError) -> None:
    cell = error.cell if isinstance(error, AmbiguityError | CellError) else None
    if not isinstance(error, AmbiguityError):
        problem(str(error))
    elif error.correction == "missing":
        problem(error.question)
    else:
        st.info(literal(error.question), icon=":material/help:")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if cell:
            key = f"meant_{upload.key}"
            label, take = f"The value meant in {cell}", lambda: _retype(upload, cell, st.session_state[key])
            st.text_input(label, key=key, on_change=take, max_chars=200, placeholder="Type it, then Enter", width=212)
        if isinstance(error, AmbiguityError):
            _choices(upload, error)


def other_corrections(upload: Upload, understood: Corrections) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        for name in ("layout", "scale"):
            _input(upload, name, getattr(understood, name))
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
            _input(upload, other, getattr(understood, other))


def in_force(upload: Upload) -> None:
    """Every answer that is acting, each with a way to take it back."""
    if not (said := given(upload.corrections)):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="answers_in_force"):
        st.html('<p class="note">Your corrections:</p>', width="content")
        for name, value in said.items():
            shown = counted(len(value), "question") if name == "mark" else _worded(name, value)
            st.button(
                literal(f"{ABOUT[name]['label']}: {shortened(shown, 60)}"),
                f"undo_{name}_{upload.key}",
                "Take this back",
                answer,
                kwargs={name: None},
                icon=":material/close:",
            )
        if len(said) > 1:
            st.button("Undo all", on_click=lambda: amend(corrections=Corrections()), type="tertiary")


def _choices(upload: Upload, error: AmbiguityError) -> None:
    key, name, options = f"answer_{upload.key}", error.correction, error.options
    if name == "missing":
        word = options[0] if isinstance(options[0], str) else options[0][-1]
        st.button(literal(f"Treat “{shortened(word, 40)}” as empty"), key, on_click=lambda: answer(missing=options[0]))
        return
    if not options:
        st.text_input("Your answer", placeholder="YYYY-MM-DD, then Enter", width=212, **_answering(name, key))
        return
    by_label = {_worded(name, option): option for option in options}
    shared: dict[str, Any] = {"key": key, "on_change": lambda: answer(**{name: by_label.get(st.session_state[key])})}
    if len(options) <= MOST_BUTTONS:
        st.pills("Your answer", list(by_label), format_func=literal, wrap=True, **shared)
    else:
        st.selectbox("Your answer", list(by_label), None, width=270, **shared)


def _worded(name: str, value: Answer | int) -> str:
    if isinstance(value, tuple):
        return ", ".join(filter(None, value)) or "none"
    return _WORDS.get(name, {}).get(str(value), str(value)) or "none"


def _answering(name: str, key: str) -> dict[str, Any]:
    return {"key": key, "on_change": lambda: answer(**{name: None if (said := st.session_state[key]) == "" else said})}


def _input(upload: Upload, name: str, understood: Any) -> None:
    about, told = ABOUT[name], getattr(upload.corrections, name)
    shared = {"label": about["label"], "help": about["help"], **_answering(name, f"correct_{name}_{upload.key}")}
    if choices := about["choices"]:
        place = choices.index(understood) if understood else None
        st.selectbox(options=choices, index=place, format_func=lambda each: _worded(name, each), width=260, **shared)
    elif about["multiple"]:
        st.multiselect(options=told or (), default=told, accept_new_options=True, width=260, **shared)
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
    answer(cell=pairs(upload.corrections.cell, "retyped cell") | {cell.upper().replace("=", ""): value})
