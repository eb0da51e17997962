"""Dates and times as people and programs write them."""

import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.tseries.api import guess_datetime_format

from forecastlab.core.checks import InputError, Mask
from forecastlab.core.wording import quoted
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.sheets.cells import Column

Times = NDArray[np.datetime64]

_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}"
_YEAR_LAST = r"^(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d{2})\b,?"
_IN_WORDS = rf"^(\w+,? )?(\d\d?\w{{0,2}}[ -]{_MONTH}|{_MONTH}\.? \d\d?\w{{0,2}}),?[ -]\d\d"
DATE = rf"^\d{{4}}[/.-]\d\d?[/.-]\d\d?(?:$|[ TZ,.+])|{_YEAR_LAST}|{_IN_WORDS}"
LAST_MOMENT = np.timedelta64(86_399_999, "ms")
_CLOCKS = [f"%Y-%m-%d %I:%M{seconds} %p{zone}" for zone in ("", " %z") for seconds in (":%S", "")]
_MOST_GUESSES, _MOST_ODD_ONES, _OFFSETS_SEEN = 6, 20_000, 100


def date_orders(columns: list[Column]) -> list[str]:
    """The orders of day and month that fit every date such as 01/02/2024, the likelier first."""
    texts = [each.coded.values for each in columns if each.is_text and Column(each.cells[:1000]).iso_times is None]
    text = pd.concat([pd.Series(dtype="str"), *texts])
    dates = text[cells.matches(text, _YEAR_LAST)].str[:10].drop_duplicates()
    if dates.empty:
        return []
    first, second = dates.str.extract(r"(\d+)\D(\d+)").astype(int).to_numpy().T
    if first.max() > 12 or dates.str.match(r"\d+\.").all():
        return ["day-first"]
    # Months change less than days, unless every date is the first of its month.
    month_first = second.max() == 1 or (np.ptp(first) <= np.ptp(second) and first.max() > 1)
    return ["month-first"] if second.max() > 12 else ["day-first", "month-first"][:: -1 if month_first else 1]


def parse_times(column: Column, order: str | None, *, ending: bool = False) -> tuple[Times, Mask]:
    """UTC times, NaT where there is none; and which cells are not empty, yet no time.

    Where the times are `ending` ones, a bare date stands for its last moment.
    """
    kind, none = column.cells.type, np.zeros(len(column), bool)
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        return _numpy(column.cells) + LAST_MOMENT * (ending and pa.types.is_date(kind)), none
    if not ending and column.iso_times is not None:
        return _numpy(column.iso_times), none
    codes, values = column.coded
    empty = cells.is_empty(values)
    times = _parse(values.mask(empty, ""), order)
    if ending:
        times += LAST_MOMENT * (~cells.matches(values, r":|T\d|(?i:\d ?[ap]\.?m)|^\d{1,4}$|^\d{9}|^\d+\.\d+$"))
    unread = np.isnat(times) & ~empty
    return times.take(codes), unread.take(codes) if unread.any() else none


def utc_offset(column: Column) -> np.timedelta64 | None:
    """How far ahead of UTC the writer's clock is, at its most westerly. None if the times do not say."""
    sample = column.sample(np.unique(np.linspace(0, len(column) - 1, _OFFSETS_SEEN).astype(int)))
    if pa.types.is_timestamp(sample.cells.type) and sample.cells.type.tz:
        return np.fmin.reduce(_numpy(pc.local_timestamp(sample.cells)) - _numpy(sample.cells))
    zoned = sample.text[cells.matches(sample.text, r":\d\d.*[Z+-]")]
    if zoned.empty:
        return None
    zones = _tidied(zoned, None).str.replace("Z", "+00").str.extract(r":\d\d.*([+-])(\d\d):?(\d\d)?$").dropna(how="all")
    minutes = [int(f"{sign}1") * (60 * int(hours) + int(rest)) for sign, hours, rest in zones.fillna("0").to_numpy()]
    return np.timedelta64(min(minutes), "m") if minutes else None


def parse_moment(text: str, name: str) -> np.datetime64:
    (moment,), _ = parse_times(Column.of([text]), None, ending=True)
    if np.isnat(moment) or not cells.matches(pd.Series([text], dtype="str"), r"^\d{4}-\d")[0]:
        raise InputError(f"{name} must be a date such as 2024-03-31; got {quoted(text)}.")
    return moment


def _numpy(times: pa.ChunkedArray) -> Times:
    return times.cast(pa.timestamp("ms"), safe=False).to_numpy()


def _parse(values: pd.Series, order: str | None) -> Times:
    counted = cells.matches(values, r"^\d+(\.\d+)?$") & ~cells.matches(values, r"^(19|20)\d\d[01]\d[0-3]\d$")
    times = np.full(len(values), np.datetime64("NaT", "ms"))
    times[counted] = _from_count(cells.numbers(values[counted]))
    text = _tidied(values, order)
    pending = ~counted & cells.matches(values, rf"{DATE}|^\d{{8}}|^\d{{4}}-\d\d$")
    # One format for many cells is far quicker than a guess at each, which is left for the last few.
    for form in ["ISO8601", *_CLOCKS, *[""] * _MOST_GUESSES, "mixed"]:
        if not (tried := np.flatnonzero(pending)[: _MOST_ODD_ONES if form == "mixed" else None]).size:
            break
        with warnings.catch_warnings(action="ignore"):
            form = form or guess_datetime_format(text.iloc[tried[tried.size // 2]]) or "ISO8601"
        parsed = pd.to_datetime(text.iloc[tried], format=form, errors="coerce", utc=True)
        times[tried] = parsed.dt.tz_localize(None).to_numpy("M8[ms]")
        pending &= np.isnat(times)
    return times


def _tidied(text: pd.Series, order: str | None) -> pd.Series:
    """With the year first, and with the clocks and zones of forms in the shape that pandas knows."""
    rewrites = {
        _YEAR_LAST: r"\3-\2-\1" if order == "day-first" else r"\3-\1-\2",
        r"^(\d\d-\d\d?-\d\d?(?: |$))": r"20\1",
        r"^(\d{4})[/.](\d\d?)[/.]": r"\1-\2-",
        "(?i)(\\d)[ \u202f]?([ap])\\.? ?m\\b\\.?": r"\1 \2M",
        r" (?:GMT|UTC)([+-])(\d)\b": r" GMT\10\2",
        r" (?:GMT|UTC)([+-]\d\d):?(\d\d)": r" \1\2",
        r" (?:GMT|UTC)([+-]\d\d)": r" \100",
        # A zone in letters alone is the same throughout a file, and is passed over.
        r"([\dM]) (?:[A-Z]{3,5}|[ECMP]T)$": r"\1",
    }
    for pattern, replacement in rewrites.items():
        text = cells.replaced(text, pattern, replacement)
    return text


def _from_count(count: np.ndarray) -> Times:
    """A spreadsheet's days (which keeps plain day numbers in step), or Unix seconds or milliseconds."""
    seconds = np.select([count < 1e6, count < 1e11], [(count - 25_569) * 86_400, count], count / 1000)
    return np.where(np.abs(seconds) < 1e11, seconds * 1e3, np.nan).round().astype("M8[ms]")
