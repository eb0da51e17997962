"""Understand probability forecasts. Forecasts come first, outcomes second."""

from forecastlab.analysis.leaderboard import leaderboard
from forecastlab.checks import InputError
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

__all__ = [
    "AmbiguityError",
    "Corrections",
    "ForecastTable",
    "InputError",
    "brier_score",
    "expected_brier",
    "expected_log",
    "implied_probability",
    "leaderboard",
    "log_score",
    "read_forecasts",
    "subjective_brier",
    "subjective_log",
]
