"""What each column's values look like, from a sample of the rows. All columns are looked at in one go."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.wording import all_quoted, quoted, shortened
from forecastlab.records.reading import cells, vocabulary
from forecastlab.records.reading.cells import Column
from forecastlab.records.reading.sheet import Sheet
from forecastlab.records.reading.times import DATE
from forecastlab.records.reading.verdicts import VOID, spelled, verdicts

MOST_ROWS, MOST_CELLS, FEWEST_ROWS = 2000, 300_000, 20
ROUNDING = 1e-6


class Profile:
    """Matrices have a row for each column of the sheet, and a column for each sampled row."""

    def __init__(self, sheet: Sheet, usable: Mask, missing: Sequence[str] | None) -> None:
        self.index = {name: index for index, name in enumerate(sheet.names)}
        self.positions = _sample(np.flatnonzero(usable), len(self.index))
        whole = self.positions.size == len(sheet.rows)
        sampled = [column if whole else column.take(self.positions) for column in sheet.columns.values()]
        codes, self.values = Column.stacked([Column(cells.as_text(column.cells)) for column in sampled]).coded
        self.codes = codes.reshape(len(sampled), -1)
        empty = cells.is_empty(self.values, missing) | cells.is_among(self.values, vocabulary.WITHDRAWN)
        self.filled = ~empty[self.codes]
        self.number = np.where(empty, np.nan, cells.numbers(self.values))[self.codes]
        self._spelling = spelled(self.values)
        self.verdict = verdicts(self._spelling)[self.codes]
        self._count = self.filled.sum(axis=1)

    def numbers(self, name: str) -> Floats:
        return self.number[self.index[name]]

    def chances(self, name: str) -> Floats:
        """As they would read if they were probabilities."""
        return self.numbers(name) / (100 if self.is_large(name) else 1)

    def odds(self, name: str) -> Floats:
        return 1 / np.where(self.numbers(name) >= 1, self.numbers(name), np.nan)

    def outcomes(self, name: str | None) -> Floats:
        """1, 0, or NaN for anything else."""
        verdict = self.verdict[self.index[name]] if name else np.full(self.positions.size, np.nan)
        return np.where(verdict == VOID, np.nan, verdict)

    def labels(self, name: str) -> Ints:
        """Equal for equal values in any column, whatever their case; -1 where empty."""
        return np.where(self.filled[self.index[name]], self._label[self.codes[self.index[name]]], -1)

    def distinct(self, name: str) -> list[str]:
        return self.values.iloc[pd.unique(self.codes[self.index[name]][self.filled[self.index[name]]])].tolist()

    def shown(self, name: str) -> str:
        """The column's name with a few of its values, for a question about it."""
        return f"{quoted(name)} ({', '.join(shortened(value, 20) for value in self.distinct(name)[:3]) or 'empty'})"

    def all_shown(self, names: Sequence[str], most: int = 5) -> str:
        return ", ".join([*map(self.shown, names[:most]), *([all_quoted(names[most:], 3)] if names[most:] else [])])

    def is_empty(self, name: str) -> bool:
        return not self._count[self.index[name]]

    def is_number(self, name: str) -> bool:
        return bool(self._is_number[self.index[name]])

    def has_a_number(self, name: str) -> bool:
        return bool((~np.isnan(self.numbers(name))).any())

    def is_date(self, name: str) -> bool:
        return bool(self._is_date[self.index[name]])

    def is_text(self, name: str) -> bool:
        return not (self.is_empty(name) or self.is_number(name) or self.is_date(name) or self.is_verdict(name))

    def is_verdict(self, name: str) -> bool:
        """Mostly yes and no, in any spelling, or words for open and void."""
        return bool(self._is_verdict[self.index[name]])

    def is_whole(self, name: str) -> bool:
        return bool(self._is_whole[self.index[name]])

    def is_label(self, name: str) -> bool:
        """Whether it could say who, which or what."""
        return not self.is_empty(name) and (not self.is_number(name) or self.is_whole(name))

    def could_be_forecasts(self, name: str) -> bool:
        """Numbers from 0 to 100, but for a few typos or one code for missing; and no count of the rows."""
        return bool(self._could_be_forecasts[self.index[name]])

    def is_large(self, name: str) -> bool:
        """Whether its numbers are too large for fractions."""
        return bool(self._is_large[self.index[name]])

    def is_small(self, name: str) -> bool:
        """Too large for fractions, yet never past 10, as a rating or a count is."""
        return self.is_large(name) and not (self.numbers(name) > 10).any()

    def could_be_odds(self, name: str) -> bool:
        """Never below 1, mostly below 10, and not all whole."""
        numbers = self.numbers(name)
        fits = self.is_large(name) and not (self.is_whole(name) or (numbers < 1).any())
        return fits and bool(np.nanmedian(numbers) < 10)

    def share_filled(self, name: str) -> float:
        return self._count[self.index[name]] / self.positions.size

    def first_value(self, name: str, where: Mask) -> str:
        return self.values.iloc[self.codes[self.index[name]][where.argmax()]]

    def share_distinct(self, name: str) -> float:
        labels = self.labels(name)
        return np.unique(filled := labels[labels >= 0]).size / max(filled.size, 1)

    @cached_property
    def _label(self) -> Ints:
        return pd.factorize(self._spelling)[0]

    def _mostly(self, holds: Mask, share: float = 0.5) -> Mask:
        return (self._count > 0) & ((holds & self.filled).sum(axis=1) >= share * self._count)

    @cached_property
    def _is_number(self) -> Mask:
        return self._mostly(~np.isnan(self.number))

    @cached_property
    def _is_date(self) -> Mask:
        return self._mostly(cells.matches(self.values, DATE)[self.codes])

    @cached_property
    def _is_whole(self) -> Mask:
        return self._is_number & ~(self.number % 1 > 0).any(axis=1)

    @cached_property
    def _is_large(self) -> Mask:
        above = (self.number > 1 + ROUNDING).sum(axis=1)
        return above > np.maximum(((self.number > 0) & (self.number < 1)).sum(axis=1) - 1, 0)

    @cached_property
    def _is_verdict(self) -> Mask:
        is_open = cells.is_among(self._spelling, vocabulary.UNRESOLVED)[self.codes]
        known = ~np.isnan(self.verdict) | is_open
        decided = ((self.verdict == 0) | (self.verdict == 1) | is_open).any(axis=1)
        return decided & np.where(self._is_number, self._mostly(known, 0.9), self._mostly(known, 0.6))

    @cached_property
    def _could_be_forecasts(self) -> Mask:
        number = self.number
        outside = (number < -ROUNDING) | (number > 100)
        strays = np.where(outside, number, np.nan)
        varied = np.fmin.reduce(strays, axis=1, initial=np.inf) < np.fmax.reduce(strays, axis=1, initial=-np.inf)
        inside = (~np.isnan(number) & ~outside).any(axis=1)
        # A column that counts 1, 2, 3 numbers the rows, if it comes first or goes on for long.
        steps = np.diff(number[:, :11])
        ones, is_first = (steps == 1).sum(axis=1), np.arange(len(number)) == 0
        counts = (ones >= 4) | (is_first & (ones > 1))
        counts &= ones == (~np.isnan(steps)).sum(axis=1)
        return self._is_number & inside & ~(varied & self._mostly(outside, 0.1)) & ~counts


def _sample(positions: Ints, columns: int) -> Ints:
    """The first rows, which show runs and neighbours, and an even spread of the rest."""
    half = max(min(MOST_ROWS, MOST_CELLS // columns), FEWEST_ROWS) // 2
    if positions.size <= 2 * half:
        return positions
    return np.append(positions[:half], positions[np.linspace(half, positions.size - 1, half).astype(int)])
