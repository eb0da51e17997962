"""The one player: a scene, a Play button, and the slider of the setting that plays.

The server draws the frame that the link names. The rest are sent once, when the visitor reaches for the player, and
then run in the browser. Each is made by the same function as the one drawn, so the two cannot disagree.
"""

import hashlib
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import streamlit as st

from forecastlab.scenes.frames import differences
from forecastlab.server.cache import slow
from forecastlab.ui.assets import asset
from forecastlab.ui.frame import Scene, show
from forecastlab.ui.settings import Number, assign

_HEARD = "player_heard"

_component = st.components.v2.component(
    "forecastlab_player", html=asset("player/player.html"), js=asset("player/player.js"), isolate_styles=False
)


def play(
    setting: Number[int], stops: Iterable[int], scene: Callable[..., Scene], *inputs: Hashable, seconds: float = 9
) -> None:
    """Show `scene(*inputs, setting.value)`, and let the visitor run through the setting's `stops`.

    The repr of the inputs tells one reel of frames from another, so it must hold all that the scene depends on.
    """
    value, key = setting.value, f"player_{setting.key}"
    values = sorted({*stops, value})

    def take_stop() -> None:
        if stop := st.session_state.get(key, {}).get("stop"):  # gone, if the click that stopped it left the page
            st.session_state[_HEARD] = stop["ticket"]
            if stop["value"] in values:
                assign({setting: int(stop["value"])})

    with st.container(key="scene", gap="xsmall"):
        show(scene(*inputs, value))
        place = st.container()
    reel = hashlib.sha256(repr((key, values, inputs)).encode()).hexdigest()
    data: dict[str, Any] = {
        "key": setting.key,
        "label": setting.label,
        "values": values,
        "shown": [f"{each:,}{'%' if setting.format == '%d%%' else ''}" for each in values],
        "value": value,
        "default": setting.default,
        "milliseconds": 1000 * seconds / len(values),
        "reel": reel,
        "heard": st.session_state.get(_HEARD),
    }
    if st.session_state.get(key, {}).get("wanted") == reel:
        with slow():
            data["frames"] = _frames([scene(*inputs, each) for each in values])
    with place:
        _component(key=key, data=data, on_stop_change=take_stop, on_wanted_change=lambda: None)


def _frames(scenes: list[Scene]) -> list[dict[str, Any]]:
    changes = differences([scene.figure for scene in scenes])
    return [{"finding": scene.html, "alt": scene.alt, **change} for scene, change in zip(scenes, changes, strict=True)]
