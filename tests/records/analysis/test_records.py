"""One forecaster's record, and its verdict."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multinomial

import forecastlab as fl
from forecastlab.core.calibration.verdict import NO_EVIDENCE
from forecastlab.export import terminal
from forecastlab.records.analysis.assessment import TELLING_FORECAST, Assessment
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings.ranking import shown_leaderboard
from forecastlab.records.findings.track_record import what_to_say
from forecastlab.scenes.your_forecasts.person import progress_chart, whether_improving
from tests.benchmarks.verdicts import calibration as study


def test_calibration_takes_each_forecast_for_as_long_as_it_stood():
    # Of each question's ten days, 20% stands for one and 90% for nine.
    updates = (("0.2", "2024-03-01"), ("0.9", "2024-03-02"))
    rows = "".join(f"A,q{n},{p},1,{day},2024-03-10\n" for n in range(1000) for p, day in updates)
    table = fl.read_forecasts(f"forecaster,question,probability,outcome,time,closes\n{rows}".encode())
    assert (fl.track_record(table).p == 0.9).mean() == pytest.approx(0.9, abs=0.03)


def verdicts(frame, seed=0):
    """Of one person: alone, and as a row of everyone's."""
    review = Review.of(fl.read_forecasts(frame), seed=seed)
    return review.record("You").calibration, review.calibration.iloc[0]


def test_the_verdict_takes_each_update_for_as_long_as_it_stood():
    updates = (("0.2", "2024-03-01"), ("0.9", "2024-03-02"))
    rows = "".join(f"q{n},{p},{int(n < 6)},{day},2024-03-10\n" for n in range(10) for p, day in updates)
    own, _ = verdicts(f"question,probability,outcome,time,closes\n{rows}".encode())
    assert (own.mean_forecast, own.came_true, own.forecasts) == pytest.approx((0.1 * 0.2 + 0.9 * 0.9, 0.6, 10))


@pytest.mark.parametrize(
    "kind",
    [*(partial(study.with_options, options=count) for count in (2, 3, 8)), study.with_updates],
    ids=["2", "3", "8", "updates"],
)
def test_a_verdict_is_the_same_for_every_seed_and_order_alone_or_among_others(kind):
    frame = kind(np.random.default_rng(1), 120, confidence=1.5).assign(
        question=lambda rows: "Q" + rows.question.map(str)
    )
    first, _ = verdicts(frame)
    assert 1e-8 < first.p_value < 0.5
    for seed in range(1, 4):
        own, row = verdicts(frame.sample(frac=1, random_state=seed), seed)
        assert (own.verdict, own.forecasts) == (row.verdict, row.forecasts) == (first.verdict, 120)
        assert (own.p_value, row.p_value, *own.factor) == pytest.approx((first.p_value, first.p_value, *first.factor))


@pytest.mark.parametrize("happened", [(14, 16, 10), (12, 10, 18), (34, 4, 2)])
def test_with_options_the_p_value_follows_the_exact_distribution_of_the_gap(happened):
    said, counts = np.array([0.6, 0.3, 0.1]), np.array([(a, b, 40 - a - b) for a in range(41) for b in range(41 - a)])
    chances, given, seen = multinomial.pmf(counts, 40, said), counts @ said, said @ happened
    exact = 4 * min(chances[given <= seen + 1e-9].sum(), chances[given >= seen - 1e-9].sum())
    y = np.repeat(np.eye(3), happened, axis=0).ravel()
    test = fl.calibration_test(np.tile(said, 40), y, question=np.repeat(np.arange(40), 3))
    assert exact <= test.p_value <= 3 * exact  # the allowance for its jumps errs on the side of silence
    assert test.verdict == ("underconfident" if happened[0] > 24 else "overconfident")


def test_two_options_are_a_yes_and_a_no_with_nothing_to_lean_to():
    y = np.arange(50) < 35
    both = fl.calibration_test([0.9, 0.1] * 50, np.column_stack([y, ~y]).ravel(), question=np.repeat(range(50), 2))
    assert both.p_value == pytest.approx(fl.calibration_test([0.9] * 50, y).p_value, rel=0.01)
    rows = "".join(f"q{n},Home,0.5,1\nq{n},Away,0.5,0\n" for n in range(50))
    assert verdicts(f"question,option,probability,outcome\n{rows}".encode())[0].verdict == NO_EVIDENCE


