"""The widget of each kind of setting. Its value lives in the URL, or with the visitor if it is private."""

from typing import Any

import streamlit as st

from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.given import Given
from forecastlab.scenes.settings import Choice, Number, Setting, Several, Text, Toggle, Value, Values
from forecastlab.ui import url

_PRIVATE = "private_settings"


def visitor(dataset: Dataset | None = None) -> Given:
    """What this visitor has set."""
    return Given(url.settled(), dataset, st.session_state.get(_PRIVATE, {}), url.reject)


def value_of(setting: Setting[Value]) -> Value:
    return visitor()[setting]


def control(setting: Setting[Value]) -> Value:
    """Draw the setting's widget, and give its value."""
    value = value_of(setting)
    widget(setting, value)
    return value


def widget(setting: Setting[Any], value: Any) -> None:
    key, state = setting.key, st.session_state
    # Assigning an unchanged value would pull a slider back from under a held key.
    if key in state and setting.parameters(state[key]) != setting.parameters(value):
        state[key] = value
    common: dict[str, Any] = {
        "label": setting.label,
        "help": setting.help,
        "key": key,
        "on_change": lambda: _take(setting),
    }
    match setting:
        case Number():
            common |= {"min_value": setting.low, "max_value": setting.high, "step": setting.step}
            (st.number_input if setting.typed else st.slider)(value=value, format=setting.format, **common)
        case Choice():
            common |= {"options": list(setting.options), "format_func": (setting.shown or setting.options).__getitem__}
            if setting.style == "buttons":
                st.segmented_control(default=value, required=True, wrap=True, **common)
            else:
                st.selectbox(index=common["options"].index(value), **common)
        case Several():
            st.multiselect(options=setting.options, default=value, max_selections=setting.most, wrap=True, **common)
        case Toggle():
            st.toggle(value=value, **common)
        case Text():
            # No max_chars: the browser would drop a longer paste without a word.
            st.text_area(value=value, height=setting.height, **common)
            st.button("Apply", key=f"apply_{key}")  # leaving the box applies it, and a phone has no other obvious way


def _take(setting: Setting[Any]) -> None:
    value = st.session_state[setting.key]
    if isinstance(setting, Text) and len(value) > setting.most_characters:
        url.refuse(
            f"Your {len(value):,} characters were not used: the box takes {setting.allowed}. A file can hold more."
        )
    else:
        assign({setting: value})


def assign(values: Values) -> None:
    """Move controls to these values. Call it from a widget's callback, or before they are drawn."""
    now = visitor()
    changes: dict[str, list[str]] = {}
    for setting, value in values.items():
        into = st.session_state.setdefault(_PRIVATE, {}) if setting.private else changes
        into[setting.key] = setting.parameters(value)
        names = value if isinstance(value, list) else [value]
        if setting.replaces and not set(names) & set(now.texts(setting.replaces, setting.private)):
            into[setting.replaces] = []
    url.write(changes)
