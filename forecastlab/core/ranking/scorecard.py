"""A score for each person and question: all that ranking and the tests of luck know of a record."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import ratio, sums

BLOCK_CELLS = 500_000
"""Random draws are made in blocks of about this many numbers, so that more draws need no more memory."""


@dataclass(frozen=True, eq=False)
class Scorecard:
    """At most one entry for each forecaster and question."""

    forecaster: Ints
    question: Ints
    score: Floats
    forecasters: int
    questions: int

    @cached_property
    def answered(self) -> Ints:
        """How many questions each forecaster answered."""
        return np.bincount(self.forecaster, minlength=self.forecasters)

    @cached_property
    def crowd_size(self) -> Ints:
        """How many forecasters answered each question."""
        return np.bincount(self.question, minlength=self.questions)

    def take(self, entries: Mask) -> Self:
        if entries.all():
            return self
        return replace(
            self, forecaster=self.forecaster[entries], question=self.question[entries], score=self.score[entries]
        )

    def forecaster_totals(self, values: Floats) -> Floats:
        return sums(self.forecaster, values, self.forecasters)

    def forecaster_means(self, values: Floats) -> Floats:
        return ratio(self.forecaster_totals(values), self.answered)

    def question_totals(self, values: Floats) -> Floats:
        return sums(self.question, values, self.questions)

    def question_means(self, values: Floats) -> Floats:
        return ratio(self.question_totals(values), self.crowd_size)

    def centred(self, values: Floats) -> Floats:
        """Each entry's value less the mean on its question."""
        return values - self.question_means(values)[self.question]

    def matrix(self, values: Floats | float) -> Any:
        """A row a forecaster, a column a question, 0 for a skip. Stored sparsely unless few cells are empty."""
        places = self.forecaster.astype(np.int32), self.question.astype(np.int32)
        table = sparse.coo_array(
            (np.broadcast_to(values, self.question.shape), places), (self.forecasters, self.questions)
        )
        return table.toarray() if self.forecasters * self.questions <= 4 * table.nnz else table.tocsr()


class WhatIf(NamedTuple):
    """The scores had things gone otherwise. A score is the sum of its parts under the outcomes that came about."""

    parts: Scorecard
    """With a possible outcome in place of each question."""
    chance: Floats
    """The probability that the forecaster gave each part's outcome."""
    event: Ints
    """For each outcome, in order: the event of which exactly one outcome comes about."""
    question: Ints
    """For each outcome, its question."""

    def take(self, parts: Mask) -> "WhatIf":
        return self if parts.all() else self._replace(parts=self.parts.take(parts), chance=self.chance[parts])


def block_slices(draws: int, cells_per_draw: int) -> Iterator[slice]:
    size = max(1, BLOCK_CELLS // cells_per_draw)
    return (slice(done, min(done + size, draws)) for done in range(0, draws, size))


def blocks(draws: int, cells_per_draw: int) -> Iterator[int]:
    """The number of draws in each block."""
    return (block.stop - block.start for block in block_slices(draws, cells_per_draw))
