import numpy as np
import pytest
from scipy.stats import binom

import forecastlab as fl
from forecastlab.core.calibration.verdict import BLOCK, CELLS, ENOUGH_FORECASTS, NO_EVIDENCE

STYLES = {
    "uniform": lambda random, size: random.random(size),
    "extreme": lambda random, size: random.beta(0.1, 0.1, size),
    "rare": lambda random, size: random.beta(0.3, 20, size),
    "all 99%": lambda random, size: np.full(size, 0.99),
    "tenths": lambda random, size: random.random(size).round(1),
}


def at_most_five_percent(alarms):
    return np.mean(alarms) <= 0.05 + 2.5 * np.sqrt(0.05 * 0.95 / len(alarms))


def many_tests(p, y, size):
    return fl.calibration_tests(p, y, np.arange(p.size) // size)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("size", "people"),
    [(10, 5000), (30, 3000), (100, 2000), (1000, 500), pytest.param(10_000, 150, marks=pytest.mark.slow)],
)
def test_false_alarms(style, size, people):
    random = np.random.default_rng(size)
    p = STYLES[style](random, size * people)
    assert at_most_five_percent(many_tests(p, random.random(p.size) < p, size)["p_value"] < 0.05)


def test_rounding_a_calibrated_forecaster_to_whole_percents_raises_no_alarm():
    p, y = fl.Forecaster().record(2_000_000)
    assert at_most_five_percent(many_tests(p.round(2), y, 10_000)["p_value"] < 0.05)


@pytest.mark.parametrize("style", ["uniform", "extreme"])
def test_false_alarms_when_fifty_forecasters_agree(style):
    alarms, question = [], np.repeat(np.arange(30), 50)
    for seed in range(600):
        random = np.random.default_rng(seed)
        p = STYLES[style](random, 30)
        y = random.random(30) < p
        alarms.append(fl.calibration_test(p[question], y[question], seed, question=question).verdict != NO_EVIDENCE)
    assert at_most_five_percent(alarms)


def test_false_alarms_when_each_holds_private_evidence(private_evidence):
    def alarm(seed):
        p, y, question = private_evidence(seed)
        return fl.calibration_test(p, y, seed, question=question).verdict != NO_EVIDENCE

    assert at_most_five_percent([alarm(seed) for seed in range(600)])


@pytest.mark.parametrize(
    ("confidence", "lean", "verdict", "least"),
    [
        (1.4, 0, "overconfident", 0.95),
        (0.6, 0, "underconfident", 0.95),
        (1, 0.3, "leans yes", 0.85),
        (1, -0.3, "leans no", 0.85),
    ],
)
def test_power_at_a_thousand_forecasts(confidence, lean, verdict, least):
    records = (fl.Forecaster(confidence).record(1000, lean=lean, seed=seed) for seed in range(400))
    assert np.mean([fl.calibration_test(*record).verdict == verdict for record in records]) >= least


def test_a_wiggle_is_otherwise_miscalibrated():
    random = np.random.default_rng(0)
    p = random.random(20_000)
    y = random.random(p.size) < p + 0.08 * np.sin(3 * np.pi * p) - 0.027 * np.sin(np.pi * p)
    assert fl.calibration_test(p, y).verdict == "otherwise miscalibrated"


def test_one_miss_in_ten_at_99_percent_is_no_alarm_but_two_are():
    one, two = (fl.calibration_test([0.99] * 10, [0] * misses + [1] * (10 - misses)) for misses in (1, 2))
    assert (one.verdict, one.too_few, two.verdict, two.too_few) == (NO_EVIDENCE, True, "overconfident", False)


@pytest.mark.parametrize(("p", "size", "yeses"), [(0.9, 50, 35), (0.99, 200, 190), (0.7, 40, 39), (0.8, 1000, 720)])
def test_tiny_p_values_follow_the_exact_binomial(p, size, yeses):
    exact = 4 * min(binom.cdf(yeses, size, p), binom.sf(yeses - 1, size, p))
    assert fl.calibration_test([p] * size, np.arange(size) < yeses).p_value == pytest.approx(exact, rel=0.2)


