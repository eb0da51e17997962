import re

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import forecastlab as fl
from forecastlab.export import terminal
from forecastlab.records.analysis.contest import Terms
from forecastlab.records.analysis.review import Review
from forecastlab.records.examples.simulated import SIMULATED
from forecastlab.records.findings import ranking as captions
from forecastlab.records.findings.answers import who_is_miscalibrated
from forecastlab.scenes.your_forecasts import luck
from tests.fields import simulated, table_of


def said(table, **options):
    return [" ".join(finding) for finding in fl.four_answers(table, **options).values()]


def test_the_club_is_found_to_have_its_built_in_habits():
    best, lucky, calibration, _ = said(SIMULATED["club"].table())
    assert best.startswith("Careful did best, with an adjusted Brier score of")
    assert lucky.startswith("Partly.")
    for habit in (
        "yes (too high): Optimist.",
        "no (too low): Pessimist",
        "(too extreme): Bold",
        "(too near 50%): Timid.",
    ):
        assert habit in calibration
    assert "Careful" not in calibration


def test_a_clear_winner_is_not_called_lucky():
    best, lucky, *_ = said(table_of({"A": [0.9] * 40, "B": [0.4] * 40}, [1] * 40))
    assert best.startswith("A did best, with a Brier score of 0.010. B came next with 0.360.")
    assert lucky.startswith("No. A beat B by more than luck explains.")


def test_a_tie_is_not_shown_as_an_order():
    best, *_ = said(table := table_of({"A": [0.8, 0.3], "B": [0.8, 0.3], "C": [0.5, 0.5]}, [1, 0]))
    assert "B came joint 1st of 3" in terminal.as_text(Review.of(table), name="B")
    assert "C came 3rd of 3" in terminal.as_text(Review.of(table), name="C")
    assert best.startswith("A and B tied for first, with a Brier score of 0.065. C came next with 0.250.")


def test_a_leader_who_lost_to_the_runner_up_is_pointed_out():
    forecasts = {"A": [0.7, 0.9, None], "B": [0.8, None, 0.5], "C": [None, 0.2, 0.5]}
    best, lucky, *_ = said(table_of(forecasts, [1] * 3))
    assert best.startswith("A did best")
    assert "But on 1 shared question, B beat A by 0.050" in lucky


def test_each_group_has_its_own_winner():
    forecasts = {"A": [0.7, None], "B": [0.8, None], "C": [None, 0.6], "D": [None, 0.5]}
    assert said(table_of(forecasts, [1, 1]))[0].startswith("B and C did best in their own groups.")


def test_no_winner_is_named_without_a_contest():
    assert "No two forecasters answered the same" in said(table_of({"A": [0.7, None], "B": [None, 0.9]}, [1, 1]))[0]
    assert "the 5 shared answers it takes" in said(table_of({"A": [0.7], "B": [0.9]}, [1]), min_questions=5)[0]


def test_one_forecaster_is_set_against_the_base_rate_and_the_benchmarks():
    table = table_of({"Me": [0.8] * 50, "Site": [0.7] * 50}, [1] * 40 + [0] * 10, {"Site"})
    best, lucky, calibration, combine = said(table)
    assert "Brier score of 0.160 on 50 questions" in best
    assert "the benchmark Site scored 0.170, against 0.160" in best
    assert "not clearly different from that of always giving the base rate" in lucky
    assert "Giving it every time scores 0.160" in lucky
    sharp = table_of({"Me": [0.9] * 40 + [0.3] * 10}, [1] * 40 + [0] * 10)
    assert said(sharp)[1].startswith("No. The score is clearly better")
    assert calibration.startswith("Nobody is clearly miscalibrated.")
    assert combine.startswith("There is nothing to combine.")
    assert "clearly worse" in said(table_of({"Me": [0.2] * 50}, [1] * 40 + [0] * 10))[1]


def test_the_miscalibrated_list_allows_for_the_number_tested():
    rng = np.random.default_rng(0)
    who = np.repeat(np.arange(400), 50)
    p = rng.uniform(0.05, 0.95, who.size).round(2)
    happened = rng.random(who.size) < p
    p[:50], happened[:50] = 0.95, np.arange(50) < 25
    review = Review.of(fl.ForecastTable.from_columns(who, range(who.size), p, happened))
    assert (review.calibration["p_value"] < 0.05).sum() > 8
    headline, explanation = who_is_miscalibrated(review)
    assert (headline, explanation[:31]) == ("1 of 400 forecasters is miscalibrated.", "Overconfident (too extreme): 0.")


