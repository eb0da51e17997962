import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import forecastlab as fl
from forecastlab.core.aggregation.formulas import BLOCK
from forecastlab.core.aggregation.methods import AGGREGATORS

REFERENCE_FILE = Path(__file__).parents[2] / "reference" / "aggutils.jsonl"
REFERENCE = [json.loads(line) for line in REFERENCE_FILE.read_text().splitlines()]
every_method = pytest.mark.parametrize("name", AGGREGATORS)

any_forecast = st.one_of(st.floats(0, 1), st.sampled_from([0.0, 0.5, 1.0]))
any_crowd = st.lists(any_forecast, min_size=1, max_size=30)
# 1 − x is exact for these, so a mirror test measures the method and not the subtraction.
mirrorable_crowd = st.lists(st.integers(0, 4096).map(lambda k: k / 4096), min_size=1, max_size=30)
matrices = st.lists(st.lists(any_forecast | st.just(math.nan), min_size=12, max_size=12), min_size=1, max_size=6)


@pytest.mark.parametrize(
    ("column", "method"),
    [
        ("trimmed_mean", lambda case: fl.trimmed_mean(case["x"], case["p"])),
        ("hd_trimmed_mean", lambda case: fl.hd_trimmed_mean(case["x"], case["p"])),
        ("softened_mean", lambda case: fl.softened_mean(case["x"], case["p"])),
        ("geo_mean", lambda case: fl.geo_mean(case["x"], case["q"])),
        ("geo_mean_of_odds", lambda case: fl.geo_mean_of_odds(case["x"], case["q"])),
        ("neyman_q05", lambda case: fl.neyman(case["x"], 0.05)),
    ],
)
def test_matches_aggutils(column, method):
    cases = [case for case in REFERENCE if column in case]
    assert len(cases) >= 198
    assert [method(case) for case in cases] == pytest.approx([case[column] for case in cases], abs=1e-9, rel=0)


@given(st.lists(st.floats(0.001, 0.999), min_size=1, max_size=30))
def test_matches_numpy_and_scipy(crowd):
    ours = fl.aggregate(crowd)
    assert [ours["mean"], ours["median"], ours["geo_mean"]] == pytest.approx(
        [np.mean(crowd), np.median(crowd), stats.gmean(crowd)]
    )


@every_method
def test_a_blank_is_skipped(name):
    method = AGGREGATORS[name].function
    assert method([0.2, None, 0.6]) == method(pd.Series([0.2, 0.6]))
    assert math.isnan(method([math.nan, math.nan]))
    assert math.isnan(method([]))
    assert np.isnan(method([[math.nan], [0.3]])).tolist() == [True, False]
    assert method(np.empty((0, 3))).shape == (0,)


def test_a_blank_is_not_zero():
    assert fl.aggregate([0.2, math.nan, 0.6])["mean"] == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("crowd", "low", "high"), [([0, 0, 0, 0.9], 0, 0.05), ([0, 1], 0.4999999, 0.5000001), ([1], 0.99, 1)]
)
def test_certain_crowds(crowd, low, high):
    assert low < fl.geo_mean_of_odds(crowd) < high


def test_each_rule_for_certainties_has_its_cost():
    lone_voice = [0] * 9 + [0.9]
    assert fl.geo_mean_of_odds(lone_voice, q=0.05) == pytest.approx(0.90)
    assert fl.neyman(lone_voice, q=0.05) == pytest.approx(0.97, abs=0.005)
    assert fl.geo_mean_of_odds([0, 0.9, 0.9, 0.9]) == pytest.approx(0.48, abs=0.005)


def test_trimming_everything_leaves_the_median():
    assert fl.trimmed_mean([0.1, 0.2, 0.9], p=0.5) == pytest.approx(0.2)
    assert fl.trimmed_mean([0.1, 0.2, 0.4, 0.9], p=0.5) == pytest.approx(0.3)


def test_rounding_error_decides_nothing():
    assert fl.hd_trimmed_mean([0.1, 0.2, 0.3], p=0.34) == pytest.approx(0.15)
    assert fl.softened_mean([0.1, 0.7, 0.7], p=0.5) == pytest.approx(0.5)
    assert fl.hd_trimmed_mean([0] * 71 + [1] * 29, p=0.29) == 0


def test_odds_as_input():
    assert fl.geo_mean_of_odds([1e20, 1e-20], odds=True) == pytest.approx(0.5)
    for q in (None, 0.05):
        by_odds = fl.geo_mean_of_odds([[0, 3, 1, math.inf, math.nan]], q, odds=True)
        assert by_odds == pytest.approx([fl.geo_mean_of_odds([0, 0.75, 0.5, 1], q)])


