"""What a visitor can set, and how a link spells it. Declare a setting once, as a constant with a key of its own."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from forecastlab.core.scores import RULES, YES_OR_NO_RULES
from forecastlab.core.wording import listed, shortened

Value = TypeVar("Value")
Amount = TypeVar("Amount", int, float)

KEYS: set[str] = set()
"""Of every setting so far that a link can hold."""


@dataclass(frozen=True, eq=False)
class Setting(Generic[Value]):
    key: str
    """The name in the URL. Links hold this and the labels of choices, so rewording either breaks them."""
    label: str
    default: Value
    help: str | None
    private: bool = field(default=False, kw_only=True)
    """Kept with the visitor and out of the URL, as anything from their own data must be."""
    replaces: str | None = field(default=None, kw_only=True)
    """The key of another menu of the same names, whose choice is forgotten unless it shares a name with this one's."""

    def __post_init__(self) -> None:
        if not self.private:
            KEYS.add(self.key)

    @property
    def allowed(self) -> str:
        raise NotImplementedError

    def parse(self, texts: list[str]) -> Value:
        """Raises ValueError for what is not `allowed`."""
        raise NotImplementedError

    def in_url(self, value: Value) -> str:
        return str(value)

    def parameters(self, value: Value) -> list[str]:
        return [] if value == self.default else [self.in_url(value)]


@dataclass(frozen=True, eq=False)
class Number(Setting[Amount]):
    low: Amount
    high: Amount
    step: Amount
    format: str | None = None
    typed: bool = False
    """A box to type in rather than a slider."""

    @cached_property
    def steps(self) -> list[Amount]:
        count = round((self.high - self.low) / self.step)
        return [self.parse([self.in_url(self.low + self.step * each)]) for each in range(count + 1)]

    def words(self, value: Amount) -> str:
        if self.format == "percent":
            return f"{value:.0%}"
        return self.format % value if self.format else f"{value:,.10g}"

    @property
    def allowed(self) -> str:
        return f"a {'whole ' if isinstance(self.default, int) else ''}number from {self.low:,} to {self.high:,}"

    def parse(self, texts: list[str]) -> Amount:
        number = float(texts[-1])
        if not (math.isfinite(number) and self.low <= number <= self.high and number == type(self.default)(number)):
            raise ValueError
        return type(self.default)(number)

    def in_url(self, value: Amount) -> str:
        return f"{value:.10g}"

    def parameters(self, value: Amount) -> list[str]:
        # As text, since a slider's steps can add up to 0.30000000000000004.
        return [] if self.in_url(value) == self.in_url(self.default) else [self.in_url(value)]


@dataclass(frozen=True, eq=False)
class Choice(Setting[Value]):
    options: Mapping[Value, str]
    """Each value, and the words shown for it."""
    style: Literal["buttons", "menu"] = "buttons"
    shown: Mapping[Value, str] | None = None
    """Other words to show, where those in `options` are only for links."""

    @property
    def allowed(self) -> str:
        return f"one of {listed([f'“{shortened(label, 40)}”' for label in self.options.values()])}"

    def parse(self, texts: list[str]) -> Value:
        return list(self.options)[list(self.options.values()).index(texts[-1])]

    def in_url(self, value: Value) -> str:
        return self.options.get(value, "")


@dataclass(frozen=True, eq=False)
class Several(Setting[list[str]]):
    options: Sequence[str]
    most: int

    @property
    def allowed(self) -> str:
        return f"up to {self.most} of the names in the menu"

    def parse(self, texts: list[str]) -> list[str]:
        names = list(dict.fromkeys(filter(None, texts)))
        if len(names) > self.most or not set(names) <= set(self.options):
            raise ValueError
        return names

    def parameters(self, value: list[str]) -> list[str]:
        return [] if value == self.default else value or [""]


@dataclass(frozen=True, eq=False)
class Toggle(Setting[bool]):
    @property
    def allowed(self) -> str:
        return "true or false"

    def parse(self, texts: list[str]) -> bool:
        return bool(["false", "true"].index(texts[-1].lower()))

    def in_url(self, value: bool) -> str:
        return str(value).lower()


@dataclass(frozen=True, eq=False)
class Text(Setting[str]):
    most_characters: int
    height: int = 100

    @property
    def allowed(self) -> str:
        return f"at most {self.most_characters:,} characters"

    def parse(self, texts: list[str]) -> str:
        if len(texts[-1]) > self.most_characters:
            raise ValueError
        return texts[-1]


@dataclass(frozen=True, eq=False)
class Source(Choice[str]):
    """A choice between a view's own example and "data", the visitor's data set."""

    implied_by: tuple[str, ...] = ()
    """With any of these, it starts on "data" once a data set is chosen, or a key of the link begins with one."""


Values = Mapping[Setting[Any], Any]

SEED = Number("seed", "Random seed", 0, "Another number gives another roll of the dice.", 0, 999_999, 1, typed=True)
RULE = Choice(
    "rule",
    "Scoring rule",
    "brier",
    "Lower is better under both. Brier is the squared distance from what happened: 0 is perfect and always saying "
    "50% scores 0.25. Log punishes confident misses much harder: always saying 50% scores 0.693.",
    {name: rule.label for name, rule in RULES.items() if name in YES_OR_NO_RULES},
)


def next_seed(seed: int) -> Values:
    return {SEED: (seed + 1) % SEED.high}


def query(values: Values, view: str | None = None) -> dict[str, str]:
    """The query parameters of a link to these settings, and to the view with this title."""
    changed = {setting.key: setting.in_url(value) for setting, value in values.items() if value != setting.default}
    return ({"view": view} if view else {}) | changed
