"""The one player: a scene, a Play button, and the slider of the setting that plays.

The server draws the frame that the link names. The rest are sent once, when the visitor reaches for the player, and
then run in the browser. Each is made by the same function as the one drawn, so the two cannot disagree.
"""

import hashlib
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import streamlit as st

from forecastlab.scenes import markup
from forecastlab.scenes.frames import differences
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Handle, Scene
from forecastlab.server.cache import slow
from forecastlab.ui.assets import asset
from forecastlab.ui.player.picker import picking
from forecastlab.ui.sections import chart
from forecastlab.ui.settings import assign

_HEARD = "player_heard"

_component = st.components.v2.component(
    "forecastlab_player", html=asset("player/player.html"), js=asset("player/player.js"), isolate_styles=False
)


def show_scene(make: Callable[[Given], Scene], given: Given) -> Scene:
    """Draw a scene's words and picture, with its handles."""
    holder = st.container(key="scene", gap="xsmall")
    scene = make(given)
    with holder:
        st.html(markup.opening(scene))
        tapped = next((each for each in scene.handles if each.places), None)
        if scene.figure:
            with (
                picking(tapped.setting, dict(zip(tapped.stops, tapped.places, strict=True)))
                if tapped
                else nullcontext()
            ):
                chart(scene.figure, scene.alt)
        for handle in scene.handles:
            if handle.seconds:
                _play(handle, make, given)
    return scene


def _play(handle: Handle, make: Callable[[Given], Scene], given: Given) -> None:
    setting: Any = handle.setting
    value, key = given[setting], f"player_{setting.key}"
    values = sorted({*handle.stops, value})

    def take_stop() -> None:
        if stop := st.session_state.get(key, {}).get("stop"):  # gone, if the click that stopped it left the page
            st.session_state[_HEARD] = stop["ticket"]
            if stop["value"] in values:
                assign({setting: int(stop["value"])})

    rest = sorted((name, texts) for name, texts in {**given.link, **given.private}.items() if name != setting.key)
    reel = hashlib.sha256(repr((key, values, rest, id(given.dataset))).encode()).hexdigest()
    data: dict[str, Any] = {
        "key": setting.key,
        "label": setting.label,
        "values": values,
        "shown": [f"{each:,}{'%' if setting.format == '%d%%' else ''}" for each in values],
        "value": value,
        "default": setting.default,
        "milliseconds": 1000 * handle.seconds / len(values),
        "reel": reel,
        "heard": st.session_state.get(_HEARD),
    }
    if st.session_state.get(key, {}).get("wanted") == reel:
        with slow():
            data["frames"] = _frames([make(given | {setting: each}) for each in values])
    _component(key=key, data=data, on_stop_change=take_stop, on_wanted_change=lambda: None)


def _frames(scenes: list[Scene]) -> list[dict[str, Any]]:
    changes = differences([scene.figure or {} for scene in scenes])
    return [
        {"finding": markup.opening(scene), "alt": scene.alt, **change}
        for scene, change in zip(scenes, changes, strict=True)
    ]
