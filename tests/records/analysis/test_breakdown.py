"""Scores by part, and whether the parts differ."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.special import expit

import forecastlab as fl
from forecastlab.records.analysis.breakdown import Breakdown
from forecastlab.records.analysis.contest import Terms
from forecastlab.records.analysis.review import Review
from forecastlab.scenes.your_forecasts.breakdown import by_part
from tests.fields import grid, with_options, with_updates


def said(table, by, rule="brier"):
    return by_part(Review.of(table, Terms(rule)).breakdown(by), rule)


@pytest.mark.parametrize("name", [None, "P1"])
def test_a_breakdown_has_t_intervals_over_questions(name):
    frame = with_updates(4, 30, updates=1).drop(columns=["time", "closes"])
    frame["desk"] = np.where(frame["question"].str.len() > 2, "news", "sport")
    parts = fl.breakdown(fl.read_forecasts(frame), "desk", name).set_index("part")
    own = frame[frame["forecaster"] == name] if name else frame
    for desk, rows in own.groupby("desk"):
        scores = ((rows["probability"] - rows["outcome"]) ** 2).groupby(rows["question"]).mean()
        p = rows["probability"]
        least = np.mean(((p * (1 - p)) ** 0.5 * (1 - 2 * p).abs()).groupby(rows["question"]).mean() ** 2)
        low, high = stats.t.interval(
            0.95, len(scores) - 1, scores.mean(), np.sqrt(max(scores.var(), least) / len(scores))
        )
        assert parts.loc[desk, ["questions", "score", "low", "high"]].tolist() == approx(
            [len(scores), scores.mean(), max(low, 0), high]
        )


def test_a_topic_with_no_upset_yet_allows_for_one():
    """Each 10% scores 0.01 nine times in ten and 0.81 otherwise, which is a standard deviation of 0.24."""
    (part,) = fl.breakdown(grid(np.full((1, 9), 0.1), np.zeros(9), topic="rare"), "topic").itertuples()
    assert (part.score, part.low, part.high) == approx((0.01, 0, 0.01 + stats.t.ppf(0.975, 8) * 0.24 / 3))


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


def test_by_year():
    log = pd.DataFrame(
        {"probability": [0.5, 0.9, 0.7], "outcome": 1, "date": ["2023-12-31", "2024-01-01", "2024-12-31"]}
    )
    assert fl.breakdown(log, "year").set_index("part")["score"].to_dict() == approx({"2023": 0.25, "2024": 0.05})


def test_groups_of_people_are_compared_as_people():
    rng = np.random.default_rng(0)
    truth, noise = rng.logistic(size=30), np.repeat([0.7, 1], 200)[:, None]
    p, y = expit(truth + noise * rng.standard_normal((400, 30))), truth > rng.logistic(size=30)
    table = grid(p, y, group=np.where(noise < 1, "trained", "untrained"))
    parts, own = fl.breakdown(table, "group"), ((p - y) ** 2).mean(axis=1)
    assert parts[["people", "questions", "verdict"]].values.tolist() == [[200, 30, "better"], [200, 30, "worse"]]
    assert parts["score"].tolist() == approx([own[:200].mean(), own[200:].mean()])
    assert parts.loc[0, ["low", "high"]].tolist() == approx(stats.ttest_1samp(own[:200], 0).confidence_interval())
    headline, explanation = said(table, "group")
    assert headline == "By group, “trained” did better than “untrained”, by more than luck explains."
    assert "“trained” (200 forecasters)" in explanation
    assert "easy" not in explanation


def test_a_group_gains_nothing_from_questions_that_it_had_alone():
    p = np.array([[0.6, 0.6, 0.99], [0.6, 0.6, 0.99], [0.7, 0.7, np.nan], [0.7, 0.7, np.nan]])
    parts = fl.breakdown(grid(p, np.ones(3), group=np.array([["a"], ["a"], ["b"], ["b"]])), "group")
    assert parts[["score", "difference", "questions"]].values == approx(np.array([[0.16, 0.07, 2], [0.09, -0.07, 2]]))


def test_one_person_is_not_a_group():
    table = grid(np.repeat([[0.9], [0.5], [0.5]], 50, axis=1), np.ones(50), group=np.array([["a"], ["b"], ["b"]]))
    assert said(table, "group").headline == "By group, there are too few people to compare."


def test_a_bold_group_is_not_called_better_before_the_first_upset():
    """The truth may be 90%, between their 95% and the others' 85%: ten such questions all happen one time in three."""
    bold = np.repeat([True, False], 20)[:, None]
    parts = fl.breakdown(grid(np.where(bold, 0.95, 0.85) * np.ones(10), np.ones(10), bold=bold), "bold")
    assert parts["verdict"].tolist() == ["unclear", "unclear"]
    # Should one fail, the gap there moves by 0.2, so its standard error is 0.2 √(0.9 × 0.1 / 10).
    assert parts["difference_high"][0] - parts["difference"][0] == approx(stats.t.ppf(0.975, 9) * 0.2 * 0.009**0.5)


