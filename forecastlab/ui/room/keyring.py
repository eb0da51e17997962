"""Who a visitor is. Their browser stores it, so it outlasts a reload and a restart, and needs no cookie."""

import json
from operator import itemgetter
from typing import NamedTuple

import streamlit as st

from forecastlab.ui.assets import component
from forecastlab.ui.text import note

MOST_KEYS = 50
CHANGES = "keyring_changes"

_component = component("keyring", "room/copies.js", "room/keyring.js")


class Keyring(NamedTuple):
    token: str
    keys: dict[str, str]
    """The facilitator's key of each room that this browser runs, by code."""


def keyring() -> Keyring | None:
    """None for the moment that it takes the browser to answer, or to confirm that it has stored a key."""
    text = st.session_state.get("keyring", {}).get("held")
    held = Keyring(*itemgetter("token", "keys")(json.loads(text))) if text else None
    changes = st.session_state.get(CHANGES, {})
    if held:
        changes = st.session_state[CHANGES] = {code: key for code, key in changes.items() if held.keys.get(code) != key}
    _component(key="keyring", data={"known": text, "changes": changes, "most": MOST_KEYS}, on_held_change=lambda: None)
    if held is None or changes:
        note("Connecting… Live rooms need a browser that lets this site store data.")
        return None
    return held


def keep_key(code: str, key: str | None) -> None:
    """Have the browser keep a room's key, or with None forget it."""
    st.session_state[CHANGES] = st.session_state.get(CHANGES, {}) | {code: key}
