from copy import deepcopy
from urllib.parse import parse_qsl, urlsplit

import plotly.graph_objects as go
import pytest

from forecastlab.scenes.tours import TOURS
from forecastlab.ui.tour import step_of
from tests.pages.harness import figures, findings, open_page, press, words

STEPS = [(name, number) for name, tour in TOURS.items() for number in range(1, len(tour.steps) + 1)]


def open_step(name, number, **query):
    return open_page(name, step=str(number), **query)


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_a_picture_comes_before_the_reveal_and_the_answer_after(name, number):
    page, step = open_step(name, number), step_of(name, number)
    assert len(figures(page)) == 1
    assert "The answer" not in words(page)
    assert step.moral not in words(page)

    highest = step.scale.high
    page = open_step(name, number, **{f"guess_{name}_{number}": str(highest)})
    (figure,) = figures(press(page, "Reveal"))
    assert figure["layout"]["shapes"][-1][f"{step.axis}0"] == pytest.approx(highest * step.scale.unit)
    assert [each["text"] for each in figure["layout"]["annotations"] if "You" in each["text"]] == [
        f"<b>Your guess: {step.scale.words(highest * step.scale.unit)}</b>"
    ]
    assert step.scale.low <= step.answer / step.scale.unit <= step.scale.high
    assert step.moral in words(page)

    address = urlsplit(page.get("link_button")[0].proto.url)
    full = open_page(address.path, **dict(parse_qsl(address.query)))
    assert figures(full)
    assert not full.warning


def test_where_the_tour_says_extremizing_does_harm_so_does_its_page():
    assert "(Neyman) loses to the plain mean" in words(open_page("aggregators", **step_of("aggregators", 4).link))


@pytest.mark.parametrize(("name", "number"), [("tournament", 1), ("calibration", 1)])
def test_a_classs_guesses_are_drawn_without_changing_the_step(name, number):
    step = step_of(name, number)
    guesses = [step.scale.unit * each for each in (20, 20, 21, 60, 90)]
    untouched = repr(step.before)
    drawn = go.Figure(deepcopy(step.picture(False, class_guesses=guesses)))
    assert drawn.layout.shapes[-1][f"{step.axis}0"] == pytest.approx(guesses[2])
    assert len([shape for shape in drawn.layout.shapes if shape.type == "rect"]) == 3
    assert repr(step.before) == untouched


def test_a_tour_starts_from_its_page_and_leaves_its_settings_as_they_were():
    page = open_page("tournament", contestants="40")
    before = findings(page)
    assert "Step 1 of 4" in words(press(page, "Take the tour"))
    assert findings(press(page, "Leave the tour")) == before


def test_the_workshop_opens_the_same_tour():
    assert findings(open_page("workshop", lesson="calibration", step="2")) == findings(open_step("calibration", 2))


@pytest.mark.parametrize(
    ("name", "number", "answer", "within"),
    [
        ("subjective_scores", 1, 0.906, 0.001),
        ("subjective_scores", 2, 0.8, 0),
        ("subjective_scores", 3, 0.169575, 1e-6),
        ("subjective_scores", 4, 0.25 * 0.169575 + 0.75 * 0.25, 1e-6),
        ("calibration", 1, 0.704, 0.04),  # the odds of 85%, square-rooted
        ("aggregators", 1, 0.71875, 1e-9),
        ("aggregators", 3, 0.48, 0.005),
        ("tournament", 1, 115, 3),
        ("tournament", 2, 27, 3),
        ("tournament", 3, 54, 5),
        ("tournament", 4, 4, 2),
    ],
)
def test_answers_match_the_reference_values(name, number, answer, within):
    text = words(open_step(name, number, revealed="yes"))
    step = step_of(name, number)
    assert step.answer == pytest.approx(answer, abs=within)
    assert f"The answer: {step.scale.words(step.answer)}." in text


def test_home_states_a_result_for_each_question():
    page = open_page("home")
    assert len(figures(page)) == 4
    for result in ("least by saying 80%", "said 85%, it happened 78%", "to 67%", "only the 116th best"):
        assert result in words(page)
