"""A view of Your forecasts, laid out across the page: its menus on top, and its findings side by side."""

import streamlit as st

from forecastlab.records.findings import Finding
from forecastlab.scenes.given import Given
from forecastlab.scenes.provenance import drawing_code
from forecastlab.scenes.scene import Part, Picture, View
from forecastlab.scenes.your_forecasts.common import review_of
from forecastlab.scenes.your_forecasts.leaderboard import VIEW as LEADERBOARD
from forecastlab.ui.parts import draw
from forecastlab.ui.saving import save_control
from forecastlab.ui.sections import details
from forecastlab.ui.your_forecasts import leaderboard


def show(view: View, given: Given) -> None:
    with st.container(horizontal=True):
        draw(view.controls(given) if callable(view.controls) else view.controls, given)
    scene = view.scene(given)
    if view is LEADERBOARD:
        leaderboard.table(review_of(given))
        draw([scene.caption], given)
    else:
        picture: list[Part] = [Picture(scene.figure, scene.alt)] if scene.figure else []
        _row([[scene.finding, *picture, scene.caption]], given)

    panels: list[list[Part]] = []
    for part in scene.more():
        panels += [[]] if isinstance(part, Finding) else []
        panels[-1].append(part)
    for first in range(0, len(panels), 2):
        _row(panels[first : first + 2], given)
    if scene.details:
        details(*scene.details, lambda: drawing_code(view, given))
    if scene.figure or any(isinstance(part, Picture) for part in scene.more()):
        save_control(view.scene, given)


def _row(panels: list[list[Part]], given: Given) -> None:
    """A panel is a finding and what follows it. One that has the row to itself has its picture beside it."""
    widths = [1] * len(panels)
    if len(panels) == 1 and any(isinstance(part, Picture) for part in panels[0]):
        panels, widths = [panels[0][:1], panels[0][1:]], [2, 3]
    for column, panel in zip(st.columns(widths, gap="large"), panels, strict=True):
        with column:
            draw(panel, given)
