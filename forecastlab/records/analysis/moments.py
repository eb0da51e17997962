"""Which forecasts count, and for how long: through each question's life, or at one moment of it."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from forecastlab.core import checks
from forecastlab.core.checks import Floats, InputError, Ints, Mask
from forecastlab.core.codes import changes, picked, rows_from
from forecastlab.core.options import Options
from forecastlab.core.ranking.spans import Clock, Spans
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.table import ForecastTable
from forecastlab.records.updates import DAY, NEVER, Updates, milliseconds

MOMENTS = ("average", "latest", "first")
UNITS = {"week": 7 * DAY, "day": DAY, "hour": DAY // 24}
_LEAD = re.compile(r"(\d{1,5}(?:\.\d+)?) ?(w|d|h|weeks?|days?|hours?)")


@dataclass(frozen=True, eq=False)
class Counted:
    """The updates that count. Two options that exclude each other are read as yes or no to the first."""

    table: ForecastTable
    updates: Updates
    spans: Spans

    @cached_property
    def options(self) -> Options:
        sizes = self.updates.options
        return Options(np.where(sizes == 2, 1, sizes) if self.table.has_options else sizes)

    @cached_property
    def rows(self) -> Ints:
        return rows_from(self.updates.row, self.options.sizes)

    @cached_property
    def p(self) -> Floats:
        return picked(self.table.history["probability"].to_numpy(), self.rows)

    @cached_property
    def y(self) -> Floats:
        return picked(self.table.history["outcome"].to_numpy(), self.rows)


def checked_moment(table: ForecastTable, at: str | None) -> str:
    """The moment asked for, or else the table's own."""
    at = table.at if at is None else at
    if at not in MOMENTS:
        lead_time(at)
    if at not in ("latest", "first") and not table.has_ends:
        what = "Averaging over time" if at == "average" else "A lead time"
        missing = "when its questions closed or resolved" if table.is_timed else "when its forecasts were made"
        raise InputError(f'{what} needs dates, and this record does not say {missing}. Use "latest" or "first".')
    return at


def lead_time(at: str) -> tuple[float, str]:
    """
    >>> lead_time("7d")
    (7.0, 'day')
    """
    if not (isinstance(at, str) and (lead := _LEAD.fullmatch(at.strip().lower()))):
        raise InputError(f'at must be one of {", ".join(MOMENTS)}, or a lead time such as "7d" or "12h"; got {at!r}.')
    return float(lead[1]), next(unit for unit in UNITS if unit[0] == lead[2][0])


def counted_at(table: ForecastTable, at: str, wanted: Mask) -> Counted:
    """Of the `wanted` updates, which must be all of a person's on an event or none, those that count."""
    updates = table.updates.take(wanted)
    is_peer = table.in_crowd[updates.forecaster]
    end, clock = table.ends[updates.question], None
    if at == "average":
        clock = _clock(table, updates, is_peer)
        counts = clock.stop > clock.start
        clock = clock if counts.all() else Clock(*(times[counts] for times in clock))
    elif at == "first":
        counts = updates.first
    elif at == "latest":
        counts = updates.last & (updates.ended >= end)
    else:
        amount, unit = lead_time(at)
        moment = end - round(amount * UNITS[unit])
        counts = table.end_is_stated[updates.question] & (updates.made <= moment) & (moment < updates.ended)
    updates = updates.take(counts)
    return Counted(table, updates, Spans(updates.event, updates.forecaster, is_peer[counts], clock))