def test_certainties():
    assert fl.calibration_test([0, 1], [0, 1]).p_value == 1
    assert fl.calibration_test([1] * 20, [0, 1] * 10).verdict == "overconfident"


def test_too_few_means_that_a_marked_fault_is_usually_missed():
    size = ENOUGH_FORECASTS - 1
    assert (many_tests(*fl.Forecaster(1.4).record(size * 2000), size)["p_value"] < 0.05).mean() < 0.5


def test_testing_many_at_once_equals_testing_each_and_allows_for_their_number():
    p, y = fl.Forecaster(1.3).record(6000)
    p, who = p.round(2), np.random.default_rng(0).choice(list("abcdefghijkl"), 6000)
    tests = fl.calibration_tests(p, y, who).set_index("forecaster")
    for name, row in tests.iterrows():
        assert row.p_value == pytest.approx(fl.calibration_test(p[who == name], y[who == name]).p_value, rel=0.01)
    assert tests["adjusted_p_value"].min() == pytest.approx(12 * tests["p_value"].min())
    assert ((tests["verdict"] != NO_EVIDENCE) == (tests["adjusted_p_value"] < 0.05)).all()


def test_merging_a_long_records_neighbours_hardly_moves_its_p_value():
    p, y = fl.Forecaster(1.03).record(5 * CELLS)
    (unmerged,) = many_tests(p, y, p.size)["p_value"]
    assert unmerged < 0.5
    assert fl.calibration_test(p, y).p_value == pytest.approx(unmerged, rel=0.02)


def test_a_forecasters_p_value_does_not_depend_on_who_else_is_tested():
    p, y = fl.Forecaster(2).record(3 * BLOCK)
    everyone, last = many_tests(p, y, 3), many_tests(p[-300:], y[-300:], 3)
    assert last["p_value"].min() < 0.5
    assert everyone["p_value"].to_numpy()[-100:] == pytest.approx(last["p_value"].to_numpy())


def test_the_pooled_verdict_ignores_row_order(private_evidence):
    p, y, question = private_evidence(0)
    assert fl.calibration_test(p, y, question=question) == fl.calibration_test(
        p[::-1], y[::-1], question=question[::-1]
    )


@pytest.mark.parametrize(("confidence", "noise", "factor"), [(1.4, 0, 1.4), (0.6, 0, 0.6), (0.85, 1, 1.32)])
def test_confidence_factor(confidence, noise, factor):
    assert fl.confidence_factor(*fl.Forecaster(confidence, noise).record(300_000)).factor == pytest.approx(
        factor, abs=0.02
    )


def test_the_confidence_factors_interval_covers_the_truth():
    fits = [fl.confidence_factor(*fl.Forecaster(1.4).record(500, seed=seed)) for seed in range(400)]
    assert np.mean([fit.low < 1.4 < fit.high for fit in fits]) == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize(
    ("p", "y"),
    [([0.2, 0.8], [0, 1]), ([0.5] * 4, [0, 1, 0, 1]), ([0.2, 0.8], [1, 1]), ([0.2, 0.4, 0.6, 0.8], [0, 1, 0, 1])],
)
def test_no_confidence_factor_without_a_clear_slope(p, y):
    assert fl.confidence_factor(p, y) is None


def test_the_gap_test_matches_the_binomial_and_spiegelhalters_variance():
    assert fl.gap_test([0.99] * 10, [0] + [1] * 9, draws=40_000).p_value == pytest.approx(2 * 0.0956, abs=0.01)
    p, y = fl.Forecaster().record(5000)
    predicted = fl.gap_test(p, y).predicted
    assert predicted.std() == pytest.approx(np.sqrt((p * (1 - p) * (1 - 2 * p) ** 2).sum()) / p.size, rel=0.05)
    assert predicted.mean() == pytest.approx((p - p**2).mean(), abs=3e-4)


def test_the_gap_test_with_certainties():
    assert fl.gap_test([1, 0, 0.5], [1, 0, 1], "log").p_value == 1
    assert fl.gap_test([1, 0.5], [0, 1], "log").p_value < 0.002
