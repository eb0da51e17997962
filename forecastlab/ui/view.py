"""The one way that a page shows a view: its scene, and its controls beside it."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecastlab.core.checks import InputError
from forecastlab.scenes import markup
from forecastlab.scenes.given import Given
from forecastlab.scenes.provenance import drawing_code
from forecastlab.scenes.scene import View
from forecastlab.scenes.settings import Source
from forecastlab.ui import parts, url
from forecastlab.ui.data import chose_data, data_control
from forecastlab.ui.player import show_scene
from forecastlab.ui.saving import save_control
from forecastlab.ui.sections import details
from forecastlab.ui.settings import control, visitor
from forecastlab.ui.text import problem


def show(view: View) -> None:
    """The controls are beside the picture on a laptop, and under it on a phone."""
    main, side = st.container(key="stage").columns([5, 2], gap="large")
    with side:
        if (given := _draw_controls(view, main)) is None:
            return
    with main:
        try:
            scene = show_scene(view.scene, given)
            parts.draw([scene.caption, *scene.more()], given)
        except InputError as error:
            problem(str(error))
            return
        if scene.details:
            details(*scene.details, lambda: drawing_code(view, given))
    if scene.figure:
        with side:
            save_control(view.scene, given)
    if words := markup.glossary(scene):
        side.html(words)


def _draw_controls(view: View, main: DeltaGenerator) -> Given | None:
    """None once the data control has said why there is no data set to show."""
    with_data = _wants_data(view.data) if isinstance(view.data, Source) else view.data
    dataset = data_control(main) if with_data else None
    if with_data and dataset is None:
        return None
    given = visitor(dataset)
    parts.draw(view.controls(given) if callable(view.controls) else view.controls, given)
    return given


def _wants_data(source: Source) -> bool:
    chosen = chose_data()
    if source.implied_by and (chosen or any(key.startswith(source.implied_by) for key in st.query_params)):
        if not url.read(source.key):
            url.write_later(source.key, [source.in_url("data")])  # so that it outlasts its reason
        source = replace(source, default="data")
    return control(source) == "data"
