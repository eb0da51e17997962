import itertools

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit

import forecastlab as fl
from forecastlab.core.ranking import standings
from forecastlab.core.ranking.real_skill import Skill, affordable_draws, likely_ranks
from tests.fields import simulated, table_of


def board_of(forecasts, outcomes, benchmarks=(), **options):
    return fl.leaderboard(table_of(forecasts, outcomes, benchmarks), **options).set_index("forecaster")


def test_skipping_the_hard_question_gains_nothing():
    board = board_of({"A": [0.95, 0.6], "B": [0.9, None]}, [1, 1])
    assert board["rank"].to_dict() == {"A": 1, "B": 2}
    assert board["coverage"].tolist() == [1, 0.5]
    assert board.loc["B", "brier"] < board.loc["A", "brier"]


def test_answering_more_does_not_win():
    board = board_of({"A": [0.9] * 4 + [None], "B": [0.8] * 5, "C": [0.3] * 5}, [1] * 5)
    assert board["rank"].to_dict() == {"A": 1, "B": 2, "C": 3}


def test_a_question_with_nobody_to_compare_has_no_peer_score():
    board = board_of({"A": [0.8, 0.7], "B": [0.5, None]}, [1, 1])
    assert board.loc["A", "peer"] == approx(47.0, abs=0.005)


def test_metaculus_scores_match_the_worked_example():
    board = board_of({"A": [0.2], "B": [0.5], "C": [0.8]}, [0])
    assert board["baseline"].tolist() == approx([67.81, 0, -132.19], abs=0.005)
    assert board["peer"].tolist() == approx([92.81, 22.31, -115.13], abs=0.005)


def test_ties_share_a_rank_in_any_row_order():
    rows = table_of({"A": [0.8, 0.3], "B": [0.8, 0.3], "C": [0.5, 0.5]}, [1, 0]).forecasts
    for order in itertools.islice(itertools.permutations(range(6)), 0, None, 37):
        board = fl.leaderboard(fl.ForecastTable.from_columns(**rows.iloc[list(order)]))
        assert board["forecaster"].tolist() == ["A", "B", "C"]
        assert board["rank"].tolist() == [1, 1, 3]
        assert board["skill"][0] == board["skill"][1]


def test_scores_that_differ_only_by_rounding_error_tie():
    assert board_of({"A": [0.7, 0.1], "B": [0.9, 0.3]}, [1, 0])["rank"].tolist() == [1, 1]


def test_a_wrong_certainty_has_an_infinite_log_score_and_is_still_ranked():
    board = board_of({"A": [0, 0.5], "B": [1, 0]}, [1, 0])
    assert board["log"].to_dict() == {"B": 0, "A": np.inf}
    assert board["rank"].tolist() == [1, 2]
    assert board.loc["A", "baseline"] == approx(100 * np.log2(0.002) / 2)


def test_one_forecaster_alone():
    (own,) = board_of({"A": [0.9, 0.8]}, [1, 1]).itertuples()
    assert pd.isna([own.skill, own.rank_low, own.rank_high]).all()
    assert (own.brier, own.adjusted_brier, own.subjective_brier) == approx((0.025, 0.025, 0.125))
    assert own.log == approx(0.16425, abs=1e-5)
    assert np.isnan(own.peer)


def test_with_no_skips_the_adjusted_score_is_the_mean():
    board = fl.leaderboard(simulated(30, 40))
    assert board["adjusted_brier"].tolist() == approx(board["brier"].tolist(), abs=1e-12)


@pytest.mark.parametrize("each", [4, 20])
def test_adjusted_scores_match_a_dense_poisson_regression(each):
    table = simulated(60, 40, each)
    rows = table.forecasts[table.forecasts["question"].duplicated(keep=False)]
    people, questions = (pd.get_dummies(rows[name].astype("str"), dtype=float) for name in ("forecaster", "question"))
    design, scores = np.hstack([people, questions]), ((rows["probability"] - rows["outcome"]) ** 2).to_numpy()
    effects = np.zeros(design.shape[1])
    for _ in range(40):
        fitted = np.exp(design @ effects)
        effects += np.linalg.lstsq(design.T * fitted @ design, design.T @ (scores - fitted))[0]
    expected = dict(zip(people, np.exp(effects[:60]) * np.exp(effects[60:]).mean(), strict=True))
    assert fl.leaderboard(table).set_index("forecaster")["adjusted_brier"].to_dict() == approx(expected, abs=1e-6)


def ladder(rungs):
    """Each forecaster shares one question with the next, and beats them on it by 0.01."""
    who = np.repeat(np.arange(rungs), 2)
    return fl.ForecastTable.from_columns(who, who + np.tile([0, 1], rungs), np.tile([0.9, 1], rungs), np.ones(who.size))


