"""Sentences that tell the user how their file was read."""

from dataclasses import fields

import pandas as pd

from forecastlab.corrections import LAYOUTS, listed
from forecastlab.reading import cells
from forecastlab.reading.columns import Columns


def describe(columns: Columns, scale: str) -> list[str]:
    plan = columns.plan
    written = "percentages, so 1 is 1%" if scale == "percent" else "fractions from 0 to 1"
    notes = [f"Read as {LAYOUTS[plan.layout or 'long']}, with the forecasts as {written}."]
    roles = [
        f"{setting.metadata['label'].lower()} from {listed(columns.of(setting.name))}"
        for setting in fields(plan)
        if setting.metadata["column"] and setting.name != "ignore" and columns.of(setting.name)
    ]
    if plan.answer_row:
        roles.append(f"outcomes from row {plan.answer_row}")
    if roles:
        notes.append(f"Took {'; '.join(roles)}.")
    used = set(columns.named("text")[:1])
    if plan.layout != "long":
        used |= set(columns.numeric)
        kind = "forecasters" if plan.layout == "forecaster-columns" else "questions"
        notes.append(f"Columns read as {kind}, where an empty cell is a skip: {listed(columns.numeric, 12)}.")
    if unused := [name for name in (*columns.free, *columns.of("ignore")) if name not in used]:
        notes.append(f"Columns not used: {listed(unused)}.")
    return notes


def doubts(entries: pd.DataFrame, columns: Columns) -> list[str]:
    """Warns of columns that may be forecasts after all, and of names such as Ann and ANN, which may be one person."""
    warnings = []
    if columns.plan.layout != "long" and columns.partly_numeric:
        warnings.append(f"Left out, because few of their cells are probabilities: {listed(columns.partly_numeric)}.")
    for role in filter(columns.of, ("forecaster", "question")):
        names = pd.Series(entries[role].cat.categories)
        codes, spellings = cells.distinct(cells.comparable(names).str.rstrip(".?!"))
        if len(spellings) < len(names):
            alike = listed(names[pd.Series(codes).duplicated(keep=False)].tolist())
            warnings.append(f"These {role}s differ only in case, spacing or punctuation, but are kept apart: {alike}.")
    return warnings
