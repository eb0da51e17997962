"""Understand probability forecasts. Forecasts come first, outcomes second.

Start with `four_answers` or `leaderboard` on a DataFrame or a file; `read_forecasts` shows and corrects how it is read.
"""

from forecastlab.core import tournament
from forecastlab.core.aggregation.methods import (
    AGGREGATORS,
    aggregate,
    geo_mean,
    geo_mean_of_odds,
    hd_trimmed_mean,
    neyman,
    neyman_factor,
    replace_certainties,
    softened_mean,
    trimmed_mean,
)
from forecastlab.core.aggregation.probes import show_working, swap_yes_and_no, sweep_member
from forecastlab.core.aggregation.simulation import CrowdModel, simulate_crowds
from forecastlab.core.calibration.curves import calibration_curve, decompose, isotonic_curve
from forecastlab.core.calibration.gap import gap_test
from forecastlab.core.calibration.recalibration import recalibrate
from forecastlab.core.calibration.verdict import calibration_test, calibration_tests, confidence_factor
from forecastlab.core.checks import InputError
from forecastlab.core.experiments import equally_easy_questions, first_forecasts
from forecastlab.core.forecaster import Forecaster, gamed_scores, simulate_forecaster
from forecastlab.core.options import from_decimal_odds, options_score
from forecastlab.core.rain import rain_forecasts
from forecastlab.core.scores import (
    brier_score,
    expected_brier,
    expected_log,
    implied_probability,
    interval_score,
    log_score,
    subjective_brier,
    subjective_log,
)
from forecastlab.core.tournament import simulate_tournament
from forecastlab.export import html_report
from forecastlab.records.analysis.breakdown import breakdown
from forecastlab.records.analysis.comparison import compare_forecasters
from forecastlab.records.analysis.crowd import crowd_forecasts, score_aggregators
from forecastlab.records.analysis.intake import ReadingWarning
from forecastlab.records.analysis.leaderboard import leaderboard
from forecastlab.records.analysis.likeness import field_like
from forecastlab.records.analysis.moments import forecasts_at
from forecastlab.records.analysis.scoring import question_scores
from forecastlab.records.analysis.skill import luck_test, split_halves
from forecastlab.records.analysis.track_records import mean_scores, track_record
from forecastlab.records.corrections import AmbiguityError, Corrections
from forecastlab.records.examples.public import public_record
from forecastlab.records.examples.simulated import simulated_record
from forecastlab.records.findings.answers import four_answers
from forecastlab.records.reading.reader import read_forecasts
from forecastlab.records.table import ForecastTable

__version__ = "0.3.0"

__all__ = [
    "AGGREGATORS",
    "AmbiguityError",
    "Corrections",
    "CrowdModel",
    "ForecastTable",
    "Forecaster",
    "InputError",
    "ReadingWarning",
    "aggregate",
    "breakdown",
    "brier_score",
    "calibration_curve",
    "calibration_test",
    "calibration_tests",
    "compare_forecasters",
    "confidence_factor",
    "crowd_forecasts",
    "decompose",
    "equally_easy_questions",
    "expected_brier",
    "expected_log",
    "field_like",
    "first_forecasts",
    "forecasts_at",
    "four_answers",
    "from_decimal_odds",
    "gamed_scores",
    "gap_test",
    "geo_mean",
    "geo_mean_of_odds",
    "hd_trimmed_mean",
    "html_report",
    "implied_probability",
    "interval_score",
    "isotonic_curve",
    "leaderboard",
    "log_score",
    "luck_test",
    "mean_scores",
    "neyman",
    "neyman_factor",
    "options_score",
    "public_record",
    "question_scores",
    "rain_forecasts",
    "read_forecasts",
    "recalibrate",
    "replace_certainties",
    "score_aggregators",
    "show_working",
    "simulate_crowds",
    "simulate_forecaster",
    "simulate_tournament",
    "simulated_record",
    "softened_mean",
    "split_halves",
    "subjective_brier",
    "subjective_log",
    "swap_yes_and_no",
    "sweep_member",
    "tournament",
    "track_record",
    "trimmed_mean",
]
