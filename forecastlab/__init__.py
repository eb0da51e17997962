"""Understand probability forecasts. Forecasts come first, outcomes second."""

from forecastlab.checks import InputError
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
    "ForecastTable",
    "InputError",
    "brier_score",
    "expected_brier",
    "expected_log",
    "implied_probability",
    "log_score",
    "subjective_brier",
    "subjective_log",
]
