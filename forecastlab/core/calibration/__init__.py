"""Whether things happen as often as a forecaster says."""

from forecastlab.core.calibration.confidence import confidence_factor
from forecastlab.core.calibration.curves import bin_numbers, calibration_curve, forecast_shares, isotonic_curve
from forecastlab.core.calibration.decomposition import decompose
from forecastlab.core.calibration.gap import gap_test
from forecastlab.core.calibration.recalibration import recalibrate
from forecastlab.core.calibration.verdict import calibration_test, calibration_tests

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
