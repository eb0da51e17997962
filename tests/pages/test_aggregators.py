import math
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pyarrow
import pytest

import forecastlab as fl
from forecastlab.scenes.aggregators import one_crowd, simulated
from forecastlab.scenes.aggregators.crowd import EXAMPLES, TYPED, typed
from forecastlab.scenes.aggregators.one_crowd import MOST_SWEPT
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.given import Given
from forecastlab.scenes.typed_crowd import read_crowd
from forecastlab.ui.dataset import OFFERED
from tests.benchmarks.timing import peak_megabytes
from tests.pages.harness import checked, figures, findings, open_page, press, words

COUNTED = pyarrow.proxy_memory_pool(pyarrow.default_memory_pool())
"""It must outlive whatever was made in it."""


def playground(**query):
    return open_page("aggregators", **query)


def with_data(forecaster, question, probability, outcome, **query):
    table = fl.ForecastTable.from_columns(forecaster, question, probability, outcome)
    return playground(state={OFFERED: Dataset("A file", table)}, **query)


def aggregates_drawn(page):
    return [text.replace("<b>", "").replace("</b>", "").strip() for text in figures(page)[0]["data"][1]["text"]]


def test_it_opens_on_three_methods_and_says_when_to_use_each():
    page = playground()
    ((headline, advice),) = findings(page)
    assert headline == "The crowd says 66.7% by the mean, 71% by the median and 72.9% by Neyman."
    assert all(method in advice for method in ("mean", "median", "Neyman"))
    assert aggregates_drawn(page) == ["Mean 66.7%", "Median 71%", "Neyman 72.9%"]


def test_all_eight_are_there_on_request():
    page = playground(method="All eight")
    assert "anything from 51.2% to 73.9%" in words(page)
    assert len(aggregates_drawn(page)) == 8


def test_a_method_that_trims_shows_what_it_keeps():
    page = playground(method="Trimmed mean", p="0.2")
    assert "The trimmed mean says 71.7%" in words(page)
    assert "keeps 6 of 10" in words(page)
    assert figures(page)[0]["data"][0]["marker"]["symbol"] == ["x"] * 2 + ["circle"] * 6 + ["x"] * 2


def test_moving_adding_and_removing_a_member_rewrite_the_crowd_in_the_link():
    given = Given({"crowd": ["1:4 1:1 4:1"], "scale": ["Odds"]})
    scene = one_crowd.scene(given)
    at_35 = [x for x, _ in scene.taps.places].index(0.35)
    changes = [scene.handles[1].sets(1), scene.handles[0].tapped, scene.taps.sets(at_35)]
    links = [dict(parse_qsl((given | each).query)) for each in changes]
    assert links == [{"crowd": "20, 1%, 80"}, {"crowd": "50, 80"}, {"crowd": "20, 50, 80, 35"}]


@pytest.mark.parametrize("percents", [[1], [0, 1], [0], [0.5, 70], [100], [1e-5, 99.99], [5, 5]])
def test_a_written_crowd_reads_back_as_it_was(percents):
    assert 100 * read_crowd(typed(percents)[TYPED]).forecasts == pytest.approx(percents)


def test_the_last_member_cannot_be_removed():
    assert one_crowd.scene(Given({"crowd": ["70"]})).handles[0].tapped is None


def test_in_a_large_crowd_one_member_moves_and_can_be_put_back():
    page = playground(crowd="40, " * 49 + "50", member="Highest", says="100")
    assert "The one who said 50% now says 100%" in words(page)
    assert aggregates_drawn(page)[:2] == ["Mean 41.2%", "Median 40%"]
    assert aggregates_drawn(press(page, "Put that member back"))[0] == "Mean 40.2%"
    assert "Drag the one who said 50%" in words(page)


def test_a_move_left_over_from_another_crowd_is_said_aloud():
    assert "The one who said 10% now says 70%" in words(playground(crowd="10, 20", says="70"))


def test_a_pasted_crowd_survives_trying_another():
    page = playground(crowd="10, 20, 90")
    assert aggregates_drawn(press(page, "What if all agree?"))[0] == "Mean 70%"
    assert aggregates_drawn(press(page, "What if all agree?"))[0] == "Mean 40%"
    assert page.text_area[0].value == "10, 20, 90"


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_preset_fills_the_box(name):
    page = playground(crowd="3:1", scale="Odds")
    checked(page.pills(key="preset").set_value(name).run())
    mean = np.mean([float(each) for each in EXAMPLES[name][TYPED].split(",")])
    assert f"Mean {mean:g}%" in aggregates_drawn(page)


def test_odds_as_input():
    assert "odds says 75%" in words(playground(crowd="1, 9", scale="Odds", method="Geometric mean of odds"))


def test_an_ambiguous_crowd_gets_a_message_and_keeps_its_controls():
    page = playground(crowd="0.2 0.7 80")
    assert "“80” looks like a percentage" in words(page)
    assert (len(figures(page)), len(page.text_area)) == (0, 1)