def forecasts_at(table: TableLike, at: str | None = None, seed: int = 0) -> pd.DataFrame:
    """One forecast for each person and resolved question, for the functions that take plain forecasts and outcomes.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.
    seed : int, default 0
        Draws the moments for "average"; at least 0.

    Returns
    -------
    DataFrame
        The columns of `table.history`, in the source's order. A question of two options has one row, for the first.

    Notes
    -----
    An average of forecasts is not one that anyone made. So "average" takes the forecast standing at a random moment.

    Examples
    --------
    >>> import forecastlab as fl
    >>> record = b'''name,question,p,outcome,time,closes
    ... A,Rain?,0.6,yes,2024-03-01,2024-03-10
    ... A,Rain?,0.9,yes,2024-03-06,2024-03-10
    ... B,Rain?,0.99,yes,2024-03-10,2024-03-10'''
    >>> [fl.forecasts_at(record, at)["probability"].tolist() for at in ("7d", "latest")]
    [[0.6], [0.9, 0.99]]
    """
    table = as_table(table)
    return table.rows_at(rows_standing(resolved_at(table, at), seed))


def resolved_at(table: ForecastTable, at: str | None) -> Counted:
    return counted_at(table, checked_moment(table, at), table.updates.resolved)


def rows_standing(counted: Counted, seed: int) -> Ints:
    """Where the rows of `forecasts_at` lie in the history."""
    spans, chosen = counted.spans, np.arange(counted.updates.row.size)
    if spans.clock and chosen.size:
        stood, luck = np.cumsum(spans.share), checks.generator(seed).random(spans.heads.size)
        moment = (stood - spans.share)[spans.heads] + spans.total(spans.share) * luck
        chosen = np.searchsorted(stood, moment).clip(spans.heads, np.append(spans.heads[1:], stood.size) - 1)
    return rows_from(picked(counted.updates.row, chosen), picked(counted.options.sizes, chosen))


def times_of(table: ForecastTable, updates: Updates) -> tuple[Floats, bool]:
    """When each was made or, failing that, when its question ended, with NaN for a blank; and whether these are dates.

    Where most are blank or all are alike, its place in the file.
    """
    for times in (updates.made, np.where(table.end_is_stated, table.ends, NEVER)[updates.question]):
        known = np.abs(times) < NEVER - 1
        if 2 * known.sum() > known.size and np.ptp(times[known]) >= DAY:
            return np.where(known, times, np.nan), True
    return table.history.index.to_numpy()[updates.row].astype(float), False


def _clock(table: ForecastTable, updates: Updates, is_peer: Mask) -> Clock:
    question, made, questions = updates.question, updates.made, len(table.asked)
    heads = np.flatnonzero(changes(question)[: question.size])

    def earliest(which: Mask) -> Ints:
        times = np.full(questions, NEVER)
        times[question[heads]] = np.minimum.reduceat(np.where(which, made, NEVER), heads)
        return times

    # A forecast made at the very end still stands for an instant.
    ends = _past_midnight(table.ends)
    ends[question[heads]] = np.maximum(ends[question[heads]], np.maximum.reduceat(made, heads) + 1)
    opens = milliseconds(table.asked["opens"].to_numpy(), NEVER)
    for whose in (is_peer, True):
        if (opens[question[heads]] >= ends[question[heads]]).any():
            opens = np.where(opens < ends, opens, earliest(whose & (made > -NEVER)))
    dated = table.end_is_stated & (opens < ends)
    life = np.where(dated, ends - opens, 1)
    closes = _past_midnight(milliseconds(table.asked["closes"].to_numpy(), -NEVER))
    scheduled = np.where(dated, np.maximum(closes - opens, life), 1)

    opening, own_life = opens[question], life[question]
    start, stop = (np.minimum(np.maximum(time - opening, 0), own_life) for time in (made, updates.ended))
    if (undated := ~dated[question]).any():  # the latest forecast alone can count
        start[undated], stop[undated] = 0, (updates.last & (updates.ended == NEVER))[undated]
    return Clock(start, stop, own_life, scheduled[question])


def _past_midnight(ends: Ints) -> Ints:
    """A bare date is kept as its last millisecond, so that the next day's forecasts are late. It lasts a whole day."""
    return ends + (ends % DAY == DAY - 1)
