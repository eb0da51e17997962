"""The expected score, the subjective score and their gap, for a single forecast."""

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats
from forecastlab.core.scores import RULES, Rule
from forecastlab.core.wording import score
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Scene, ToTry, View
from forecastlab.scenes.settings import RULE, Number, Values
from forecastlab.scenes.style import ACTUAL, GAP, IDEAL, NEUTRAL, PROBABILITY_AXIS, SUBJECTIVE, Figure, Spec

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
FORECASTS = np.arange(1, 100) / 100
HOVER = "%{y:.3f} at a forecast of %{x:.0%}"


def scene(given: Given) -> Scene:
    rule, p, truth = given[RULE], given[FORECAST] / 100, given[TRUTH] / 100
    scoring = RULES[rule]
    wet, dry = scoring.actual(np.array(p), np.array([1.0, 0.0]))
    expected, subjective = scoring.expected(FORECASTS, np.array(truth)), scoring.subjective(FORECASTS)
    curves = {"forecast": FORECASTS, "expected": expected, "subjective": subjective, "gap": expected - subjective}
    code = f"print(fl.subjective_{rule}({p}), fl.expected_{rule}({p}, {truth}), fl.subjective_{rule}({truth}))"
    return Scene(
        f"You forecast rain at {p:.0%}. Afterwards you pay a penalty, the {score_name(rule)}: {wet:.2f} if it rains, "
        f"and {dry:.2f} if it stays dry. Suppose that we know the true chance. How will you do over many such days?",
        one_forecast(p, truth, rule),
        sweep_chart(scoring, truth, p),
        "The solid line is your expected score, and the dashed one your subjective score.",
        Details(METHOD, lambda: pd.DataFrame(curves), code),
        [Handle.of(TRUTH, given, range(2, 99, 2), seconds=9)],
    )


def one_forecast(forecast: float, truth: float, rule: str) -> Finding:
    scoring, p, t = RULES[rule], np.array(forecast), np.array(truth)
    expected, subjective = float(scoring.expected(p, t)), float(scoring.subjective(p))
    if forecast == truth:
        region = "is exactly right"
    elif forecast == 0.5:
        region = "is off, but costs just what you thought"
    elif (forecast - 0.5) * (truth - 0.5) < 0:
        region = "is on the wrong side of 50%"
    else:
        region = "is overconfident" if expected > subjective else "is underconfident"
    return Finding(
        f"Saying {forecast:.0%} when the truth is {truth:.0%} {region}.",
        f"You count on a penalty of {score(subjective)} and would really average {score(expected)}. The lowest "
        f"average, {score(float(scoring.subjective(t)))}, comes from saying {truth:.0%}.",
    )


def sweep_chart(scoring: Rule, truth: float, forecast: float | None = None) -> Figure:
    """The expected and subjective scores and their gap, with the lowest point and the reader's `forecast` marked."""

    def expected(p: Floats | float) -> Floats:
        return scoring.expected(np.asarray(p), np.array(truth)).round(4)

    subjective, top = scoring.subjective(FORECASTS).round(4), 3.4 * scoring.coin_flip
    lowest = float(expected(truth))
    traces = [
        style.line(FORECASTS, expected(FORECASTS), "Real average", ACTUAL, hovertemplate=HOVER),
        style.line(FORECASTS, subjective, "Counted on", SUBJECTIVE, dash="dash", hovertemplate=HOVER),
        style.line(FORECASTS, expected(FORECASTS) - subjective, "Gap", GAP, dash="dot", width=2, hovertemplate=HOVER),
        style.points([0.5, truth], [0, 0], "No gap", GAP, symbol="diamond", size=10, hoverinfo="name"),
        style.points([truth], [lowest], "Lowest", IDEAL, symbol="star", size=18, showlegend=False, hoverinfo="skip"),
    ]
    shapes, labels = _regions(truth)
    away = -10 if (truth <= forecast if forecast else truth > 0.5) else 10
    away = away if 0.2 < truth < 0.9 else -10 if truth > 0.5 else 10
    labels.append(style.callout(truth, lowest, f"Lowest: say {truth:.0%}", IDEAL, across=away, up=44))
    if forecast is not None:
        ends = [float(scoring.subjective(np.array(forecast))), min(float(expected(forecast)), top)]
        you: Spec = {"mode": "lines+markers", "showlegend": False, "hoverinfo": "skip", "cliponaxis": False}
        traces.append(
            style.line([forecast] * 2, ends, "You", GAP, marker={"color": [SUBJECTIVE, ACTUAL], "size": 11}, **you)
        )
        shapes.append(style.vertical(forecast, style.faded(NEUTRAL, 0.6), "solid") | {"layer": "below"})
        side = "right" if forecast > 0.5 else "left"
        labels.append(
            style.label(forecast, 0, f"<b>You: {forecast:.0%}</b>", yref="paper", yanchor="bottom", xanchor=side)
        )
    return style.figure(
        traces,
        style.axis("The forecast you give", **PROBABILITY_AXIS),
        style.axis(
            f"{scoring.label} score (lower is better)", range=[-0.2 * top, top], zeroline=True, zerolinecolor=NEUTRAL
        ),
        height=style.HEIGHT + 20,
        shapes=shapes,
        annotations=labels,
    )


def outcomes_chart(scoring: Rule, truth: float) -> Figure:
    """The score of every forecast on a wet day and on a dry one, before the two are averaged."""
    days = [(1, f"If it rains ({truth:.0%} of days)", ACTUAL, "solid"), (0, "If it stays dry", NEUTRAL, "dash")]
    traces = [
        style.line(FORECASTS, scoring.actual(FORECASTS, np.array(rained)), name, colour, dash=dash, hovertemplate=HOVER)
        for rained, name, colour, dash in days
    ]
    y = style.axis(f"{scoring.label} score (lower is better)")
    return style.figure(traces, style.axis("The forecast you give", **PROBABILITY_AXIS), y)


def _regions(truth: float) -> tuple[list[Spec], list[Spec]]:
    """A tint and a name for each kind of wrong forecast."""
    near, far = (1, 0) if truth >= 0.5 else (0, 1)
    regions = [
        (far, 0.5, "Wrong side<br>of 50%", NEUTRAL),
        (0.5, truth, "Under-<br>confident", ACTUAL),
        (truth, near, "Over-<br>confident", GAP),
    ]
    if truth == 0.5:  # no side is wrong and nothing is too timid
        regions = [(0, 1, "Overconfident", GAP)]
    shapes = [
        style.box(start, end, 0, 1, yref="paper", fillcolor=style.faded(colour, 0.11))
        for start, end, _, colour in regions
    ]
    labels = [
        style.label((start + end) / 2, 1, name, yref="paper", yanchor="top")
        for start, end, name, _ in regions
        if abs(end - start) > 0.12
    ]
    return shapes, labels


VIEW = View("One forecast", "What does one forecast score?", scene, [FORECAST, RULE, ToTry(TO_TRY)])
