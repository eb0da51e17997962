"""Calibrated is not the same as good."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from forecastlab.core.calibration import calibration_curve, decompose
from forecastlab.core.rain import BASE_RATE, rain_forecasts
from forecastlab.scenes.calibration.charts import small_calibration_chart
from forecastlab.scenes.calibration.words import calibrated_yet_unequal
from forecastlab.server.cache import cached
from forecastlab.ui.frame import caption, draw, say, set_up, things_to_try
from forecastlab.ui.sections import details, more_settings, stage
from forecastlab.ui.settings import RULE, SEED, Number

INSIGHT = Number(
    "insight",
    "What the informed forecaster knows",
    1.5,
    "How clearly the morning sky tells a wet day from a dry one. At 0 it tells nothing.",
    0.0,
    4.0,
    0.25,
)
DAYS = 7200
HABITS = (
    f"Says {BASE_RATE:.0%} every day.",
    "Knows the wet months.",
    "Also looks at the sky.",
    "Is sure, and right.",
)
METHOD = f"""
{DAYS:,} simulated days, with a chance of rain that follows the month. The informed forecaster also sees a noisy signal
and applies Bayes' rule. Each gives the true chance of rain *given what they know*, so each is calibrated by
construction; what differs is discrimination. The example follows a footnote in the Metaculus Journal essay on
subjective expected scores.
"""


class Rain(NamedTuple):
    curves: dict[str, pd.DataFrame]
    parts: pd.DataFrame


@cached
def rain(insight: float, rule: str, seed: int) -> Rain:
    forecasts, rained = rain_forecasts(insight, DAYS, seed)
    curves = {name: calibration_curve(p, rained) for name, p in forecasts.items()}
    return Rain(curves, pd.DataFrame([decompose(p, rained, rule) for p in forecasts.values()], list(forecasts)))


def view() -> None:
    main, controls = stage()
    with controls:
        insight, rule = INSIGHT(), RULE()
        things_to_try(
            {"What if the sky tells nothing?": {INSIGHT: 0.0}, "What if it tells nearly all?": {INSIGHT: 4.0}}
        )
        with more_settings():
            seed = SEED()
    curves, parts = rain(insight, rule, seed)
    scores = parts["score"]
    with main:
        set_up(
            f"Four made-up forecasters give the chance of rain on {DAYS:,} days. All four are calibrated: their dots "
            "sit on the dotted line. Are they equally good?"
        )
        say(calibrated_yet_unequal(parts, rule))
        with st.grid(4, min_column_width=165):
            for (name, curve), habit in zip(curves.items(), HABITS, strict=True):
                with st.card(f"{name}: {scores[name]:.3f}", caption=habit):
                    draw(small_calibration_chart(curve), f"{name}: on the diagonal, with a score of {scores[name]:.3f}")
        caption("Simulated. The closer to the corners a forecaster can go while staying on the line, the better.")
        code = f"forecasts, rained = fl.rain_forecasts({insight}, {DAYS}, {seed})\nfor name, p in forecasts.items():\n"
        code += f"    print(name, fl.decompose(p, rained, {rule!r}).score)"
        details(METHOD, lambda: parts.reset_index(names="forecaster"), code)
