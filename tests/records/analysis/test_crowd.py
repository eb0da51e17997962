import math
from dataclasses import replace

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
