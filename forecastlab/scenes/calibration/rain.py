"""Calibrated is not the same as good."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.calibration import calibration_curve, decompose
from forecastlab.core.rain import BASE_RATE, rain_forecasts
from forecastlab.scenes import style
from forecastlab.scenes.calibration.words import calibrated_yet_unequal
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Fold, Scene, ToTry, View
from forecastlab.scenes.settings import RULE, SEED, Number
from forecastlab.scenes.style import ACTUAL, IDEAL, NEUTRAL, Figure, Spec
from forecastlab.scenes.work import cached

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


def scene(given: Given) -> Scene:
    insight, rule, seed = given[INSIGHT], given[RULE], given[SEED]
    curves, parts = rain(insight, rule, seed)
    code = f"forecasts, rained = fl.rain_forecasts({insight}, {DAYS}, {seed})\nfor name, p in forecasts.items():\n"
    code += f"    print(name, fl.decompose(p, rained, {rule!r}).score)"
    return Scene(
        f"Four made-up forecasters give the chance of rain on {DAYS:,} days. All four are calibrated: their dots sit "
        "on the dotted line. Are they equally good?",
        calibrated_yet_unequal(parts, rule),
        rain_chart(curves, parts["score"]),
        "Simulated. The closer to the corners a forecaster can go while staying on the line, the better.",
        Details(METHOD, lambda: parts.reset_index(names="forecaster"), code),
    )


def rain_chart(curves: Mapping[str, pd.DataFrame], scores: pd.Series) -> Figure:
    """A row a forecaster would hide that all are on the diagonal, so each has a square of their own."""
    traces, squares, labels = [], [], []
    for index, ((name, curve), habit) in enumerate(zip(curves.items(), HABITS, strict=True)):
        left, floor = 1.35 * (index % 2), -1.45 * (index // 2)
        said, happened, count = curve[["forecast", "observed", "count"]].to_numpy().T
        hover: Spec = {"hovertext": [f"Said {p:.0%}, rained {y:.0%}" for p, y in zip(said, happened, strict=True)]}
        size = 6 + 16 * np.sqrt(count / count.sum())
        traces += [
            style.line([left, left + 1], [floor, floor + 1], "", IDEAL, dash="dot", width=2, hoverinfo="skip"),
            style.points(left + said, floor + happened, name, ACTUAL, size=size, hoverinfo="text", **hover),
        ]
        squares.append(style.box(left, left + 1, floor, floor + 1, fillcolor=style.faded(NEUTRAL, 0.1)))
        labels.append(
            style.label(left + 0.5, floor + 1, f"<b>{name}: {scores[name]:.3f}</b><br>{habit}", yanchor="bottom")
        )
    bare: Spec = {"showticklabels": False, "showgrid": False}
    x = style.axis("Forecast, 0% to 100%", range=[-0.15, 2.5], **bare)
    y = style.axis("How often it rained", range=[-1.55, 1.35], **bare)
    return style.figure(traces, x, y, height=420, shapes=squares, annotations=labels, showlegend=False)


VIEW = View(
    "Calibrated or good?",
    "Is that enough to be good?",
    scene,
    [
        INSIGHT,
        RULE,
        ToTry({"What if the sky tells nothing?": {INSIGHT: 0.0}, "What if it tells nearly all?": {INSIGHT: 4.0}}),
        Fold([SEED]),
    ],
)
