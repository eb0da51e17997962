import re
from dataclasses import asdict

import numpy as np
import pytest

import forecastlab as fl
from forecastlab.records.examples.simulated import SIMULATED
from forecastlab.scenes.dataset import Dataset
from forecastlab.ui.dataset import OFFERED
from forecastlab.ui.navigation import DATA_VIEWS
from tests.fields import AWKWARD_NAMES, awkward, grid, simulated, table_of
from tests.pages.harness import checked, figures, numbers, open_page, words

CLUB = SIMULATED["club"].table()
VIEWS = ["Leaderboard", "Compare two", "Luck or skill"]


def open_with(table, **query):
    return open_page("your_forecasts", {OFFERED: Dataset("Mine", table)}, **query)


def test_the_page_opens_on_the_answers_and_the_leaderboard_that_python_gives():
    plain = open_page("your_forecasts").dataframe[0].value
    assert list(plain) == ["rank", "forecaster", "adjusted_brier", "questions"]
    page = open_page("your_forecasts", seed="4", every_column="true")
    for question, finding in fl.four_answers(CLUB, seed=4).items():
        assert " ".join([question, *finding]) in words(page)

    shown, board = page.dataframe[0].value, fl.leaderboard(CLUB, seed=4)
    same = ["forecaster", "rank", "adjusted_brier", "skill", "brier", "subjective_brier", "log", "baseline", "peer"]
    assert shown[same].to_dict() == board[same].to_dict()
    assert shown.set_index("forecaster").loc["Timid", "calibration"] == "underconfident"


def test_real_skill_is_under_luck_or_skill():
    assert "luck set aside" not in words(open_page("your_forecasts"))
    page, winner = open_page("your_forecasts", view="Luck or skill"), fl.leaderboard(CLUB).iloc[0]
    assert numbers("Careful really ranks between #st and #rd", page) == [winner["rank_low"], winner["rank_high"]]
    assert "chance of being" not in words(page)


def test_the_threshold_is_shown_and_adjustable():
    page = open_with(table_of({"A": [0.8] * 6, "B": [0.7] * 6, "Once": [0.99] + [None] * 5}, [1] * 6))
    assert "It takes 3 shared answers to be ranked. That leaves 1 forecaster scored but unranked." in words(page)
    assert "A did best" in words(page)
    assert "Once did best" in words(checked(page.number_input(key="min_questions").set_value(1).run()))


def test_any_two_can_be_compared():
    page = open_page("your_forecasts", view="Compare two")
    _, first, second = page.selectbox
    second.set_value("Erratic")
    pair = fl.compare_forecasters(CLUB, first.value, "Erratic")
    text = words(checked(page.run()))
    assert "Careful beat Erratic, by more than luck explains." in text
    assert f"scores are {pair.first_score:.3f} and {pair.second_score:.3f}" in text
    assert f"On {pair.questions} shared questions" in text
    assert f"lead is {-pair.difference:.3f} (95% interval {-pair.high:.3f} to {-pair.low:.3f})" in text


def test_the_equals_are_not_told_apart():
    table = SIMULATED["equals"].table()
    text = words(open_page("your_forecasts", data=SIMULATED["equals"].title, view="Luck or skill"))
    assert "The scores differ by no more than luck can explain." in text
    assert f"as wide a spread {fl.luck_test(table).spread.p_value:.0%} of the time" in text


def test_names_stay_text_and_out_of_the_link():
    page = open_with(awkward())
    assert sorted(page.dataframe[0].value["forecaster"]) == sorted(AWKWARD_NAMES)
    assert "<b>x</b>" in words(page)
    ranks = figures(open_with(awkward(), view="Luck or skill"))[-1]
    assert "&lt;b&gt;x&lt;/b&gt;" in ranks["layout"]["yaxis"]["ticktext"]

    page = open_with(awkward(), view="Compare two")
    page.selectbox[2].set_value("**x**").run()
    assert "NA beat **x**" in words(page)
    assert page.query_params == {"view": "Compare two", "data": "Your own data"}


@pytest.mark.parametrize(
    ("forecasts", "sentences"),
    [
        ({"A": [0.9, None], "B": [None, 0.5]}, ["A scored 0.010", "A and B have no question in", "no telling"]),
        ({"A": [0.9, None], "B": [0.9, None]}, ["A and B tied", "A and B are level", "A and B are level"]),
    ],
)
def test_every_view_has_something_true_to_say_of_a_tiny_table(forecasts, sentences):
    for view, sentence in zip(VIEWS, sentences, strict=True):
        assert sentence in words(open_with(table_of(forecasts, [1, 0]), view=view))