def test_a_chain_of_perfect_scores_keeps_its_order():
    assert fl.leaderboard(ladder(4), resamples=1)["forecaster"].tolist() == [str(rung) for rung in range(4)]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_sparse_fields_of_certainties_are_ranked_within_the_scale(seed):
    rng = np.random.default_rng(seed)
    who, which = np.divmod(np.unique(np.repeat(np.arange(100), 2) * 130 + rng.integers(130, size=200)), 130)
    table = fl.ForecastTable.from_columns(who, which, rng.choice([0, 0.1, 0.5, 1], who.size), which % 2)
    assert fl.leaderboard(table, resamples=1)["adjusted_brier"].between(0, 1).all()


@pytest.mark.parametrize(("people", "cohort"), [(7000, 10), (30_000, 30)])
def test_rolling_cohorts_are_ranked_by_skill_and_not_by_the_noise_of_their_links(people, cohort):
    """Each cohort shares five of its ten questions with the next."""
    rng = np.random.default_rng(0)
    who, turn = np.indices((people, 10)).reshape(2, -1)
    which, noise = who // cohort * 5 + turn, rng.uniform(0.3, 2, people)
    truth = rng.logistic(size=which.max() + 1)
    p = 1 / (1 + np.exp(-truth[which] - noise[who] * rng.standard_normal(who.size)))
    table = fl.ForecastTable.from_columns(who, which, p, (truth > rng.logistic(size=truth.size))[which])
    board = fl.leaderboard(table, resamples=1)
    follows = board[["adjusted_brier", "brier"]].corrwith(pd.Series(noise[board["forecaster"].astype(int)]))
    assert follows["adjusted_brier"] > max(follows["brier"], 0.3)
    assert board["adjusted_brier"].mean() == approx(board["brier"].mean(), rel=0.02)


def test_many_identical_answers_all_tie():
    said = np.random.default_rng(0).random(20_000)
    table = fl.ForecastTable.from_columns(
        np.repeat(list("abc"), said.size), *np.tile([range(said.size), said, said > 0.3], 3)
    )
    assert fl.leaderboard(table, resamples=1)["rank"].tolist() == [1, 1, 1]


def test_too_few_answers_are_scored_but_not_ranked():
    forecasts = {"A": [0.8] * 7, "B": [0.7] * 7, "Three": [0.9] * 3 + [None] * 4, "Four": [0.6] * 4 + [None] * 3}
    board = board_of(forecasts, [1] * 7)
    assert board["rank"].dropna().to_dict() == {"A": 1, "B": 2, "Four": 3}
    assert board.loc["Three", ["brier", "min_questions", "status"]].tolist() == [approx(0.01), 4, "too few answers"]
    assert board_of(forecasts, [1] * 7, min_questions=3).index[0] == "Three"
    assert board_of(forecasts, [1] * 7, min_questions=8)["rank"].isna().all()


def test_a_crowd_of_one_time_visitors_does_not_lower_the_threshold():
    visitors = {f"V{number}": [0.99] + [None] * 19 for number in range(30)}
    board = board_of({"A": [0.8] * 20, "B": [0.7] * 20} | visitors, [1] * 20)
    assert board["rank"].dropna().to_dict() == {"A": 1, "B": 2}


def test_groups_with_no_question_in_common_are_ranked_apart():
    hard = {name: [p, *[None] * 5] for name, p in (("A", 0.3), ("B", 0.4))}
    easy = {name: [None, *[p] * 5] for name, p in (("C", 0.9), ("D", 0.8), ("E", 0.7))}
    board = board_of(hard | easy, [1] * 6)
    assert board.index.tolist() == ["C", "D", "E", "B", "A"]
    assert board["group"].tolist() == [1, 1, 1, 2, 2]
    assert board["rank"].tolist() == [1, 2, 3, 1, 2]
    assert board.groupby("group")["rank_high"].max().tolist() == [3, 2]
    assert (board["coverage"] == 1).all()


def test_a_benchmark_is_scored_but_changes_nobody_else():
    people = {"A": [0.9, 0.6, None], "B": [0.5, 0.7, 0.6], "C": [None, 0.8, 0.2]}
    board = board_of(people | {"Site": [0.99] * 3}, [1] * 3, {"Site"})
    pd.testing.assert_frame_equal(board.drop("Site"), board_of(people, [1] * 3))
    assert pd.isna(board.loc["Site", "rank"])
    assert board.loc["Site", "adjusted_brier"] == approx(0.0001)
    assert board.loc["Site", "peer"] == approx(
        100 * np.log(0.99 / (0.9 * 0.5) ** (1 / 6) / 0.336 ** (1 / 9) / 0.12 ** (1 / 6))
    )


def test_a_benchmark_does_not_join_two_groups():
    board = board_of({"A": [0.9, None], "B": [None, 0.6], "Site": [0.7, 0.7]}, [1, 1], {"Site"})
    assert board.loc["A", "group"] != board.loc["B", "group"]


