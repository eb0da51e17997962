"""Reading the forecasts of a file as probabilities, on one scale."""

import numpy as np
import pandas as pd

from forecastlab.checks import Floats, InputError
from forecastlab.corrections import AmbiguityError, quoted
from forecastlab.reading import cells
from forecastlab.reading.columns import Columns


def read_probabilities(entries: pd.DataFrame, columns: Columns) -> tuple[Floats, str, list[str]]:
    """The probabilities (NaN where there is none or the entry is set aside), the scale, and notes on it."""
    plan = columns.plan
    text = entries["probability"]
    value = cells.numbers(text)
    empty = entries["reason"].notna().to_numpy(copy=True)
    doubtful = slice(None) if plan.missing else np.isnan(value)
    empty[doubtful] |= cells.by_value(text[doubtful], lambda values: cells.is_empty(values, plan.missing))
    value[empty] = np.nan
    signed = text.str.endswith("%").to_numpy() & ~empty

    def first(wrong: cells.Flags) -> tuple[str, str]:
        """The first such cell's text, and a message's opening that points to it."""
        entry = entries.iloc[int(wrong.argmax())]
        column = f", column {quoted(entry['column'])}" if "column" in entry else ""
        return entry["probability"], f"Row {entry['row']}{column}: {quoted(entry['probability'])}"

    if (unread := np.isnan(value) & ~empty).any():
        cell, opening = first(unread)
        raise AmbiguityError(
            f"{opening} is not a probability. Write a number such as 0.7 or 70%. Or does it stand for no forecast?",
            "missing",
            [cell],
        )
    if (impossible := (value < 0) | (value > 100)).any():
        cell, opening = first(impossible)
        question = f"{opening} is not a probability from 0% to 100%. Correct it. Or does it stand for no forecast?"
        raise AmbiguityError(question, "missing", [cell])

    below_one = (value > 0) & (value < 1) & ~signed
    headers = columns.of("probability") if plan.layout == "long" else columns.numeric
    percent_header = all(map(cells.mentions_percent, headers))
    if not plan.scale and percent_header and columns.sheet.from_workbook and not (value > 1).any():
        # A workbook keeps a cell that shows 70% as 0.7.
        question = f"{quoted(headers[0])} says percent, but no forecast is above 1. On which scale are they?"
        raise AmbiguityError(question, "scale", ["fraction", "percent"])
    scale = plan.scale or _find_scale(value, percent_header or bool(signed.any()))
    if not plan.scale and signed.any() and below_one.any() and not (value[~signed] > 1).any():
        raise AmbiguityError(
            f"{first(below_one)[1]} has no % sign, though other forecasts do. On which scale are those without one?",
            "scale",
            ["fraction", "percent"],
        )
    if scale == "fraction" and (above_one := (value > 1) & ~signed).any():
        raise InputError(
            f"{first(above_one)[1]} is above 1, but the forecasts are read as fractions from 0 to 1. Correct it, or "
            "set the scale to percent if they all are."
        )
    notes = []
    if scale == "percent" and below_one.any():
        notes.append(
            f"{first(below_one)[1]} and any others below 1 are read as less than 1%, like the rest of the file."
        )
    # Rounded so that 57% and 0.57 are the same float, and fall in the same bin.
    in_percent = signed | (scale == "percent")
    value[in_percent] = (value[in_percent] / 100).round(15)
    return value, scale, notes


def _find_scale(value: Floats, marked: bool) -> str:
    above_one, stated = np.count_nonzero(value > 1), np.count_nonzero(value >= 0)
    percent = marked or (above_one and (above_one >= stated / 2 or not (value % 1 > 0).any()))
    return "percent" if percent else "fraction"
