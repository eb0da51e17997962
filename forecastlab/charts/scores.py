"""Reading a score: how easy the questions were, where a pair of scores falls, luck, and gaming."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecastlab.charts import style
from forecastlab.charts.calibration import named_points
from forecastlab.charts.experiments import Spread
from forecastlab.charts.style import ACTUAL, GAP, IDEAL, NEUTRAL, PROBABILITY_AXIS, SUBJECTIVE
from forecastlab.checks import Floats


def ease_chart(favourite: Floats, ideal: Floats, score: float, implied: float | None, rule_label: str) -> go.Figure:
    """An ideal forecaster's score against the favourite's true chance, read off at one score."""
    traces = [style.line(favourite, ideal, "An ideal forecaster", IDEAL, hovertemplate="%{y:.3f} at %{x:.1%}")]
    path = ([0.5, 1], [score, score]) if implied is None else ([0.5, implied, implied], [score, score, 0])
    traces.append(style.line(*path, "This score", ACTUAL, dash="dash", width=2, hoverinfo="skip"))
    labels = []
    if implied is not None:
        traces.append(style.points([implied], [score], "", ACTUAL, size=14, showlegend=False, hoverinfo="skip"))
        labels.append(style.label(implied, score, f"<b>{implied:.1%}</b>", xanchor="left", yanchor="bottom", xshift=6))
    x = style.axis("True chance of the likelier outcome", range=[0.5, 1.06], tickformat=".0%", dtick=0.1)
    y = style.axis(f"Mean {rule_label} score", range=[0, 1.15 * max(ideal.max(), score)])
    return style.figure(traces, x, y, annotations=labels)


def score_map(scores: pd.DataFrame, highlight: str, coin_flip: float, rule_label: str) -> go.Figure:
    """Each forecaster's `score` against their `subjective` one, over what each region means."""
    finite = scores[np.isfinite(scores["score"])]
    top = float(np.max(1.08 * finite["score"].to_numpy(), initial=1.3 * coin_flip))
    edge = np.array([0, coin_flip])
    quiet = {"showlegend": False, "opacity": 0.09}
    hover = "Expected of themselves %{x:.3f}<br>Scored %{y:.3f}"
    traces = [
        style.band(edge, edge, [top, top], "", GAP, **quiet),
        style.band(edge, [0, 0], edge, "", ACTUAL, **quiet),
        style.line(edge, edge, "Scored as expected", IDEAL, dash="dot", width=2, hoverinfo="skip"),
        style.line(edge, [coin_flip] * 2, "Always saying 50%", NEUTRAL, dash="dash", width=2, hoverinfo="skip"),
        *named_points(finite, "subjective", "score", (coin_flip, top), hover, highlight),
    ]
    left, right = {"xanchor": "left", "align": "left"}, {"xanchor": "right", "align": "right"}
    regions = [
        (0.01, 1.15, "<b>Overconfident</b><br>harder than<br>they thought", left),
        (0.99, 0.22, "<b>Underconfident</b><br>easier than<br>they thought", right),
        (0.01, 0.42, "<b>Easy questions</b><br>skill unknown", left),
        (0.99, 1.17, "<b>Hard questions</b><br>or hugging 50%", right),
    ]
    return style.figure(
        traces,
        style.axis(f"Subjective {rule_label} score", range=[-0.05 * coin_flip, 1.05 * coin_flip]),
        style.axis(f"Actual {rule_label} score", range=[0, top], showgrid=False),
        height=500,
        annotations=[style.label(x * coin_flip, y * coin_flip, text, **side) for x, y, text, side in regions],
    )


def luck_chart(predicted: Spread, actual: float, rule_label: str) -> go.Figure:
    counts, edges, subjective = predicted
    name = "Scores their own forecasts predict"
    traces = [style.bars((edges[:-1] + edges[1:]) / 2, counts, name, style.faded(SUBJECTIVE, 0.65), hoverinfo="skip")]
    marks = [("Subjective", subjective, SUBJECTIVE, "dot")]
    marks += [("Actual", actual, ACTUAL, "solid")] if np.isfinite(actual) else []
    reach = [edges[0], edges[-1], *(value for _, value, _, _ in marks)]
    pad = 0.22 * np.ptp(reach)
    highest = max(marks, key=lambda mark: mark[1])[0]
    labels = [
        style.label(
            value,
            1,
            f"{name}<br>{value:.3f}",
            yref="paper",
            yanchor="top",
            xanchor="left" if name == highest else "right",
        )
        for name, value, _, _ in marks
    ]
    return style.figure(
        traces,
        style.axis(f"Mean {rule_label} score (lower is better)", range=[min(reach) - pad, max(reach) + pad]),
        style.axis("Replays", range=[0, 1.25 * counts.max()]),
        showlegend=True,
        bargap=0.05,
        shapes=[style.vertical(value, colour, dash) for _, value, colour, dash in marks],
        annotations=labels,
    )


def gaming_chart(scores: pd.DataFrame, share: float, now: tuple[float, float], rule_label: str) -> go.Figure:
    """`actual` and `subjective` against the `share` of answers that are 50%, with the gap between them shaded."""
    x, actual, subjective = (scores[column].to_numpy() for column in ("share", "actual", "subjective"))
    traces = [
        style.band(x, subjective, actual, "Gap", GAP, opacity=0.25),
        style.line(x, actual, "Actual", ACTUAL, hovertemplate="%{y:.3f}"),
        style.line(x, subjective, "Subjective", SUBJECTIVE, dash="dash", hovertemplate="%{y:.3f}"),
        style.points([share, share], list(now), "", [ACTUAL, SUBJECTIVE], size=14, showlegend=False, hoverinfo="skip"),
    ]
    x_axis = style.axis("Share of questions answered with 50%", **PROBABILITY_AXIS)
    return style.figure(traces, x_axis, style.axis(f"Mean {rule_label} score"), shapes=[style.vertical(share)])
