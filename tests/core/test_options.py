"""A record that mixes kinds of question: 80% on yes, three options, then 30% on yes."""

import math

import numpy as np
import pytest

import forecastlab as fl
from forecastlab.core.options import Options
from forecastlab.core.scores import RULES

MIXED = Options(np.array([1, 3, 1]))
P = np.array([0.8, 0.5, 0.3, 0.2, 0.3])
Y = np.array([1.0, 0, 1, 0, 1])


@pytest.mark.parametrize(
    ("rule", "scores"),
    [
        ("brier", [0.2**2, (0.5**2 + 0.7**2 + 0.2**2) / 2, 0.7**2]),
        ("log", [-math.log(0.8), -math.log(0.3), -math.log(0.3)]),
        ("ranked", [0.2**2, (0.5**2 + 0.2**2) / 2, 0.7**2]),
    ],
)
def test_each_forecast_is_scored_as_its_kind(rule, scores):
    assert MIXED.actual(RULES[rule], P, Y) == pytest.approx(scores)
    assert MIXED.expected(RULES[rule], P, Y) == pytest.approx(scores)


def test_the_score_that_each_expects():
    assert MIXED.subjective(RULES["brier"], P) == pytest.approx([0.8 * 0.2, (1 - 0.25 - 0.09 - 0.04) / 2, 0.3 * 0.7])


def test_only_options_are_rescaled_and_zeros_share_equally():
    assert MIXED.rescaled(np.array([0.8, 0.2, 0.2, 0.4, 0])) == pytest.approx([0.8, 0.25, 0.25, 0.5, 0])
    assert MIXED.rescaled(np.zeros(5)) == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3, 0])


def test_two_equals_differ_by_the_same_luck_alone_or_among_options():
    # 80% against 60%: the difference is −0.12 after yes and 0.28 after no, and yes has a chance of 70%.
    by_hand, other = 0.7 * 0.3 * 0.4**2, np.array([0.6, 0.5, 0.3, 0.2, 0.3])
    assert MIXED.variance_between_equals(RULES["brier"], P, other) == pytest.approx([by_hand, 0, 0])
    alone = Options(np.array([1]))
    assert alone.variance_between_equals(RULES["brier"], P[:1], other[:1]) == pytest.approx([by_hand])


def test_a_log_score_is_held_for_ranking_as_if_the_forecast_were_a_thousandth_from_certain():
    assert RULES["log"].bounds == pytest.approx((-math.log(0.999), math.log(1000)))


def test_decimal_odds_lose_their_margin():
    assert fl.from_decimal_odds([[1.8, 1.8], [1, 3]]) == pytest.approx(np.array([[0.5, 0.5], [0.75, 0.25]]))


@pytest.mark.parametrize("odds", [0.99, -2, math.inf, math.nan])
def test_odds_that_return_less_than_the_stake_or_no_number_are_refused(odds):
    with pytest.raises(fl.InputError, match=r"at least 1; got .* at position 1"):
        fl.from_decimal_odds([2, odds])
