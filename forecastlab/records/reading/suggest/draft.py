"""A sheet under a reading that is not yet whole: how its columns look, and the guesses that fill it in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from propcache.api import cached_property

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import picked
from forecastlab.records.corrections import COLUMN_ROLES, Corrections, Doubt, as_answer, named
from forecastlab.records.reading import vocabulary
from forecastlab.records.reading.build.probabilities import ROUNDING
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.sheets.cells import Column
from forecastlab.records.reading.sheets.sheet import Sheet
from forecastlab.records.reading.sheets.times import DATE

_MOST_ROWS, _MOST_CELLS, _FEWEST_ROWS = 1000, 300_000, 20
FEWEST_TO_TELL = 4
"""On fewer rows, any pattern could be chance."""
Guesses = Iterator[Doubt]
"""The first option of each fills a matter that is still open. One with no question needs no confirmation."""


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


def proposed(correction: str, choices: Sequence[Any], doubt: str, *, unless: object = False) -> Doubt:
    return Doubt("" if unless else doubt, correction, tuple(dict.fromkeys(as_answer(each) for each in choices)))


def settled(correction: str, choices: Sequence[Any]) -> Doubt:
    return proposed(correction, choices, "")


def hinted(kind: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if vocabulary.hints_at(kind, name)]


@dataclass(frozen=True, eq=False)
class Sample:
    sheet: Sheet
    usable: Mask
    """The rows that may hold forecasts."""
    missing: Sequence[str] | None = None

    @cached_property
    def positions(self) -> Ints:
        """The first rows, which show runs and neighbours, and an even spread of the rest."""
        rows = np.flatnonzero(self.usable) if self.usable.any() else np.arange(self.usable.size)
        most = min(max(min(_MOST_ROWS, _MOST_CELLS // len(self.sheet.columns)), _FEWEST_ROWS), rows.size)
        return np.union1d(rows[: most // 2], rows[np.linspace(0, rows.size - 1, most).round().astype(int)])

    @cached_property
    def plain(self) -> dict[str, str]:
        return {name: vocabulary.plain(name) for name in self.sheet.names}

    @cached_property
    def looks(self) -> dict[str, Look]:
        sampled = [*map(self._of, self.sheet.columns.values())]
        return dict(zip(self.sheet.names, looks_of(sampled, self.missing), strict=True))

    def _of(self, column: Column) -> Column:
        """A column that is seldom filled is shown by cells that are."""
        sample = column if self.positions.size == len(column) else column.sample(self.positions)
        if self.positions.size < np.count_nonzero(self.usable) and sample.equals("").all():
            filled = np.flatnonzero(~column.equals("") & self.usable)
            sample = column.take(np.resize(filled, self.positions.size)) if filled.size else sample
        return sample if sample.is_text else Column(cells.as_text(sample.cells))


@dataclass(frozen=True, eq=False)
class Draft:
    """None in the reading is a matter that is still open."""

    sample: Sample
    reading: Corrections
    apart: Sequence[Sample] = ()
    doubts: tuple[Doubt, ...] = ()

    def __getitem__(self, name: str) -> Look:
        return self.sample.looks[name]

    @property
    def sheet(self) -> Sheet:
        return self.sample.sheet

    @property
    def others(self) -> list["Draft"]:
        """The sheets of outcomes, under the same reading."""
        return [Draft(each, self.reading) for each in self.apart]

    @cached_property
    def free(self) -> list[str]:
        taken = set(self.of(*COLUMN_ROLES))
        return [name for name in self.sheet.names if name not in taken]

    def of(self, *roles: str) -> list[str]:
        return [name for name in named(self.reading, *roles) if name in self.sheet.columns]

    def of_kind(self, *kinds: str) -> list[str]:
        return [name for name in self.free if self[name].kind in kinds]

    def is_open(self, correction: str) -> bool:
        return getattr(self.reading, correction) is None

    def is_plain(self, role: str, name: str) -> bool:
        return self.sample.plain[name] in vocabulary.PLAIN_HEADINGS[role]

    def headed(self, role: str) -> list[str]:
        """The free columns with a plain heading for that role, the most usual first."""
        usual, plain = vocabulary.PLAIN_HEADINGS[role], self.sample.plain
        return sorted((name for name in self.free if plain[name] in usual), key=lambda name: usual.index(plain[name]))

    def values(self, name: str) -> pd.Series:
        """The distinct texts in the sampled rows."""
        return self.sheet[name].sample(self.sample.positions[self[name].labels >= 0]).coded.values

    @property
    def outcomes(self) -> Floats:
        """1, 0 or NaN for each sampled row."""
        names = self.of("outcome")
        return self[names[0]].outcomes if names else np.full(self.sample.positions.size, np.nan)

    def groups(self, names: Sequence[str]) -> Ints:
        """For every usable row, a number for its values in these columns."""
        parts = [self.sheet[name].identities for name in dict.fromkeys(names)]
        codes = cells.combinations(parts) if parts[1:] else parts[0].codes if parts else np.zeros(len(self.sheet.rows))
        return picked(codes.astype(np.intp, copy=False), self.sample.usable)

    def repeats(self, names: Sequence[str]) -> int:
        """How many rows are alike in these columns with one above them."""
        groups = self.groups(names)
        return groups.size - int(np.count_nonzero(np.bincount(groups)))

    def varies(self, name: str, within: Sequence[str]) -> bool:
        """Whether rows that are alike in those columns differ in this one. Empty cells and spellings of yes do not."""
        column, is_flag = self.sheet[name], self[name].kind == "yes/no"
        value = column.verdicts if is_flag else column.identities.codes
        stated = ~(np.isnan(value) if is_flag else column.empty()) & self.sample.usable
        group = self.groups(within)
        group, value = (group, value) if stated.all() else (group[stated[self.sample.usable]], value[stated])
        of_group = np.zeros(group.max(initial=0) + 1, value.dtype)
        of_group[group] = value
        return bool((of_group.take(group) != value).any())
