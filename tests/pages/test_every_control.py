"""Generated tests: every view of every page, found by opening the pages."""

import contextlib
import io
import pkgutil
import re
from collections import Counter
from functools import cache
from importlib import import_module

import pytest

from forecastlab import ui
from forecastlab.records.export import to_csv
from forecastlab.records.simulated import SIMULATED
from forecastlab.ui.navigation import PAGES
from forecastlab.ui.settings import Setting
from tests.pages.harness import checked, figures, open_page, words

MANGLED = ["", "nan", "-inf", "1e999", "-7", "99999999999999999999", "<b>x</b>", "0x10", "%"]
AWKWARD_TEXT = ["", "<b>x</b> =1+1", "0", "1, 1, 1"]
NUMBER_KINDS = ("slider", "number_input")
CHOICE_KINDS = ("selectbox", "radio", "button_group", "select_slider")


@pytest.fixture(autouse=True)
def scratch_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("FORECASTLAB_ROOMS", str(tmp_path / "rooms.sqlite"))


@cache
def views():
    return [(name, tab) for name in PAGES for tab in [tab.label for tab in open_page(name).tabs] or [""]]


def pytest_generate_tests(metafunc):
    if "view" in metafunc.fixturenames:
        metafunc.parametrize(("name", "view"), views())


def linked_controls(page):
    kinds = (*NUMBER_KINDS, *CHOICE_KINDS, "multiselect", "toggle", "text_area")
    return {each.key: (kind, each) for kind in kinds for each in page.get(kind) if each.proto.query_param_key}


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
def test_all_sizes_at_one_extreme_together(name, view, end):
    controls = linked_controls(open_page(name, view=view))
    sliding = (*NUMBER_KINDS, "select_slider")
    query = {key: extremes(kind, control)[end] for key, (kind, control) in controls.items() if kind in sliding}
    assert_sensible(open_page(name, view=view, **query))


def test_a_mangled_link_shows_the_defaults(name, view):
    plain = open_page(name, view=view)
    keys = [key for key, (kind, _) in linked_controls(plain).items() if kind != "text_area"]
    for junk in MANGLED:
        settings = {key: junk for key in keys if junk or not key.startswith("who_")}  # nobody is a real choice
        assert words(open_page(name, view=view, unknown=junk, **settings)) == words(plain), junk


@pytest.mark.parametrize("name", PAGES)
def test_a_mangled_view_opens_the_first(name):
    assert words(open_page(name, view="<gone>", lesson="gone", step="x")) == words(open_page(name))


def test_no_two_settings_share_a_key():
    """A value outlives its page, so it would land in the other setting."""
    modules = [import_module(found.name) for found in pkgutil.walk_packages(ui.__path__, "forecastlab.ui.")]
    settings = {each for module in modules for each in vars(module).values() if isinstance(each, Setting)}
    assert len(settings) > 30
    assert [key for key, uses in Counter(each.key for each in settings).items() if uses > 1] == []


def test_the_python_shown_runs(name, view, tmp_path):
    (tmp_path / "forecasts.csv").write_bytes(to_csv(SIMULATED["club"].table().forecasts))
    page = checked(open_page(name, state={"details": True}, view=view))
    assert bool(page.code) or not figures(page) or name == "home"
    for block in page.code:
        with contextlib.chdir(tmp_path), contextlib.redirect_stdout(io.StringIO()):
            exec(block.value, {})