def test_one_person_gets_one_answer_among_hundreds():
    # 13 misses in 50 at 90% is a fault in one record, and no surprise in one of 300.
    p, y = np.tile([0.9] * 50, 300), np.arange(50 * 300) * 7 % 50 >= np.repeat([13, *[5] * 299], 50)
    table = fl.ForecastTable.from_columns(np.repeat([f"P{n:03}" for n in range(300)], 50), range(p.size), p, y)
    review = Review.of(table)
    assert (
        shown_leaderboard(review, review.leaderboard).set_index("forecaster")["calibration"]["P000"] == "overconfident"
    )
    own, other = (" ".join(terminal.as_text(review, name=name).split()) for name in ("P000", "P001"))
    assert "P000 is overconfident." in own
    assert "P000 should say" in own
    assert "Nobody is clearly miscalibrated." in own
    assert "Tested alone, as in their own results, 1 shows a fault" in own
    assert "P001 has no clear need to change" in other


def log_of(early_hits, late_hits):
    """400 forecasts of 90%, over four years, with so many hits in each ten."""
    hits = np.arange(400) % 10 < np.repeat([early_hits, late_hits], 200)
    days = pd.date_range("2020-01-01", "2023-12-31", 400).normalize()
    return pd.DataFrame({"probability": 0.9, "outcome": 1 * hits, "date": days})


@pytest.mark.parametrize("columns", [["probability", "outcome", "date"], ["probability", "outcome"]])
def test_no_advice_that_the_later_half_refutes(columns):
    improved, steady = (fl.track_record(log_of(*hits)[columns]) for hits in ((4, 9), (7, 7)))
    assert improved.calibration.verdict == steady.calibration.verdict == "overconfident"
    assert "would have made the later half worse" in what_to_say("You", improved.recalibration(), "brier").explanation
    assert what_to_say("You", steady.recalibration(), "brier").headline == "When you feel 90%, you should say 71%."


@pytest.mark.parametrize("heading", ["date", "resolved"])
def test_a_blank_date_leaves_the_others_in_order(heading):
    log = log_of(6, 9)[::-1].assign(question=lambda rows: "Q" + rows.index.astype("str"))
    log.loc[399, "date"] = None
    person = Review.of(fl.read_forecasts(log.rename(columns={"date": heading}))).person("You")
    headline, explanation = whether_improving(person)
    assert headline == "You are improving."
    assert "leaving out 1 with no date" in explanation
    assert "By year it was 0.327 in 2020, 0.333 in 2021, 0.090 in 2022 and 0.083 in 2023." in explanation
    running, years = progress_chart(person)["data"]
    assert (running["x"][0][:4], running["y"][100], running["y"][300]) == (
        "2020",
        pytest.approx(0.33, abs=0.01),
        pytest.approx(0.09, abs=0.02),
    )
    assert years["y"][:2] == pytest.approx([0.327] * 2, abs=0.001)


@pytest.mark.parametrize("updating", [0, 0.15, 1])
@pytest.mark.parametrize("stated", [True, False])
def test_questions_that_a_yes_ends_early_make_nobody_lean(updating, stated):
    frame = study.by_a_deadline(np.random.default_rng(0), 1000, updating, stated)
    own, row = verdicts(frame.assign(question="Q" + frame["question"].astype("str")))
    assert own.verdict == row.verdict == NO_EVIDENCE
    assert own.came_true == pytest.approx(own.mean_forecast, abs=0.035)


@pytest.mark.parametrize(("counts", "quoted"), [([9, 4, 9], 2), ([9, 5, 9], 1), ([2, 3, 2], 1)])
def test_the_point_quoted_is_the_nearest_to_a_telling_forecast_that_is_not_thin(counts, quoted):
    said = TELLING_FORECAST + np.array([-0.3, 0, 0.05])
    curve = pd.DataFrame({"forecast": said, "observed": said, "count": counts})
    verdict = fl.track_record(b"p,y\n0.5,1\n0.5,0").calibration
    assert Assessment(curve, verdict).telling_row == quoted
