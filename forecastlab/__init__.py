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
from forecastlab.certainties import replace_certainties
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
    "AGGREGATORS",
    "AmbiguityError",
    "Corrections",
    "ForecastTable",
    "InputError",
    "aggregate",
    "brier_score",
    "crowd_forecasts",
    "expected_brier",
    "expected_log",
    "geo_mean",
    "geo_mean_of_odds",
    "hd_trimmed_mean",
    "implied_probability",
    "leaderboard",
    "log_score",
    "neyman",
    "neyman_factor",
    "read_forecasts",
    "replace_certainties",
    "score_aggregators",
    "softened_mean",
    "subjective_brier",
    "subjective_log",
    "trimmed_mean",
]
