"""When questions opened and ended, and which entries stood, from when and until when."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import changes, sorting_order
from forecastlab.core.wording import quoted
from forecastlab.records.corrections import CellError, UnstatedError, named
from forecastlab.records.reading import vocabulary
from forecastlab.records.reading.build.entries import Entries, Lookup
from forecastlab.records.reading.sheets.times import Times, parse_times, utc_offset
from forecastlab.records.table import NO_TIME, yes_or_no_questions
from forecastlab.records.updates import milliseconds

SUPERSEDED = "superseded by an update"
TIME_ROLES = ("time", "until", "opens", "deadline", "resolved")


class Timeline(NamedTuple):
    asked: pd.DataFrame
    pair: Ints
    """For each entry, a number for its question and forecaster."""
    made: Times | None
    until: Times | None
    standing: Ints
    """The entries that count, in order: one for each question, forecaster, option and time."""


def timeline_of(entries: Entries, probability: Floats, withdraws: Mask) -> Timeline:
    """Entries that came too late, never stood, or repeat another are set aside."""
    ledger, question, option = entries.ledger, entries.question.codes.astype(np.intp), entries.option
    pair = question * len(entries.forecaster.categories) + entries.forecaster.codes
    key = pair if option is None else pair * (len(option.categories) + 1) + option.codes
    asked, times = yes_or_no_questions(entries.question.categories), _times(entries, key)
    for role, column in (("opens", "opens"), ("deadline", "closes"), ("resolved", "resolved")):
        if role in times:
            asked[column] = _of_each_question(times[role], question, len(asked), latest=role != "opens")
    made, until = times.get("time"), None
    if made is not None:
        for column, reason in (("resolved", "made after resolution"), ("closes", "made after the close")):
            if asked[column].notna().any():
                ledger.set_aside(made > asked[column].to_numpy()[question], reason)
        if asked[["closes", "resolved"]].notna().any(axis=None) and (undated := np.isnat(made) & ledger.counted).any():
            row = entries.rows[undated.argmax()]
            entries.warnings.append(f"Forecasts with no time, from row {row}, stand from the start of their question.")
        until = _with_withdrawals(times.get("until"), made, pair, withdraws & ~np.isnat(made))
        if until is not None:
            ledger.set_aside(until <= made, "withdrawn before it stood")
    return Timeline(asked, pair, made, until, _without_ties(entries, key, made, probability))


def _times(entries: Entries, key: Ints) -> dict[str, Times]:
    """Each entry's times, by role. Beside dates with no zone, those with one are read on the forecaster's own clock."""
    sources = {role: source for role in TIME_ROLES if (source := entries.lookup(role))}
    offsets = {role: utc_offset(source.column) for role, source in sources.items() if len(sources) > 1}
    times = {}
    for role, source in sources.items():
        parsed, unread = parse_times(source.column, entries.reading.date_order, ending=role not in ("time", "opens"))
        times[role] = source.spread(parsed, NO_TIME)
        if unread.any():
            # A forecast's time that neither orders updates nor meets an end need not be readable.
            matters = entries.ledger.counted
            if len(sources) == 1 and role == "time":
                matters = matters & pd.Series(np.where(matters, key, -1)).duplicated(keep=False).to_numpy()
            _require_dates(entries, source, source.spread(unread, False) & matters)
    if offsets.get("time") is not None and any(
        offsets[role] is None and not np.isnat(times[role]).all() for role in times
    ):
        times |= {role: times[role] + offsets["time"] for role in times if offsets[role] is not None}
    return times


def _require_dates(entries: Entries, source: Lookup, wrong: Mask) -> None:
    if wrong.any():
        row, text = source.row(int(wrong.argmax())), source.text(int(wrong.argmax()))
        cell = source.sheet.address(source.name, row) if source.sheet is entries.sheet else None
        raise CellError(f"Row {row}: {quoted(text)} is not a date. Write it as 2024-03-31 or 2024-03-31 14:05.", cell)


def _of_each_question(times: Times, question: Ints, questions: int, *, latest: bool) -> Times:
    """The latest, or the earliest, that any of its rows states."""
    known = ~np.isnat(times) & (question >= 0)
    which = slice(None) if known.all() else known
    pick, start = (np.maximum, np.iinfo(np.int64).min) if latest else (np.minimum, np.iinfo(np.int64).max)
    extreme = np.full(questions, start)
    pick.at(extreme, question[which], times[which].view(np.int64))
    return np.where(extreme == start, NO_TIME, extreme.view("M8[ms]"))


def _with_withdrawals(until: Times | None, made: Times, pair: Ints, withdraws: Mask) -> Times | None:
    if not withdraws.any():
        return until
    entries = pd.DataFrame({"pair": pair, "time": milliseconds(made, 0)}).sort_values("time", kind="stable")
    withdrawals = entries.assign(until=made[entries.index])[withdraws[entries.index]]
    following = pd.merge_asof(entries, withdrawals, on="time", by="pair", direction="forward")
    found = following["until"].set_axis(entries.index).sort_index().to_numpy("M8[ms]")
    return found if until is None else np.fmin(until, found)


def _without_ties(entries: Entries, key: Ints, made: Times | None, probability: Floats) -> Ints:
    repeats, ledger, counted = entries.reading.repeats, entries.ledger, entries.ledger.counted
    time = np.broadcast_to(np.intp(0), len(entries)) if made is None else milliseconds(made, 0)
    if made is not None and (undated := np.isnat(made) & counted).any():
        # A forecast with no time cannot be placed among the others, so they all tie.
        time = np.where(np.isin(key, key[undated]), 0, time)
    if counted.all() and repeats != "first":
        among = sorting_order(key, time)
    else:
        among = np.flatnonzero(counted)[:: -1 if repeats == "first" else 1]
        among = among[sorting_order(key[among], time[among])]
    wins = np.roll(changes(key.take(among), time[among]), -1)
    if wins.all():
        return among
    winner = among[wins][np.cumsum(wins) - wins]
    same = probability[among] == probability[winner]
    if repeats is None and (unclear := ~wins & ~same).any():
        raise _which_counts(entries, among[unclear.argmax()], winner[unclear.argmax()])
    ledger.set_aside(among[~wins & same], "duplicate")
    if ledger.set_aside(among[~wins], SUPERSEDED):
        which = "first" if repeats == "first" else "last"
        entries.warnings.append(
            f"Where no time orders someone's forecasts of a question, the {which} in the file counts."
        )
    return among[wins]


def _which_counts(entries: Entries, one: int, other: int) -> UnstatedError:
    reading, rows = entries.reading, entries.rows
    name, asked = str(entries.forecaster[one]), str(entries.question[one])
    twice = f"{quoted(name)} forecast {quoted(asked)} in row {rows[one]} and again in row {rows[other]}"
    if name.lower() in vocabulary.EMPTY:
        return UnstatedError(f"{twice}. Does that stand for nobody?", "missing", [(*named(reading, "missing"), name)])
    question = f"{twice}, and no time tells which came later. Which row counts in such cases"
    if reading.layout == "question-columns" or (reading.layout == "long" and not named(reading, "forecaster")):
        return UnstatedError(f"{question}, or are these two people (apart)?", "repeats", ["last", "first", "apart"])
    return UnstatedError(f"{question}?", "repeats", ["last", "first"])
