"""Saving a view as a picture or as a file that plays. Its scripts are sent only when they are asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from forecastlab.export.saved import saved_view
from forecastlab.export.worksheets import LESSONS, worksheet
from forecastlab.scenes import frames
from forecastlab.scenes.given import Given
from forecastlab.scenes.provenance import each_chart, small_print
from forecastlab.scenes.scene import Scene
from forecastlab.server.turns import quick_turn
from forecastlab.ui.assets import asset
from forecastlab.ui.download import download
from forecastlab.ui.text import literal

MOST_SECONDS = 2
_pictures = st.components.v2.component(
    "forecastlab_pictures",
    js=asset("player.js", "scenes") + asset("pictures.js", "scenes") + asset("saving.js"),
    css=asset("buttons.css"),
)


def save_control(make: Callable[[Given], Scene], given: Given) -> None:
    """For a scene that has a chart, or has one among its further parts."""
    fold = st.expander("Save this view", icon=":material/download:", key="save", on_change="rerun")
    if not fold.open:
        return
    page = (st.context.url or "").rpartition("/")[2]
    given = replace(given, private=dict(given.private), reject=lambda *_: None)  # a download cannot reach the visitor
    with fold:
        charts = each_chart(make, given)
        if len(charts) > 1:
            titles = [literal(each(given).finding.headline) for each in charts]
            charts = [charts[st.radio("Which chart?", range(len(titles)), format_func=titles.__getitem__)]]
        scene = charts[0](given)
        data = frames.frame(scene, given) | frames.at_rest(scene, given) | small_print(charts[0], given, page)
        filmed = zip(scene.handles, data["handles"], strict=True)
        if st.session_state.get("pictures", {}).get("film") and scene.handles:
            handle, described = min(filmed, key=lambda each: not each[0].seconds)
            with quick_turn():
                described["frames"] = frames.reel(charts[0], handle, given, MOST_SECONDS)
        _pictures(key="pictures", data=frames.as_json(data), on_film_change=lambda: None)
        file = download(lambda: saved_view(charts[0], given, page, MOST_SECONDS))
        st.download_button("Save as a web page", file, "forecastlab.html", "text/html", on_click="ignore")
        st.caption("Each has the finding, the settings and the credit. The web page plays and drags with no network.")


def worksheet_buttons() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Print a lesson", LESSONS, format_func=LESSONS.__getitem__, width=320)
        for label, is_key in (("Worksheet", False), ("Teacher's key", True)):
            file = download(partial(worksheet, name, is_key=is_key))
            st.download_button(
                label, file, f"{name}-{'key' if is_key else 'worksheet'}.html", "text/html", on_click="ignore"
            )
