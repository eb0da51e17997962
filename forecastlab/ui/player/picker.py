"""A chart on which a click or a tap makes a choice."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from forecastlab.scenes.settings import Setting
from forecastlab.ui.assets import asset
from forecastlab.ui.settings import assign

KEY = "picker"

_component = st.components.v2.component("forecastlab_picker", js=asset("player/picker.js"), isolate_styles=False)


@contextmanager
def picking(setting: Setting[str], places: Mapping[str, tuple[float, float]]) -> Iterator[None]:
    """Draw the chart inside. `places` says where on it each of the setting's options is."""

    def take() -> None:
        if (index := st.session_state.get(KEY, {}).get("point")) in range(len(places)):
            assign({setting: list(places)[int(index)]})

    with st.container(key="picked", gap=None):
        yield
        _component(key=KEY, data={"points": list(places.values())}, on_point_change=take)
