"""The expected score, the subjective score and their gap, for a single forecast."""

import numpy as np
import pandas as pd
import streamlit as st

from forecastlab import wording
from forecastlab.charts.sweep import Sweep, sweep_chart
from forecastlab.scores import RULES
from forecastlab.ui.assets import asset
from forecastlab.ui.cache import cached
from forecastlab.ui.sections import chart, details, stage
from forecastlab.ui.settings import RULE, Number
from forecastlab.ui.text import finding, note

FORECAST = Number("forecast", "Your forecast", 90, "The chance that you give the event.", 1, 99, 1, "%d%%")
TRUTH = Number("truth", "The true probability", 80, "The chance that the event really has.", 5, 95, 5, "%d%%")
KEYBOARD = asset("subjective/keyboard.html")
METHOD = """
With forecast $p$ and true probability $t$:

| | Brier | Log |
|---|---|---|
| Expected | $t(1-p)^2 + (1-t)p^2$ | $-t \\ln p - (1-t) \\ln(1-p)$ |
| Subjective ($t = p$) | $p - p^2$ | $-p \\ln p - (1-p) \\ln(1-p)$ |
| Gap | $(t-p)(1-2p)$ | $(p-t) \\ln \\frac{p}{1-p}$ |

The idea comes from the Metaculus Journal essay on subjective expected scores. Only the expected score is lowest at the
truth, so the gap is a diagnostic and never a target.
"""


@cached
def sweep(rule: str) -> Sweep:
    forecasts, scoring = np.arange(1, 100) / 100, RULES[rule]
    truths = np.arange(TRUTH.low, TRUTH.high + 1, TRUTH.step) / 100
    expected = {float(truth): scoring.expected(forecasts, truth) for truth in truths}
    return Sweep(forecasts, scoring.subjective(forecasts), expected)


def view() -> None:
    main, controls = stage()
    with controls:
        forecast = FORECAST() / 100
        truth = TRUTH.step * round(TRUTH() / TRUTH.step) / 100
        rule = RULE()
        note(
            "The expected score is what you would average if the event were run many times. The subjective score is "
            "what you think you would average, believing your own forecast. The gap is the first minus the second."
        )
    scoring, curves = RULES[rule], sweep(rule)
    with main:
        headline, explanation = _sentences(forecast, truth, rule)
        finding(headline, explanation)
        chart(sweep_chart(curves, truth, forecast, scoring.label), f"Both scores against the forecast. {headline}")
        note("Press Play to watch the regions move with the truth. The upright grey line is your forecast.")
        st.html(KEYBOARD, unsafe_allow_javascript=True)
        columns = {"forecast": curves.forecasts, "expected": curves.expected[truth], "subjective": curves.subjective}
        code = f"print(fl.expected_{rule}({forecast}, {truth}), fl.subjective_{rule}({forecast}))"
        details(METHOD, lambda: pd.DataFrame(columns).assign(gap=curves.expected[truth] - curves.subjective), code)


def _sentences(forecast: float, truth: float, rule: str) -> tuple[str, str]:
    scoring, p = RULES[rule], np.array(forecast)
    expected, subjective = float(scoring.expected(p, np.array(truth))), float(scoring.subjective(p))
    if forecast == truth:
        region = "is exactly right, so there is no gap"
    elif forecast == 0.5:
        region = "is not right, yet it leaves no gap: 50% never does"
    elif (forecast - 0.5) * (truth - 0.5) < 0:
        region = "is on the wrong side of 50%"
    else:
        region = "is overconfident" if expected > subjective else "is underconfident"
    return (
        f"Saying {forecast:.0%} when the truth is {truth:.0%} {region}.",
        f"You count on a {scoring.label} score of {subjective:.3f} and would really average {expected:.3f}, a gap of "
        f"{wording.score(expected - subjective)}. A score is a penalty for missing what happened, so lower is better.",
    )
