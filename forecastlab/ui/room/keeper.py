"""The facilitator's browser keeps a copy of each room that it runs, for a server that has forgotten it."""

import json
from base64 import b64decode, b64encode
from typing import Any

import streamlit as st

from forecastlab.scenes.tours import TOURS
from forecastlab.scenes.tours.in_class import positions
from forecastlab.ui.assets import component
from forecastlab.ui.room.live import store
from forecastlab.workshop.views import Room

LAST_COPY = "last_copy"

_component = component("keeper", "room/copies.js", "room/keeper.js")


def keep_copy(room: Room, key: str) -> None:
    """Of the room as it is now, which is no older than anything already drawn."""
    room = store().room(room.code)
    if st.session_state.get(LAST_COPY, [None])[0] != (stamp := (room.code, room.revision, room.changes)):
        st.session_state[LAST_COPY] = stamp, b64encode(store().copy(room.code, key)).decode()
    copy = {"code": room.code, "title": room.title, "expires": room.expires, "file": st.session_state[LAST_COPY][1]}
    if _ask("keeper", copy=copy) is not None:
        st.warning("This browser cannot keep a copy of the room. Use “Save the room” before you leave.")


def kept_titles() -> dict[str, str]:
    """By code."""
    return json.loads(_ask("keeper_list") or "{}")


def kept_copy(code: str) -> bytes | None:
    """Empty if the browser has none, and None until it has answered."""
    text = _ask(f"keeper_{code}", wanted=code)
    return None if text is None else b64decode(text)


def restore(file: bytes, key: str, token: str, by_hand: bool) -> str:
    return store().restore(file, key, token, {name: positions(name) for name in TOURS}, by_hand)


def _ask(key: str, **data: Any) -> str | None:
    reply = st.session_state.get(key, {}).get("reply")
    _component(key=key, data=data | {"answered": reply is not None}, on_reply_change=lambda: None)
    return reply
