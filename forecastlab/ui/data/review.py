"""What the reader understood, asked or set aside, and the ways to put it right."""

from dataclasses import Field, fields, replace
from typing import Any

import streamlit as st

from forecastlab.checks import InputError
from forecastlab.corrections import LAYOUTS, AmbiguityError, Corrections
from forecastlab.reading.accounting import UNRESOLVED
from forecastlab.table import ForecastTable
from forecastlab.ui import sections
from forecastlab.ui.data.upload import Upload, amend, file_input, forget
from forecastlab.ui.text import literal, note, problem

MOST_BUTTONS = 12
MOST_TYPED_OUTCOMES = 100
MOST_PREVIEWED_COLUMNS = 30


def reading(upload: Upload, table: ForecastTable) -> None:
    for warning in table.warnings:
        note(warning)
    waiting = table.forecasts.empty and UNRESOLVED in table.set_aside_counts
    if waiting:
        st.info("No question has an outcome yet. Add the outcomes to see scores.", icon=":material/fact_check:")
        _outcomes(upload, table)
    fold = st.expander("Check or correct how it was read", key="reading", on_change="rerun", type="compact")
    if not fold.open:
        return
    parts = {
        "Understood": lambda: _understood(upload, table),
        "Correct": lambda: _corrections_form(upload, table.understood),
        "Set aside": lambda: _set_aside(table),
    } | ({} if waiting else {"Add outcomes": lambda: _outcomes(upload, table)})
    with fold:
        for tab, draw in zip(st.tabs(list(parts), key="reading_part", on_change="rerun"), parts.values(), strict=True):
            if tab.open:
                with tab:
                    draw()


def obstacle(upload: Upload, error: InputError) -> None:
    if isinstance(error, AmbiguityError):
        _ask(upload, error)
    else:
        problem(str(error))
    _preview(upload)
    fold = st.expander("Correct how it is read, or add outcomes", key="obstacle", on_change="rerun", type="compact")
    if fold.open:
        with fold:
            _corrections_form(upload, upload.corrections)
            _outcomes_file(upload)


def set_aside_fold(table: ForecastTable) -> None:
    fold = st.expander("Rows set aside", key="set_aside", on_change="rerun", type="compact")
    if fold.open:
        with fold:
            _set_aside(table)


def _understood(upload: Upload, table: ForecastTable) -> None:
    st.markdown("\n".join(f"- {literal(' '.join(sentence.split()))}" for sentence in table.notes))
    _preview(upload)
    st.button("Forget this file", on_click=forget, icon=":material/delete:")


def _preview(upload: Upload) -> None:
    if not (rows := upload.preview()).empty:
        sections.table(rows.iloc[:, :MOST_PREVIEWED_COLUMNS], "The first rows of your file")


def _set_aside(table: ForecastTable) -> None:
    if table.set_aside.empty:
        note("Nothing was set aside: every forecast is scored.")
    else:
        sections.table(table.set_aside, "The rows that are not scored, and why")
        sections.download_csv("Download these rows", lambda: table.set_aside, "set-aside.csv")


def _ask(upload: Upload, error: AmbiguityError) -> None:
    key, about_a_cell = f"answer_{upload.key}", error.correction == "missing"

    def answer() -> None:
        value = st.session_state[key]
        if about_a_cell:
            value = (*(upload.corrections.missing or ()), *error.options)
        amend(corrections=replace(upload.corrections, **{error.correction: value}))

    if about_a_cell:
        problem(error.question)
        st.button(literal(f"Treat “{error.options[0][:40]}” as empty"), key=key, on_click=answer)
        return
    st.info(literal(error.question), icon=":material/help:")
    shared: dict[str, Any] = {"label": "Your answer", "key": key, "on_change": answer}
    if not error.options:
        st.date_input(value=None, format="YYYY-MM-DD", width=270, **shared)
    elif len(error.options) <= MOST_BUTTONS:
        st.pills(options=error.options, format_func=lambda option: literal(_worded(option)), wrap=True, **shared)
    else:
        st.selectbox(options=error.options, index=None, format_func=_worded, width=270, **shared)


