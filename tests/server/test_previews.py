"""What a chat shows for a link."""

import io
from urllib.parse import parse_qs

import numpy as np
import pytest
from PIL import Image

from forecastlab.export.sketch import BOTTOM, RIGHT, TOP, sketch
from forecastlab.records.findings import Finding
from forecastlab.scenes import style, work
from forecastlab.scenes.dataset import DATA, example
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Scene
from forecastlab.scenes.stories import STORIES, views_of
from forecastlab.server.host import ServerHost
from forecastlab.server.previews import ABOUT, pictures, preview
from tests.extremes import extremes

VIEWS = {view.title: view for page in STORIES for view in views_of(page)}


@pytest.fixture(autouse=True)
def on_a_server(monkeypatch):
    monkeypatch.setattr(work, "host", ServerHost())


@pytest.mark.parametrize(
    ("page", "query", "title", "data"),
    [
        ("subjective_scores", "forecast=60", "One forecast", None),
        ("tournament", "questions=50", "Who wins?", None),
        ("calibration", f"data={DATA.options['equals']}", "The curve", "equals"),
        ("aggregators", "view=On+a+data+set", "On a data set", "club"),
    ],
)
def test_a_preview_says_what_the_view_does(page, query, title, data):
    link = parse_qs(query)
    assert preview(page, link).finding == VIEWS[title].scene(Given(link, data and example(data))).finding


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("tournament", "view=Ways+out&seed=424242"),
        ("tournament", "view=Who+wins%3F&contestants=1000&questions=1000&seed=424242"),
        ("calibration", "data=Your+own+data"),
        ("calibration", f"data={DATA.options['games']}"),
        ("calibration", "confidence=<script>"),
        ("your_forecasts", "data=Your+own+data"),
    ],
)
def test_slow_work_own_data_and_bad_settings_get_the_pages_picture(page, query, monkeypatch):
    ready_made = [figure for _, figure in pictures().values()]
    slow_jobs = []
    monkeypatch.setattr("forecastlab.server.cache.slow_turn", slow_jobs.append)
    scene = preview(page, parse_qs(query))
    assert scene.finding.explanation == ABOUT
    assert any(scene.figure is each for each in ready_made)
    assert not slow_jobs


def test_slow_work_that_a_visitor_has_asked_for_is_shown():
    link = parse_qs("view=Planner&contestants=12&seed=7")
    assert preview("tournament", link).finding.explanation == ABOUT
    seen = VIEWS["Planner"].scene(Given(link))
    assert preview("tournament", link).finding == seen.finding


@pytest.mark.slow
def test_every_view_can_be_sketched_at_each_end_of_each_number():
    for page, _, query in (link.partition(".jpg?") for link in list(extremes())):
        assert sketch(preview(page, parse_qs(query))).startswith(b"\xff\xd8"), query


def test_a_sketch_puts_marks_where_their_values_are():
    bare = {"range": [0, 10], "showticklabels": False}
    marks = [style.points([7.5], [2.5], "", "#ff0000"), style.bars([2], [8], "", "#00ff00", width=1)]
    figure = style.figure(marks, style.axis("", **bare), style.axis("", **bare))
    red, green, _ = np.array(Image.open(io.BytesIO(sketch(Scene("", Finding("<b>"), figure))))).T.astype(int)
    (dot_x, dot_y), (bar_x, bar_y) = np.nonzero(red - green > 150), np.nonzero(green - red > 150)
    left, tall = 40, BOTTOM - TOP
    assert [dot_x.mean(), dot_y.mean()] == pytest.approx([left + 0.75 * (RIGHT - left), BOTTOM - 0.25 * tall], abs=2)
    assert [bar_x.mean(), bar_y.min()] == pytest.approx([left + 0.2 * (RIGHT - left), BOTTOM - 0.8 * tall], abs=2)
