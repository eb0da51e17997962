"""A page that explains: a few tabs of related views in the order of its story, each pointing to the next."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st

from forecastlab.core.wording import shortened
from forecastlab.scenes.dataset import DATA
from forecastlab.scenes.pages import PAGES
from forecastlab.scenes.scene import View
from forecastlab.scenes.settings import KEYS
from forecastlab.scenes.stories import STORIES, UNNAMED, views_of
from forecastlab.ui import url
from forecastlab.ui.navigation import link
from forecastlab.ui.page import page
from forecastlab.ui.sections import VIEW, open_tab, open_view
from forecastlab.ui.tour import step_number, tour, tour_button
from forecastlab.ui.view import show

_SIBLINGS = "views_of_tab"
_MADE_AS_NEEDED = re.compile(
    r"(who|whose|benchmarks|group|point|question|option|course|guess|utm)_\w+|asked|revealed|\w+clid"
)
"""Keys of settings that exist only once a view has made them, and those that other sites add to count clicks."""


def story(name: str) -> None:
    """The whole of the page with this name: its views, or its tour."""
    if step_number(name):
        tour(name)
        return
    views, link = views_of(name), url.settled()
    if (unnamed := UNNAMED.get(name)) and not link.get(VIEW):
        has_settings = any(texts for key, texts in link.items() if key in KEYS and key != DATA.key)
        url.write({VIEW: [(unnamed if has_settings else views[0]).title]})
    moved = {title: view.title for view in views for title in view.holds}
    with page(name, offer=partial(tour_button, name)), views_in_tabs(STORIES[name], moved) as view:
        show(view)
        _point_onward(name, _after(view, views))
        _refuse_unknown_parameters()


@contextmanager
def views_in_tabs(tabs: Mapping[str, Sequence[View]], moved: Mapping[str, str] | None = None) -> Iterator[View]:
    """Enter the open tab, offer its views, and give the one to draw."""
    with open_tab({label: [view.title for view in group] for label, group in tabs.items()}, moved) as title:
        view, group = next((view, group) for group in tabs.values() for view in group if view.title == title)
        if len(group) > 1:
            titles, key = [each.title for each in group], f"{_SIBLINGS}_{group[0].title}"
            st.session_state[key] = title
            how: dict[str, Any] = {"required": True, "label_visibility": "collapsed", "wrap": True, "key": key}
            st.pills("Views in this tab", titles, on_change=lambda: open_view(st.session_state[key]), **how)
        yield view


def _refuse_unknown_parameters() -> None:
    for key, texts in url.settled().items():
        if texts and key not in KEYS and not _MADE_AS_NEEDED.fullmatch(key):
            url.reject(key, f"The link's “{shortened(key, 40)}” was not used: there is no such setting.")


def _point_onward(name: str, view: View | None) -> None:
    if view:
        arrow = ":material/arrow_forward:"
        label = f"Next: {view.question}"
        st.button(label, icon=arrow, icon_position="right", key="onward", on_click=open_view, args=[view.title])
    elif not st.context.is_embedded:
        following = list(PAGES)[list(PAGES).index(name) + 1]
        link(following, f"Next: {PAGES[following].question}")


def _after(view: View, views: list[View]) -> View | None:
    return next(iter(views[views.index(view) + 1 :]), None)
