"""Reading a score: how easy the questions were, where a pair of scores falls, luck, and gaming."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecastlab.core import wording
from forecastlab.core.experiments import Spread
from forecastlab.core.forecaster import MeanScores
from forecastlab.core.scores import Rule
from forecastlab.scenes import style
from forecastlab.scenes.calibration.charts import named_points
from forecastlab.scenes.style import ACTUAL, GAP, IDEAL, NEUTRAL, PROBABILITY_AXIS, SUBJECTIVE, Spec

FAVOURITE = np.linspace(0.5, 1, 101)


def ease_chart(scoring: Rule, score: float, implied: float | None, with_curve: bool = True) -> go.Figure:
    """A perfect forecaster's score against the favourite's true chance, read off at one score."""
    ideal = scoring.subjective(FAVOURITE)
    ends = slice(None) if with_curve else [0, -1]
    curve = style.line(
        FAVOURITE[ends], ideal[ends], "A perfect forecaster", IDEAL, hovertemplate="%{y:.3f} at %{x:.1%}"
    )
    path = ([0.5, 1], [score, score]) if implied is None else ([0.5, implied, implied], [score, score, 0])
    traces = [
        curve
        if with_curve
        else curve | {"mode": "markers", "marker": {"color": IDEAL, "size": 14}, "cliponaxis": False},
        style.line(*path, f"A score of {score:.3f}", ACTUAL, dash="dash", width=2, hoverinfo="skip"),
    ]
    labels = [
        style.label(0.5, ideal[0], "Coin flips", xanchor="left", yanchor="bottom", xshift=8, yshift=4),
        style.label(1, 0, "Sure<br>things", xanchor="left", yanchor="bottom", xshift=6),
    ]
    if implied is not None:
        traces.append(style.points([implied], [score], "", ACTUAL, size=14, showlegend=False, hoverinfo="skip"))
        labels.append(style.callout(implied, score, f"{implied:.1%}", ACTUAL, across=16, up=24))
    x = style.axis("The favourite's true chance", range=[0.5, 1.08], tickformat=".0%", dtick=0.1)
    y = style.axis(f"Mean {scoring.label} score", range=[0, 1.15 * max(ideal.max(), score)])
    return style.figure(traces, x, y, height=style.HEIGHT, annotations=labels)


def score_map(scores: pd.DataFrame, highlight: str, coin_flip: float, rule_label: str) -> go.Figure:
    """Each forecaster's `score` against their `subjective` one, over what each region means."""
    finite = scores[np.isfinite(scores["score"])]
    top = float(np.max(1.08 * finite["score"].to_numpy(), initial=1.3 * coin_flip))
    edge = np.array([0, coin_flip])
    quiet = {"showlegend": False, "opacity": 0.09}
    hover = "Counted on %{x:.3f}<br>Scored %{y:.3f}"
    traces = [
        style.band(edge, edge, [top, top], "", GAP, **quiet),
        style.band(edge, [0, 0], edge, "", ACTUAL, **quiet),
        style.line(edge, edge, "Got what they counted on", IDEAL, dash="dot", width=2, hoverinfo="skip"),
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
        style.axis(f"{rule_label} score counted on", range=[-0.05 * coin_flip, 1.05 * coin_flip]),
        style.axis(f"{rule_label} score they got", range=[0, top], showgrid=False),
        height=style.HEIGHT + 50,
        annotations=[style.label(x * coin_flip, y * coin_flip, text, **side) for x, y, text, side in regions],
    )


def luck_chart(predicted: Spread, actual: float, rule_label: str) -> go.Figure:
    counts, edges, subjective = predicted
    name = "Scores in the replays"
    traces = [style.bars((edges[:-1] + edges[1:]) / 2, counts, name, style.faded(SUBJECTIVE, 0.65), hoverinfo="skip")]
    marks = [("Counted on", subjective, SUBJECTIVE, "dot")]
    marks += [("Got", actual, ACTUAL, "solid")] if np.isfinite(actual) else []
    reach = [edges[0], edges[-1], *(value for _, value, _, _ in marks)]
    pad = 0.22 * np.ptp(reach)
    highest = max(marks, key=lambda mark: mark[1])[0]
    labels = [
        style.label(
            value,
            1,
            f"{name}<br><b>{value:.3f}</b>",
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
        height=style.HEIGHT,
        showlegend=True,
        bargap=0.05,
        shapes=[style.vertical(value, colour, dash) for _, value, colour, dash in marks],
        annotations=labels,
    )


def gaming_chart(scores: pd.DataFrame, share: float, now: MeanScores | None, rule_label: str) -> go.Figure:
    """`actual` and `subjective` against the `share` of answers that are 50%, with the gap between them shaded."""
    x, actual, subjective = (scores[column].to_numpy() for column in ("share", "actual", "subjective"))
    ends: Spec = {
        "hovertemplate": "%{y:.3f}",
        "mode": "lines" if len(scores) > 1 else "markers",
        "marker": {"size": 14},
    }
    traces = [
        style.band(x, subjective, actual, "Gap", GAP, opacity=0.25),
        style.line(x, actual, "What they get", ACTUAL, **ends),
        style.line(x, subjective, "What they count on", SUBJECTIVE, dash="dash", **ends),
    ]
    labels = []
    if now:
        marks: Spec = {"size": 14, "showlegend": False, "hoverinfo": "skip"}
        traces.append(style.points([share, share], list(now), "", [ACTUAL, SUBJECTIVE], **marks))
        labels.append(
            style.callout(share, max(now), f"Gap: {wording.score(now.gap)}", GAP, across=-20 if share > 0.2 else 20)
        )
    x_axis = style.axis("Share of questions answered with 50%", **PROBABILITY_AXIS)
    y_axis = style.axis(f"Mean {rule_label} score (lower is better)")
    return style.figure(
        traces, x_axis, y_axis, height=style.HEIGHT + 20, shapes=[style.vertical(share)], annotations=labels
    )
