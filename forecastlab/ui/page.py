"""The frame around every page: its heading, its share control, and plain messages for bad input."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from urllib.parse import urlencode, urlsplit

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.scenes.pages import PAGES
from forecastlab.ui import url
from forecastlab.ui.assets import asset
from forecastlab.ui.copying import copyable
from forecastlab.ui.dataset import ON_SCREEN
from forecastlab.ui.text import literal, note, problem
from forecastlab.ui.your_forecasts.controls import report_button
from forecastlab.workshop.address import is_this_computer


@contextmanager
def page(
    name: str, heading: str | None = None, subheading: str | None = None, offer: Callable[[], None] | None = None
) -> Iterator[None]:
    """`offer` draws a button beside the heading."""
    title, question = PAGES[name]
    st.session_state[ON_SCREEN] = None
    with st.container(horizontal=True, vertical_alignment="center", key="page_header"):
        st.html(f'<h1>{escape(heading or title)}</h1> <p class="question">{escape(subheading or question)}</p>')
        if offer:
            offer()
        share = st.popover("Share this view", icon=":material/share:", key="share", on_change="rerun")
    refusals = st.container(key="refusals")
    try:
        yield
    except InputError as error:
        problem(str(error))
    # Filled last, once the page has settled its settings and its data.
    if reasons := url.take_refusals():
        refusals.warning(literal("\n".join(reasons)), icon=":material/link_off:")
    if st.context.is_embedded:
        full = escape(f"{st.context.url}?{urlencode(url.settled(), True)}")
        onward = f'<a class="full" href="{full}" target="_blank">Open the full view in forecastlab</a>'
        st.html(f"<style>{asset('embed.css')}</style>{onward}")
    elif share.open:
        with share:
            _share_control()


def _share_control() -> None:
    dataset = st.session_state[ON_SCREEN]
    if dataset and not dataset.public:
        st.warning("Your data does not travel with this link. To share its results, send the report.")
        report_button(dataset)
    settings = url.settled()
    address = st.context.url or ""
    if is_this_computer(urlsplit(address).hostname or "localhost"):
        note(
            "This address works only on this computer. To reach other people, open a hosted copy and share from there."
        )
    st.markdown("**Link** to these settings, this tab and these numbers")
    copyable(f"{address}?{urlencode(settings, True)}".rstrip("?"), "link")
    st.markdown("**Embed** it in slides or a course page")
    embedded = escape(f"{address}?{urlencode(settings | {'embed': ['true']}, True)}")
    frame = f'<iframe src="{embedded}" title="forecastlab" width="100%" height="640" style="border:0"></iframe>'
    copyable(frame, "embed")
