"""Run a page without a browser, through the real navigation."""

import html
import json
import re
from functools import cache
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st
from streamlit.components.v2 import manifest_scanner
from streamlit.testing.v1 import AppTest

import app  # noqa: F401  (loaded outside a script run, as under a server)
from forecastlab.scenes.stories import STORIES
from forecastlab.ui.navigation import script

st.set_option("client.showErrorDetails", "full")
# AppTest would search every installed package for components again for each page, which takes longer than the page.
manifest_scanner.scan_component_manifests = cache(manifest_scanner.scan_component_manifests)
UNFOLDED = {"more_settings": True, "figures": True}


def open_page(name, state=None, **query):
    page = AppTest.from_file(str(Path(__file__).with_name("entry.py")), default_timeout=120)
    page.query_params.update(query)
    for key, value in (UNFOLDED | (state or {})).items():
        page.session_state[key] = value
    if name != "home":
        page.switch_page(script(name))
    return checked(page.run())


def checked(page):
    """The page, once it is known to have raised nothing and to hold only valid, labelled charts."""
    assert not page.exception, [(error.message, error.stack_trace) for error in page.exception]
    for element, spec in zip(page.get("plotly_chart"), figures(page), strict=True):
        go.Figure(spec)
        assert element.proto.alt
        for name in ("xaxis", "yaxis"):
            axis = spec["layout"][name]
            assert axis["title"]["text"] or axis.get("visible") is False or "ticktext" in axis or "type" in axis
    return page


def findings(page):
    """Each finding's headline and explanation."""
    blocks = filter(None, (each.value.partition('<div class="finding"')[2] for each in page.html))
    return [[html.unescape(re.sub("<[^>]+>", "", part)) for part in re.findall("<p.*?</p>", block)] for block in blocks]


def press(page, label):
    return checked(next(button for button in page.button if button.label.startswith(label)).click().run())


def numbers(pattern, page):
    """The numbers that stand in the page's words where the pattern has a #."""
    found = re.search(re.escape(pattern).replace(r"\#", r"(\d[\d,]*(?:\.\d+)?)"), words(page))
    assert found, words(page)
    return [float(number.replace(",", "")) for number in found.groups()]


def stories():
    return STORIES


def story_views():
    return [(name, view.title) for name, tabs in stories().items() for group in tabs.values() for view in group]


def figures(page):
    return [json.loads(element.proto.spec) for element in page.get("plotly_chart")]


def words(page):
    """The page's sentences, as a reader sees them."""
    bodies = [element.value for element in page.html if not element.value.startswith(("<style", "<script"))]
    plain = [html.unescape(re.sub("<[^>]+>", " ", re.sub("</?span[^>]*>", "", body))) for body in bodies]
    kinds = (page.markdown, page.caption, page.error, page.warning, page.info, page.success)
    marked = [re.sub(r"\\(.)", r"\1", element.value).replace("\u2060", "") for kind in kinds for element in kind]
    return " ".join(" ".join(plain + marked).split())
