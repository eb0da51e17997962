"""What one person's answers say about their calibration."""

import pandas as pd

from forecastlab.core.calibration.verdict import running_verdict
from forecastlab.scenes.workshop import quiz_choices, quiz_ranges
from forecastlab.ui.saving import savable_chart
from forecastlab.ui.text import finding, note, takeaway
from forecastlab.workshop.sureness import sureness_curve, tally


def standing(p: pd.Series, y: pd.Series) -> pd.DataFrame:
    """Draws the verdict and the curve, and gives the curve."""
    finding(*(said := quiz_choices.verdict(tally(p, y), running_verdict(p, y))))
    curve = sureness_curve(p, y)
    alt = f"Your curve: {quiz_choices.curve_in_words(curve)}."
    savable_chart(said, quiz_choices.sureness_chart(curve, height=330), alt, "save")
    note("Each upright line is a 95% interval, which more answers would shorten.")
    return curve


def range_standing(ranges: pd.DataFrame, lesson: float) -> None:
    """`lesson` is where in their index it was first taken, or NaN. From then on, the later ranges are judged."""
    before, since = ranges[ranges.index < lesson], ranges[ranges.index > lesson]
    is_compared = min(len(before), len(since)) > 0
    verdict = quiz_ranges.own_verdict(judged := since if is_compared else ranges)
    finding(verdict.headline, f"{'Since the lesson' if is_compared else 'In all'}, {verdict.explanation}")
    if is_compared:
        takeaway(" ".join(quiz_ranges.own_change(before, since)))
    alt = f"Your ranges against the truth. {verdict.explanation}"
    savable_chart(verdict, quiz_ranges.ranges_chart(judged, height=330), alt, "save_ranges")