def test_the_neyman_factor_runs_from_one_to_root_three():
    assert fl.neyman_factor(1) == 1
    assert fl.neyman_factor(10**9) == pytest.approx(math.sqrt(3))


def test_the_default_rule_never_reorders_a_crowd():
    replaced = fl.replace_certainties([[1, 0.9999, 0, 1e-5], [math.nan, 0, 1, 1]])
    np.testing.assert_array_equal(replaced, [[0.9999, 0.9999, 1e-5, 1e-5], [math.nan, 0.001, 0.999, 0.999]])


@given(any_crowd, st.floats(0, 1))
def test_the_quantile_rule_follows_its_definition(crowd, q):
    expected = np.array(crowd).round(6)
    ours = fl.replace_certainties(expected, q)
    if ((expected > 0) & (expected < 1)).any():
        expected[expected == 1] = np.quantile(expected[expected != 1], 1 - q)
        expected[expected == 0] = np.quantile(expected[expected != 0], q)
    else:
        expected = expected.clip(0.001, 0.999)
    assert ours == pytest.approx(expected)


@given(any_crowd, st.randoms(use_true_random=False))
def test_order_does_not_matter(crowd, random):
    assert fl.aggregate(crowd) == fl.aggregate(random.sample(crowd, len(crowd)))


@given(any_crowd, st.sampled_from([None, 0, 0.05, 1]))
def test_every_crowd_has_a_probability(crowd, q):
    assert all(0 <= value <= 1 for value in fl.aggregate(crowd, q=q).values())


@pytest.mark.parametrize("name", sorted(AGGREGATORS.keys() - {"geo_mean"}))
@given(crowd=mirrorable_crowd)
def test_swapping_yes_and_no_mirrors_the_result(name, crowd):
    ordered, dropped = np.sort(crowd), len(crowd) // 10
    widths = ordered[-1 - dropped :] - ordered[: dropped + 1]
    assume(name != "hd_trimmed_mean" or (widths == widths.min()).sum() == 1)
    method = AGGREGATORS[name].function
    assert method(crowd) + method(1 - ordered) == pytest.approx(1, abs=1e-9)


@given(matrices, st.sampled_from([None, 0.05]))
def test_a_matrix_equals_its_crowds_one_by_one(matrix, q):
    together = fl.aggregate(matrix, p=0.2, q=q)
    for name, method in AGGREGATORS.items():
        setting = {"p": [0.2], "q": [q], None: []}[method.setting]
        alone = [method.function(row, *setting) for row in matrix]
        np.testing.assert_allclose([together[name], method.function(matrix, *setting)], [alone, alone], atol=1e-12)


def test_the_input_is_left_alone():
    matrix = np.array([[1, 0.3, 0], [0.9, math.nan, 0.1]])
    before = matrix.copy()
    fl.aggregate(matrix, q=0.05), fl.aggregate(matrix[0]), fl.replace_certainties(matrix)
    np.testing.assert_array_equal(matrix, before)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fl.neyman([0.2, 80]), "from 0 to 1; got 80 at position 1"),
        (lambda: fl.neyman(["yes"]), "must be numbers"),
        (lambda: fl.neyman_factor(0), "at least 1; got 0"),
        (lambda: fl.neyman(np.zeros((2, 2, 2))), r"got shape \(2, 2, 2\)"),
        (lambda: fl.trimmed_mean([0.2], p=0.51), "from 0 to 0.5; got 0.51"),
        (lambda: fl.hd_trimmed_mean([0.2], p=1), "below 1; got 1"),
        (lambda: fl.softened_mean([0.2], p=-0.01), "got -0.01"),
        (lambda: fl.geo_mean([0.2], q=1.01), "q must be .* got 1.01"),
        (lambda: fl.geo_mean_of_odds([2, -1], odds=True), "Odds must be at least 0; got -1"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(fl.InputError, match=message):
        call()


@pytest.mark.parametrize("skipped", [0, 0.3])
@pytest.mark.parametrize("width", [1, 2, 3, 8, 9, 33, 300])
def test_a_matrix_of_several_blocks_matches_numpy_and_its_own_rows(width, skipped):
    random = np.random.default_rng(width)
    matrix = random.random((2 * BLOCK // width + 7, width)).round(1)
    matrix[:, :-1][random.random((len(matrix), width - 1)) < skipped] = np.nan
    together = fl.aggregate(matrix, p=0.3, q=0.05)
    np.testing.assert_allclose(together["mean"], np.nanmean(matrix, axis=1))
    np.testing.assert_allclose(together["median"], np.nanmedian(matrix, axis=1))
    for row in (*random.integers(len(matrix), size=20), -1):
        alone = fl.aggregate(matrix[row], p=0.3, q=0.05)
        assert {name: values[row] for name, values in together.items()} == pytest.approx(alone)
