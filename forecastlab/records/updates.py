"""A table's history as arrays: who forecast what, from when and until when."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pandas as pd

from forecastlab.core.checks import Ints, Mask
from forecastlab.core.codes import changes, codes_of, places_within, rows_from

NEVER = 2**60
"""A time in milliseconds after any other. Its negative comes before any other."""
DAY = 86_400_000


@dataclass(frozen=True, eq=False)
class Updates:
    """One entry for each forecast made, however many options it covers, in the order of the history."""

    row: Ints
    """Its first row in the history."""
    options: Ints
    """How many rows it has."""
    forecaster: Ints
    question: Ints
    event: Ints
    """What it has one outcome of: its question, or its option where options do not exclude each other."""
    resolved: Mask
    made: Ints
    ended: Ints
    """When its author next forecast the event, or withdrew."""
    first: Mask
    last: Mask
    """Whether it is its author's first, and last, on the event."""

    @classmethod
    def of(cls, history: pd.DataFrame, asked: pd.DataFrame) -> Self:
        question, forecaster = codes_of(history["question"]), codes_of(history["forecaster"])
        resolved = history["outcome"].notna().to_numpy()
        made, until = (_times(history, name, unknown) for name, unknown in (("time", -NEVER), ("until", NEVER)))
        row, options, event = np.arange(len(history)), np.broadcast_to(np.intp(1), len(history)), question
        if (asked["options"] > 1).any():
            exclusive = asked["exclusive"].to_numpy()[question]
            options = np.where(exclusive, asked["options"].to_numpy()[question], 1)
            event = np.cumsum(changes(question, codes_of(history["option"]) * ~exclusive)) - 1
            row = np.flatnonzero(places_within(np.bincount(question)) % options == 0)
            options, forecaster, question, event = options[row], forecaster[row], question[row], event[row]
            resolved, made, until = resolved[row], made[row], until[row]
        first = changes(event, forecaster)
        last = np.roll(first, -1)
        ended = np.roll(made, -1)
        np.putmask(ended, last, NEVER)
        np.minimum(ended, until, out=ended)
        return cls(row, options, forecaster, question, event, resolved, made, ended, first, last)

    def take(self, which: Mask | Ints) -> Self:
        if which.dtype == bool:
            if which.all():
                return self
            which = np.flatnonzero(which)
        return type(self)(*(getattr(self, column.name)[which] for column in fields(self)))

    def rows(self, which: Mask | Ints) -> Ints:
        """Every row of the history that holds one of these updates."""
        return rows_from(self.row[which], self.options[which])


def milliseconds(times: np.ndarray, unknown: int) -> Ints:
    counts, missing = times.astype("M8[ms]", copy=False).view(np.int64), np.isnat(times)
    return np.where(missing, unknown, counts) if missing.any() else counts


def _times(history: pd.DataFrame, name: str, unknown: int) -> Ints:
    if name in history and history[name].dtype == "M8[ms]":
        return milliseconds(history[name].to_numpy(), unknown)
    return np.broadcast_to(unknown, len(history))