def test_topics_are_compared_across_questions():
    scores = {"few": np.array([0.1, 0.2, 0.3]) ** 2, "many": np.array([0.5, 0.6, 0.9, 0.4, 0.7]) ** 2}
    p = 1 - np.sqrt(np.concatenate(list(scores.values())))
    few = fl.breakdown(grid(p[None], np.ones(8), topic=np.repeat(list(scores), [3, 5])), "topic").iloc[0]
    assert few["difference"] == approx(scores["few"].mean() - scores["many"].mean())
    error = scores["many"].std(ddof=1) * np.sqrt(1 / 3 + 1 / 5)
    assert few["difference_high"] - few["difference"] == approx(stats.t.ppf(0.975, 2) * error)


@pytest.mark.parametrize("at", ["latest", "first", None])
def test_a_horizon_scores_every_forecast_and_compares_within_questions(at):
    frame = with_updates(5, 40)
    frame["horizon"] = np.where(frame["time"] < "2024-01-21", "far", "near")
    parts = fl.breakdown(fl.read_forecasts(frame), "horizon", at=at)
    scores = ((frame["probability"] - frame["outcome"]) ** 2).groupby([frame["question"], frame["horizon"]]).mean()
    far, near = scores.unstack().to_numpy().T
    assert parts["forecasts"].tolist() == [400, 200]
    assert parts["score"].tolist() == approx([far.mean(), near.mean()])
    paired = stats.ttest_rel(far, near).confidence_interval()
    assert parts.loc[0, ["difference_low", "difference_high"]].tolist() == approx(paired, abs=0.004)


def test_a_wrong_certainty_keeps_its_topic():
    table = grid(np.array([[0, 0.5, 0.5, 0.5]]), np.ones(4), topic=np.array(["a", "a", "b", "b"]))
    assert fl.breakdown(table, "topic", rule="log")["score"].tolist() == approx([np.log(2000) / 2, np.log(2)])
    assert "held within 0.1% and 99.9%" in said(table, "topic", "log").explanation


def test_a_column_that_is_part_of_the_question_can_be_broken_down_by():
    rows = [("A", station, day, p, 1) for station, p in (("Oslo", 0.9), ("Bergen", 0.6)) for day in range(3)]
    frame = pd.DataFrame(rows, columns=["forecaster", "station", "day", "probability", "outcome"])
    parts = fl.breakdown(fl.read_forecasts(frame, question=["station", "day"]), "station")
    assert parts[["part", "questions", "score"]].values.tolist() == [
        ["Bergen", 3, approx(0.16)],
        ["Oslo", 3, approx(0.01)],
    ]


def test_the_clearest_part_is_the_one_furthest_out_for_its_own_interval():
    difference, margin = np.array([-0.2, -0.02, 0.1]), np.array([0.4, 0.01, 0.08])
    parts = {"difference": difference, "difference_low": difference - margin, "difference_high": difference + margin}
    assert Breakdown("topic", pd.DataFrame(parts), "other questions").clearest["difference"] == -0.02


def test_each_lead_time_falls_in_the_part_that_names_it():
    days, end = np.array([0.9, 1, 6.9, 7, 27.9, 28, 90.9, 91]), pd.Timestamp("2024-06-01 12:00")
    record = {"forecaster": "a", "question": list("ABCDEFGH"), "probability": 0.7, "outcome": 1, "closes": end}
    parts = fl.breakdown(pd.DataFrame(record | {"time": end - pd.to_timedelta(days, "D")}), "lead time")
    expected = {"Under a day": 1, "1 to 7 days": 2, "1 to 4 weeks": 2, "1 to 3 months": 2, "Longer": 1}
    assert dict(zip(parts.iloc[:, 0], parts["forecasts"], strict=True)) == expected
