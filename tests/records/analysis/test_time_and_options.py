"""Records with updates and with several options, against worked values and against their simpler equivalents."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import forecastlab as fl
from forecastlab.records.analysis.course import course_of
from tests.fields import table_of, with_options, with_updates

START = pd.Timestamp("2024-01-01")
SEEDS = st.integers(0, 2**32 - 1)


def dated(rows, days, outcome=1, **columns):
    """From (forecaster, question, probability, day) on questions that live for this many days."""
    frame = pd.DataFrame(rows, columns=["forecaster", "question", "probability", "day"])
    frame["time"] = (START + pd.to_timedelta(frame.pop("day"), "D")).dt.strftime("%Y-%m-%d %H:%M:%S")
    closes = f"{START + pd.Timedelta(days=days):%Y-%m-%d %H:%M:%S}"
    return fl.read_forecasts(frame.assign(outcome=outcome, closes=closes, **columns))


def board(table, **terms):
    return fl.leaderboard(table, **terms).set_index("forecaster").sort_index()


def test_the_values_of_metaculus_own_tests():
    result = board(dated([("A", "q", 0.1, 0), ("B", "q", 0.5, 0), ("C", "q", 0.9, 5)], 10))
    assert result["brier"].tolist() == approx([0.81, 0.25, 0.01])
    assert result["adjusted_brier"].tolist() == approx([0.81, 0.25, 0.27])
    assert result["peer"].tolist() == approx([-175.638, 106.013, 69.625], abs=1e-3)
    assert result["baseline"].tolist() == approx([-232.193, 0, 42.400], abs=1e-3)


@pytest.mark.parametrize(
    ("at", "expected"), [(None, 0.005714), ("latest", 0.0025), ("first", 0.01), ("2d", 0.0025), ("5d", 0.01)]
)
def test_each_moment_of_one_update(at, expected):
    table = dated([("A", "q", 0.9, 0), ("A", "q", 0.95, 3)], 7)
    assert fl.question_scores(table, at=at)["score"].tolist() == approx([expected], abs=1e-6)


def test_a_question_lives_from_its_stated_opening():
    """90% stands for five days of ten, so it earns half of 100 log₂ 1.8."""
    table = dated([("A", "q", 0.9, 5), ("A", "q", 0.9, 6)], 10, opens="2024-01-01 00:00:00")
    assert board(table).loc["A", "baseline"] == approx(42.400, abs=1e-3)


def test_an_option_left_out_of_an_update_keeps_its_last_value():
    """0.5, 0.3, 0.2 scores 0.19 for five days; then 0.6, 0.2 and the old 0.2 score 0.12."""
    rows = [("A", "q", p, day) for p, day in ((0.5, 0), (0.3, 0), (0.2, 0), (0.6, 5), (0.2, 5))]
    table = dated(rows, 10, outcome=[1, 0, 0, 1, 0], option=list("abcab"))
    assert table.forecasts["probability"].tolist() == approx([0.6, 0.2, 0.2])
    assert fl.question_scores(table)["score"].tolist() == approx([0.155])


def test_the_baseline_is_zero_for_an_even_spread_over_any_number_of_options():
    """Of four options, 50% on the right one is 100 ln 2 / ln 4."""
    said = {"Even": [0.25] * 4, "Half": [0.5, 0.2, 0.2, 0.1]}
    rows = [(name, "q", p, 0) for name, own in said.items() for p in own]
    table = dated(rows, 10, outcome=[1, 0, 0, 0] * 2, option=list("abcd") * 2)
    assert board(table)["baseline"].tolist() == approx([0, 50])


def test_the_answer_says_which_forecasts_count():
    rows = [("A", "q", 0.2, 0), ("A", "q", 0.6, 1), ("A", "q", 0.9, 2)]
    assert "averaged over each question's life" in fl.four_answers(dated(rows, 7))["Who did best?"].explanation
    endless = fl.read_forecasts(dated(rows, 7).history)
    assert fl.question_scores(endless)["score"].tolist() == approx([0.01])
    assert "latest forecast of a question counts" in fl.four_answers(endless)["Who did best?"].explanation
    with pytest.raises(fl.InputError, match="does not say when its questions closed"):
        fl.leaderboard(endless, at="average")


def test_the_last_minute_does_not_win():
    rng = np.random.default_rng(0)
    truth = rng.uniform(0.1, 0.9, 60)
    happened = rng.random(60) < truth
    said = {f"P{number}": (truth + rng.normal(0, 0.05 * number, 60)).clip(0.01, 0.99) for number in range(5)}
    rows = [(name, f"q{question}", p, 0) for name, own in said.items() for question, p in enumerate(own)]
    rows += [("Late", f"q{question}", 0.99 if yes else 0.01, 99) for question, yes in enumerate(happened)]
    table = dated(rows, 100, np.tile(happened, 6))
    best = min(said, key=lambda name: fl.brier_score(said[name], happened).mean())
    assert fl.leaderboard(table)["forecaster"][0] == best
    assert fl.leaderboard(table, at="latest")["forecaster"][0] == "Late"


def test_a_weekly_form_is_not_won_in_its_last_week():
    weeks = pd.date_range(START, periods=12, freq="7D")
    said = {"Steady": [80] * 12, "Late": [50] * 11 + [99]}
    rows = [(week, name, p, p) for name, own in said.items() for week, p in zip(weeks, own, strict=True)]
    form = pd.DataFrame(rows, columns=["Timestamp", "Name", "Will it rain?", "Will it snow?"])
    outcomes = pd.DataFrame({"question": form.columns[2:], "outcome": "yes", "closes": "2024-03-24"})
    result = board(fl.read_forecasts(form, outcomes, layout="question-columns"))
    assert result["brier"].to_dict() == approx({"Late": (11 * 0.25 + 0.0001) / 12, "Steady": 0.04})


def test_forecasts_of_one_day_are_averaged_like_any_others():
    """80% earns 100 log₂ 1.6 for the quarter of its scheduled life that the question lived."""
    table = dated([("A", "q", 0.8, 0), ("B", "q", 0.5, 0)], 40, **{"resolved at": "2024-01-11 00:00:00"})
    assert board(table)["baseline"].tolist() == approx([16.952, 0], abs=1e-3)


def test_every_result_has_the_same_crowd():
    rows = [("A", "q", 0.2, 0), ("B", "q", 0.4, 0), ("Site", "q", 0.9, 0)]
    for benchmarks, members, mean in ((["Site"], 2, 0.3), (["A", "B", "Site"], 3, 0.5)):
        table = dated(rows, 10).with_benchmarks(benchmarks)
        assert fl.leaderboard(table)["rank"].count() == fl.score_aggregators(table).forecasters == members
        means = fl.crowd_forecasts(table)["mean"], course_of(table, "q").mean["probability"], fl.track_record(table).p
        assert [each.mean() for each in means] == approx([mean] * 3)


def test_a_forecast_withdrawn_after_a_minute_weighs_a_minute():
    table = dated([("A", "q", 0.05, 0), ("B", "q", 0.5, 0)], 150, until=["2024-01-01 00:01:00", ""])
    minute = 1 / (150 * 24 * 60)
    assert board(table).loc["A", "adjusted_brier"] == approx(0.25 + (0.9025 - 0.25) * minute, abs=1e-9)


def test_overstating_an_early_yes_does_not_pay():
    """The event comes on day 1 of 100 with a chance of a tenth, or never."""
    rows = [("Honest", "q", 0.1, 0), ("Bold", "q", 0.5, 0), ("Bold", "q", 0.5, 0.5)]
    early, never = board(dated(rows, 100, 1, **{"resolved at": "2024-01-02 00:00:00"})), board(dated(rows, 100, 0))
    assert (0.1 * early["adjusted_brier"] + 0.9 * never["adjusted_brier"]).idxmin() == "Honest"
    assert early["adjusted_brier"].diff().iloc[1] == approx((0.81 - 0.25) / 100)


@pytest.mark.slow
@settings(max_examples=15)
@given(SEEDS)
def test_the_sweep_equals_carrying_forecasts_forward_day_by_day(seed):
    frame = with_updates(4, 3, seed=seed)
    scores = fl.question_scores(fl.read_forecasts(frame)).set_index(["question", "forecaster"])
    for question, rows in frame.groupby("question"):
        days = pd.date_range(rows["time"].min(), rows["closes"].iloc[0])
        daily = (rows.pivot(index="time", columns="forecaster", values="probability") - rows["outcome"].iloc[0]) ** 2
        daily = daily.reindex(days).ffill()
        assert scores.loc[question, "score"].to_dict() == approx(daily.mean().to_dict())
        assert scores.loc[question, "ranking_score"].to_dict() == approx(
            daily.T.fillna(daily.T.mean()).T.mean().to_dict()
        )


@pytest.mark.parametrize(
    ("p", "happened", "rule", "expected"),
    [
        ([0.15, 0.45, 0.25, 0.15], 2, "brier", 0.405),
        ([0.15, 0.45, 0.25, 0.15], 2, "log", 1.38629),
        ([0.15, 0.45, 0.25, 0.15], 2, "ranked", 0.135),
        ([0.8, 0.1, 0.1], 0, "ranked", 0.025),
    ],
)
def test_published_scores_of_options(p, happened, rule, expected):
    assert fl.options_score(p, happened, rule) == approx(expected, abs=1e-5)
    letters = list("abcd")[: len(p)]
    by_row = pd.DataFrame({"question": "q", "option": letters, "probability": p, "outcome": letters[happened]})
    by_column = pd.DataFrame([["q", *p, letters[happened]]], columns=["question", *letters, "outcome"])
    for frame in (by_row, by_column):
        assert fl.question_scores(fl.read_forecasts(frame), rule=rule)["score"].tolist() == approx([expected], abs=1e-5)


def test_decimal_odds_lose_their_margin():
    expected = approx([0.358738, 0.421127, 0.220135], abs=1e-6)
    assert fl.from_decimal_odds([2.7, 2.3, 4.4]).tolist() == expected
    assert (
        fl.read_forecasts(b"match,home,draw,away,result\nx,2.7,2.3,4.4,home").forecasts["probability"].tolist()
        == expected
    )


def test_options_far_from_a_whole_chance_are_set_aside():
    rows = [
        f"{name},q,{option},{p},a"
        for name, own in (("A", "50 30 25"), ("B", "50 40 30"))
        for option, p in zip("abc", own.split(), strict=True)
    ]
    table = fl.read_forecasts("\n".join(["name,question,option,p,outcome", *rows]).encode())
    assert table.forecasts["probability"].tolist() == approx(np.array([50, 30, 25]) / 105)
    assert table.set_aside_counts == {"options do not sum to 1": 3}


def test_every_aggregate_of_options_sums_to_one():
    totals = fl.crowd_forecasts(fl.read_forecasts(with_options(6, 5))).groupby("question")[list(fl.AGGREGATORS)].sum()
    np.testing.assert_allclose(totals, 1)


def assert_same_results(one, other, **terms):
    pd.testing.assert_frame_equal(*(fl.leaderboard(table, **terms) for table in (one, other)))
    pd.testing.assert_frame_equal(*(fl.score_aggregators(table, **terms).methods for table in (one, other)))
    assert fl.luck_test(one, **terms).p_value == fl.luck_test(other, **terms).p_value
    first, second = (fl.four_answers(table, **terms) for table in (one, other))
    assert [each.headline for each in first.values()] == [each.headline for each in second.values()]


TERMS = st.fixed_dictionaries(
    {"rule": st.sampled_from(["brier", "log"]), "skips": st.sampled_from(["adjust", "average"])}
)


def undated(seed):
    return (
        with_updates(5, 12, seed=seed).drop_duplicates(["forecaster", "question"])[3:].drop(columns=["time", "closes"])
    )


@pytest.mark.slow
@settings(max_examples=15)
@given(SEEDS, TERMS, st.booleans())
def test_two_options_equal_yes_or_no(seed, terms, timed):
    plain = with_updates(5, 12, seed=seed) if timed else undated(seed)
    other_side = plain.assign(option="No", probability=1 - plain["probability"], outcome=1 - plain["outcome"])
    both = pd.concat([other_side, plain.assign(option="Yes")], ignore_index=True)
    assert_same_results(fl.read_forecasts(plain), fl.read_forecasts(both), **terms)


@pytest.mark.slow
@settings(max_examples=15)
@given(SEEDS, TERMS)
def test_one_shared_time_equals_no_times(seed, terms):
    plain = undated(seed)
    timed = fl.read_forecasts(plain.assign(time="2024-01-05 09:00", closes="2024-03-01"))
    assert_same_results(fl.read_forecasts(plain), timed, **terms)
    pd.testing.assert_frame_equal(fl.leaderboard(timed, at="average"), fl.leaderboard(timed, at="latest"))


@pytest.mark.slow
@settings(max_examples=15)
@given(SEEDS, TERMS, st.sampled_from([with_updates, with_options]))
def test_the_order_of_rows_never_matters(seed, terms, record):
    frame = record(5, 12, seed=seed)[3:]
    assert_same_results(fl.read_forecasts(frame), fl.read_forecasts(frame.sample(frac=1, random_state=seed)), **terms)


def test_an_adjusted_score_is_a_possible_one():
    near = {"B": [0.4, 0.6, 0.5], "C": [0.5, 0.5, 0.6], "D": [0.6, 0.4, 0.45]}
    forecasts = {"A": [0.9, 0.1, 0.85, None, None, None]} | {name: [*p, 0.99, 0.01, 0.98] for name, p in near.items()}
    table = table_of(forecasts, [1, 0, 1, 1, 0, 1])
    assert fl.leaderboard(table)["adjusted_brier"].between(0, 1, "neither").all()
    assert fl.four_answers(table)["Who did best?"].headline.startswith(
        "A did best, with an adjusted Brier score of 0.0"
    )


@pytest.mark.slow
@settings(max_examples=30)
@given(SEEDS, st.sampled_from([with_updates, with_options]), st.sampled_from(["adjust", "average"]))
def test_no_brier_score_leaves_its_scale(seed, record, skips):
    frame = record(5, 6, seed=seed, noise=6)
    answers = frame.groupby(["forecaster", "question"]).ngroup()
    table = fl.read_forecasts(frame[np.random.default_rng(seed).random(30)[answers] < 0.7], scale="fraction")
    scores = fl.leaderboard(table, skips=skips, resamples=1)[["adjusted_brier", "brier", "subjective_brier"]]
    assert not ((scores < 0) | (scores > 1)).any(axis=None)


@pytest.mark.parametrize("own", [9, 100])
def test_private_questions_neither_rank_their_author_nor_unrank_the_others(own):
    forecasts = {name: [p] * 10 + [None] * own for name, p in zip("ABCD", [0.8, 0.7, 0.6, 0.5], strict=True)}
    result = board(table_of(forecasts | {"E": [0.99] + [None] * 9 + [0.9] * own}, [1] * (10 + own)))
    assert result["rank"].dropna().to_dict() == {"A": 1, "B": 2, "C": 3, "D": 4}


def test_worse_than_the_base_rate_is_never_skill():
    table = table_of({"Me": [0.234] * 1000}, [1] * 164 + [0] * 836)
    best, luck, *_ = fl.four_answers(table).values()
    assert "0.142" in best.headline
    assert "scores 0.137" in luck.explanation
    assert "better" not in luck.headline


def test_a_skip_as_the_average_orders_people_as_total_peer_scores_do():
    rng = np.random.default_rng(1)
    said = np.where(rng.random((9, 20)) < 0.6, rng.uniform(0.05, 0.95, (9, 20)), np.nan)
    table = table_of({str(who): [None if np.isnan(p) else p for p in own] for who, own in enumerate(said)}, [1] * 20)
    totals = np.nansum(np.log(said) - np.nanmean(np.log(said), axis=0), axis=1)
    result = fl.leaderboard(table, 1, rule="log", skips="average")
    assert result["forecaster"].astype(int).tolist() == np.argsort(-totals).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("record", [with_updates, with_options])
def test_equals_are_rarely_told_apart(record):
    claims = []
    for seed in range(120):
        table = fl.read_forecasts(record(6, 14, seed=seed))
        pair = fl.compare_forecasters(table, "P0", "P1")
        claims.append([fl.luck_test(table, shuffles=200).real_differences, pair.p_value <= 0.05])
    assert np.mean(claims, axis=0).max() <= 0.05
