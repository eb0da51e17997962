import numpy as np
import pytest

import forecastlab as fl
from forecastlab.core.tournament import WINNING_RULES, Field, compare_rules, exaggeration


@pytest.fixture(scope="module")
def medians():
    with pytest.MonkeyPatch.context() as patch:
        patch.delitem(WINNING_RULES, "real_skill")  # has no reference value, and would take most of the time
        ranks = compare_rules(shared_errors=(0, 0.5, 0.9), tournaments=6_000)
    return ranks.groupby("rule")["median_rank"].apply(list)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "expected", "error"),
    [
        ("brier", [115, 90, 54], 5),
        ("log", [100, 76, 43], 5),
        ("crowd", [4, 62, 114], 3),
        ("lotteries", [146, 145, 148], 9),
    ],
)
def test_the_winners_median_rank_as_shared_error_grows(medians, rule, expected, error):
    assert medians[rule] == pytest.approx(expected, abs=error)


def test_the_estimate_of_real_skill_picks_abler_winners_than_the_score():
    ranks = compare_rules(Field(contestants=60), shared_errors=[0], tournaments=1_600).set_index("rule")
    assert ranks.loc["real_skill", "high"] < ranks.loc["brier", "low"]


def test_a_lottery_gives_each_its_stated_chance():
    forecasts, rng = np.array([[0.9, 0.2], [0.5, 0.5], [0.0, 1.0]]), np.random.default_rng(0)
    outcomes = np.tile([True, False], (40_000, 1))
    points = -WINNING_RULES["lotteries"].scores(forecasts - 0.5, np.full(2, 0.5), outcomes, rng)
    reward = 1 - (forecasts - outcomes[0]) ** 2
    others = (reward.sum(axis=0) - reward) / 2
    assert (points.sum(axis=1) == 2).all()
    assert points.mean(axis=0) == pytest.approx(((1 + reward - others) / 3).sum(axis=1), abs=0.012)


def test_exaggerating_wins_more_at_a_worse_expected_score():
    honest, doubled = exaggeration(factors=(1, 2), tournaments=40_000).itertuples()
    assert (honest.win_share, honest.expected_score) == (0, pytest.approx(16.75))
    assert doubled.win_share == pytest.approx(0.013, abs=0.002)
    assert doubled.expected_score == pytest.approx(17.89, abs=0.005)


def test_not_exaggerating_is_the_plain_tournament():
    plain = fl.simulate_tournament(contestants=20, min_error=0.15, max_error=0.45).win_share[0]
    honest = exaggeration(Field(contestants=20, min_error=0.15, max_error=0.45), factors=[1]).win_share[0]
    assert honest == pytest.approx(plain, abs=0.02)
    assert exaggeration(Field(contestants=5, max_error=0), [1], tournaments=100).win_share[0] == pytest.approx(0.2)


@pytest.mark.parametrize("factor", [0.009, 100.5])
def test_a_factor_just_out_of_range_is_refused(factor):
    with pytest.raises(fl.InputError, match=rf"from 0\.01 to 100; got {factor}"):
        exaggeration(factors=[1, factor])
