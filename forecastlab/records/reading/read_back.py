"""A reading in words: a few of its forecasts as sentences, the question about it, and what it took from where."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecastlab.core.checks import InputError
from forecastlab.core.wording import all_quoted, counted, listed, percent, quoted, short, wrapped
from forecastlab.records.corrections import ABOUT, COLUMN_ROLES, LAYOUTS, SCALES, Doubt, named
from forecastlab.records.reading.build.entries import question_labels
from forecastlab.records.reading.sheets.sheet import Sheet
from forecastlab.records.table import NOT_DUE, UNRESOLVED, ForecastTable

_FIRST_ROWS = 20_000
_ROUNDS_END = 1910
"""Rounds count as days from 1900, so a time up to this year is no date."""


def sentences(table: ForecastTable) -> list[str]:
    """The first forecast, the first after it with another outcome, and the last."""
    history, said = table.history.iloc[np.argsort(table.history.index[:_FIRST_ROWS])], []
    outcomes = history["outcome"].fillna(-1).to_numpy()
    places = [0, int((outcomes != outcomes[0]).argmax()), len(history) - 1] if len(history) else []
    for _, row in history.iloc[[*dict.fromkeys(places)]].iterrows():
        words, option, time = (row.get(name) for name in ("question_text", "option", "time"))
        what = quoted(short(words if isinstance(words, str) and words else row["question"], 80))
        endings = {1: "it happened", 0: "it did not happen"}
        if table.understood.outcome_of == "forecast":
            what, endings = f"their own answer to {what}", {1: "they were right", 0: "they were wrong"}
        elif isinstance(option, str):
            what = f"{quoted(option)} in {what}"
        when = f" on {time.day} {time:%b %Y}" if isinstance(time, pd.Timestamp) and time.year > _ROUNDS_END else ""
        ending = endings.get(row["outcome"], "it is still open")
        said.append(f"{short(row['forecaster'])} gave {percent(row['probability'])} to {what}{when}, and {ending}.")
    return said


def size(table: ForecastTable) -> str:
    people = table.history["forecaster"].cat.categories
    names = listed([short(name) for name in people[:3]] + ["others"] * (len(people) > 3))
    aside = ", ".join(f"{count:,} {reason}" for reason, count in table.set_aside_counts.items())
    held = f"{counted(len(people), 'forecaster')} ({names or 'none'}) and {counted(len(table.asked), 'question')}"
    return f"{held}, and sets aside {aside}" if aside else held


def question(doubts: Sequence[Doubt], result: ForecastTable | InputError, call: str) -> str:
    lines = ["Please confirm how to read this.", wrapped(*map(_with_its_choices, doubts), indent="  ")]
    if isinstance(result, InputError):
        lines += [
            "As proposed, it cannot be read yet:",
            wrapped(str(result), indent="  "),
            "Change what is wrong here:",
        ]
    else:
        lines += [f"As proposed, it has {size(result)}:", wrapped(*sentences(result), indent="  ")]
        lines += ["This accepts the proposal; change any part of it:"]
    return "\n".join([*lines, f"  {call}"])


def _with_its_choices(doubt: Doubt) -> str:
    others = [all_quoted([each] if isinstance(each, str) else each) for each in doubt.options[1:6]]
    choices = f" Or set {doubt.correction} to {' or to '.join(others)}." if others else ""
    return doubt.question + choices + (f" To retype it, set cell to {doubt.cell}=VALUE." if doubt.cell else "")


def open_questions(table: ForecastTable, marked: Sequence[str]) -> list[str]:
    """Those with no outcome, due or not, and those marked with one, in the order of the sheet."""
    aside = table.set_aside
    wanted = {*marked, *aside.loc[aside["reason"].isin([UNRESOLVED, NOT_DUE]) & aside["outcome"].isna(), "question"]}
    is_form = table.understood.layout == "question-columns"
    order = question_labels(named(table.understood, "forecast_columns")) if is_form else table.history["question"]
    return [each for each in dict.fromkeys([*order.sort_index().unique(), *sorted(wanted)]) if each in wanted]


def notes(sheet: Sheet, table: ForecastTable) -> list[str]:
    reading = table.understood
    layout = "a column per option" if named(reading, "option_columns") else LAYOUTS[reading.layout or "long"]
    said = [f"Read as {layout}, with the forecasts as {SCALES[reading.scale or 'fraction']}."]
    roles = [
        role for role in (*COLUMN_ROLES, "outcomes_key", "outcomes_column") if role != "ignore" and named(reading, role)
    ]
    taken = [f"{ABOUT[role]['label'].lower()} from {all_quoted(named(reading, role), 12)}" for role in roles]
    taken += [f"outcomes from row {reading.answer_row}"] if reading.answer_row else []
    said.append(f"Took {'; '.join(taken)}.")
    used = set(named(reading, *roles))
    if unused := [name for name in sheet.names if name not in used and name in sheet.places]:
        said.append(f"Columns not used: {all_quoted(unused)}.")
    if reading.date_order:
        said.append(f"Dates are read {reading.date_order}.")
    if reading.outcome_of == "favourite":
        said.append("Each outcome says whether the forecast's favourite won, so it is turned round at 50% and below.")
    if reading.outcome_of == "forecast":
        said.append("Each outcome says whether that person's own answer was right.")
    elif loose := int((~table.asked["exclusive"]).sum()):
        said.append(
            f"The options of {counted(loose, 'question')} do not exclude each other. They are scored as yes/no "
            "forecasts, and each question counts once."
        )
    if table.benchmarks:
        said.append(f"Scored as benchmarks, and kept out of any crowd: {all_quoted(sorted(table.benchmarks))}.")
    return [*said, *sheet.notes]
