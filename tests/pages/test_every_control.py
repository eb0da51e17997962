"""Generated tests: every view of every page, found by opening the pages."""

import contextlib
import io
import json
import math
import pkgutil
import re
from collections import Counter
from functools import cache
from importlib import import_module

import plotly.graph_objects as go
import pytest

import forecastlab
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.pages import PAGES
from forecastlab.scenes.settings import Setting
from forecastlab.scenes.your_forecasts import tabs
from forecastlab.ui.dataset import OFFERED
from forecastlab.ui.navigation import DATA_VIEWS
from tests.pages.harness import checked, figures, findings, open_page, stories, story_views, words

MANGLED = ["", "nan", "-inf", "1e999", "-7", "99999999999999999999", "<b>x</b>", "0x10", "%"]
AWKWARD_TEXT = ["", "<b>x</b> =1+1", "0", "1, 1, 1"]
NUMBER_KINDS = ("slider", "number_input")
CHOICE_KINDS = ("selectbox", "radio", "button_group", "select_slider")


@pytest.fixture(autouse=True)
def scratch_store(tmp_path, monkeypatch):
    monkeypatch.setenv("FORECASTLAB_ROOMS", str(tmp_path / "rooms.sqlite"))


@cache
def views():
    others = [name for name in PAGES if name not in (*stories(), "your_forecasts")]
    own = [("your_forecasts", view.title) for view in tabs.VIEWS if view.title != "Through time"]
    return (
        story_views()
        + own
        + [(name, tab) for name in others for tab in [tab.label for tab in open_page(name).tabs] or [""]]
    )


def pytest_generate_tests(metafunc):
    if "view" in metafunc.fixturenames:
        with_data = "columns" in metafunc.fixturenames
        metafunc.parametrize(("name", "view"), [each for each in views() if each[0] in DATA_VIEWS or not with_data])


def linked_controls(page):
    kinds = (*NUMBER_KINDS, *CHOICE_KINDS, "multiselect", "toggle", "text_area")
    not_settings = ("views_of_tab", "preset")
    controls = [(kind, each) for kind in kinds for each in page.get(kind) if each.key and not each.proto.form_id]
    return {each.key: (kind, each) for kind, each in controls if not each.key.startswith(not_settings)}


def extremes(kind, control):
    """What a link would hold with the control at each of its ends, or on each of its choices."""
    if kind in NUMBER_KINDS:
        return [f"{end:.10g}" for end in (control.proto.min, control.proto.max)]
    if kind == "toggle":
        return ["true", "false"]
    if kind == "text_area":
        return AWKWARD_TEXT
    options = list(control.options)
    if control.key == "data":  # the public records would need the network
        return [option for option in options if option.startswith("Simulated")]
    if kind == "multiselect":
        return ["", options[: control.proto.max_selections], options[-1:]]
    return [options[0], options[-1]] if kind == "select_slider" or len(options) > 8 else options


def assert_sensible(page):
    assert page.html
    assert not re.search(r"\b(nan|inf|None)\b", words(page)), words(page)


@pytest.mark.slow
def test_each_control_at_its_extremes(name, view):
    seen, waiting = set(), [{}]
    while waiting:
        query = waiting.pop()
        page = open_page(name, state={"details": True}, view=view, **query)
        assert_sensible(page)
        for key, (kind, control) in linked_controls(page).items():
            if key not in seen:  # some controls appear only once another has moved
                seen.add(key)
                waiting += [query | {key: value} for value in extremes(kind, control)]


@pytest.mark.parametrize("end", [0, -1])
@pytest.mark.slow
def test_all_sizes_at_one_extreme_together(name, view, end):
    controls = linked_controls(open_page(name, view=view))
    sliding = (*NUMBER_KINDS, "select_slider")
    query = {key: extremes(kind, control)[end] for key, (kind, control) in controls.items() if kind in sliding}
    assert_sensible(open_page(name, view=view, **query))


