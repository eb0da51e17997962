import math

import numpy as np
import pytest

import forecastlab as fl
from forecastlab.scenes.aggregators.crowd import EXAMPLES
from forecastlab.scenes.aggregators.moving import MOST_SWEPT
from forecastlab.scenes.dataset import Dataset
from forecastlab.ui.dataset import OFFERED
from tests.pages.harness import checked, figures, open_page, words


def playground(**query):
    return open_page("aggregators", **query)


def with_data(forecaster, question, probability, outcome, **query):
    table = fl.ForecastTable.from_columns(forecaster, question, probability, outcome)
    return playground(state={OFFERED: Dataset("A file", table)}, **query)


def aggregates_drawn(page):
    trace = next(trace for trace in figures(page)[0]["data"] if trace["name"] == "Aggregates")
    return [text.removeprefix("<b>").removesuffix("</b>").strip() for text in trace["text"]]


def test_it_opens_on_a_crowd_with_every_aggregate_and_the_working():
    page = playground()
    assert "anything from 51.2% to 73.9%" in words(page)
    assert "drops 2 forecasts (2% and 90%) and keeps 8 from 60% to 85%" in words(page)
    assert len(aggregates_drawn(page)) == 8
    assert {"Mean 66.7%", "Median 71.0%", "Trimmed mean 71.9%"} < set(aggregates_drawn(page))


def test_the_first_slider_sets_the_trim():
    page = playground()
    assert "Trimmed mean: 71.7%" in words(checked(page.slider[0].set_value(0.2).run()))


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_preset_fills_the_box(name):
    page = playground(crowd="3:1", scale="Odds")
    checked(page.pills(key="preset").set_value(name).run())
    mean = np.mean([float(each) for each in EXAMPLES[name].split(",")])
    assert f"Mean {mean:.1f}%" in aggregates_drawn(page)


def test_odds_as_input_on_a_log_odds_axis():
    page = playground(crowd="1, 9", scale="Odds", axis="Log odds")
    assert "Geometric mean of odds 75.0%" in aggregates_drawn(page)


def test_an_ambiguous_crowd_gets_a_message_and_keeps_its_controls():
    page = playground(crowd="0.2 0.7 80")
    assert "“80” looks like a percentage" in words(page)
    assert (len(figures(page)), len(page.text_area), len(page.slider)) == (0, 1, 2)


def test_neyman_shows_its_factor():
    page = playground(crowd="70 70", method="Neyman")
    assert "multiplies the log odds by 1.29" in words(page)
    assert figures(page)[1]["data"][1]["y"] == pytest.approx([2 * (math.sqrt(7) - 2)])


def test_a_certainty_shows_both_rules():
    page = playground(crowd="0, 90, 90, 90", method="Geometric mean of odds", certain="aggutils' rule")
    assert "48% by ours, but 90% by aggutils'" in words(page)
    assert "It counts 1 forecast of 0% as 90%" in words(page)


def test_a_question_from_the_data_set_can_be_edited():
    page = playground(source="From a data set")
    checked(next(menu for menu in page.selectbox if menu.label == "Question").set_value("Question 002").run())
    drawn = aggregates_drawn(page)
    assert "“Question 002”" in words(page)
    checked(next(button for button in page.button if button.label == "Edit this crowd").click().run())
    assert "as percentages" in words(page)
    assert aggregates_drawn(page) == drawn


def test_a_private_question_stays_out_of_the_link():
    page = with_data(["a", "b"], ["secret"] * 2, [0.2, 0.4], [math.nan] * 2, source="From a data set")
    assert "2 people forecast “secret”. It is still open." in words(page)
    assert "secret" not in str(page.query_params)
    assert "Edit this crowd" not in [button.label for button in page.button]


def test_moving_one_member():
    page = playground(view="Move one member")
    moved = page.table[0].value["Points moved"]
    assert (moved["Mean"], moved["Median"]) == ("10.0", "2.5")
    assert "but the median by 2.5" in words(page)


def test_too_large_a_crowd_is_drawn_but_not_swept():
    size = MOST_SWEPT + 1
    data = np.arange(size), ["q"] * size, np.linspace(0, 1, size), np.ones(size)
    assert "Mean 50.0%" in aggregates_drawn(with_data(*data, source="From a data set"))
    assert "at most 50,000" in words(with_data(*data, source="From a data set", view="Move one member"))


@pytest.mark.parametrize(("crowd", "said"), [("10, 90", "come to 60% for the geometric mean."), ("70", "every method")])
def test_swapping_yes_and_no(crowd, said):
    assert said in words(playground(view="Swap yes and no", crowd=crowd))


@pytest.mark.parametrize(("shared", "effect"), [(0.0, "beats"), (1.0, "loses to")])
def test_extremizing_helps_or_hurts(shared, effect):
    said = words(playground(view="Which method wins?", shared=str(shared)))
    mean = fl.simulate_crowds(fl.CrowdModel(shared), [20]).loc[(20, "mean"), "score"]
    assert f"(Neyman) {effect} the plain mean" in said
    assert f"{mean:.4f}" in said


def test_a_link_past_the_limits_gets_the_default_size():
    assert "forecast 5,000 questions" in words(playground(view="Which method wins?", crowd_questions="99999999"))


def test_scores_on_a_data_set_reached_by_the_shortcut():
    page = with_data(["a", "b"] * 2, ["x", "x", "y", "y"], [0.6, 0.8, 0.1, 0.5], [1, 1, 0, 0])
    checked(next(button for button in page.button if "your data" in button.label).click().run())
    assert page.table[0].value.loc["★ Mean", "Score"].startswith("0.0900")
    assert "2 forecasters answered 2 questions" in words(page)


def test_an_infinite_score_is_explained():
    page = with_data(["a", "b"], ["x", "x"], [0, 0], [1, 1], view="On a data set", rule="Log")
    assert page.table[0].value.loc["Mean", "Score"] == "infinite"
    assert "certain and wrong" in words(page)


def test_one_forecaster_is_no_crowd():
    assert "two or more people" in words(with_data(["a", "a"], ["x", "y"], [0.2, 0.7], [0, 1], view="On a data set"))


def test_a_crowd_too_long_for_the_box_is_refused_aloud():
    page = playground()
    checked(page.text_area[0].set_value("70, " * 4000).run())
    assert "Your 16,000 characters were not used" in words(page)
    assert "Mean 66.7%" in aggregates_drawn(page)


def test_a_moved_member_takes_the_mean_a_tenth_of_the_way():
    (figure, _) = figures(playground(view="Move one member", says="100"))
    by_method = dict(zip(figure["layout"]["yaxis"]["ticktext"], figure["data"][-1]["x"], strict=True))
    assert (by_method["Mean"], by_method["Median"]) == pytest.approx((0.765, 0.735))
