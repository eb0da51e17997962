"""A page that explains: a few tabs of related views in the order of its story, each pointing to the next."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

import streamlit as st

from forecastlab.scenes.pages import PAGES
from forecastlab.scenes.scene import View
from forecastlab.ui.navigation import link
from forecastlab.ui.page import page
from forecastlab.ui.sections import open_tab, open_view
from forecastlab.ui.tour import step_number, tour, tour_button
from forecastlab.ui.view import show

_SIBLINGS = "views_of_tab"


def story(name: str, tabs: Mapping[str, Sequence[View]]) -> None:
    """The whole of the page with this name: its views, or its tour."""
    if step_number(name):
        tour(name)
        return
    with page(name, offer=partial(tour_button, name)), views_in_tabs(tabs) as view:
        show(view)
        _point_onward(name, _after(view, [view for group in tabs.values() for view in group]))


@contextmanager
def views_in_tabs(tabs: Mapping[str, Sequence[View]]) -> Iterator[View]:
    """Enter the open tab, offer its views, and give the one to draw."""
    with open_tab({label: [view.title for view in group] for label, group in tabs.items()}) as title:
        view, group = next((view, group) for group in tabs.values() for view in group if view.title == title)
        _offer_siblings(view, group)
        yield view


def _offer_siblings(view: View, group: Sequence[View]) -> None:
    if len(group) > 1:
        questions, key = {each.title: each.question for each in group}, f"{_SIBLINGS}_{group[0].title}"
        st.session_state[key] = view.title
        st.pills(
            "Views in this tab",
            list(questions),
            format_func=questions.__getitem__,
            required=True,
            label_visibility="collapsed",
            wrap=True,
            key=key,
            on_change=lambda: open_view(st.session_state[key]),
        )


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
