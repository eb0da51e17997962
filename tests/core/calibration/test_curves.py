import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

import forecastlab as fl
from forecastlab.core.calibration.curves import bin_numbers

HUNDREDTHS = np.arange(101) / 100
records = st.lists(st.tuples(st.integers(0, 20).map(lambda n: n / 20) | st.floats(0, 1), st.booleans()), min_size=1)


@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
@pytest.mark.parametrize("bins", [1, 3, 7, 10, 100, 1000])
def test_no_forecast_is_lost_between_bins(bins, strategy):
    assert fl.calibration_curve(HUNDREDTHS, np.zeros(101), bins, strategy)["count"].sum() == 101


def test_a_round_number_opens_its_bin():
    assert fl.calibration_curve(HUNDREDTHS, np.zeros(101))["count"].tolist() == [10] * 9 + [11]
    assert fl.calibration_curve(HUNDREDTHS, np.zeros(101), 100)["count"].tolist() == [1] * 99 + [2]


def test_certainties_fall_in_the_end_bins():
    assert fl.calibration_curve([0, 0.92, 1], [1, 1, 0])["count"].tolist() == [1, 2]


def test_a_point_is_the_mean_forecast_not_the_bin_centre():
    (point,) = fl.calibration_curve([0.01] * 100, [1] + [0] * 99).itertuples()
    assert (point.forecast, point.observed) == pytest.approx((0.01, 0.01))


def test_equal_count_bins_keep_ties_together():
    curve = fl.calibration_curve([0.5] * 5 + [0.9], [0, 1, 0, 1, 1, 1], 4, "quantile")
    assert curve[["forecast", "observed", "count"]].to_numpy().tolist() == [[0.5, 0.6, 5], [0.9, 1, 1]]
    assert fl.calibration_curve(HUNDREDTHS[1:], np.zeros(100), 4, "quantile")["count"].tolist() == [25] * 4


def test_a_tiny_bin_does_not_look_sure():
    (point,) = fl.calibration_curve([0.7], [1]).itertuples()
    assert (point.low, point.high) == pytest.approx((0.207, 1), abs=5e-4)


@given(records, st.integers(1, 12), st.sampled_from(["uniform", "quantile"]))
def test_each_point_describes_its_own_forecasts(record, bins, strategy):
    p, y = np.array(record).T
    rows = bin_numbers(p, bins, strategy)
    for row, point in fl.calibration_curve(p, y, bins, strategy).iterrows():
        inside = rows == row
        interval = binomtest(int(y[inside].sum()), int(inside.sum())).proportion_ci(method="wilson")
        assert point.tolist() == pytest.approx([p[inside].mean(), y[inside].mean(), inside.sum(), *interval])


def test_copies_of_a_forecaster_are_no_new_evidence():
    p, y = fl.Forecaster().record(40)
    alone = fl.calibration_curve(p, y)
    pooled = fl.calibration_curve(np.tile(p, 50), np.tile(y, 50), question=np.tile(np.arange(40), 50))
    assert np.allclose(pooled[["low", "high"]], alone[["low", "high"]])
    band = fl.isotonic_curve(np.tile(p, 50), np.tile(y, 50), question=np.tile(np.arange(40), 50))
    assert np.allclose(band, fl.isotonic_curve(p, y))


def test_pooled_intervals_cover_the_truth(private_evidence):
    covered = []
    for seed in range(200):
        p, y, question = private_evidence(seed)
        curve = fl.calibration_curve(p, y, 5, question=question)
        covered += curve["forecast"].between(curve["low"], curve["high"]).tolist()
    assert 0.93 < np.mean(covered) < 0.995


@given(records)
def test_the_isotonic_curve_is_the_minimax_of_means(record):
    p, y = np.array(record[:12]).T
    curve = fl.isotonic_curve(p, y, resamples=2)
    levels = np.unique(p)
    expected = [
        max(min(y[(p >= low) & (p <= high)].mean() for high in levels[levels >= at]) for low in levels[levels <= at])
        for at in levels
    ]
    assert curve["forecast"].tolist() == levels.tolist()
    assert curve["observed"].tolist() == pytest.approx(expected)


def test_the_band_of_one_forecast_value_is_binomial():
    (point,) = fl.isotonic_curve([0.3] * 200, [1, 0] * 100, resamples=4000).itertuples()
    assert (point.low, point.high) == pytest.approx(binom.ppf([0.05, 0.95], 200, 0.3) / 200, abs=0.006)


def test_the_band_holds_nine_calibrated_points_in_ten_after_pooling_into_cells():
    curves = [fl.isotonic_curve(*fl.Forecaster().record(10_000, seed=seed), 100, seed + 99) for seed in range(20)]
    inside = np.mean([curve["observed"].between(curve["low"], curve["high"]).mean() for curve in curves])
    assert inside == pytest.approx(0.9, abs=0.035)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bins": 0}, "bins"),
        ({"strategy": "wide"}, "uniform, quantile"),
        ({"question": ["a"]}, "one question for each"),
        ({"question": ["a", None]}, "needs a question"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(fl.InputError, match=message):
        fl.calibration_curve([0.2, 0.8], [0, 1], **arguments)


def test_no_forecasts():
    with pytest.raises(fl.InputError, match="at least one"):
        fl.calibration_curve([], [])


def test_single_precision_falls_in_the_same_bins():
    assert fl.calibration_curve(np.float32([0.6, 0.7, 0.8, 0.9]), [1] * 4)["forecast"].tolist() == [0.6, 0.7, 0.8, 0.9]
