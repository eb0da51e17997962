"""A forecast table as the pages see it: with a title, a credit and its own cache."""

import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, TypeVar

import streamlit as st

from forecastlab.records.analysis.crowd import MOST_ENTRIES
from forecastlab.records.table import ForecastTable
from forecastlab.server.budget import BUDGET
from forecastlab.server.cache import ResultCache, slow
from forecastlab.ui.settings import Choice, Several

Result = TypeVar("Result")

MOST_VARIANTS = 4
LARGE_FROM_ROWS = min(BUDGET.file.forecasts // 10, 50_000)
ON_SCREEN = "dataset_on_screen"
"""The state key under which the data control leaves the data set it returned, for the share control to see."""
OFFERED = "datasets_offered"


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    table: ForecastTable
    description: str = ""
    """Markdown of our own: what the data is, with credit and licence."""
    public: bool = field(default=False, kw_only=True)
    """Whether any visitor can open it. Nothing from a private data set may enter a link."""
    source: str = field(default='fl.read_forecasts("forecasts.csv")', kw_only=True)
    """The Python that gives its table."""
    origin: int = field(default_factory=count().__next__, kw_only=True)
    """The same for a data set on any terms, so that its menus keep their choices."""

    def on_terms(self, at: str, benchmarks: frozenset[str]) -> "Dataset":
        """With other forecasts counting, or other benchmarks."""
        if (at, benchmarks) == (self.table.at, self.table.benchmarks):
            return self
        return self._variants(at, benchmarks)

    @cached_property
    def _variants(self) -> Callable[[str, frozenset[str]], "Dataset"]:
        bare = replace(self)  # not self, as below
        return lru_cache(MOST_VARIANTS)(
            lambda at, names: replace(bare, table=bare.table.described(at=at, benchmarks=names))
        )

    def code(self) -> str:
        """Python that reads the same table from the visitor's own copy of the data."""
        table, lines = self.table, [f"table = {self.source}"]
        if table.benchmarks:
            lines.append(f"table = table.with_benchmarks({sorted(table.benchmarks)!r})")
        return "\n".join(lines)

    @property
    def at_argument(self) -> str:
        """To close the arguments of a call in that Python."""
        return f", at={self.table.at!r}" if self.table.changes_through_time else ""

    def compute(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """`function(table, *arguments)`, remembered with this data set and seen only through it."""
        return self._remembered(function, *arguments)

    @cached_property
    def _remembered(self) -> Callable[..., Any]:
        table = self.table  # not self: without a cycle, an upload is freed the moment it is dropped

        def run(function: Callable[..., Any], *arguments: Hashable) -> Any:
            with turn_for(table):
                return function(table, *arguments)

        return ResultCache(run, slow_bytes(table))

    def menu(self, label: str, key: str, names: Sequence[str], first: str, help: str | None = None) -> Choice[str]:
        """A choice of names from this data set."""
        options = {name: name for name in names}
        return Choice(self.key(key), label, first, help, options, "menu", private=not self.public)

    def pick(self, label: str, key: str, names: Sequence[str], index: int = 0, help: str | None = None) -> str:
        return self.menu(label, key, names, names[index], help)()

    def pick_several(self, label: str, key: str, names: Sequence[str], default: list[str], most: int) -> list[str]:
        return Several(self.key(key), label, default, None, names, most, private=not self.public)()

    def key(self, name: str) -> str:
        """A menu's key in the state: one for each data set, so that a choice made in one never carries over."""
        return "_".join([name, *re.findall(r"\w+", self.title.lower())]) if self.public else f"{name}_{self.origin}"


def turn_for(table: ForecastTable) -> AbstractContextManager[None]:
    """Work on a large table is slow work."""
    return slow("Working through the forecasts…", needs) if (needs := slow_bytes(table)) else nullcontext()


def slow_bytes(table: ForecastTable) -> int:
    """What work on it may take, or 0 if that is quick work."""
    rows = len(table.history)
    if table.changes_through_time:  # the crowd is combined anew at each update, for a tenth of a row's cost a member
        rows = max(rows, min(rows * len(table.history["forecaster"].cat.categories), MOST_ENTRIES) // 10)
    return BUDGET.job_bytes(rows) if rows >= LARGE_FROM_ROWS else 0


def offer_dataset(dataset: Dataset) -> None:
    """Add a private data set to this visitor's data control, as their choice."""
    st.session_state[OFFERED] = dataset
