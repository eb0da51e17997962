"""The actual score, against the spread of scores that the forecaster's own probabilities predict."""

import math
from typing import NamedTuple

import numpy as np

from forecastlab import wording
from forecastlab.analysis.track_records import TrackRecord
from forecastlab.charts.experiments import Spread
from forecastlab.charts.scores import luck_chart
from forecastlab.findings.track_record import certain_misses
from forecastlab.intervals import SIGNIFICANCE
from forecastlab.scores import RULES
from forecastlab.ui.sections import chart, details
from forecastlab.ui.subjective.many_forecasts import histogram_table, spread
from forecastlab.ui.text import finding, note
from forecastlab.ui.whose_forecasts import Chosen, one_forecaster_view

REPLAYS = 2000
METHOD = f"""
Every outcome is redrawn {REPLAYS:,} times, with the forecast as its true probability, and the forecasts are scored
against each draw. The gap counts as more than luck when the actual score is in the outer {SIGNIFICANCE / 2:.1%} on
either side. This is Spiegelhalter's (1986) test, with simulation in place of its normal approximation, which fails on
few or extreme forecasts. The gap is blind to a steady lean toward yes or no; the Calibration Plots page tests for that
too.
"""


class Luck(NamedTuple):
    actual: float
    subjective: float
    p_value: float
    predicted: Spread
    usual: tuple[float, float]
    misses: str


def luck(record: TrackRecord, rule: str, seed: int) -> Luck:
    test = record.gap_test(rule, REPLAYS, seed)
    low, high = np.quantile(test.predicted, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2])
    histogram = spread(test.predicted, test.subjective)
    return Luck(
        test.actual, test.subjective, test.p_value, histogram, (low, high), certain_misses(record.wrong_certainties)
    )


def view() -> None:
    one_forecaster_view(_show)


def _show(chosen: Chosen, rule: str) -> None:
    label, result = RULES[rule].label, chosen.compute(luck, rule, chosen.seed)
    headline, explanation = _sentences(chosen.name, result, label)
    finding(headline, explanation)
    chart(luck_chart(result.predicted, result.actual, label), f"The scores that luck allows. {headline}")
    note(f"The bars are {REPLAYS:,} simulated replays, in a world where these forecasts are exactly right.")
    code = f"{chosen.code}\nprint(fl.gap_test(p, y, {rule!r}, {REPLAYS}, {chosen.seed}).p_value)"
    details(METHOD, lambda: histogram_table(predicted=result.predicted), code)


def _sentences(name: str, result: Luck, label: str) -> tuple[str, str]:
    if math.isinf(result.actual):
        return f"{name} has an infinite {label} score, which their own forecasts called impossible.", result.misses
    low, high = result.usual
    explanation = (
        f"If their forecasts were exactly right they would average {result.subjective:.3f}, and land between {low:.3f} "
        f"and {high:.3f} in 19 replays out of 20. They scored {result.actual:.3f}."
    )
    gap = wording.score(abs(result.actual - result.subjective))
    if result.p_value >= SIGNIFICANCE:
        return f"{name}: luck can explain the gap of {gap}.", explanation
    side = "worse" if result.actual > result.subjective else "better"
    return f"{name} scored {gap} {side} than they expected, which is more than luck.", explanation
