"""The menu, the file input, and one line on the data chosen."""

from collections.abc import Callable
from contextlib import nullcontext

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecastlab.core.checks import InputError
from forecastlab.export.spreadsheet import TEMPLATE
from forecastlab.records.findings.ranking import accounts
from forecastlab.scenes.dataset import DATA, Dataset, example
from forecastlab.server.budget import BUDGET
from forecastlab.server.uploads import NoRoomError
from forecastlab.ui.assets import asset
from forecastlab.ui.data import choice, review, terms
from forecastlab.ui.data.choice import GONE, UPLOAD
from forecastlab.ui.data.quiz_record import fetch_record
from forecastlab.ui.data.upload import REFUSAL, File, Upload, file_input, forget, keep
from forecastlab.ui.dataset import ON_SCREEN
from forecastlab.ui.text import note, problem

STYLE = f"<style>{asset('data/style.css')}</style>"
FILES = (
    "CSV, a workbook (xlsx, xls, ods), JSON, Parquet, or a Fatebook or Metaculus export. One row a forecast, or a "
    "column per forecaster, question or option all work."
)
NOT_HERE = (
    "Your own data is not here. A file or a room's results last only until the page is reloaded or closed, and never "
    "travel with a link. Add them again, or choose an example."
)
PRIVACY = "Your file stays in the server's memory for this visit only: it is never saved, shared or put in a link."


def data_control(
    stage: DeltaGenerator | None = None, *, prominent: bool = False, more: Callable[[Dataset], None] | None = None
) -> Dataset | None:
    """The visitor's data set, or None once the control has said why there is none, on the `stage` if given.

    `more` draws the page's own controls for the data set, in the row of those that every page has.
    """
    st.html(STYLE)
    with (box := st.container(key="data_prominent" if prominent else "data_compact", border=prominent, gap="xsmall")):
        inputs = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
        if refusal := st.session_state.pop(REFUSAL, None):
            problem(refusal)
        fetch_record()
        key = _available(choice.current())
        choice.choose(key)
        with inputs:
            _inputs(key, prominent)
            line = st.container(key="data_line")
        dataset = None
        if key == GONE:
            (stage or st).info(NOT_HERE, icon=":material/history:")
        elif key == UPLOAD:
            dataset = _own_file(st.session_state[UPLOAD], line, stage)
        else:
            dataset = example(key) if key in DATA.options else st.session_state[key]
            line.caption(f"{dataset.description} {dataset.compute(accounts)}")
    if dataset:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
            if more:
                more(dataset)
            dataset = terms.on_chosen_terms(dataset)
        if key == UPLOAD:
            with box:
                review.reading(st.session_state[UPLOAD], dataset)
    st.session_state[ON_SCREEN] = dataset
    return dataset


def _available(key: str) -> str:
    if key in DATA.options:
        try:
            example(key)
        except InputError as error:
            problem(f"“{DATA.options[key]}” cannot be opened. {error} A simulated example is shown instead.")
            return DATA.default
    return key


def _inputs(key: str, prominent: bool) -> None:
    titles = choice.titles()
    st.session_state[DATA.key] = key if key in titles else None
    st.selectbox(
        DATA.label,
        list(titles),
        format_func=titles.__getitem__,
        key=DATA.key,
        help=DATA.help,
        on_change=lambda: choice.choose(st.session_state[DATA.key]),
        width=270,
    )
    label = "Or drop in your own CSV or workbook (it is never saved)" if prominent else "Or your own file"
    file_input(
        label,
        "forecasts_file",
        lambda file: keep(Upload(file)),
        help=f"{FILES} {_limits()} {PRIVACY}",
        width="stretch" if prominent else 140,
    )
    paste = st.popover("Paste", icon=":material/content_paste:", key="paste", on_change="rerun")
    if prominent:
        _template()
    if paste.open:
        with paste:
            _paste_form()
            if not prominent:
                _template()
            note(f"The box takes {BUDGET.pasted_characters:,} characters. A file can be {FILES} {_limits()} {PRIVACY}")


def _limits() -> str:
    file = BUDGET.file
    return (
        f"This server takes up to {file.megabytes} MB, also once unpacked, and {file.forecasts:,} forecasts by "
        f"{BUDGET.forecasters:,} forecasters, with {BUDGET.text_megabytes} MB of different names "
        f"and questions. A table may have {file.columns:,} columns and {file.cells:,} cells ({file.workbook_cells:,} "
        f"in a workbook, {file.json_cells:,} in JSON)."
    )


def _paste_form() -> None:
    def take() -> None:
        cells = st.session_state["pasted"].strip("\n ")
        if len(cells) > BUDGET.pasted_characters:
            st.session_state[REFUSAL] = (
                f"Your {len(cells):,} characters were not used: the box takes {BUDGET.pasted_characters:,}. "
                "A file can hold more."
            )
        elif cells:
            keep(Upload(File("pasted cells", cells.encode(errors="replace"))))
        else:
            st.session_state[REFUSAL] = "The box was empty, so nothing has changed."
        st.session_state["paste"] = False

    with st.form("paste_form", clear_on_submit=True, border=False):
        # No max_chars: the browser would drop a longer paste without a word.
        st.text_area(
            "Cells copied from a spreadsheet, with their header row",
            placeholder=TEMPLATE.decode(),
            height=170,
            key="pasted",
        )
        st.form_submit_button("Read these cells", on_click=take, type="primary")


def _template() -> None:
    st.download_button(
        "Template", TEMPLATE, "forecastlab-template.csv", "text/csv", on_click="ignore", icon=":material/download:"
    )


def _own_file(upload: Upload, line: DeltaGenerator, stage: DeltaGenerator | None) -> Dataset | None:
    try:
        result, doubts = upload.read().result, upload.read().doubts
    except NoRoomError as error:
        forget()  # or its bytes would take room from those whose files do fit
        st.session_state[REFUSAL] = str(error)
        st.rerun()
    if isinstance(result, InputError) or doubts or upload.being_edited:
        with stage or nullcontext():
            review.confirmation(upload)
        return None
    line.caption(f"{result.table.notes[0]} {result.compute(accounts)}")
    return result
