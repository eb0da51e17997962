"""The expected score, the subjective score and their gap, for a single forecast."""

import numpy as np
import pandas as pd

from forecastlab.core.scores import RULES
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes.subjective import words as score_meaning
from forecastlab.scenes.subjective.sweep_chart import FORECASTS, sweep_chart
from forecastlab.ui.frame import Scene, caption, set_up, things_to_try
from forecastlab.ui.player import play
from forecastlab.ui.sections import details, stage
from forecastlab.ui.settings import RULE, Number, Values

FORECAST = Number("forecast", "Your forecast", 90, "The chance that you give to rain.", 1, 99, 1, "%d%%")
TRUTH = Number("truth", "The true chance of rain", 80, None, 1, 99, 1, "%d%%")
TO_TRY: dict[str, Values] = {
    "What if you say exactly the truth?": {FORECAST: 80, TRUTH: 80},
    "What if you play safe with 60%?": {FORECAST: 60, TRUTH: 80},
}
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


def scene(forecast: int, rule: str, truth: int) -> Scene:
    finding = score_meaning.one_forecast(forecast / 100, truth / 100, rule)
    return Scene(finding, sweep_chart(RULES[rule], truth / 100, forecast / 100))


def view() -> None:
    main, controls = stage()
    with controls:
        forecast, rule = FORECAST(), RULE()
        things_to_try(TO_TRY)
    scoring, p, truth = RULES[rule], forecast / 100, TRUTH.value / 100
    with main:
        wet, dry = scoring.actual(np.array(p), np.array([1.0, 0.0]))
        set_up(
            f"You forecast rain at {forecast}%. Afterwards you pay a penalty, the {score_name(rule)}: {wet:.2f} if it "
            f"rains, and {dry:.2f} if it stays dry. Suppose that we know the true chance. How will you do over many "
            "such days?"
        )
        play(TRUTH, range(2, 99, 2), scene, forecast, rule)
        caption("The solid line is your expected score, and the dashed one your subjective score.")
        expected, subjective = scoring.expected(FORECASTS, np.array(truth)), scoring.subjective(FORECASTS)
        curves = {"forecast": FORECASTS, "expected": expected, "subjective": subjective, "gap": expected - subjective}
        code = f"print(fl.subjective_{rule}({p}), fl.expected_{rule}({p}, {truth}), fl.subjective_{rule}({truth}))"
        details(METHOD, lambda: pd.DataFrame(curves), code)
