"""The second opinion, the recommended forecast and the field like yours, against fields whose truth is known."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, logit

import forecastlab as fl
from forecastlab.core.ranking.luck import SkillSpread
from forecastlab.core.ranking.real_skill import crowd_forecast
from forecastlab.records.analysis.likeness import likeness
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import ranking
from forecastlab.scenes.tournament import your_field
from tests import studies
from tests.fields import equals, grid, simulated, table_of, with_options, with_updates


@pytest.mark.parametrize("kind", studies.KINDS)
def test_a_range_holds_the_true_rank_without_spanning_the_field(kind):
    everyone, winner, span, *_ = studies.range_coverage(kind, 30, 50, trials=40)
    assert everyone >= 0.85
    assert winner >= 0.8
    assert span < 0.8


@pytest.mark.slow
def test_the_estimate_undoes_the_paradox():
    estimate, winner = np.median(studies.pick_ranks("paper", 300, 100, trials=41), axis=0)
    assert estimate <= 40 < 90 < winner


@pytest.mark.slow
def test_a_lone_expert_is_not_taken_for_lucky():
    assert (studies.pick_ranks("expert", 30, 12, trials=150)[:, 0] == 1).mean() >= 0.7


def test_whoever_strays_most_weighs_least_in_the_crowd():
    """Three say log odds of 0 on the middle question. The fourth's 3 weighs e⁻³, giving 3e⁻³ / (3 + e⁻³), not ¾."""
    table = table_of(dict.fromkeys("ABC", expit([-1, 0, 1])) | {"Wild": expit([-1, 3, 1])}, [0, 1, 1])
    low, middle, high = logit(crowd_forecast(*Review.of(table).contest.shared()))
    # The fit to the outcomes stretches and shifts all three alike.
    assert (2 * middle - low - high) / (high - low) == approx(0.048974, abs=1e-6)


def test_three_questions_settle_nothing():
    board = fl.leaderboard(table_of({"A": [0.9, 0.8, 0.9], "B": [0.7, 0.6, 0.8], "C": [0.5, 0.5, 0.4]}, [1] * 3))
    assert board["rank_high"][0] == 3
    assert "first_share" not in board


def test_the_seed_hardly_moves_the_winners_range():
    table = simulated(1000, 50)
    ends = [fl.leaderboard(table, resamples=200, seed=seed)["rank_high"][0] for seed in range(5)]
    assert np.ptp(ends) < 30


@pytest.mark.parametrize("rule", ["brier", "log"])
@pytest.mark.parametrize("record", [with_updates, with_options])
def test_with_updates_and_options_the_estimate_is_nearer_the_truth_than_the_score(record, rule):
    """Equals have one true score, so the less an estimate spreads, the nearer it is."""
    board = fl.leaderboard(fl.read_forecasts(record(40, 20)), rule=rule)
    assert board["skill"].std() < 0.7 * board[f"adjusted_{rule}"].std()


def test_the_share_of_luck_matches_the_papers_field():
    field, rng = fl.tournament.Field(), np.random.default_rng(0)
    outlook = fl.tournament.prospects(field)
    luck = np.mean(outlook.spread**2)
    p, happened = studies.paper(range(300), 100, rng)
    table = table_of(dict(zip(map(str, range(300)), p.clip(0, 1), strict=True)), happened)
    assert fl.luck_test(table).luck_share == approx(luck / (luck + outlook.behind.var()), abs=0.06)
    assert fl.luck_test(equals(rng, 200, 50, 1, False)).luck_share > 0.85


def test_a_field_like_a_simulated_one_is_that_one():
    field, rng = fl.tournament.Field(200, 100, 0.04, 0.14), np.random.default_rng(0)
    p = (field.truth + field.draw_errors(rng)).clip(0, 1)
    found = fl.field_like(table_of(dict(zip(map(str, range(200)), p, strict=True)), rng.random(100) < field.truth))
    assert (found.contestants, found.questions) == (200, 100)
    assert (found.min_error, found.max_error) == approx((0.04, 0.14), abs=0.025)
    with pytest.raises(fl.InputError, match="needs two ranked"):
        fl.field_like(table_of({"A": [0.5]}, [1]))


