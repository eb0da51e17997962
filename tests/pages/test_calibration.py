import re

import numpy as np
import pytest

import forecastlab as fl
from forecastlab.records.examples.simulated import SIMULATED
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.calibration import curve, good
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.frames import as_json
from forecastlab.scenes.given import Given
from forecastlab.ui.dataset import OFFERED
from tests.pages.harness import checked, figures, findings, open_page, words

WHO, POINT = "who_simulated_a_mixed_club", "point_simulated_a_mixed_club"
COLUMNS = ["question", "probability", "outcome"]


def with_data(forecaster, question, p, y, **query):
    dataset = Dataset("Mine", ForecastTable.from_columns(forecaster, question, p, y))
    return open_page("calibration", state={OFFERED: dataset}, **query)


def made_up(view=curve.VIEW, **link):
    return view.scene(Given({key: [str(value)] for key, value in link.items()}))


def test_the_opening_view_gives_the_verdict_and_the_factor():
    factor = fl.confidence_factor(*fl.Forecaster(2).record(1000))
    text = words(open_page("calibration"))
    assert "When they say 90%, it happens 75% of the time." in text  # 3 to 1, squared, is 9 to 1
    assert "The verdict on 1,000 forecasts: overconfident." in text
    assert "club" not in text.lower()  # it names no data set, as it draws none
    assert f"Confidence factor {factor.factor:.2f} ({factor.low:.2f} to {factor.high:.2f})" in text
    assert factor.low < 2 < factor.high


@pytest.mark.parametrize(("confidence", "noise", "lean"), [(2, 0, 0), (1, 1.5, 0), (0.6, 0.5, 0.4), (0, 1, 0)])
def test_the_knob_is_where_a_long_record_puts_the_curve(confidence, noise, lean):
    knob = made_up(confidence=confidence, noise=noise, lean=lean).handles[0]
    (said, happens), (p, y) = knob.place(knob.now), fl.Forecaster(confidence, noise).record(400_000, lean=lean)
    assert y[abs(p - said) < 0.01].mean() == pytest.approx(happens, abs=0.015)


@pytest.mark.parametrize("shape", ["Equal count", "Isotonic"])
def test_a_chart_of_a_long_record_is_hardly_bigger_than_one_of_a_short(shape):
    long, short = (len(as_json(made_up(curve=shape, forecasts=size).figure)) for size in (100_000, 1000))
    assert long < 1.3 * short


def test_the_quoted_dot_shows_the_fault():
    # 85% happens 85% of the time, and all the fault is at the other end.
    p, y = [0.85] * 100 + [0.05] * 100, [1] * 85 + [0] * 15 + [1] * 40 + [0] * 60
    headline, explanation = findings(with_data(["A"] * 200, range(200), p, y))[0]
    assert (headline, explanation) == ("When A said 5%, it happened 40% of the time.", "Overall, A is overconfident.")


@pytest.mark.parametrize(
    ("name", "view"),
    [("calibration", "The curve"), ("calibration", "Inside the score"), ("subjective_scores", "Score map")],
)
def test_an_upload_with_no_outcomes_is_not_charted_as_anyone(name, view):
    table = ForecastTable.from_columns(["A", "B"], ["q", "q"], [0.2, 0.7], [np.nan] * 2)
    page = open_page(name, state={OFFERED: Dataset("Mine", table)}, view=view)
    assert "has an outcome yet" in words(page) + "".join(each.value for each in page.error)
    assert not figures(page)


@pytest.mark.parametrize(("size", "said"), [(1, "Tested on 1 question,"), (70, "Tried on 70 questions,")])
def test_the_fix_says_how_many_forecasts_it_used(size, said):
    page = with_data(["A"] * size, range(size), [0.9] * size, np.arange(size) % 2, view="Fix my calibration")
    assert said in words(page)


@pytest.mark.parametrize(("hits", "said"), [(15, "luck cannot explain it all"), (27, "that could all be luck")])
def test_the_split_of_a_short_record_follows_the_verdict(hits, said):
    assert said in words(with_data(["A"] * 30, range(30), [0.9] * 30, np.arange(30) < hits, view="Inside the score"))