def test_with_no_outcomes_the_page_points_to_the_aggregates():
    assert "There is nothing to score yet." in words(open_with(table_of({"A": [0.5]}, [np.nan])))


@pytest.mark.slow
def test_anyone_in_a_large_field_can_be_found_and_compared():
    table = simulated(6000, 3)
    last = fl.leaderboard(table)["forecaster"].iloc[-1]
    page = open_with(table)
    assert len(page.dataframe[0].value) == 2000
    assert last in page.text_input[0].set_value(last).run().dataframe[0].value["forecaster"].tolist()

    page = open_with(table, view="Compare two")
    assert f"beat {last}, but that could be luck" in words(page.text_area[1].set_value(last).run())
    assert "got 'nobody'" in words(checked(page.text_area[1].set_value("nobody").run()))


@pytest.mark.parametrize(("other", "tab"), DATA_VIEWS.items())
def test_each_link_leads_to_a_view_of_the_same_data(other, tab):
    page = open_page(other, {OFFERED: Dataset("Mine", simulated(5, 40))}, view=tab)
    assert "200 forecasts by 5 forecasters" in words(page)


def test_one_persons_page():
    text = words(open_page("your_forecasts", view="One person", person_simulated_a_mixed_club="Bold"))
    row = fl.leaderboard(CLUB).set_index("forecaster").loc["Bold"]
    record = fl.track_record(CLUB, "Bold")
    assert f"Bold came {row['rank']}th of 8, with an adjusted Brier score of {row['adjusted_brier']:.3f}" in text
    assert f"When they feel 90%, Bold should say {fl.recalibrate(record.p, record.y)(0.9):.0%}" in text


def test_a_personal_log_opens_on_its_person():
    page = open_with(table_of({"You": [0.9, 0, 0.6]}, [1, 1, 1]))
    assert "Worst calls “q1”: 0% for what happened." in words(page)
    assert "You said 0% on “q1”" in words(page)
    assert [tab.label for tab in page.tabs] == ["The record", "In detail"]
    assert not re.search("combine|rank|[Ll]eaderboard", words(page))


def test_scores_are_broken_down():
    table = fl.ForecastTable.from_columns(["A"] * 3, list("qrs"), [0.9, 0.7, 0.4], [1] * 3, desk=["x", "x", "y"])
    page = open_with(table, view="Break it down")
    assert "from 0.050 for “x” to 0.360 for “y”" in words(page)


def test_groups_of_people_are_shown_person_by_person():
    p, group = np.repeat([[0.9], [0.8], [0.5], [0.4], [0.6]], 2, axis=1), np.array([list("aabbb")]).T
    (figure,) = figures(open_with(grid(p, np.ones(2), group=group), view="Break it down"))
    people, means = (trace["x"] for trace in figure["data"])
    assert figure["layout"]["yaxis"]["ticktext"] == ["a (2)", "b (3)"]
    assert people == pytest.approx([0.01, 0.04, 0.25, 0.36, 0.16])
    assert means == pytest.approx([0.025, 0.77 / 3])


def test_the_paradox_on_a_data_set():
    field = fl.field_like(CLUB)
    best = fl.simulate_tournament(**asdict(field), tournaments=10_000).win_share[0]
    text = words(open_page("tournament", view="Your field"))
    assert f"the winner is really the best about {best:.0%} of the time" in text
    assert f"about {fl.tournament.plan_questions(field, 0.8).questions:,} questions" in text
    low, high = numbers("the number could be anything from # to #.", open_page("tournament", view="Your field"))
    assert low < 0.7 * fl.tournament.plan_questions(field, 0.8).questions < 0.5 * high
    assert "no clear difference" in words(open_page("tournament", view="Your field", data=SIMULATED["equals"].title))
    lone = {OFFERED: Dataset("Mine", table_of({"A": [0.5]}, [1]))}
    assert "not a contest" in words(open_page("tournament", lone, view="Your field"))


def test_typed_forecasts_are_corrected():
    fix = fl.recalibrate(*fl.first_forecasts(fl.Forecaster(2), 1000))
    page = open_page("calibration", view="Fix my calibration")
    assert f"should say {fix(0.9):.0%}" in words(page)
    assert f"Say instead: 80% → {fix(0.8):.0%}." in words(checked(page.text_area[0].set_value("80").run()))
