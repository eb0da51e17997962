"""One person's results, and scores broken down."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import forecastlab as fl
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import person as said
from tests.fields import table_of, with_options, with_updates


def test_calls_are_set_against_the_others():
    table = table_of(
        {"A": [0.9, 0.2, 0.6], "B": [0.5, 0.6, None], "C": [0.7, 0.8, None], "Site": [0, 0, 0]}, [1] * 3, ["Site"]
    )
    person = Review.of(table).person("A")
    assert person.calls["difference"].tolist() == approx([0.01 - 0.17, 0.64 - 0.1])
    assert said.best_and_worst(person) == {
        "Best calls": ["“q0”: 90% for what happened, against the others’ 60%."],
        "Worst calls": ["“q1”: 20% for what happened, against the others’ 70%."],
    }


def test_a_trend_follows_the_dates_and_not_the_rows():
    days = pd.date_range("2024-01-01", periods=40)
    log = pd.DataFrame({"probability": np.linspace(0.5, 0.95, 40), "outcome": 1, "date": days})[::-1]
    headline, explanation = said.whether_improving(Review.of(fl.read_forecasts(log)).person("You"))
    assert headline == "You are improving."
    assert f"from {np.mean((1 - log['probability'][20:]) ** 2):.3f} on the earlier half" in explanation
    assert (
        "doing worse" in said.whether_improving(Review.of(fl.read_forecasts(log.drop(columns="date"))).person("You"))[0]
    )


@pytest.mark.slow
def test_a_steady_forecaster_is_rarely_given_a_trend():
    rng = np.random.default_rng(0)
    logs = (table_of({"A": (p := rng.random(30))}, rng.random(30) < p) for _ in range(200))
    assert np.mean([Review.of(log).person("A").trend.is_clear for log in logs]) <= 0.06


@pytest.mark.parametrize("name", [None, "P1"])
def test_a_breakdown_has_t_intervals_over_questions(name):
    frame = with_updates(4, 30, updates=1).drop(columns=["time", "closes"])
    frame["desk"] = np.where(frame["question"].str.len() > 2, "news", "sport")
    parts = fl.breakdown(fl.read_forecasts(frame), "desk", name).set_index("part")
    own = frame[frame["forecaster"] == name] if name else frame
    for desk, rows in own.groupby("desk"):
        scores = ((rows["probability"] - rows["outcome"]) ** 2).groupby(rows["question"]).mean()
        low, high = stats.ttest_1samp(scores, 0).confidence_interval()
        assert parts.loc[desk].tolist() == approx([len(scores), scores.mean(), max(low, 0), high])


def test_by_month_and_by_lead_time():
    rows = "A,q,0.5,1,2024-01-20,2024-02-10\nA,q,0.9,1,2024-02-08,2024-02-10\nA,r,0.2,0,2024-02-01,2024-02-05"
    table = fl.read_forecasts(f"name,question,p,y,time,closes\n{rows}".encode())
    by_month, by_lead = (fl.breakdown(table, by).set_index("part")["score"].to_dict() for by in ("month", "lead time"))
    assert by_month == approx({"2024-01": 0.25, "2024-02": 0.025})
    assert by_lead == approx({"1 to 7 days": 0.025, "1 to 4 weeks": 0.25})


def test_many_numbers_are_cut_into_ranges_and_blanks_are_a_part():
    table = fl.ForecastTable.from_columns(["A"] * 21, range(21), [0.5] * 21, [1] * 21, size=[*range(20), np.nan])
    assert fl.breakdown(table, "size")["part"].tolist() == [
        "0 to 3",
        "4 to 7",
        "8 to 11",
        "12 to 15",
        "16 to 19",
        "(empty)",
    ]
    with pytest.raises(fl.InputError, match='broken down by "size"; got "colour"'):
        fl.breakdown(table, "colour")


def test_a_question_with_options_is_one_question_of_a_part():
    table = fl.read_forecasts(with_options(3, 8).assign(group="all"))
    (part,) = fl.breakdown(table, "group").itertuples()
    assert (part.questions, part.score) == (8, approx(fl.question_scores(table)["score"].mean()))
