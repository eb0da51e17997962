"""What the reader understood, asked or set aside, and the ways to put it right."""

from dataclasses import replace
from html import escape

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.records.corrections import given, named
from forecastlab.records.reading import read_back, recipe
from forecastlab.records.table import NOT_DUE, UNRESOLVED, ForecastTable
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.settings import SEED, Setting
from forecastlab.scenes.your_forecasts.common import MIN_QUESTIONS, SKIPS
from forecastlab.ui import sections
from forecastlab.ui.copying import copyable
from forecastlab.ui.data import answers
from forecastlab.ui.data.sheet import sheets_with_roles
from forecastlab.ui.data.upload import Upload, amend, forget
from forecastlab.ui.settings import visitor
from forecastlab.ui.text import finding, literal, note, problem


def reading(upload: Upload, dataset: Dataset) -> None:
    table = dataset.table
    for warning in table.warnings:
        note(warning)
    answers.in_force(upload)
    waiting = not table.updates.resolved.any() and table.set_aside["reason"].isin([UNRESOLVED, NOT_DUE]).any()
    if waiting:
        st.info("No question has an outcome yet. Add the outcomes to see scores.", icon=":material/fact_check:")
        answers.add_outcomes(upload, table)
    fold = st.expander("Check or correct how it was read", key="reading", on_change="rerun", type="compact")
    if not fold.open:
        return
    parts = {
        "Your sheet": lambda: _understood(upload, table),
        "Set aside": lambda: _set_aside(table),
        **({} if waiting else {"Add outcomes": lambda: answers.add_outcomes(upload, table)}),
        "Repeat in code": lambda: _in_code(upload, dataset),
    }
    with fold:
        for tab, draw in zip(st.tabs(list(parts), key="reading_part", on_change="rerun"), parts.values(), strict=True):
            if tab.open:
                with tab:
                    draw()


def confirmation(upload: Upload) -> None:
    """The one question: the whole proposed reading, on the sheet and in words. Or what stands in its way."""
    tried = upload.read()
    if isinstance(tried.result, InputError):
        problem(str(tried.result))
    else:
        finding("Is this how to read your file?", f"Read this way, it has {read_back.size(tried.result.table)}.")
        _in_sentences(tried.result.table)
    for number, doubt in enumerate(tried.doubts):
        answers.doubt_with_choices(upload, doubt, number)
    if tried.bad_cell:
        answers.retype(upload, tried.bad_cell)
    if not isinstance(tried.result, InputError):
        accept = {"accepted": upload.accepted | {doubt.question for doubt in tried.doubts}, "being_edited": False}
        st.button("Yes, read it this way", "accept_reading", None, amend, [upload], accept, type="primary")
    sheets_with_roles(upload)
    answers.other_corrections(upload)
    answers.in_force(upload)
    with st.container(horizontal=True):
        with st.popover("Outcomes file", icon=":material/fact_check:"):
            answers.outcomes_file(upload)
        _forget_button()


def _understood(upload: Upload, table: ForecastTable) -> None:
    _in_sentences(table)
    sheets_with_roles(upload)
    answers.other_corrections(upload)
    st.markdown("\n".join(f"- {literal(' '.join(sentence.split()))}" for sentence in table.notes))
    _forget_button()


def _in_sentences(table: ForecastTable) -> None:
    st.html(f'<ul class="read-back">{"".join(f"<li>{escape(each)}</li>" for each in read_back.sentences(table))}</ul>')


def _forget_button() -> None:
    st.button("Forget this file", on_click=forget, icon=":material/delete:")


def _set_aside(table: ForecastTable) -> None:
    if table.set_aside.empty:
        note("Nothing was set aside: every forecast is scored.")
    else:
        sections.table(table.set_aside, "What is not scored, and why")
        sections.download_csv("Download this list", lambda: table.set_aside, "set-aside.csv")


def _in_code(upload: Upload, dataset: Dataset) -> None:
    note("These read your own copy of the file in the same way, and rank on the terms that you chose.")
    table, reading, link = dataset.table, upload.read().proposal, visitor(dataset)
    if table.benchmarks != set(named(reading, "benchmark")):
        reading = replace(reading, benchmark=tuple(sorted(table.benchmarks)) or ("",))
    terms: list[Setting] = [dataset.rule, SKIPS, MIN_QUESTIONS, SEED]
    chosen = {each.key: link[each] for each in terms if link[each] != each.default}
    chosen |= {"at": table.at} if table.changes_through_time else {}
    windows = "Windows" in st.context.headers.get("User-Agent", "")
    copyable(recipe.as_command(upload.file_names, given(reading) | chosen, windows=windows), "command", "bash")
    python = recipe.as_python([*map(repr, upload.file_names)], reading)
    ranking = ", ".join(["table", *(f"{name}={value!r}" for name, value in chosen.items())])
    copyable(f"import forecastlab as fl\n\ntable = {python}\nfl.leaderboard({ranking})", "Python", "python")
