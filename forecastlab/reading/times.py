"""Dates and times as people and programs write them."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forecastlab.checks import InputError, Ints
from forecastlab.corrections import quoted
from forecastlab.reading import cells

Times = NDArray[np.datetime64]
_YEAR_LAST = r"^(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d{2})\b,?"
_MOST_WORDY_DATES = 50_000


def date_orders(text: pd.Series) -> list[str]:
    """The orders of day and month that fit every date such as 01/02/2024. Empty if there are no such dates."""
    dates = text[cells.matches(text, _YEAR_LAST)].str[:10].drop_duplicates()
    if dates.empty:
        return []
    first, second = (dates.str.extract(r"(\d+)\D(\d+)")[part].astype(int).max() for part in (0, 1))
    if first > 12 or dates.str.match(r"\d+\.").all():
        return ["day-first"]
    return ["month-first"] if second > 12 else ["day-first", "month-first"]


def parse_times(text: pd.Series, rows: Ints, order: str, *, end_of_day: bool = False) -> Times:
    """UTC times, NaT for empty cells. With `end_of_day`, a bare date stands for its last moment."""
    codes, values = cells.distinct(text)
    empty = cells.is_empty(values)
    times = _parse(values.mask(empty, ""), order)
    if (unread := np.isnat(times) & ~empty).any():
        first = np.argmax(unread[codes])
        raise InputError(
            f"Row {rows[first]}: {quoted(values[codes[first]])} is not a date. Write it as 2024-03-31 or "
            "2024-03-31 14:05."
        )
    if end_of_day:
        times = np.where(times == times.astype("M8[D]"), times + np.timedelta64(86_399_999_999, "us"), times)
    return times[codes]


def parse_day(text: str) -> np.datetime64:
    day = pd.to_datetime(text, format="ISO8601", errors="coerce")
    if pd.isna(day):
        raise InputError(f"as_of must be a date such as 2024-03-31; got {quoted(text)}.")
    return np.datetime64(day.date())


def _parse(values: pd.Series, order: str) -> Times:
    counted = cells.matches(values, r"^\d+(\.\d+)?$") & ~cells.matches(values, r"^(19|20)\d\d[01]\d[0-3]\d$")
    times = _in_utc(values.mask(counted, ""), "ISO8601")
    times[counted] = _from_count(cells.numbers(values[counted]))
    local = np.isnat(times)
    times[local] = _from_local_style(values[local], order)
    return times


def _from_local_style(text: pd.Series, order: str) -> Times:
    text = text.str.replace("\u202f", " ")
    if order:
        text = cells.replaced(text, _YEAR_LAST, r"\3-\2-\1" if order == "day-first" else r"\3-\1-\2")
        text = cells.replaced(text, r"^(\d\d-\d\d?-)", r"20\1")
    # Forms write "9:05:07 PM GMT+1". A zone in letters alone is the same throughout a file, and is passed over.
    text = cells.replaced(cells.replaced(text, r" (?:GMT|UTC)([+-]\d)", r" \1"), r"([\dM]) [A-Z]{3,5}$", r"\1")
    morning, evening = (cells.matches(text, rf"(?i)\d ?{half}m\b") for half in "ap")
    twelve = cells.matches(text, r"(?i)[ T]12:\d\d(:\d\d)? ?[ap]m")
    times = _in_utc(cells.replaced(text, r"(?i) ?[ap]m\b", ""), "ISO8601")
    times += np.timedelta64(12, "h") * (1 * (evening & ~twelve) - (morning & twelve))

    wordy = np.isnat(times) & cells.matches(text, r"[A-Za-z]{3}.*\d{4}|\d[ -][A-Za-z]{3,9}[ -]\d\d")
    if wordy.sum() > _MOST_WORDY_DATES:
        raise InputError(f"More than {_MOST_WORDY_DATES:,} dates are written in words. Write them as 2024-03-31 14:05.")
    times[wordy] = _in_utc(text[wordy], "mixed")
    return times


def _in_utc(text: pd.Series, form: str) -> Times:
    return (
        pd.to_datetime(text, format=form, errors="coerce", utc=True).dt.tz_localize(None).to_numpy("M8[us]", copy=True)
    )


def _from_count(count: np.ndarray) -> Times:
    """A spreadsheet's days (round numbers keep their order that way), or Unix seconds or milliseconds."""
    seconds = np.select([count < 1e6, count < 1e11], [(count - 25_569) * 86_400, count], count / 1000)
    return np.where(np.abs(seconds) < 1e11, seconds * 1e6, np.nan).round().astype("M8[us]")
