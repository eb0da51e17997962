import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import forecastlab as fl
from forecastlab.core.tournament import ERROR_MODELS, Field
from forecastlab.core.tournament.winners import PRIZES, RankSummary, simulate_prizes

REFERENCE = [
    json.loads(line) for line in (Path(__file__).parents[2] / "reference/tournament.jsonl").read_text().splitlines()
]


@pytest.mark.parametrize("reference", REFERENCE, ids=lambda reference: str(list(reference["settings"].values())))
def test_matches_the_reference_within_monte_carlo_error(reference):
    result = fl.simulate_tournament(**reference["settings"], tournaments=40_000)

    def agree(ours, theirs):
        theirs = np.array(theirs)
        four_standard_errors = 4 * np.sqrt(theirs * (1 - theirs) * 3 / 40_000)
        assert (np.abs(ours - theirs) <= four_standard_errors + 1e-4).all()

    agree(result.wins.by_rank(30)["share"], reference["win_share_by_tenth"])
    agree(result.top_ten.by_rank(30)["share"], reference["top_ten_share_by_tenth"])
    agree(result.win_share[0], reference["best_wins"])
    assert result.median_winner_rank == pytest.approx(reference["median_winner_rank"], abs=2)


def test_the_most_accurate_contestant_never_wins_the_default_tournament():
    assert fl.simulate_tournament().win_share[0] == 0


@pytest.mark.parametrize(
    ("questions", "median"), [(300, 61), (1_000, 27), (3_000, 14), pytest.param(10_000, 7, marks=pytest.mark.slow)]
)
def test_more_questions_find_better_winners(questions, median):
    result = fl.simulate_tournament(questions=questions, tournaments=4_000)
    assert result.median_winner_rank == pytest.approx(median, rel=0.04, abs=1)


@pytest.mark.parametrize("error_model", ERROR_MODELS)
@pytest.mark.parametrize(
    ("contestants", "questions", "tournaments"), [(1, 1, 1), (2, 3, 7), (10, 11, 41), (11, 57, 999)]
)
def test_shares_sum_to_one_at_awkward_sizes(error_model, contestants, questions, tournaments):
    result = fl.simulate_tournament(contestants, questions, 0.1, 1, error_model, 1, tournaments)
    assert result.win_share.shape == result.top_ten_share.shape == (contestants,)
    assert [result.win_share.sum(), result.top_ten_share.sum()] == pytest.approx([1, 1])
    assert result.wins.sizes.sum() == tournaments
    median, low, high = result.wins.median_rank()
    assert 1 <= low <= median <= high <= contestants


@pytest.mark.parametrize("settings", [{"max_error": 0}, {"min_error": 0.2, "max_error": 0.2, "shared_error": 1}])
def test_identical_contestants_share_every_place(settings):
    result = fl.simulate_tournament(contestants=37, tournaments=500, **settings)
    assert result.win_share == pytest.approx(np.full(37, 1 / 37), abs=1e-12)
    assert result.top_ten_share == pytest.approx(np.full(37, 1 / 37), abs=1e-12)


def test_errors_too_small_for_single_precision_are_not_ties():
    tiny, small = (fl.simulate_tournament(max_error=error, tournaments=400).win_share for error in (1e-60, 1e-12))
    assert tiny == pytest.approx(small, abs=0.003)
    assert tiny[:100].sum() == 0


def test_it_plays_on_one_thread_and_then_gives_the_others_back():
    def fewest_threads():
        return min(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")

    during = []
    with threadpool_limits(2):
        before = fewest_threads()
        fl.simulate_tournament(tournaments=1, progress=lambda _: during.append(fewest_threads()))
        assert (during, fewest_threads()) == ([1], before)


def test_a_seed_repeats_exactly_and_another_differs():
    first, again, other = (fl.simulate_tournament(tournaments=500, seed=seed).win_share for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


@pytest.mark.parametrize("prize", PRIZES)
def test_one_prize_alone_comes_from_the_same_tournaments(prize):
    (alone,) = simulate_prizes(Field(), [prize], 1000, seed=3)
    assert (alone.totals == getattr(fl.simulate_tournament(tournaments=1000, seed=3), prize).totals).all()


@pytest.mark.slow
def test_ten_times_the_tournaments_needs_no_more_memory():
    def peak(tournaments):
        tracemalloc.start()
        fl.simulate_tournament(tournaments=tournaments)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert peak(256_000) < 1.1 * peak(25_600)


@pytest.mark.slow
@pytest.mark.parametrize("shared_error", [0, 0.9])
def test_intervals_cover_the_truth_95_times_in_100(shared_error):
    settings = {"contestants": 40, "questions": 60, "shared_error": shared_error, "tournaments": 4_000}
    runs = [fl.simulate_tournament(**settings, seed=seed).wins for seed in range(200)]
    truth = np.mean([run.mean for run in runs], axis=0)
    by_rank = np.mean([(e.low <= truth) & (truth <= e.high) for e in (run.estimate() for run in runs)])
    assert 0.94 < by_rank < 0.98
    median = np.argmax(truth.cumsum() >= 0.5) + 1
    assert np.mean([low <= median <= high for _, low, high in (run.median_rank() for run in runs)]) > 0.93


@pytest.mark.slow
def test_intervals_hold_where_treating_tournaments_as_independent_would_not():
    settings = {"contestants": 20, "questions": 60, "shared_error": 1, "tournaments": 1_600}
    estimates = [fl.simulate_tournament(**settings, seed=seed).wins.estimate() for seed in range(150)]
    shares = np.array([estimate.share for estimate in estimates])
    truth = shares.mean(axis=0)
    assert np.mean([(e.low <= truth) & (truth <= e.high) for e in estimates]) > 0.93
    assert np.mean(np.abs(shares - truth) <= 1.96 * np.sqrt(truth * (1 - truth) / 1_600)) < 0.93


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("contestants", 0),
        ("contestants", 2.5),
        ("questions", 0),
        ("min_error", -0.01),
        ("max_error", 1.01),
        ("max_error", float("nan")),
        ("error_model", "normal"),
        ("shared_error", 1.01),
        ("tournaments", 0),
        ("seed", -1),
    ],
)
def test_bad_settings_are_named_with_their_value(setting, value):
    with pytest.raises(fl.InputError, match=f"{setting} must .* got {value!r}"):
        fl.simulate_tournament(**{setting: value})


def test_an_error_range_must_run_upward():
    with pytest.raises(fl.InputError, match=r"max_error must .* from 0\.4 to 1; got 0\.3"):
        fl.simulate_tournament(min_error=0.4)


def test_the_winners_in_turn_are_the_tallys_own():
    result = fl.simulate_tournament(contestants=20, tournaments=2000)
    assert np.bincount(result.winners() - 1, minlength=20) == pytest.approx(2000 * result.win_share, abs=1)
    assert not (np.diff(result.winners()) >= 0).all()
    assert result.winners().tolist() == result.winners(seed=0).tolist() != result.winners(seed=1).tolist()


@pytest.mark.parametrize(
    ("contestants", "ranks_a_bar", "bars"),
    [(30, 1, 30), (31, 2, 16), (33, 3, 11), (300, 10, 30), (301, 11, 28), (340, 17, 20), (106, 4, 27), (62, 3, 21)],
)
def test_bars_divide_the_field_evenly_if_up_to_twice_the_width_will_do(contestants, ranks_a_bar, bars):
    by_rank = RankSummary.of_winners(np.array([1]), Field(contestants)).by_rank
    assert (by_rank["last"][0], len(by_rank), by_rank["last"].max()) == (ranks_a_bar, bars, contestants)
