from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import forecastlab as fl

REFERENCE = pd.read_csv(Path(__file__).parents[1] / "reference" / "subjective.csv")
CASES = pytest.mark.parametrize("row", list(REFERENCE.itertuples()), ids=lambda row: "-".join(map(str, row[1:5])))


def standard_errors_from(values, target):
    return abs(values.mean() - target) / (values.std() / np.sqrt(values.size))


@CASES
def test_exact_and_simulated_means_match_the_reference(row):
    exact = fl.Forecaster(row.confidence, row.noise).mean_scores(row.difficulty, row.rule)
    assert exact == pytest.approx((row.actual, row.subjective), abs=2e-6)
    runs = fl.simulate_forecaster(row.confidence, row.noise, row.difficulty, row.rule, replications=200, seed=row.Index)
    assert standard_errors_from(runs.actual, row.actual) < 4
    assert standard_errors_from(runs.subjective, row.subjective) < 4


def test_replications_spread_as_theory_says():
    # For an ideal forecaster the squared Brier score averages 1/15, and the squared subjective score 1/30.
    runs = fl.simulate_forecaster(replications=4000)
    assert runs.actual.std() == pytest.approx(np.sqrt((1 / 15 - 1 / 36) / 1000), rel=0.04)
    assert runs.subjective.std() == pytest.approx(np.sqrt((1 / 30 - 1 / 36) / 1000), rel=0.04)


@pytest.mark.parametrize("noise", [0.1, 0.3, 1.5])
def test_reflected_noise_leaves_the_subjective_score_at_a_sixth(noise):
    exact = fl.Forecaster(1, noise, "probability").mean_scores()
    runs = fl.simulate_forecaster(noise=noise, noise_on="probability")
    assert exact.subjective == pytest.approx(1 / 6, abs=1e-4)
    assert standard_errors_from(runs.actual, exact.actual) < 4


def test_no_confidence_collapses_to_a_quarter():
    assert np.allclose(fl.simulate_forecaster(confidence=0, noise=1, replications=3), 0.25)


def test_wild_confidence_is_not_rounded_to_certainty():
    runs = fl.simulate_forecaster(confidence=10, noise=2, rule="log")
    assert standard_errors_from(runs.actual, fl.Forecaster(10, 2).mean_scores(rule="log").actual) < 4


def test_a_run_longer_than_a_block():
    runs = fl.simulate_forecaster(questions=50_001, replications=3)
    assert runs.actual == pytest.approx([1 / 6] * 3, abs=0.004)


def test_a_seed_repeats_exactly():
    first, again, other = (fl.simulate_forecaster(noise=0.5, replications=20, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_record_has_the_forecasters_scores_on_both_sides_of_a_half():
    p, y = fl.Forecaster(1.4).record(200_000, "medium")
    assert standard_errors_from(fl.brier_score(p, y), 0.190173) < 4
    assert standard_errors_from(p, 0.5) < 4


def test_gaming_matches_really_saying_a_half():
    forecaster = fl.Forecaster(1.4)
    p, y = forecaster.record(200_000)
    p[::2] = 0.5
    gamed = fl.gamed_scores(forecaster.mean_scores(), 0.5)
    assert standard_errors_from(fl.brier_score(p, y), gamed.actual) < 4
    assert standard_errors_from(fl.subjective_brier(p), gamed.subjective) < 4


def test_rain_forecasters_are_all_calibrated_and_ever_better():
    forecasts, rained = fl.rain_forecasts(days=120_000)
    assert all(fl.calibration_test(p, rained).p_value > 0.01 for p in forecasts.values())
    scores = [fl.brier_score(p, rained).mean() for p in forecasts.values()]
    assert scores[:2] == pytest.approx([0.24 * 0.76, 0.24 * 0.76 - 0.21**2 / 2], abs=0.003)
    assert scores[1] > scores[2] > scores[3] == 0


@pytest.mark.parametrize(
    "bad", [{"confidence": -1}, {"noise": np.nan}, {"difficulty": "x"}, {"rule": "x"}, {"questions": 0}, {"seed": 1.5}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(fl.InputError, match=next(iter(bad))):
        fl.simulate_forecaster(**bad)
