"""What each column's values look like, in a sample of the rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.records.reading import vocabulary
from forecastlab.records.reading.build.probabilities import ROUNDING
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.sheets.cells import Column
from forecastlab.records.reading.sheets.times import DATE


class Look(NamedTuple):
    """One column, in the sampled rows."""

    kind: str
    """What most of its cells are: "empty", "yes/no", "number", "date" or "text"."""
    scale: str
    """How its numbers could be forecasts: "fraction", "percent", "odds", "ten" if they stop there, or "" for not."""
    is_whole: bool
    numbers: Floats
    outcomes: Floats
    """1, 0, or NaN for anything else."""
    labels: Ints
    """Equal for equal values in any column, however they are spelled; -1 where empty."""

    @property
    def chances(self) -> Floats:
        if self.scale == "odds":
            return 1 / np.fmax(self.numbers, 1) + 0 * self.numbers
        return self.numbers / {"percent": 100, "ten": 10}.get(self.scale, 1)

    @property
    def is_label(self) -> bool:
        """Whether it could say who, which or what."""
        return self.kind in ("text", "date") or (self.kind == "number" and self.is_whole)

    @property
    def distinct(self) -> int:
        return np.unique(self.labels[self.labels >= 0]).size

    @property
    def share_distinct(self) -> float:
        return self.distinct / max((self.labels >= 0).sum(), 1)


def looks_of(sampled: Sequence[Column], missing: Sequence[str] | None) -> list[Look]:
    """All columns are looked at in one go, as a matrix with a row for each."""
    codes, values = Column.stacked(sampled).coded
    codes, spelling = codes.reshape(len(sampled), -1), cells.spelled(values)
    empty = cells.is_empty(values, missing) | cells.is_among(values, vocabulary.WITHDRAWN)
    filled, number = ~empty[codes], np.where(empty, np.nan, cells.numbers(values))[codes]
    verdict, is_open = cells.verdicts(spelling)[codes], cells.is_among(spelling, vocabulary.UNRESOLVED)[codes]
    outcomes = np.where(verdict == cells.VOID, np.nan, verdict)

    def share(holds: Mask) -> Floats:
        return (holds & filled).sum(axis=1) / np.maximum(filled.sum(axis=1), 1)

    is_number, is_whole = share(~np.isnan(number)) >= 0.5, ~(number % 1 > 0).any(axis=1)
    is_verdict = share(~np.isnan(verdict) | is_open) >= np.where(is_number, 0.9, 0.6)
    is_verdict &= share(~np.isnan(outcomes) | is_open) > 0
    is_date = share(cells.matches(values, DATE)[codes]) >= 0.5
    tests = {"empty": ~filled.any(axis=1), "yes/no": is_verdict, "number": is_number, "date": is_date}
    kinds = np.select([*tests.values()], [*tests], "text")

    # A few typos, or one code for a missing value, do not stop numbers from being forecasts.
    outside = (number < -ROUNDING) | (number > 100 + ROUNDING)
    strays = np.where(outside, number, np.nan)
    one_code = np.fmin.reduce(strays, axis=1) == np.fmax.reduce(strays, axis=1)
    in_range = is_number & ((share(outside) <= 0.1) | (one_code & (share(outside) < 1)))
    large = share((number > 1 + ROUNDING) & ~outside)
    are_odds = ~is_whole & ~((number < 1) & ~outside).any(axis=1) & (share(number < 10) > 0.5)
    are_fractions = (large == 0) | (large < share((number > 0) & (number < 1)))
    tests = {"": ~in_range, "fraction": are_fractions, "odds": are_odds, "ten": share(number > 10) == 0}
    scales = np.select([*tests.values()], [*tests], "percent")
    labels = np.where(filled, pd.factorize(spelling)[0][codes], -1)
    return [*map(Look, kinds.tolist(), scales.tolist(), is_whole.tolist(), number, outcomes, labels)]


def agreement(one: Floats, other: Floats) -> float:
    """By how many standard errors they rise and fall together."""
    both = ~np.isnan(one + other)
    if both.sum() < 2 or not (np.ptp(one[both]) and np.ptp(other[both])):
        return 0
    return float(np.corrcoef(one[both], other[both])[0, 1] * both.sum() ** 0.5)