@pytest.mark.slow
def test_a_mangled_link_shows_the_defaults_and_says_so(name, view):
    plain = open_page(name, view=view)
    keys = [key for key, (kind, _) in linked_controls(plain).items() if kind != "text_area"]
    for junk in MANGLED:
        settings = {
            key: junk for key in keys if junk or not key.startswith(("who_", "benchmarks_", "data"))
        }  # or nobody
        page = open_page(name, view=view, **settings)
        assert findings(page) == findings(plain), junk
        assert all(f"The link's “{key}={junk}"[:60] in words(page) for key in settings), junk


@pytest.mark.parametrize("name", PAGES)
def test_a_mangled_view_opens_the_first(name):
    page, plain = open_page(name, view="<gone>", lesson="gone", step="x"), open_page(name)
    assert findings(page) == findings(plain)
    assert ("The link's “view=<gone>” was not used" in words(page)) == bool(plain.tabs)


def test_an_unknown_parameter_is_named_but_a_click_counter_is_not():
    assert "The link's “contestant” was not used" in words(open_page("tournament", contestant="40"))
    assert not open_page("tournament", utm_source="a letter", fbclid="1", confidence="2").warning


NAMES = ["NA", "007", "<b>x</b>", "**x**", "=1+1"]
AWKWARD_DATA = {
    "nothing resolved": (["a", "b"], ["q", "q"], [0.2, 0.4], [math.nan] * 2),
    "one forecast": (["a"], ["q"], [0.7], [1]),
    "all certain and wrong": (list("aabb"), list("qrqr"), [0, 1, 0, 1], [1, 0, 1, 0]),
    "all certain and right": (list("aabb"), list("qrqr"), [1, 0, 1, 0], [1, 0, 1, 0]),
    "all halves": (list("aabb"), list("qrqr"), [0.5] * 4, [1, 1, 1, 1]),
    "names like markup": (NAMES * 5, sorted(NAMES * 5), [n / 24 for n in range(25)], [0] * 10 + [1] * 15),
}


@pytest.mark.parametrize("columns", AWKWARD_DATA.values(), ids=AWKWARD_DATA)
@pytest.mark.slow
def test_awkward_data_in_every_view_that_takes_data(name, view, columns):
    for query in ({}, {"rule": "Log", "curve": "Isotonic", "source": "From a data set"}):
        state = {OFFERED: Dataset("<i>Mine</i>", ForecastTable.from_columns(*columns)), "details": True}
        page = open_page(name, state, view=view, **query)
        assert_sensible(page)
        markup = [each.value for each in (*page.html, *page.markdown, *page.caption)]
        assert not re.search(r"<b>x|<i>Mine", " ".join([*markup, json.dumps(figures(page))]))


def test_no_two_settings_share_a_key():
    """A link would give the one's value to the other."""
    modules = [
        import_module(found.name)
        for found in pkgutil.walk_packages(forecastlab.__path__, "forecastlab.")
        if "__" not in found.name
    ]
    settings = {each for module in modules for each in vars(module).values() if isinstance(each, Setting)}
    assert len(settings) > 30
    meanings = {(each.key, each.label) for each in settings}  # a page may start one on a default of its own
    assert [key for key, uses in Counter(key for key, _ in meanings).items() if uses > 1] == []


def test_the_python_shown_runs_and_draws_the_chart(name, view, tmp_path, shown_figures):
    page = checked(open_page(name, state={"details": True}, view=view))
    assert bool(page.code) or not figures(page) or name == "home"
    for block in page.code:
        with contextlib.chdir(tmp_path), contextlib.redirect_stdout(io.StringIO()):
            exec(block.value, {})
    if page.code and figures(page):
        assert [figure.data for figure in shown_figures] == [go.Figure(figures(page)[0]).data]


def test_folded_controls_count_although_they_are_not_drawn():
    query = {"error_range": "10", "count": "Top ten"}
    folded, unfolded = (open_page("tournament", {"more_settings": shown}, **query) for shown in (False, True))
    assert set(linked_controls(unfolded)) - set(linked_controls(folded)) >= set(query)
    assert findings(folded) == findings(unfolded) != findings(open_page("tournament"))
