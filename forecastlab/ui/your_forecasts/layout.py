"""A view of Your forecasts, laid out across the page: its menus on top, and its findings side by side."""

import streamlit as st

from forecastlab.records.findings import Finding
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Part, Picture, View
from forecastlab.scenes.your_forecasts.common import review_of
from forecastlab.scenes.your_forecasts.leaderboard import VIEW as LEADERBOARD
from forecastlab.ui.parts import draw
from forecastlab.ui.sections import details
from forecastlab.ui.your_forecasts import leaderboard


def show(view: View, given: Given) -> None:
    with st.container(horizontal=True):
        draw(view.controls(given) if callable(view.controls) else view.controls, given)
    scene = view.scene(given)
    picture: list[Part] = [*([Picture(scene.figure, scene.alt)] if scene.figure else []), scene.caption]
    if view is LEADERBOARD:
        left, right = [st.container()] * 2 if given[leaderboard.EVERY_COLUMN] else st.columns(2, gap="large")
        with left:
            leaderboard.table(review_of(given))
        with right:
            draw([scene.finding, *picture], given)
    elif scene.figure:
        _side_by_side([[scene.finding], picture], given, [2, 3])
    else:
        draw([scene.finding, *picture], given)

    panels: list[list[Part]] = []
    for part in scene.more():
        panels += [[]] if isinstance(part, Finding) else []
        panels[-1].append(part)
    for first in range(0, len(panels), 2):
        pair = panels[first : first + 2]
        if len(pair) == 1 and any(isinstance(part, Picture) for part in pair[0]):
            _side_by_side([pair[0][:1], pair[0][1:]], given, [2, 3])
        else:
            _side_by_side(pair, given, [1] * len(pair))
    if scene.details:
        details(*scene.details)


def _side_by_side(panels: list[list[Part]], given: Given, widths: list[int]) -> None:
    for column, panel in zip(st.columns(widths, gap="large"), panels, strict=True):
        with column:
            draw(panel, given)
