"""Controls whose value lives in the URL. Declare one once, as a constant; call it to draw it and get its value."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

import streamlit as st

from forecastlab.scores import RULES, YES_OR_NO_RULES

Value = TypeVar("Value")
Amount = TypeVar("Amount", int, float)


def linked(key: str, parameters: Callable[[Any], list[str]]) -> dict[str, Any]:
    """The arguments that put a widget in the URL. `parameters` gives what the URL should hold for a value."""

    def catch_up() -> None:
        # The browser stops updating the URL for a control that has moved from one tab to another.
        # Assigning the value makes the server update it instead.
        if st.query_params.get_all(key) != parameters(value := st.session_state[key]):
            st.session_state[key] = value

    return {"key": key, "bind": "query-params", "on_change": catch_up}


@dataclass(frozen=True, eq=False)
class Setting(Generic[Value]):
    key: str
    """The name in the URL. Links hold this and the labels of choices, so rewording either breaks them."""
    label: str
    default: Value
    help: str | None

    def in_url(self, value: Value) -> str:
        return str(value)

    def _shared(self) -> dict[str, Any]:
        def parameters(value: Value) -> list[str]:
            return [] if value == self.default else [self.in_url(value)]

        return {"label": self.label, "help": self.help, **linked(self.key, parameters)}


@dataclass(frozen=True, eq=False)
class Number(Setting[Amount]):
    low: Amount
    high: Amount
    step: Amount
    format: str | None = None
    typed: bool = False
    """A box to type in rather than a slider."""

    def __call__(self) -> Amount:
        # Streamlit fails on "inf" in the link of a whole-number box, so a box always holds a float.
        kind: Any = float if self.typed else type(self.default)
        widget: Any = st.number_input if self.typed else st.slider
        numbers = {"value": self.default, "min_value": self.low, "max_value": self.high, "step": self.step}
        shown_as = self.format or ("%.0f" if self.typed and isinstance(self.default, int) else None)
        value = widget(format=shown_as, **{name: kind(each) for name, each in numbers.items()}, **self._shared())
        # Rounding makes 0.30000000000000004 and 0.3 one cache entry.
        return type(self.default)(round(value, 10)) if math.isfinite(value) else self.default

    def in_url(self, value: Amount) -> str:
        return f"{value:.10g}"


@dataclass(frozen=True, eq=False)
class Choice(Setting[Value]):
    options: Mapping[Value, str]
    """Each value, and the words shown for it."""
    style: Literal["buttons", "menu", "list", "steps"] = "buttons"

    def __call__(self) -> Value:
        values = list(self.options)
        shared = {"options": values, "format_func": self.options.__getitem__, **self._shared()}
        if self.style == "buttons":
            value = st.segmented_control(default=self.default, required=True, wrap=True, **shared)
        elif self.style == "steps":
            value = st.select_slider(value=self.default, **shared)
        else:
            widget: Any = st.selectbox if self.style == "menu" else st.radio
            value = widget(index=values.index(self.default), **shared)
        return value if value in values else self.default

    def in_url(self, value: Value) -> str:
        return self.options[value]


@dataclass(frozen=True, eq=False)
class Toggle(Setting[bool]):
    def __call__(self) -> bool:
        return st.toggle(value=self.default, **self._shared())

    def in_url(self, value: bool) -> str:
        return str(value).lower()


@dataclass(frozen=True, eq=False)
class Text(Setting[str]):
    most_characters: int
    height: int = 100

    def __call__(self) -> str:
        return st.text_area(value=self.default, max_chars=self.most_characters, height=self.height, **self._shared())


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
    """Move controls to these values. Call it from a widget's callback."""
    for setting, value in values.items():
        st.session_state[setting.key] = value


def presets(label: str, options: Mapping[str, Values], key: str = "preset", help: str | None = None) -> None:
    """One-click settings, with the one that the controls now match lit. Call it after drawing those controls."""

    def matches(values: Values) -> bool:
        return all(st.session_state.get(setting.key, setting.default) == value for setting, value in values.items())

    def apply() -> None:
        assign(options.get(st.session_state[key], {}))

    st.session_state[key] = next((name for name, values in options.items() if matches(values)), None)
    st.pills(label, list(options), key=key, on_change=apply, help=help, wrap=True)


def query(values: Values, view: str | None = None) -> dict[str, str]:
    """The query parameters of a link to these settings, and to the view with this title."""
    changed = {setting.key: setting.in_url(value) for setting, value in values.items() if value != setting.default}
    return ({"view": view} if view else {}) | changed