def _worded(option: str) -> str:
    return LAYOUTS.get(option, option) or "(none)"


def _corrections_form(upload: Upload, understood: Corrections) -> None:
    keys = {setting.name: f"correct_{setting.name}_{upload.key}" for setting in fields(Corrections)}

    def apply() -> None:
        values = {name: st.session_state[key] for name, key in keys.items()}
        amend(corrections=Corrections(**values | {name: values[name] or None for name in ("yes", "as_of", "sheet")}))

    with st.form("corrections", border=False):
        note("Grey text is what the reader chose by itself. Set only what it got wrong.")
        with st.container(horizontal=True, gap="xsmall"):
            for setting in fields(Corrections):
                _correction_input(setting, keys[setting.name], upload, getattr(understood, setting.name))
        with st.container(horizontal=True):
            st.form_submit_button("Read again", on_click=apply, type="primary")
            st.form_submit_button("Undo all corrections", on_click=lambda: amend(corrections=Corrections()))


def _correction_input(setting: Field[Any], key: str, upload: Upload, understood: Any) -> None:
    about, told = setting.metadata, getattr(upload.corrections, setting.name)
    shown = ", ".join(map(_worded, understood)) if isinstance(understood, tuple) else _worded(str(understood))
    placeholder = "Automatic" if understood is None else shown
    shared = {"label": about["label"], "key": key, "help": about["help"], "placeholder": placeholder, "width": 215}
    options = [*upload.preview().columns, ""] if about["column"] else list(about["choices"])
    # A column of the outcomes file, or a value for missing, is typed rather than listed.
    menu = {"format_func": _worded, "accept_new_options": not about["choices"], **shared}
    if about["multiple"]:
        st.multiselect(options=list(dict.fromkeys([*options, *(told or ())])), default=told, **menu)
    elif options:
        options = list(dict.fromkeys([*options, *([] if told is None else [told])]))
        st.session_state.setdefault(key, told)
        st.selectbox(options=options, index=None, **menu)
    elif about["type"] is int:
        st.session_state.setdefault(key, told)
        st.number_input(min_value=0, value=None, step=1, **shared)
    else:
        st.text_input(value=told, max_chars=200, **shared)


def _outcomes(upload: Upload, table: ForecastTable) -> None:
    _outcomes_file(upload)
    if isinstance(upload.outcomes, bytes):
        return
    typed, aside = upload.outcomes, table.set_aside
    questions = list(dict.fromkeys([*typed, *aside.loc[aside["reason"] == UNRESOLVED, "question"].unique()]))
    if len(questions) > MOST_TYPED_OUTCOMES:
        note(f"{len(questions):,} open questions are too many to mark here.")
    elif questions:
        _outcomes_form(upload, questions, typed)


def _outcomes_form(upload: Upload, questions: list[str], typed: dict[str, str]) -> None:
    keys = {question: f"outcome_{index}_{upload.key}" for index, question in enumerate(questions)}

    def apply() -> None:
        amend(outcomes={question: said for question, key in keys.items() if (said := st.session_state[key])})

    with st.form("typed_outcomes", border=False):
        note("Or mark what happened. A void question is not scored, and an unmarked one stays open.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for question, key in keys.items():
                label = literal(question[:300])
                st.segmented_control(label, ["yes", "no", "void"], default=typed.get(question), key=key, width=250)
        st.form_submit_button("Use these outcomes", on_click=apply, type="primary")


def _outcomes_file(upload: Upload) -> None:
    label = "A file of outcomes: a column of questions and a column of yes or no"
    file_input(label, "outcomes_file", lambda _, data: amend(outcomes=data))
    if isinstance(upload.outcomes, bytes):
        st.button("Remove the outcomes file", on_click=lambda: amend(outcomes={}), icon=":material/delete:")