def test_a_links_dot_outlasts_a_change_of_the_grouping():
    label = open_page("calibration", **{WHO: "Bold"}).selectbox(POINT).options[2]
    page = open_page("calibration", bins="4", **{WHO: "Bold", POINT: label})
    assert not page.warning
    assert page.selectbox(POINT).value.endswith("(bin 2)")
    assert open_page("calibration", **{WHO: "Bold", POINT: "nonsense"}).warning


def test_the_questions_behind_a_dot_are_given_whole():
    question = "Will the <b>central bank</b> raise its rate at the meeting in the last week of March?"
    assert f"Happened, said 90%: {question}" in words(with_data(["A"], [question], [0.9], [1]))


def test_too_few_forecasts_are_said_to_be():
    assert "too few forecasts to tell" in words(open_page("calibration", forecasts="10"))


def test_an_overlay_finds_each_built_in_habit():
    page = open_page("calibration", **{WHO: ["Bold", "Timid", "Optimist", "Pessimist", "Careful"]}, curve="Isotonic")
    for said in ("Bold is overconfident", "Timid is underconfident", "Optimist leans yes", "Pessimist leans no"):
        assert said in words(page)
    assert "Careful shows no evidence" in words(page)
    assert [trace["name"] for trace in figures(page)[0]["data"][:2]] == ["Bold", "Timid"]


def test_a_pooled_group_is_tested_on_its_questions():
    page = open_page("calibration", **{WHO: "Everyone, pooled", "group_simulated_a_mixed_club": "Sport"})
    assert "Tested on 133 questions" in words(page)


def test_a_point_lists_its_questions():
    page = open_page("calibration", **{WHO: "Bold"})
    menu = page.selectbox(POINT)
    text = words(checked(menu.set_value(menu.options[-1]).run()))
    rows = SIMULATED["club"].table().forecasts.query("forecaster == 'Bold' and probability >= 0.9")
    listed = re.findall(r"(Happened|Did not happen), said (\d+)%: (Question \d+)", text)
    said = {(("Did not happen", "Happened")[int(y)], f"{100 * p:.0f}", q) for q, p, y in rows[COLUMNS].to_numpy()}
    assert 10 < len(listed) <= 15
    assert set(listed) <= said
    assert f"it happened {rows['outcome'].mean():.0%} of the time" in text


def test_the_split_of_a_known_score():
    page = with_data(
        ["<b>x</b>"] * 5, list("abcde"), [0.2, 0.2, 0.2, 0.6, 0.9], [0, 1, 1, 0, 1], view="Inside the score"
    )
    text = words(page)
    assert "<b>x</b> has a Brier score of 0.338, of which 0.138 is miscalibration" in text
    assert "would score 0.240" in text
    assert "takes off 0.040" in text
    assert figures(page)[0]["layout"]["annotations"][0]["text"] == "<b>&lt;b&gt;x&lt;/b&gt;</b>: 0.338"


def test_an_infinite_log_score_names_the_question():
    page = with_data(["A", "A"], ["Moon landing", "Rain"], [0, 0.5], [1, 0], view="Inside the score", rule="Log")
    assert "infinite log score. They were certain and wrong on Moon landing." in words(page)


def test_a_lean_is_given_its_size():
    rows = SIMULATED["club"].table().forecasts.query("forecaster == 'Optimist'")
    sentence = f"Forecasts averaged {rows['probability'].mean():.1%}, and {rows['outcome'].mean():.1%} came true."
    assert sentence in words(open_page("calibration", **{WHO: "Optimist"}))


def test_rain_forecasters():
    scene, (forecasts, rained) = made_up(good.VIEW), fl.rain_forecasts()
    plain, _, informed, _ = (np.mean((p - rained) ** 2) for p in forecasts.values())
    assert scene.finding.headline.endswith(f"yet score {informed:.3f} and {plain:.3f}.")
    assert plain == pytest.approx(0.24 * 0.76, abs=0.005)
    unknown, lost, _ = (trace["x"] for trace in scene.figure["data"])
    assert unknown[3] == pytest.approx(unknown[2], abs=1e-4)  # stretching forecasts keeps their order
    assert max(*lost[:3], lost[4]) < 0.002 < 0.005 < lost[3]
