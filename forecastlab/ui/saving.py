"""Saving a view as a picture or as a file that plays. Its scripts are sent only when they are asked for."""

import base64
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.export.film import MOST_FRAMES, gif
from forecastlab.export.saved import saved_view
from forecastlab.export.worksheets import LESSONS, worksheet
from forecastlab.records.findings import Finding
from forecastlab.scenes import frames
from forecastlab.scenes.given import Given
from forecastlab.scenes.provenance import each_chart, small_print
from forecastlab.scenes.scene import Scene
from forecastlab.scenes.style import Figure
from forecastlab.server.cache import slow
from forecastlab.ui.assets import component
from forecastlab.ui.download import download
from forecastlab.ui.sections import chart
from forecastlab.ui.text import literal

MOST_SECONDS, GIF_SECONDS = 2, 5
"""To spend on the frames of a web page, and on those of a GIF."""
SWEEP_SECONDS = 6
_pictures = component("pictures", "../scenes/player.js", "../scenes/pictures.js", "saving.js", "buttons.css")


def save_control(make: Callable[[Given], Scene], given: Given, key: str = "save") -> None:
    """For a scene that has a chart, or has one among its further parts."""
    fold = st.expander("Save this view", icon=":material/download:", key=key, on_change="rerun")
    if not fold.open:
        return
    page = (st.context.url or "").rpartition("/")[2]
    given = replace(given, private=dict(given.private), reject=lambda *_: None)  # a download cannot reach the visitor
    with fold:
        charts = each_chart(make, given)
        if len(charts) > 1:
            titles = [literal(each(given).finding.headline) for each in charts]
            charts = [
                charts[st.radio("Which chart?", range(len(titles)), key=f"{key}_chart", format_func=titles.__getitem__)]
            ]
        scene = charts[0](given)
        data = frames.frame(scene, given) | frames.at_rest(scene, given) | small_print(charts[0], given, page)
        data |= _answer(charts[0], scene, given, st.session_state.get(f"{key}_pictures", {}))
        _pictures(
            key=f"{key}_pictures", data=frames.as_json(data), on_reel_change=lambda: None, on_drawn_change=lambda: None
        )
        file = download(lambda: saved_view(charts[0], given, page, MOST_SECONDS), is_slow=True)
        st.download_button(
            "Save as a web page", file, "forecastlab.html", "text/html", f"{key}_page", on_click="ignore"
        )
        st.caption("Each has the finding, the settings and the credit. The web page plays and drags with no network.")


def _answer(make: Callable[[Given], Scene], scene: Scene, given: Given, asked: Mapping[str, Any]) -> dict[str, Any]:
    """To either step of making a GIF, which is of the handle that is played or else the first."""
    if not (scene.handles and (asked.get("reel") or asked.get("drawn"))):
        return {}
    index, handle = min(enumerate(scene.handles), key=lambda each: not each[1].seconds)
    with suppress(InputError), slow():
        if asked.get("drawn"):
            return {"answer": base64.b64encode(gif(asked["drawn"], handle.seconds or SWEEP_SECONDS)).decode()}
        return {"answer": {"index": index, "reel": frames.reel(make, handle, given, GIF_SECONDS), "most": MOST_FRAMES}}
    return {"answer": None}


def savable_chart(said: Finding, figure: Figure, alt: str, key: str) -> None:
    """For a chart that belongs to no view."""
    chart(figure, alt)
    save_control(lambda _: Scene("", said, figure), Given(), key)


def worksheet_buttons() -> None:
    fold = st.expander("Worksheets", icon=":material/print:", key="worksheets", on_change="rerun")
    if not fold.open:
        return
    name = fold.radio("Print a lesson", LESSONS, format_func=LESSONS.__getitem__, horizontal=True)
    with fold, st.container(horizontal=True):
        for label, is_key in (("Worksheet", False), ("Teacher's key", True)):
            file = download(partial(worksheet, name, is_key=is_key), is_slow=True)
            st.download_button(
                label, file, f"{name}-{'key' if is_key else 'worksheet'}.html", "text/html", on_click="ignore"
            )
