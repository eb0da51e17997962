"""Generated tests of every view's handles, with no page and no browser."""

import base64
import json
import zlib
from copy import deepcopy
from urllib.parse import parse_qs

import plotly.graph_objects as go
import pytest

from forecastlab.scenes import frames, markup
from forecastlab.scenes.dataset import DATA, example
from forecastlab.scenes.given import Given
from tests.pages.harness import stories

VIEWS = {view.title: view for tabs in stories().values() for group in tabs.values() for view in group}


@pytest.mark.slow
@pytest.mark.parametrize("title", VIEWS)
def test_each_frame_is_a_valid_figure_and_what_its_link_opens(title):
    view = VIEWS[title]
    dataset = example(DATA.default) if view.data is True else None
    given = Given(dataset=dataset)
    for handle in view.scene(given).handles[:3]:
        reel = json.loads(zlib.decompress(base64.b64decode(frames.reel(view.scene, handle, given))))
        assert len(reel) == len(handle.all_stops)
        assert reel[0]["words"] != reel[-1]["words"]
        for frame in (reel[0], reel[len(reel) // 2], reel[-1]):
            linked = Given(parse_qs(frame["query"]), dataset)
            scene = view.scene(linked)
            assert frame["words"] == markup.opening(scene)
            assert frame["figure"] == json.loads(frames.as_json(scene.figure))
            assert "nan" not in frame["words"].split()
            go.Figure(deepcopy(frame["figure"]))
            (same,) = (each for each in scene.handles if each.label == handle.label)
            assert frames.reel_id(same, linked) == frames.reel_id(handle, given) or handle.now not in handle.stops


def test_a_reel_that_takes_too_long_is_not_made():
    view = VIEWS["One forecast"]
    assert frames.reel(view.scene, view.scene(Given()).handles[0], Given(), most_seconds=0) is None
