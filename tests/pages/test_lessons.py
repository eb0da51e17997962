from urllib.parse import parse_qsl, urlsplit

import pytest

from forecastlab.ui.lessons import LESSONS
from tests.pages.harness import figures, open_page, words

STEPS = [(name, number) for name, lesson in LESSONS.items() for number in range(1, len(lesson.steps) + 1)]


def open_step(name, number, **query):
    return open_page("workshop", lesson=name, step=str(number), **query)


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_nothing_is_given_away_before_the_reveal(name, number):
    page = open_step(name, number)
    assert not figures(page)
    assert "The answer" not in words(page)


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_the_guess_is_marked_and_the_link_opens_the_same_result(name, number):
    step = LESSONS[name].steps[number - 1]
    page = open_step(name, number, revealed="yes")
    highest = page.slider[0].max
    page = page.slider[0].set_value(type(page.slider[0].value)(highest)).run()
    (figure,) = figures(page)
    step = step()
    assert figure["layout"]["shapes"][-1][f"{step.axis}0"] == pytest.approx(highest * step.scale.unit)
    assert step.scale.low <= step.answer / step.scale.unit <= step.scale.high

    address = urlsplit(page.get("link_button")[0].proto.url)
    full = open_page(address.path, **dict(parse_qsl(address.query)))
    assert full.session_state["view"] == step.view
    assert {setting: full.session_state[setting.key] for setting in step.settings} == step.settings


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
    step = LESSONS[name].steps[number - 1]()
    assert step.answer == pytest.approx(answer, abs=within)
    assert f"The answer: {step.scale.words(step.answer)}." in text


def test_home_states_a_result_for_each_question():
    page = open_page("home")
    assert len(figures(page)) == 4
    for result in ("90.6% favourite", "is overconfident", "from 51.2% to 73.9%", "ranks 11"):
        assert result in words(page)
