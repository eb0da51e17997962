"""Forecast the rain and pay for it, day by day. On request, the score that you counted on, and the gap."""

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats
from forecastlab.core.scores import RULES, Rule
from forecastlab.core.wording import score
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle, Place
from forecastlab.scenes.scene import Details, Fold, Scene, ToTry, View
from forecastlab.scenes.settings import RULE, SEED, Number, Toggle, Values, next_seed
from forecastlab.scenes.style import ACTUAL, GAP, IDEAL, NEUTRAL, PROBABILITY_AXIS, SUBJECTIVE, Figure, Spec

FORECAST = Number("forecast", "Your forecast", 90, None, 1, 99, 1, "%d%%")
TRUTH = Number("truth", "The true chance of rain", 80, None, 1, 99, 1, "%d%%")
DAYS = Number("rain_days", "Days gone by", 0, None, 0, 1000, 1)
DAY_STOPS = [*range(20), *range(20, 50, 3), *range(50, 200, 15), *range(200, 1001, 100)]
DAYS_IN_SIGHT = 20
COUNTED_ON = Toggle(
    "counted_on", "Show the score that you count on", False, "What you average if your forecast is right."
)
TO_TRY: dict[str, Values] = {
    "What if you say exactly the truth?": {FORECAST: 80, TRUTH: 80},
    "What if you play safe with 60%?": {FORECAST: 60, TRUTH: 80},
}
METHOD = """
Each day is wet with the true probability $t$, whatever came before. With forecast $p$, the long-run averages are:

| | Brier | Log |
|---|---|---|
| Expected | $t(1-p)^2 + (1-t)p^2$ | $-t \\ln p - (1-t) \\ln(1-p)$ |
| Subjective, or counted on ($t = p$) | $p - p^2$ | $-p \\ln p - (1-p) \\ln(1-p)$ |
| Gap | $(t-p)(1-2p)$ | $(p-t) \\ln \\frac{p}{1-p}$ |

The idea comes from the Metaculus Journal essay on subjective expected scores. Only the expected score is lowest at the
truth, so the gap is a diagnostic and never a target.
"""
FORECASTS = np.arange(1, 100) / 100
HOVER = "%{y:.3f} at a forecast of %{x:.0%}"


def scene(given: Given) -> Scene:
    rule, p, truth, days, seed = given[RULE], given[FORECAST] / 100, given[TRUTH] / 100, given[DAYS], given[SEED]
    scoring = RULES[rule]
    expected, subjective = scoring.expected(FORECASTS, np.array(truth)), scoring.subjective(FORECASTS)
    curves = {"forecast": FORECASTS, "expected": expected, "subjective": subjective, "gap": expected - subjective}
    finding, figure = in_the_long_run(scoring, p, truth, given[COUNTED_ON]), sweep_chart(scoring, truth, p)
    code = f"print(fl.expected_{rule}({p}, {truth}), fl.subjective_{rule}({p}), fl.subjective_{rule}({truth}))"
    if given[COUNTED_ON]:
        figure = with_counted_on(figure, scoring, truth)
    if days:
        rained = (np.random.default_rng(seed).random(days) < truth).astype(float)
        paid = scoring.actual(np.array(p), rained)
        finding = day_by_day(rained, paid, expected[given[FORECAST] - 1])
        figure = with_days(figure, p, rained, paid.mean())
        code = f"import numpy as np\n\nrained = np.random.default_rng({seed}).random({days}) < {truth}\n"
        code += f"paid = fl.{rule}_score({p}, rained)\nprint(paid[-1], paid.mean(), fl.expected_{rule}({p}, {truth}))"

    def on_the_curve(percent: int) -> Place:
        return percent / 100, expected[percent - 1]

    return Scene(
        f"Drag your forecast of rain, then play the days. Each costs you a penalty, the {score_name(rule)}.",
        finding,
        figure,
        "The days are simulated. The curve is exact: it is your expected score for each forecast that you could give.",
        Details(METHOD, lambda: pd.DataFrame(curves), code),
        [
            Handle.of(FORECAST, given, place=on_the_curve),
            Handle.of(TRUTH, given, place=lambda percent: (percent / 100, 0.78 * _top(scoring)), colour=IDEAL),
            Handle.of(DAYS, given, DAY_STOPS, seconds=14, again=next_seed(seed)),
        ],
    )


def in_the_long_run(scoring: Rule, forecast: float, truth: float, with_hope: bool) -> Finding:
    p, t = np.array(forecast), np.array(truth)
    expected, subjective = float(scoring.expected(p, t)), float(scoring.subjective(p))
    if forecast == truth:
        region = "is exactly right"
    elif forecast == 0.5:
        region = "is only a shrug"
    elif (forecast - 0.5) * (truth - 0.5) < 0:
        region = "is on the wrong side of 50%"
    else:
        region = "is overconfident" if expected > subjective else "is underconfident"
    hope = f"count on {score(subjective)}, and " if with_hope else ""
    return Finding(
        f"Saying {forecast:.0%} when the truth is {truth:.0%} {region}.",
        f"You {hope}would average {score(expected)} a day. The lowest average, {score(float(scoring.subjective(t)))}, "
        f"comes from saying {truth:.0%}.",
    )


