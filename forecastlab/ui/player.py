"""A scene on a page: the server draws the frame that the link names, and the player moves on from there.

A handle's frames are sent once, when the visitor reaches for it. On release the server is told, and draws that frame.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from forecastlab.scenes import frames, markup
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Scene
from forecastlab.scenes.settings import Values
from forecastlab.server.turns import quick_turn
from forecastlab.ui.assets import component
from forecastlab.ui.sections import chart
from forecastlab.ui.settings import assign

KEY, _HEARD = "player", "player_heard"
SLIDER_HEIGHT = 44
MOST_SECONDS = 2
"""A reel that would take longer is not made, and its handle works on release."""

_component = component(
    "player", "../scenes/player.js", "player_on_page.js", "../scenes/player.css", isolate_styles=False
)


def show_scene(make: Callable[[Given], Scene], given: Given) -> Scene:
    """Draw a scene's words and picture, with its handles."""
    holder = st.container(key="scene", gap="xsmall")
    scene = make(given)
    with holder:
        st.html(markup.opening(scene))
        if scene.figure:
            chart(scene.figure, scene.alt, height="stretch")
            _player(scene, make, given)
    return scene


def _player(scene: Scene, make: Callable[[Given], Scene], given: Given) -> None:
    def take() -> None:
        if act := st.session_state.get(KEY, {}).get("act"):  # gone, if the same click left the page
            st.session_state[_HEARD] = act["ticket"]
            assign(_asked_for(scene, act))

    data, wanted = frames.at_rest(scene, given), st.session_state.get(KEY, {}).get("wanted")
    for handle, described in zip(scene.handles, data["handles"], strict=True):
        if described["reel"] == wanted:
            with quick_turn():
                described["frames"] = frames.reel(make, handle, given, MOST_SECONDS)
    data["heard"] = st.session_state.get(_HEARD)
    # Room is kept for sliders, or the chart would be drawn again once they had loaded.
    height: Any = "content" if all(each.place for each in scene.handles) else SLIDER_HEIGHT
    _component(key=KEY, data=frames.packed(data), height=height, on_act_change=take, on_wanted_change=lambda: None)


def _asked_for(scene: Scene, act: dict[str, Any]) -> Values:
    """Nothing, if the scene has changed since and no longer offers it."""
    if scene.taps and act.get("tap") in range(len(scene.taps.places)):
        return scene.taps.sets(int(act["tap"]))
    for handle in scene.handles:
        if handle.label == act.get("handle"):
            if act.get("stop") in (stops := handle.all_stops):
                return handle.sets(stops[stops.index(act["stop"])])
            return (handle.again if act.get("again") else handle.tapped if act.get("tapped") else None) or {}
    return {}
