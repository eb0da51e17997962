"""Controls whose value lives in the URL. Declare one once, as a constant; call it to draw it and get its value."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

import streamlit as st

from forecastlab.core.scores import RULES, YES_OR_NO_RULES
from forecastlab.core.wording import listed, shortened
from forecastlab.ui import url

Value = TypeVar("Value")
Amount = TypeVar("Amount", int, float)

_PRIVATE = "private_settings"
_in_sight = ContextVar("in_sight", default=True)


@contextmanager
def fold(label: str, key: str, icon: str) -> Iterator[None]:
    """Controls that are folded away. Until it is opened they give their values without the cost of being drawn."""
    expander = st.expander(label, icon=icon, type="compact", key=key, on_change="rerun")
    token = _in_sight.set(bool(expander.open))
    try:
        with expander:
            yield
    finally:
        _in_sight.reset(token)


def given(key: str, *, private: bool) -> list[str]:
    """What the link holds for a setting or, for a private one, would hold."""
    return st.session_state.get(_PRIVATE, {}).get(key, []) if private else url.read(key)


def forget(key: str, *, private: bool) -> None:
    if private:
        st.session_state.get(_PRIVATE, {}).pop(key, None)
    else:
        url.write({key: []})


@dataclass(frozen=True, eq=False)
class Setting(Generic[Value]):
    key: str
    """The name in the URL. Links hold this and the labels of choices, so rewording either breaks them."""
    label: str
    default: Value
    help: str | None
    private: bool = field(default=False, kw_only=True)
    """Kept with the visitor and out of the URL, as anything from their own data must be."""

    def __call__(self) -> Value:
        value = self.value
        if _in_sight.get():
            self._draw(value)
        return value

    @property
    def value(self) -> Value:
        """What the link gives, or else the default."""
        texts = given(self.key, private=self.private)
        try:
            return self.parse(texts) if texts else self.default
        except ValueError:
            if not self.private:
                asked = shortened(f"{self.key}={', '.join(texts)}", 60)
                url.reject(self.key, f"The link's “{asked}” was not used: it must be {self.allowed}.")
            return self.default

    @property
    def allowed(self) -> str:
        raise NotImplementedError

    def parse(self, texts: list[str]) -> Value:
        """Raises ValueError for what is not `allowed`."""
        raise NotImplementedError

    def _draw(self, value: Value) -> None:
        raise NotImplementedError

    def in_url(self, value: Value) -> str:
        return str(value)

    def parameters(self, value: Value) -> list[str]:
        return [] if value == self.default else [self.in_url(value)]

    def _take(self) -> None:
        assign({self: st.session_state[self.key]})

    def _widget(self, value: Value) -> dict[str, Any]:
        """The arguments that every widget takes, once its state is this value."""
        # Assigning an unchanged value would pull a slider back from under a held key.
        if self.key in st.session_state and self.parameters(st.session_state[self.key]) != self.parameters(value):
            st.session_state[self.key] = value
        return {"label": self.label, "help": self.help, "key": self.key, "on_change": self._take}


@dataclass(frozen=True, eq=False)
class Number(Setting[Amount]):
    low: Amount
    high: Amount
    step: Amount
    format: str | None = None
    typed: bool = False
    """A box to type in rather than a slider."""

    def _draw(self, value: Amount) -> None:
        widget = st.number_input if self.typed else st.slider
        limits: dict[str, Any] = {"min_value": self.low, "max_value": self.high, "step": self.step}
        widget(value=value, format=self.format, **limits, **self._widget(value))

    @property
    def steps(self) -> list[Amount]:
        """Each value that its slider can give."""
        count = round((self.high - self.low) / self.step)
        return [self.parse([self.in_url(self.low + self.step * each)]) for each in range(count + 1)]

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
    style: Literal["buttons", "menu", "list", "steps"] = "buttons"
    shown: Mapping[Value, str] | None = None
    """Other words to show, where those in `options` are only for links."""

    def _draw(self, value: Value) -> None:
        values = list(self.options)
        shared = {"options": values, "format_func": (self.shown or self.options).__getitem__, **self._widget(value)}
        if self.style == "buttons":
            st.segmented_control(default=value, required=True, wrap=True, **shared)
        elif self.style == "steps":
            st.select_slider(value=value, **shared)
        else:
            widget: Any = st.selectbox if self.style == "menu" else st.radio
            widget(index=values.index(value), **shared)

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

    def _draw(self, value: list[str]) -> None:
        st.multiselect(options=self.options, default=value, max_selections=self.most, wrap=True, **self._widget(value))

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
    def _draw(self, value: bool) -> None:
        st.toggle(value=value, **self._widget(value))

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

    def _draw(self, value: str) -> None:
        # No max_chars: the browser would drop a longer paste without a word.
        st.text_area(value=value, height=self.height, **self._widget(value))

    @property
    def allowed(self) -> str:
        return f"at most {self.most_characters:,} characters"

    def parse(self, texts: list[str]) -> str:
        if len(texts[-1]) > self.most_characters:
            raise ValueError
        return texts[-1]

    def _take(self) -> None:
        if (size := len(st.session_state[self.key])) > self.most_characters:
            url.refuse(f"Your {size:,} characters were not used: the box takes {self.allowed}. A file can hold more.")
        else:
            super()._take()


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


def assign(values: Values) -> None:
    """Move controls to these values. Call it from a widget's callback, or before they are drawn."""
    private = {setting.key: setting.parameters(value) for setting, value in values.items() if setting.private}
    st.session_state.setdefault(_PRIVATE, {}).update(private)
    url.write({setting.key: setting.parameters(value) for setting, value in values.items() if not setting.private})


def in_force(values: Values) -> bool:
    return all(setting.value == value for setting, value in values.items())


def presets(label: str, options: Mapping[str, Values], key: str = "preset", help: str | None = None) -> None:
    """One-click settings, with the one that the controls now match lit."""

    def apply() -> None:
        assign(options.get(st.session_state[key], {}))

    if not _in_sight.get():
        return
    st.session_state[key] = next((name for name, values in options.items() if in_force(values)), None)
    st.pills(label, list(options), key=key, on_change=apply, help=help, wrap=True)


def query(values: Values, view: str | None = None) -> dict[str, str]:
    """The query parameters of a link to these settings, and to the view with this title."""
    changed = {setting.key: setting.in_url(value) for setting, value in values.items() if value != setting.default}
    return ({"view": view} if view else {}) | changed
