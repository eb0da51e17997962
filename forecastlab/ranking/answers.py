"""Who said what about which question, as integer codes: the input of ranking and of the tests of luck."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from forecastlab.checks import Floats, Ints
from forecastlab.scores import RULES

Mask = NDArray[np.bool_]

BLOCK_CELLS = 500_000
"""Random draws are made in blocks of about this many numbers, so that more draws need no more memory."""


@dataclass(frozen=True, eq=False)
class Answers:
    """Checked forecasts, at most one for each forecaster and question."""

    forecaster: Ints
    question: Ints
    probability: Floats
    outcome: Floats
    forecasters: int
    questions: int

    @cached_property
    def brier(self) -> Floats:
        return RULES["brier"].actual(self.probability, self.outcome)

    @cached_property
    def answered(self) -> Ints:
        """How many questions each forecaster answered."""
        return np.bincount(self.forecaster, minlength=self.forecasters)

    @cached_property
    def crowd_size(self) -> Ints:
        """How many forecasters answered each question."""
        return np.bincount(self.question, minlength=self.questions)

    def take(self, rows: Mask | Ints) -> Self:
        if rows.dtype == bool and rows.all():
            return self
        columns = self.forecaster[rows], self.question[rows], self.probability[rows], self.outcome[rows]
        return type(self)(*columns, self.forecasters, self.questions)

    def forecaster_totals(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.forecaster, values, self.forecasters), float)

    def forecaster_means(self, values: Floats) -> Floats:
        return ratio(self.forecaster_totals(values), self.answered)

    def question_means(self, values: Floats) -> Floats:
        return ratio(np.bincount(self.question, values, self.questions), self.crowd_size)

    def centred(self, values: Floats) -> Floats:
        """Each answer's value less the mean on its question."""
        return values - self.question_means(values)[self.question]

    def matrix(self, values: Floats | float) -> Any:
        """A row a forecaster, a column a question, 0 for a skip. Stored sparsely unless few cells are empty."""
        cells = np.broadcast_to(values, self.question.shape), (self.forecaster, self.question)
        table = sparse.coo_array(cells, shape=(self.forecasters, self.questions))
        return table.toarray() if self.forecasters * self.questions <= 4 * table.nnz else table.tocsr()


def ratio(totals: Any, counts: Any) -> Floats:
    """Totals over counts, and NaN where there is nothing to count."""
    return totals / np.where(counts > 0, counts, np.nan)


def blocks(draws: int, cells_per_draw: int) -> Iterator[int]:
    """The number of draws in each block."""
    size = max(1, BLOCK_CELLS // cells_per_draw)
    return (min(size, draws - done) for done in range(0, draws, size))
