"""What every possible forecast would score, for one true probability."""

import numpy as np
import plotly.graph_objects as go

from forecastlab.core.checks import Floats
from forecastlab.core.scores import Rule
from forecastlab.scenes import style
from forecastlab.scenes.style import ACTUAL, GAP, IDEAL, NEUTRAL, PROBABILITY_AXIS, SUBJECTIVE, Spec

FORECASTS = np.arange(1, 100) / 100
HOVER = "%{y:.3f} at a forecast of %{x:.0%}"


def sweep_chart(scoring: Rule, truth: float, forecast: float | None = None) -> go.Figure:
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


def outcomes_chart(scoring: Rule, truth: float) -> go.Figure:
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
