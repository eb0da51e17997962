"""A forecast table as the pages see it: with a title, a credit and its own cache."""

import re
import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, TypeVar

import cachetools

from forecastlab.core.scores import RULES
from forecastlab.records.examples.public import PUBLIC, public_record
from forecastlab.records.examples.simulated import SIMULATED
from forecastlab.records.table import ForecastTable
from forecastlab.scenes import work
from forecastlab.scenes.settings import RULE, Choice, Several

Result = TypeVar("Result")

MOST_VARIANTS = 4
DATA = Choice(
    "data",
    "Data set",
    "club",
    "A simulated example, a real public record, or your own file. Your choice follows you from page to page.",
    {key: source.title for key, source in SIMULATED.items()} | {key: source.title for key, source in PUBLIC.items()},
    "menu",
)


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
        bare = replace(self)  # not self: without a cycle, an upload is freed the moment it is dropped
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

    @property
    def rule(self) -> Choice[str]:
        """The choice of scoring rule. The ranked score is offered where it differs from the Brier score."""
        asked = self.table.asked
        if not (asked["exclusive"] & (asked["options"] > 2)).any():
            return RULE
        help = f"{RULE.help} Ranked is for options in an order, such as win, draw, loss: a near miss costs less."
        return replace(RULE, help=help, options={name: rule.label for name, rule in RULES.items()})

    def compute(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """`function(table, *arguments)`, remembered with this data set and seen only through it."""
        return self._remembered(function, *arguments)

    @cached_property
    def _remembered(self) -> Callable[..., Any]:
        return work.host.results_of(self.table)

    def menu(
        self, label: str, key: str, names: Sequence[str], first: str | None = None, help: str | None = None
    ) -> Choice[str]:
        """A choice of names from this data set, which starts on `first` or else at the top."""
        options, first = {name: name for name in names}, names[0] if first is None else first
        return Choice(self.key(key), label, first, help, options, "menu", private=not self.public)

    def several(self, label: str, key: str, names: Sequence[str], first: list[str], most: int) -> Several:
        return Several(self.key(key), label, first, None, names, most, private=not self.public)

    def key(self, name: str) -> str:
        """A menu's key in the state: one for each data set, so that a choice made in one never carries over."""
        return "_".join([name, *re.findall(r"\w+", self.title.lower())]) if self.public else f"{name}_{self.origin}"


EXAMPLES: dict[str, Dataset] = {}


@cachetools.cached(EXAMPLES, key=str, condition=threading.Condition())
def example(key: str) -> Dataset:
    """One of `DATA`'s options. Visitors who want it together wait for the first to fetch it."""
    if key in SIMULATED:
        made_up, source = SIMULATED[key], f"fl.simulated_record({key!r})"
        return Dataset(made_up.title, made_up.table(), made_up.description, public=True, source=source)
    record = PUBLIC[key]
    with work.slow(f"Fetching “{record.title}”…"):
        table = public_record(key)
    credit = f"Data: [{record.credit}]({record.link}), {record.licence}."
    return Dataset(
        record.title, table, f"{record.description} {credit}", public=True, source=f"fl.public_record({key!r})"
    )
