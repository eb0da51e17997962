"""Actual against subjective score, for the simulated forecaster and everyone in the data set."""

import math

import pandas as pd

from forecastlab.analysis.track_records import mean_scores
from forecastlab.charts.scores import score_map
from forecastlab.intervals import SIGNIFICANCE
from forecastlab.scores import RULES
from forecastlab.ui.sections import chart, details
from forecastlab.ui.subjective.luck import Luck, luck
from forecastlab.ui.subjective.many_forecasts import gap_sentence
from forecastlab.ui.text import finding, note
from forecastlab.ui.whose_forecasts import Chosen, one_forecaster_view, plotted_forecasters

METHOD = """
Each point is one forecaster's mean actual score against their mean subjective score. Calibrated forecasters lie along
the diagonal, give or take luck. The regions are matters of degree, and follow the conclusions of the Metaculus Journal
essay on subjective expected scores. The sentence calls a gap real only when redrawing the outcomes from the
forecaster's own probabilities rarely gives one as large.
"""


def view() -> None:
    one_forecaster_view(_show)


def _show(chosen: Chosen, rule: str) -> None:
    scoring, result = RULES[rule], chosen.compute(luck, rule, chosen.seed)
    headline = gap_sentence(result.actual, result.subjective, scoring.label, chosen.name)
    finding(headline, _reading(result, scoring.coin_flip))
    others = plotted_forecasters(chosen.dataset, chosen.dataset.compute(mean_scores, rule))
    own = pd.DataFrame([[chosen.name, result.actual, result.subjective]], columns=others.columns)
    scores = pd.concat([own, others[others["forecaster"] != chosen.name]], ignore_index=True)
    chart(score_map(scores, chosen.name, scoring.coin_flip, scoring.label), f"A map of both scores. {headline}")
    note("Each dot is a forecaster in the data set. The subjective score is what their forecasts led them to expect.")
    code = f"{chosen.code}\nprint(fl.{rule}_score(p, y).mean(), fl.subjective_{rule}(p).mean())"
    details(METHOD, lambda: scores, code)


def _reading(result: Luck, coin_flip: float) -> str:
    if math.isinf(result.actual):
        return result.misses
    if result.p_value < SIGNIFICANCE:
        fault = "overconfidence" if result.actual > result.subjective else "underconfidence"
        return f"That gap is more than luck. It points to {fault} or a steady lean; Calibration Plots tells which."
    if result.subjective < 0.5 * coin_flip:
        reading = "low, so the questions were easy, and skill is hard to judge"
    elif result.subjective < 0.8 * coin_flip:
        reading = "middling, as on a mix of easy and hard questions"
    else:
        reading = "high: hard questions, a poor forecaster, or one who hugs 50%"
    return f"A gap of this size could be luck. The scores are {reading}."
