import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import forecastlab as fl

inside = st.floats(0.001, 0.999)


def test_one_kind_of_outcome():
    assert fl.brier_score([0.9, 0.8], [1, 1]).mean() == pytest.approx(0.025)
    assert fl.log_score([0.9, 0.8], [1, 1]).mean() == pytest.approx(0.16425, abs=1e-5)


def test_nothing_is_clipped():
    assert fl.log_score([0, 0.5], [1, 0]).tolist() == [math.inf, math.log(2)]
    assert fl.log_score([1, 0], [1, 0]).tolist() == [0, 0]
    assert fl.log_score(1e-300, 1) == pytest.approx(300 * math.log(10))
    assert fl.subjective_log([0, 1]).tolist() == [0, 0]
    assert fl.expected_log([0, 1, 0, 1], [0, 1, 0.5, 0]).tolist() == [0, 0, math.inf, math.inf]


@given(inside, inside)
def test_expected_scores_weigh_the_two_outcomes(p, t):
    assert fl.expected_brier(p, t) == pytest.approx(t * (1 - p) ** 2 + (1 - t) * p**2)
    assert fl.expected_log(p, t) == pytest.approx(-t * math.log(p) - (1 - t) * math.log(1 - p))


@given(inside, inside)
def test_the_gap_has_its_closed_form(p, t):
    assert fl.expected_brier(p, t) - fl.subjective_brier(p) == pytest.approx((t - p) * (1 - 2 * p), abs=1e-12)
    assert fl.expected_log(p, t) - fl.subjective_log(p) == pytest.approx((p - t) * math.log(p / (1 - p)), abs=1e-12)


@given(st.floats(0, 0.2499))
def test_implied_probability_has_its_closed_form(score):
    assert fl.implied_probability(score) == pytest.approx((1 + math.sqrt(1 - 4 * score)) / 2)


def test_implied_probability_at_the_ends():
    assert [fl.implied_probability(score, "log") for score in (0, math.log(2))] == [1, 0.5]
    with pytest.raises(fl.InputError, match=r"0\.26"):
        fl.implied_probability(0.26)


@pytest.mark.parametrize("wrap", [list, np.array, pd.Series, lambda values: pd.Series(values, index=[7, 3])])
def test_lists_arrays_and_series(wrap):
    assert fl.brier_score(wrap([0.5, 1.0]), wrap([True, False])).tolist() == [0.25, 1]


@pytest.mark.parametrize(
    ("p", "y", "message"),
    [
        ([1, 0], [0.9, 0.1], "0 or 1.*got 0.9 at position 0"),
        ([0.2, 80], [0, 1], "from 0 to 1; got 80 at position 1"),
        (-1e-9, 0, "got -1e-09"),
        ([0.2, None], [0, 1], "got nan"),
        (["a"], [1], "must be numbers"),
        ([0.2, 0.3], [1], "same shape"),
    ],
)
def test_bad_input_gives_the_rule_and_the_value(p, y, message):
    with pytest.raises(ValueError, match=message):
        fl.brier_score(p, y)


@pytest.mark.slow
def test_importing_the_library_loads_no_dashboard():
    code = "import sys, forecastlab; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("function", [fl.brier_score, fl.expected_log, fl.calibration_curve])
def test_series_with_their_labels_out_of_order_are_refused(function):
    with pytest.raises(fl.InputError, match="same labels in different orders"):
        function(pd.Series({"a": 0.9, "b": 0.1}), pd.Series({"b": 0, "a": 1}))


def test_the_interval_score_is_the_width_and_a_penalty_that_grows_with_the_level():
    assert fl.interval_score(10, 20, [15, 7, 21, 10, 20]) == pytest.approx([10, 70, 30, 10, 10])
    assert fl.interval_score([10, -5], [20, -5], [7, 0], level=0.5) == pytest.approx([22, 20])


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_the_interval_score_is_least_at_the_true_quantiles(level):
    truths, ends = np.linspace(0, 100, 2001), np.arange(0, 101, 5)
    scores = {(a, b): fl.interval_score(a, b, truths, level).mean() for a in ends for b in ends if a <= b}
    assert min(scores, key=scores.get) == pytest.approx((50 - 50 * level, 50 + 50 * level))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((20, 10, 15), "low must not be above"),
        ((0, np.inf, 1), "Highs must be finite"),
        ((0, 1, np.nan), "Truths must be"),
        ((0, 1, 1, 90), "level must be above 0 and below 1"),
        (([0, 1], [1, 2, 3], 1), "Lows, highs and truths"),
    ],
)
def test_the_interval_score_refuses_what_is_not_a_range(arguments, message):
    with pytest.raises(fl.InputError, match=message):
        fl.interval_score(*arguments)