def day_by_day(rained: Floats, paid: Floats, expected: float) -> Finding:
    return Finding(
        f"Day {rained.size:,} is {'wet' if rained[-1] else 'dry'}, and your forecast costs you {score(paid[-1])}.",
        f"Your average so far is {score(paid.mean())}. In the long run it settles on the curve, at {score(expected)}.",
    )


def sweep_chart(scoring: Rule, truth: float, forecast: float | None = None) -> Figure:
    """The long-run penalty of every forecast, with its lowest point and the reader's own `forecast` marked."""
    expected, top = scoring.expected(FORECASTS, np.array(truth)).round(4), _top(scoring)
    lowest = round(float(scoring.subjective(np.array(truth))), 4)
    traces = [
        style.line(FORECASTS, expected, "Long-run average", ACTUAL, hovertemplate=HOVER),
        style.points([truth], [lowest], "Lowest", IDEAL, symbol="star", size=18, hoverinfo="skip"),
    ]
    side: Spec = {"xanchor": "right", "xshift": -16} if truth > 0.5 else {"xanchor": "left", "xshift": 16}
    labels = [style.label(truth, 0.78 * top, f"<b>True chance: {truth:.0%}</b>", **side)]
    if forecast is not None:
        height = min(float(scoring.expected(np.array(forecast), np.array(truth))), top)
        words = f"<b>You say {forecast:.0%}</b>"
        labels.append(
            style.label(forecast, height, words, yshift=-28, **_kept_inside(forecast), **style.chip(SUBJECTIVE))
        )
    return style.figure(
        traces,
        style.axis("The chance of rain that you give", **PROBABILITY_AXIS),
        style.axis("Average penalty (lower is better)", range=[-0.08 * top, top]),
        showlegend=False,
        shapes=[style.vertical(truth, IDEAL, "dot") | {"yref": "y", "y0": lowest, "y1": 0.78 * top}],
        annotations=labels[::-1],
    )


def with_counted_on(drawn: Figure, scoring: Rule, truth: float) -> Figure:
    """Adds the subjective score. The gap closes where the two curves meet: at the truth, and at 50%."""
    subjective, expected = scoring.subjective(FORECASTS).round(4), drawn["data"][0]["y"]
    meetings = np.array([0.5, truth])
    traces = [
        style.band(FORECASTS, subjective, expected, "Gap", GAP, opacity=0.2),
        style.line(FORECASTS, subjective, "Counted on", SUBJECTIVE, dash="dash", hovertemplate=HOVER),
        style.points(meetings, scoring.subjective(meetings), "No gap", GAP, symbol="diamond", hoverinfo="name"),
    ]
    far, inward = (0.09, "left") if truth >= 0.5 else (0.91, "right")
    hope = float(scoring.subjective(np.array(far)))
    labels = [
        style.label(far, hope, "Counted on", xanchor=inward, yshift=-12),
        style.label(far, hope, "Gap", yshift=40),
    ]
    return style.changed(drawn, traces, labels=labels)


def with_days(drawn: Figure, forecast: float, rained: Floats, average: float) -> Figure:
    """Adds the latest days' weather above the chart, and the average paid so far."""
    latest, top = rained[-DAYS_IN_SIGHT:].astype(bool), drawn["layout"]["yaxis"]["range"][1]
    x, quiet = (np.arange(latest.size) + 0.5) / DAYS_IN_SIGHT, {"hoverinfo": "name", "cliponaxis": False}
    traces = [
        style.points(x[days], np.full(days.sum(), 0.95 * top), name, colour, symbol=symbol, size=11, **quiet)
        for days, name, colour, symbol in [
            (latest, "Wet", ACTUAL, "triangle-down"),
            (~latest, "Dry", NEUTRAL, "circle"),
        ]
    ]
    height, wet = min(average, 0.9 * top), int(rained.sum())
    traces.append(
        style.points([forecast], [height], "Your average so far", GAP, symbol="diamond-wide", size=24, **quiet)
    )
    labels = [
        style.above(0, f"▼ {wet:,} wet, ● {rained.size - wet:,} dry", xanchor="left"),
        style.label(forecast, height, f"So far: {score(average)}", yshift=26, **_kept_inside(forecast)),
    ]
    return style.changed(drawn, traces, labels=labels)


def outcomes_chart(scoring: Rule, truth: float) -> Figure:
    """The score of every forecast on a wet day and on a dry one, before the two are averaged."""
    days = [(1, f"If it rains ({truth:.0%} of days)", ACTUAL, "solid"), (0, "If it stays dry", NEUTRAL, "dash")]
    traces = [
        style.line(FORECASTS, scoring.actual(FORECASTS, np.array(rained)), name, colour, dash=dash, hovertemplate=HOVER)
        for rained, name, colour, dash in days
    ]
    y = style.axis("Penalty (lower is better)")
    return style.figure(traces, style.axis("The chance of rain that you give", **PROBABILITY_AXIS), y)


def _top(scoring: Rule) -> float:
    return 3.2 * scoring.coin_flip


def _kept_inside(x: float) -> Spec:
    return {"xanchor": "left" if x < 0.15 else "right" if x > 0.85 else "center", "xshift": 10 * (x > 0.85)}


VIEW = View("One forecast", "What does one forecast score?", scene, [COUNTED_ON, ToTry(TO_TRY), Fold([RULE, SEED])])
