"""What the reader understood, asked or set aside, and the ways to put it right."""

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.records.reading import recipe
from forecastlab.records.reading.accounting import UNRESOLVED
from forecastlab.records.table import ForecastTable
from forecastlab.ui import sections
from forecastlab.ui.data import answers, marks
from forecastlab.ui.data.sheet import sheet_with_roles
from forecastlab.ui.data.upload import Upload, forget
from forecastlab.ui.text import literal, note


def reading(upload: Upload, table: ForecastTable) -> None:
    for warning in table.warnings:
        note(warning)
    answers.in_force(upload)
    waiting = not table.updates.resolved.any() and UNRESOLVED in table.set_aside_counts
    if waiting:
        st.info("No question has an outcome yet. Add the outcomes to see scores.", icon=":material/fact_check:")
        _outcomes(upload, table)
    fold = st.expander("Check or correct how it was read", key="reading", on_change="rerun", type="compact")
    if not fold.open:
        return
    parts = {
        "Your sheet": lambda: _understood(upload, table),
        "Set aside": lambda: _set_aside(table),
        **({} if waiting else {"Add outcomes": lambda: _outcomes(upload, table)}),
        "Repeat in code": lambda: _in_code(upload),
    }
    with fold:
        for tab, draw in zip(st.tabs(list(parts), key="reading_part", on_change="rerun"), parts.values(), strict=True):
            if tab.open:
                with tab:
                    draw()


def obstacle(upload: Upload, error: InputError) -> None:
    answers.ask(upload, error)
    answers.in_force(upload)
    _corrections(upload, getattr(error, "cell", None))
    with st.container(horizontal=True):
        with st.popover("Outcomes file", icon=":material/fact_check:"):
            marks.outcomes_file(upload)
        _forget_button()


def set_aside_fold(table: ForecastTable) -> None:
    fold = st.expander("What was set aside", key="set_aside", on_change="rerun", type="compact")
    if fold.open:
        with fold:
            _set_aside(table)


def _understood(upload: Upload, table: ForecastTable) -> None:
    _corrections(upload)
    st.markdown("\n".join(f"- {literal(' '.join(sentence.split()))}" for sentence in table.notes))
    _forget_button()


def _corrections(upload: Upload, bad_cell: str | None = None) -> None:
    if preview := upload.read().preview:
        note("Above each column is what it is taken for. Change any that is wrong.")
        sheet_with_roles(upload, preview, bad_cell)
    answers.other_corrections(upload, preview.understood if preview else upload.corrections)


def _forget_button() -> None:
    st.button("Forget this file", on_click=forget, icon=":material/delete:")


def _outcomes(upload: Upload, table: ForecastTable) -> None:
    marks.outcomes_file(upload)
    marks.marks_form(upload, table)


def _set_aside(table: ForecastTable) -> None:
    if table.set_aside.empty:
        note("Nothing was set aside: every forecast is scored.")
    else:
        sections.table(table.set_aside, "What is not scored, and why")
        sections.download_csv("Download this list", lambda: table.set_aside, "set-aside.csv")


def _in_code(upload: Upload) -> None:
    note("These read your own copy of the file in the same way, corrections included.")
    st.code(recipe.as_command(upload.file_names, upload.corrections), "bash", wrap_lines=True)
    python = recipe.as_python(upload.file_names, upload.corrections)
    st.code(f"import forecastlab as fl\n\ntable = {python}", wrap_lines=True)