def played(field, seed):
    rng = np.random.default_rng(seed)
    return grid((field.truth + field.draw_errors(rng)).clip(0, 1), rng.random(field.questions) < field.truth)


def test_a_field_like_one_of_equals_is_level():
    fields = [fl.field_like(played(fl.tournament.Field(30, 50, 0.1, 0.1), seed)) for seed in range(20)]
    assert sum((field.min_error, field.max_error) == (0.1, 0.1) for field in fields) >= 18


def test_the_likeness_allows_for_forecasts_being_cut_off_and_owns_its_doubt():
    """Errors of 5 to 30 points often pass 0 or 1. Ignoring that makes nearly every such field seem too narrow."""
    found = [likeness(played(fl.tournament.Field(60, 200, 0.05, 0.3), seed), None, 0) for seed in range(15)]
    fields = [(each.field, each.plausible[0], each.plausible[-1]) for each in found]
    best, alike, apart = np.array([[field.max_error - field.min_error for field in each] for each in fields]).T
    assert np.median(best) == approx(0.25, abs=0.021)
    assert np.mean((alike < 0.251) & (apart > 0.249)) >= 0.9
    assert (alike > 0.1).all()


@pytest.mark.slow
def test_the_range_of_questions_holds_the_truth_though_both_ends_of_the_doubt_need_more():
    """This field needs about 180 questions. With its errors any closer or any further apart, it needs more."""
    field = fl.tournament.Field(30, 50, 0.05, 0.3)
    found = [likeness(played(field, seed), None, 0) for seed in range(10)]
    ranges = [your_field.questions_range(like, 0.5, 0) for like in found if not like.field.is_level]
    truth = fl.tournament.plan_questions(field, 0.5, seed=1).questions
    assert np.mean([fewest <= truth <= most for fewest, most in ranges]) > 0.8


def test_a_tie_is_not_said_to_come_first():
    twins = Review.of(table_of({"A": [0.9, 0.8], "B": [0.9, 0.8], "C": [0.5, 0.5]}, [1, 1]))
    assert ranking.really_best(twins.group(1)).headline == "With luck set aside, A and B are level at the top."


def test_the_sentence_names_the_estimated_best():
    review = Review.of(simulated(200, 30, most_noise=2))
    best = review.leaderboard.iloc[review.leaderboard["skill"].argmin()]
    headline, explanation = ranking.really_best(review.group(1))
    assert best["rank"] > 1
    assert f"{best['forecaster']}, who took {best['rank']}" in headline
    assert "leans on the crowd" in explanation


def test_an_interval_leaves_out_zero_just_where_the_verdict_is_clear():
    for seed in range(15):
        table = simulated(8, 40, most_noise=2.5, seed=seed)
        methods, pair = fl.score_aggregators(table).methods, fl.compare_forecasters(table, "0", "7")
        leaves_out_zero = methods["difference_low"] * methods["difference_high"] > 1e-20
        assert leaves_out_zero.tolist() == (methods["verdict"] != "unclear").tolist()
        assert (pair.low * pair.high > 0) == pair.separated


def test_the_plausible_fields_reach_past_both_ends_of_the_doubt(monkeypatch):
    errors = np.array([[0, 0.4], [0.05, 0.35], [0.1, 0.3], [0.15, 0.25], [0.2, 0.2]])
    module = "forecastlab.records.analysis.likeness"
    monkeypatch.setattr(f"{module}._fields_that_disagree", lambda *_: (errors, np.array([4.0, 3, 2, 1, 0])))
    monkeypatch.setattr(f"{module}.skill_spread", lambda *_, **__: SkillSpread(1, 2, least=1.5, most=2.5))
    plausible = likeness(simulated(5, 20), None, 0).plausible
    assert (plausible[0].max_error, plausible[-1].max_error) == (0.25, 0.35)
