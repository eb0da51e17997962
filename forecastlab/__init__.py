"""Understand probability forecasts. Forecasts come first, outcomes second."""

from forecastlab.aggregation import (
    AGGREGATORS,
    aggregate,
    geo_mean,
    geo_mean_of_odds,
    hd_trimmed_mean,
    neyman,
    neyman_factor,
    softened_mean,
    trimmed_mean,
)
from forecastlab.analysis.crowd import crowd_forecasts, score_aggregators
from forecastlab.analysis.leaderboard import leaderboard
from forecastlab.calibration import (
    calibration_curve,
    calibration_test,
    calibration_tests,
    confidence_factor,
    decompose,
    gap_test,
    isotonic_curve,
)
from forecastlab.certainties import replace_certainties
from forecastlab.checks import InputError
from forecastlab.forecaster import Forecaster, simulate_forecaster
from forecastlab.records.corrections import AmbiguityError, Corrections
from forecastlab.records.reading import read_forecasts
from forecastlab.records.table import ForecastTable
from forecastlab.scores import (
    brier_score,
    expected_brier,
    expected_log,
    implied_probability,
    log_score,
    subjective_brier,
    subjective_log,
)
from forecastlab.tournament import simulate_tournament

__all__ = [
    "AGGREGATORS",
    "AmbiguityError",
    "Corrections",
    "ForecastTable",
    "Forecaster",
    "InputError",
    "aggregate",
    "brier_score",
    "calibration_curve",
    "calibration_test",
    "calibration_tests",
    "confidence_factor",
    "crowd_forecasts",
    "decompose",
    "expected_brier",
    "expected_log",
    "gap_test",
    "geo_mean",
    "geo_mean_of_odds",
    "hd_trimmed_mean",
    "implied_probability",
    "isotonic_curve",
    "leaderboard",
    "log_score",
    "neyman",
    "neyman_factor",
    "read_forecasts",
    "replace_certainties",
    "score_aggregators",
    "simulate_forecaster",
    "simulate_tournament",
    "softened_mean",
    "subjective_brier",
    "subjective_log",
    "trimmed_mean",
]
