"""Calibrated is not the same as good."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from forecastlab import wording
from forecastlab.calibration import calibration_curve, decompose
from forecastlab.charts.calibration import small_calibration_chart
from forecastlab.rain import BASE_RATE, rain_forecasts
from forecastlab.scores import RULES
from forecastlab.ui.cache import cached
from forecastlab.ui.sections import chart, details, more_settings, stage
from forecastlab.ui.settings import RULE, SEED, Number
from forecastlab.ui.text import finding, note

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
    "Knows how wet each month is.",
    "Also looks at the sky.",
    "Says 0% or 100%, and is right.",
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


def draw_forecasters(curves: dict[str, pd.DataFrame], scores: pd.Series, label: str) -> None:
    with st.grid(2, min_column_width=250):
        for (name, curve), habit in zip(curves.items(), HABITS, strict=True):
            with st.card(f"{name}: {scores[name]:.3f}", caption=habit):
                chart(small_calibration_chart(curve), f"{name}: on the diagonal, {label} score {scores[name]:.3f}")


def view() -> None:
    main, controls = stage()
    with controls:
        insight, rule = INSIGHT(), RULE()
        with more_settings():
            seed = SEED()
    curves, parts = rain(insight, rule, seed)
    label, scores = RULES[rule].label, parts["score"]
    with main:
        finding(
            f"Four calibrated rain forecasters, with {label} scores from {scores.max():.3f} to {scores.min():.3f}.",
            f"No one loses over {wording.score(parts['miscalibration'].max())} to miscalibration. "
            "Being calibrated means that your numbers can be taken at face value, not that you know much.",
        )
        draw_forecasters(curves, scores, label)
        note("Simulated. The closer to the corners a forecaster can go while staying on the line, the better.")
        code = f"forecasts, rained = fl.rain_forecasts({insight}, {DAYS}, {seed})\nfor name, p in forecasts.items():\n"
        code += f"    print(name, fl.decompose(p, rained, {rule!r}))"
        details(METHOD, lambda: parts.reset_index(names="forecaster"), code)
