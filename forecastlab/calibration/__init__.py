"""Whether things happen as often as a forecaster says."""

from forecastlab.calibration.confidence import confidence_factor
from forecastlab.calibration.curves import bin_numbers, calibration_curve, forecast_shares, isotonic_curve
from forecastlab.calibration.decomposition import decompose
from forecastlab.calibration.gap import gap_test
from forecastlab.calibration.recalibration import recalibrate
from forecastlab.calibration.verdict import calibration_test, calibration_tests

__all__ = [
    "bin_numbers",
    "calibration_curve",
    "calibration_test",
    "calibration_tests",
    "confidence_factor",
    "decompose",
    "forecast_shares",
    "gap_test",
    "isotonic_curve",
    "recalibrate",
]
