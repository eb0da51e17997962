import numpy as np
import pytest
from pytest import approx

import forecastlab as fl
from forecastlab.records.analysis.assessment import Luck
from forecastlab.records.analysis.review import Review
from tests.fields import table_of


def test_only_an_exact_certainty_is_blamed_for_an_infinite_log_score():
    table = fl.ForecastTable.from_columns(["a"] * 3, ["tiny", "zero", "one"], [1e-20, 0, 1], [1, 1, 0])
    assert Review.of(table).wrong_certainties["question"].tolist() == ["zero", "one"]


def test_among_options_only_a_zero_on_what_happened_is_blamed():
    record = b"""forecaster,question,option,probability,outcome
a,cup,red,1,blue
a,cup,green,0,blue
a,cup,blue,0,blue"""
    assert fl.track_record(record, "a").wrong_certainties["option"].tolist() == ["blue"]


def test_a_persons_row_is_their_own():
    review = Review.of(table_of({"Ann": [0.9, 0.9], "Bob": [0.6, 0.6]}, [1, 1]))
    assert [review.row_of(name)["brier"] for name in ("Ann", "Bob")] == approx([0.01, 0.16])


def test_each_person_meets_the_base_rate_of_their_own_questions():
    # Ann's four questions are half yes, and all six are two thirds.
    review = Review.of(table_of({"Ann": [0.9, 0.9, 0.1, 0.1, None, None], "Bob": [0.5] * 6}, [1, 1, 0, 0, 1, 1]))
    ann, bob = map(review.against_base_rate, ["Ann", "Bob"])
    assert (ann.base_rate_score, ann.difference) == approx((0.25, 0.01 - 0.25))
    assert (bob.base_rate_score, bob.difference) == approx((2 / 9, 0.25 - 2 / 9))


@pytest.mark.parametrize(("matches", "score"), [(9, 1 / 3), (10, 0)])
def test_the_base_rate_of_options_is_an_even_spread_until_there_are_ten_questions(matches, score):
    rows = [f"a,match {n},{option},0.333,home" for n in range(matches) for option in ("home", "draw", "away")]
    table = fl.read_forecasts("\n".join(["forecaster,question,option,probability,outcome", *rows]).encode())
    assert Review.of(table).against_base_rate("a").base_rate_score == approx(score)


def test_the_ranked_score_names_a_question_whose_options_have_no_known_order():
    rows = [f"{name},cup,{option},0.333,red" for name in "ab" for option in ("red", "green", "blue")]
    table = fl.read_forecasts("\n".join(["forecaster,question,option,probability,outcome", *rows]).encode())
    with pytest.raises(fl.InputError, match="those of 'cup'"):
        fl.leaderboard(table, rule="ranked")


def test_a_comparison_shows_each_outcome_and_what_each_gave_to_yes():
    table = table_of({"Ann": [0.9, 0.2], "Bob": [0.6, 0.3]}, [1, 0])
    shown = fl.compare_forecasters(table, "Ann", "Bob").by_question
    assert shown[["outcome", "first", "second"]].to_numpy().tolist() == [[1, 0.9, 0.6], [0, 0.2, 0.3]]


def test_two_options_are_one_forecast_of_the_first():
    record = b"forecaster,question,option,probability,outcome\na,cup,red,0.7,blue\na,cup,blue,0.3,blue"
    assert fl.forecasts_at(record)[["option", "probability", "outcome"]].to_numpy().tolist() == [["red", 0.7, 0]]


@pytest.mark.parametrize(("p_value", "explained"), [(0.024, False), (0.026, True)])
def test_luck_explains_a_faulted_records_gap_down_to_half_the_level(monkeypatch, p_value, explained):
    record = fl.track_record(table_of({"a": [0.9] * 40}, [1, 0] * 20))
    monkeypatch.setattr(type(record), "gap_test", lambda *_: (0.41, 0.09, np.linspace(0, 1, 81), p_value))
    luck = Luck.of(record, "brier", 0)
    assert (luck.explains_the_gap, luck.usual) == (explained, approx((0.0125, 0.9875)))
