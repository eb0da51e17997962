"""What one person's two-choice answers say about their calibration."""

import pandas as pd

from forecastlab.core.calibration.running import running_verdict
from forecastlab.scenes.workshop import quiz_words as findings
from forecastlab.scenes.workshop.quiz_chart import sureness_chart
from forecastlab.ui.sections import chart
from forecastlab.ui.text import finding, note
from forecastlab.workshop.sureness import sureness_curve, tally


def standing(p: pd.Series, y: pd.Series) -> pd.DataFrame:
    """Draws the verdict and the curve, and gives the curve."""
    finding(*findings.verdict(tally(p, y), running_verdict(p, y)))
    curve = sureness_curve(p, y)
    chart(sureness_chart(curve, height=330), f"Your curve: {findings.curve_in_words(curve)}.")
    note("Each upright line is a 95% interval, which more answers would shorten.")
    return curve