def test_the_advice_on_combining_quotes_the_known_scores(real_data):
    *_, combine = said(fl.read_forecasts(real_data / "tidy" / "solar_flares_c1.csv"))
    assert combine.startswith("Combine by the geometric mean of odds.")
    assert "against 0.147 for the plain mean" in combine
    assert "A typical member scores 0.182" in combine


def test_a_crowd_with_private_evidence_is_told_to_extremize():
    rng = np.random.default_rng(0)
    happened = rng.integers(2, size=300)
    evidence = rng.normal(0.5 * happened - 0.25, 0.5**0.5, (8, 300))
    *_, combine = said(table_of({str(member): 1 / (1 + np.exp(-own)) for member, own in enumerate(evidence)}, happened))
    assert "push the result away from 50%" in combine
    assert "more than luck explains" in combine


def test_a_factor_below_one_is_called_a_pull():
    rng = np.random.default_rng(0)
    truth = rng.uniform(0.3, 0.7, 300)
    *_, combine = said(table_of(dict.fromkeys("AB", 0.5 + 2.4 * (truth - 0.5)), rng.random(300) < truth))
    assert "pull the result toward 50%" in combine


def test_the_floor_of_the_draws_is_not_quoted_as_a_rate():
    test = fl.luck_test(simulated(20, 300, most_noise=3), shuffles=200)
    assert "in none of 200 tries" in luck.spread(test).explanation


def test_a_hair_is_a_tie():
    rng = np.random.default_rng(0)
    p, happened = rng.uniform(0.2, 0.8, 50), rng.random(50) < 0.5
    other = np.abs(1 - happened - np.roll(np.abs(1 - happened - p), 1) - 1e-4)
    assert "as good as tied" in said(table_of({"A": p, "B": other}, happened))[1]


def test_a_lead_never_reads_as_nothing():
    best, *_ = said(table_of({"A": [0.9, 0.8], "B": [0.9, 0.7999]}, [1, 1]))
    assert "0.025. B came next, under 0.001 behind." in best
    ahead = table_of({"A": [0.7, 0.9, None], "B": [0.7001, None, 0.5], "C": [None, 0.2, 0.5]}, [1] * 3)
    assert "B beat A by under 0.001" in said(ahead)[1]


def test_what_could_be_luck_is_not_also_said_to_be_skill():
    """Steady gaps on three questions leave luck a share of 0, but three questions prove nothing."""
    table = table_of({"A": [0.9] * 3, "B": [0.8] * 3, "C": [0.7] * 3}, [1] * 3)
    test, (headline, explanation) = fl.luck_test(table), fl.four_answers(table)["Was it luck?"]
    assert (test.verdict, test.luck_share, test.luck_share_high) == ("could be luck", pytest.approx(0), 1)
    assert headline.startswith("It could be.")
    assert "Luck could make up all of the spread." in explanation


@pytest.mark.parametrize("seed", range(12))
def test_with_two_people_the_field_differs_just_if_the_pair_does(seed):
    table = simulated(2, 25, most_noise=2.5, seed=seed)
    test, pair = fl.luck_test(table), fl.compare_forecasters(table, "0", "1")
    assert (test.p_value, test.verdict) == (pair.p_value, "clear winner" if pair.separated else "could be luck")


def test_the_question_behind_an_infinite_score_is_named():
    notes = captions.leaderboard_notes(Review.of(table_of({"A": [0.5, 0]}, [0, 1])))
    assert notes == ["A wrong certainty makes a log score infinite: A said 0% on “q1”."]


@pytest.mark.slow
@given(
    st.lists(st.lists(st.sampled_from([None, None, 0, 0.3, 0.5, 1]), min_size=4, max_size=4), min_size=1, max_size=6),
    st.lists(st.sampled_from([0, 1]), min_size=4, max_size=4),
    st.sets(st.sampled_from("ABC")),
    st.sampled_from([None, None, 1, 3]),
    st.sampled_from(["brier", "log"]),
    st.sampled_from(["adjust", "average"]),
)
def test_any_small_table_gets_whole_sentences(forecasts, outcomes, benchmarks, min_questions, rule, skips):
    assume(any(p is not None for own in forecasts for p in own))
    table = table_of(dict(zip("ABCDEF", forecasts, strict=False)), outcomes)
    review = Review.of(
        table.with_benchmarks(benchmarks & set(table.forecasters)), Terms(rule, None, skips, min_questions)
    )
    scenes = luck.scenes(review, review.contenders["group"].unique())
    text = " ".join([terminal.as_text(review), *(" ".join(scene.finding) for scene in scenes)])
    assert not re.search(r"\b(nan|None|inf|NA)\b", text)