def test_neyman_shows_its_factor():
    assert f"log odds by {2 * (math.sqrt(7) - 2):.2f}" in words(playground(crowd="70 70", method="Neyman"))


def test_a_certainty_shows_both_rules():
    page = playground(crowd="0, 90, 90, 90", method="Geometric mean of odds", certain="aggutils' rule")
    assert "48% by our rule, and 90% by theirs" in words(page)
    assert "It counts 0% as 90%" in words(page)


def test_a_question_from_the_data_set_can_be_edited():
    page = playground(source="From a data set")
    checked(next(menu for menu in page.selectbox if menu.label == "Question").set_value("Question 002").run())
    drawn = aggregates_drawn(page)
    assert "“Question 002”" in words(page)
    assert "as percentages" in words(press(page, "Edit this crowd"))
    assert aggregates_drawn(page) == drawn


def test_a_private_question_and_its_forecasts_stay_out_of_the_link():
    columns = ["a", "b"], ["secret"] * 2, [0.2, 0.4], [math.nan] * 2
    page = with_data(*columns, source="From a data set")
    assert "2 forecasters answered “secret”. It is still open." in words(page)
    assert "secret" not in str(page.query_params)
    assert "Edit this crowd" not in [button.label for button in page.button]
    given = Given(dataset=Dataset("A file", fl.ForecastTable.from_columns(*columns)))
    scene = one_crowd.scene(given)
    assert (scene.taps, [(given | each.sets(70)).query for each in scene.handles]) == (None, ["says=70"])


def test_long_questions_are_not_copied_for_each_forecast():
    person, question = np.divmod(np.arange(20_000), 20)
    questions = pd.Categorical.from_codes(question, [f"Will {number} {'x' * 5000}?" for number in range(20)])
    table = fl.ForecastTable.from_columns(person, questions, person / 1000, question % 2)
    given = Given(dataset=Dataset("A form", table))
    # Text is held by Arrow, which tracemalloc does not see. A copy for each forecast would take 100 MB.
    usual = pyarrow.default_memory_pool()
    pyarrow.set_memory_pool(COUNTED)
    try:
        assert peak_megabytes(lambda: (one_crowd.controls(given), one_crowd.scene(given))) < 10
    finally:
        pyarrow.set_memory_pool(usual)
    assert COUNTED.max_memory() < 10e6


def test_the_link_of_moving_one_member_opens_how_far_each_method_goes():
    moved = playground(view="Move one member").table[0].value["Points moved"]
    assert (moved["Mean"], moved["Median"]) == ("10.0", "2.5")
    assert aggregates_drawn(playground(view="Move one member", says="100"))[:2] == ["Mean 76.5%", "Median 73.5%"]


def test_too_large_a_crowd_is_drawn_but_not_swept():
    size = MOST_SWEPT + 1
    data = np.arange(size), ["q"] * size, np.linspace(0, 1, size), np.ones(size)
    page = with_data(*data, source="From a data set", view="Move one member")
    assert "Mean 50%" in aggregates_drawn(page)
    assert "at most 50,000" in words(page)


@pytest.mark.parametrize(("crowd", "said"), [("10, 90", "come to 60% for the geometric mean."), ("70", "every method")])
def test_swapping_yes_and_no(crowd, said):
    assert said in words(playground(view="Swap yes and no", crowd=crowd))


@pytest.mark.parametrize(("shared", "effect"), [(0.0, "beats"), (0.33, "beats"), (1.0, "loses to")])
def test_extremizing_helps_or_hurts(shared, effect):
    said = words(playground(view="Which method wins?", shared=str(shared)))
    scores = fl.simulate_crowds(fl.CrowdModel(shared), [20]).loc[20, "score"]
    assert f"(Neyman) {effect} the plain mean" in said
    assert f"{scores['mean']:.4f}" in said
    assert (f"use Neyman: it has {1 - scores['neyman'] / scores['mean']:.0%} less" in said) == (effect == "beats")


@pytest.mark.parametrize("kind", simulated.PRESETS)
def test_a_method_is_marked_on_the_chart_only_where_the_sentence_advises_it(kind):
    for shared in (0.0, 0.7, 0.8, 1.0):
        settings = {**simulated.PRESETS[kind], simulated.SHARED: shared, simulated.QUESTION_COUNT: 300}
        scene = simulated.scene(Given() | settings)
        marks = [trace for trace in scene.figure["data"] if trace["name"] == "Best"]
        verdicts = scene.details.data().query(f"shared == {shared}")["verdict"]
        assert bool(marks) == (", use " in scene.finding.headline) == (verdicts == "better").any()


def test_every_method_is_folded_away():
    _, methods = figures(playground(state={"all_methods": True}, view="Which method wins?", size="10"))
    scores = fl.simulate_crowds(fl.CrowdModel(), [1, 2, 3, 5, 10])["score"].unstack()
    assert methods["data"][0]["x"][0] == pytest.approx(scores["neyman"][10] - scores["mean"][10])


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
