import math
from dataclasses import replace

import numpy as np
import pytest

import forecastlab as fl


@pytest.fixture
def table():
    table = fl.ForecastTable.from_columns(
        forecaster=["a", "b", "market", "a", "market", "market"],
        question=["rain", "rain", "rain", "snow", "snow", "hail"],
        probability=[0.6, 0.8, 0.1, 0.3, 0.9, 0.5],
        outcome=[1, 1, 1, math.nan, math.nan, 0],
    )
    return replace(table, benchmarks=frozenset({"market"}))


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("replication_surveys", [0.2049, 0.2068, 0.1995, 0.2021, 0.2107, 0.2105]),
        ("replicats_round2", [0.1516, 0.1521, 0.1445, 0.1445, 0.1189, 0.1189]),
        ("solar_flares_c1", [0.1469, 0.1495, 0.1410, 0.1502, 0.1514, 0.1516]),
    ],
)
def test_scores_on_real_records(real_data, file, expected):
    table = fl.read_forecasts(real_data / "tidy" / f"{file}.csv")
    ours, theirs = (fl.score_aggregators(table, q=q).methods["score"] for q in (None, 0.05))
    by_both_rules = [scores[name] for name in ("geo_mean_of_odds", "neyman") for scores in (ours, theirs)]
    assert [ours["mean"], ours["median"], *by_both_rules] == pytest.approx(expected, abs=5e-5)


def test_open_questions_are_aggregated_and_benchmarks_are_not(table):
    aggregates = fl.crowd_forecasts(table)
    assert aggregates["question"].tolist() == ["rain", "snow"]
    assert aggregates["outcome"].isna().tolist() == [False, True]
    assert aggregates["mean"].tolist() == pytest.approx([0.7, 0.3])


def test_benchmarks_are_not_scored_as_members(table):
    comparison = fl.score_aggregators(table)
    assert (comparison.questions, comparison.forecasters) == (1, 2)
    assert comparison.methods.loc["mean", "score"] == pytest.approx(0.09)


def test_a_table_with_no_outcomes_can_be_aggregated_but_not_scored():
    table = fl.ForecastTable.from_columns(["a", "b"], ["rain", "rain"], [0.2, 0.4], [math.nan, math.nan])
    assert fl.crowd_forecasts(table)["mean"].tolist() == pytest.approx([0.3])
    with pytest.raises(fl.InputError, match="needs a resolved question"):
        fl.score_aggregators(table)


def test_a_crowds_moments_count_for_as_long_as_they_lasted():
    # The mean is 0.3 for eight days, and 0.5 for the last two.
    record = b"""name,question,p,outcome,time,closes
A,Rain?,0.2,yes,2024-03-01,2024-03-10
B,Rain?,0.4,yes,2024-03-01,2024-03-10
B,Rain?,0.8,yes,2024-03-09,2024-03-10"""
    scores = fl.score_aggregators(record)
    assert scores.methods.loc["mean", "score"] == pytest.approx(0.8 * 0.7**2 + 0.2 * 0.5**2)
    assert scores.individual_score == pytest.approx((0.8**2 + 0.8 * 0.6**2 + 0.2 * 0.2**2) / 2)
    assert fl.crowd_forecasts(record, at="average")["mean"].tolist() == pytest.approx([0.34])


def nine_alike_and(forecasts, outcome):
    """The median is perfect on nine questions, where the mean scores 0.04. The tenth is as given."""
    said = [1, 1, 0.4] * 9 + forecasts
    return fl.ForecastTable.from_columns(list("abc") * 10, np.arange(30) // 3, said, [1] * 27 + [outcome] * 3)


def test_a_question_has_no_say_in_the_method_that_forecasts_it():
    # With the tenth in view, Neyman's 0.96 for it would win the choice.
    crowd = fl.crowd_forecasts(nine_alike_and([0.5, 0.5, 1], 1))
    assert crowd["recommended"].iloc[-1] == 0.5


def test_the_mean_is_recommended_when_choosing_does_worse():
    # The nine choose the median for the tenth, where it loses 1: more than the mean does on all ten.
    table = nine_alike_and([1, 1, 0], 0)
    advice = fl.score_aggregators(table).recommended
    assert (advice.method, advice.score) == ("mean", pytest.approx((9 * 0.04 + 4 / 9) / 10))
    assert fl.crowd_forecasts(table)["recommended"].tolist() == pytest.approx([0.8] * 9 + [2 / 3])


def test_days_with_no_forecast_standing_count_for_nothing_in_the_crowd():
    # The mean is 0.2 for three days and 0.4 for the last two, with nobody in between.
    record = b"""name,question,p,outcome,time,opens,closes,until
A,Rain?,0.2,yes,2024-03-01,2024-03-01,2024-03-10,2024-03-04 00:00:00
B,Rain?,0.4,yes,2024-03-09,2024-03-01,2024-03-10,"""
    assert fl.score_aggregators(record).methods.loc["mean", "score"] == pytest.approx(0.6 * 0.8**2 + 0.4 * 0.6**2)
    assert fl.crowd_forecasts(record, at="average")["mean"].tolist() == pytest.approx([0.28])