def test_a_benchmark_that_shares_no_question_has_no_adjusted_score():
    board = board_of({"A": [0.9, None], "Site": [None, 0.7]}, [1, 1], {"Site"})
    assert board.loc["Site", ["brier", "coverage"]].tolist() == approx([0.09, 1])
    assert np.isnan(board.loc["Site", "adjusted_brier"])


def test_benchmarks_alone_are_ranked_among_themselves():
    assert board_of({"X": [0.6], "Y": [0.7]}, [1], {"X", "Y"})["rank"].to_dict() == {"Y": 1, "X": 2}


def test_the_ranges_of_equals_span_nine_tenths_of_the_field():
    skill = Skill(np.zeros(100), *np.ones((2, 100)))
    low, high = likely_ranks(skill, np.zeros(100, int), 4000, np.random.default_rng(0))
    assert (high - low + 1).mean() == approx(90.5, abs=1)


@pytest.mark.parametrize("size", [2, 5, 30, 1000])
def test_ranges_from_the_fewest_draws_still_hold_the_true_rank(size):
    rng, people = np.random.default_rng(0), 6000
    skill = Skill(rng.normal(size=people), *np.ones((2, people)))
    group = np.arange(people) % (people // size)
    true = pd.Series(rng.normal(skill.estimate)).groupby(group).rank()
    low, high = likely_ranks(skill, group, affordable_draws(10**7), rng)
    assert true.between(low, high).mean() >= 0.87


def test_rounding_in_a_huge_crowd_does_not_coarsen_the_fit():
    scores = np.random.default_rng(0).integers(1, 100, (400_000, 1)) ** 2 / 10_000
    total = np.bincount(np.zeros(scores.size, int), scores[:, 0])[:, None]
    exact = total / scores.size + standings.FLOOR
    assert standings.question_factors(np.ones_like(scores), scores, total) == approx(exact, rel=1e-9)


def test_on_a_thin_record_the_pulled_fit_follows_skill_better_than_the_exact_one(monkeypatch):
    rng, who = np.random.default_rng(0), np.arange(40_000) // 4
    which = (rng.integers(2500, size=who.size) * 4 + np.arange(who.size)) % 10_000
    truth, noise = rng.logistic(size=10_000), rng.uniform(0.3, 1.5, 10_000)
    p = expit(truth[which] + noise[who] * rng.normal(size=who.size)).clip(0.01, 0.99)
    table = fl.ForecastTable.from_columns(who, which, p, (truth > rng.logistic(size=truth.size))[which])

    def agreement():
        board = fl.leaderboard(table, resamples=10)
        return board["adjusted_brier"].rank().corr(pd.Series(noise[board["forecaster"].astype(int)]))

    chosen = agreement()
    monkeypatch.setattr(standings, "_MOST_PASSES", 10_000)
    monkeypatch.setattr(standings, "_pulled", lambda *totals: standings._exact(*totals, 1e-9))
    assert chosen > agreement() + 0.01


def test_a_seed_repeats_exactly():
    table = simulated(10, 20)
    assert fl.leaderboard(table, seed=1).equals(fl.leaderboard(table, seed=1))
    assert not fl.leaderboard(table, seed=1).equals(fl.leaderboard(table, seed=2))


@pytest.mark.parametrize(
    ("file", "forecasters", "groups", "brier"),
    [
        ("fivethirtyeight_midterms2018", 3, 1, 0.0305),
        ("solar_flares_c1", 9, 1, 0.1820),
        ("replication_surveys", 344, 4, 0.2425),
        ("replicats_round2", 25, 1, 0.1764),
    ],
)
def test_real_records(real_data, file, forecasters, groups, brier):
    board = fl.leaderboard(fl.read_forecasts(real_data / "tidy" / f"{file}.csv"))
    assert (len(board), board["group"].max()) == (forecasters, groups)
    assert np.average(board["brier"], weights=board["questions"]) == approx(brier, abs=5e-5)


def test_published_solar_flare_scores(real_data):
    board = fl.leaderboard(fl.read_forecasts(real_data / "tidy" / "solar_flares_c1.csv")).set_index("forecaster")
    methods = board.loc[["NOAA", "SIDC", "ASSA", "MCSTAT"]]
    assert methods["brier"].tolist() == approx([0.144, 0.172, 0.184, 0.193], abs=0.001)
    assert methods["log"].tolist() == approx([0.449, 0.515, np.inf, 0.587], abs=0.001)


@pytest.mark.parametrize("option", [{"min_questions": 0}, {"min_questions": 1.5}, {"resamples": 0}, {"seed": -1}])
def test_bad_options_are_refused(option):
    with pytest.raises(fl.InputError, match=f"{next(iter(option))} must be a whole number"):
        fl.leaderboard(simulated(2, 2), **option)


def test_a_table_with_nothing_to_score_is_refused():
    with pytest.raises(fl.InputError, match="at least one question with an outcome"):
        fl.leaderboard(table_of({"A": [0.5]}, [np.nan]))
