"""Simulated forecasters side by side: a row each, offset on one pair of axes, which draws far faster than subplots."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecastlab.charts import style
from forecastlab.charts.style import ACTUAL, IDEAL, PROBABILITY_AXIS, SERIES, SUBJECTIVE, Spec
from forecastlab.checks import Floats

ROW_HEIGHT = 88
FILL = 0.84
"""The share of its row that a picture takes."""


class Spread(NamedTuple):
    """A histogram of simulated mean scores, and their exact long-run mean."""

    counts: Floats
    edges: Floats
    exact: float


def score_histograms(actual: Spread, subjective: Spread, rule_label: str) -> go.Figure:
    traces, shapes, labels = [], [], []
    for name, spread, colour, dash in _pair(actual, subjective):
        traces.append(_outline(spread.counts, spread.edges, 0, name, colour, dash))
        shapes.append(style.vertical(spread.exact, colour, dash))
        side = "left" if spread is max(actual, subjective, key=lambda each: each.exact) else "right"
        labels.append(
            style.label(spread.exact, 1, f"{name}<br>{spread.exact:.3f}", yref="paper", yanchor="top", xanchor=side)
        )
    top = 1.25 * max(actual.counts.max(), subjective.counts.max())
    x, y = style.axis(f"Mean {rule_label} score (lower is better)"), style.axis("Runs", range=[0, top])
    return style.figure(traces, x, y, shapes=shapes, annotations=labels)


def score_rows(levels: Mapping[str, tuple[Spread, Spread]], level_name: str, rule_label: str) -> go.Figure:
    traces = []
    for row, pair in enumerate(reversed(list(levels.values()))):
        for name, spread, colour, dash in _pair(*pair):
            heights = 0.8 * FILL * spread.counts / spread.counts.max()
            traces.append(_outline(heights, spread.edges, row, name, colour, dash) | {"showlegend": row == 0})
            exact: Spec = {"showlegend": False, "hovertemplate": "Exact mean %{x:.4f}"}
            traces.append(style.line([spread.exact] * 2, [row, row + FILL], name, colour, width=2, **exact))
    return _rows(traces, list(levels), level_name, style.axis(f"Mean {rule_label} score", nticks=5))


def curve_rows(curves: Mapping[str, pd.DataFrame], level_name: str) -> go.Figure:
    traces = []
    for row, curve in enumerate(reversed(list(curves.values()))):
        forecast, observed = curve["forecast"].to_numpy(), curve["observed"].to_numpy()
        hover = {"customdata": observed, "hovertemplate": "Said %{x:.0%}, happened %{customdata:.0%}<extra></extra>"}
        first = {"showlegend": row == 0}
        traces += [
            style.line(
                [0, 1], [row, row + FILL], "Calibrated", IDEAL, dash="dot", width=1.5, hoverinfo="skip", **first
            ),
            style.points(forecast, row + FILL * observed, "How often it happened", ACTUAL, size=6, **hover, **first),
        ]
    return _rows(traces, list(curves), level_name, style.axis("Forecast", **PROBABILITY_AXIS | {"dtick": 0.5}))


def forecast_rows(shares: Mapping[str, Floats], level_name: str) -> go.Figure:
    tallest = 2.5 / len(next(iter(shares.values())))  # rows share a scale, unless one would overflow it
    traces = [
        _outline(
            FILL * each / max(each.max(), tallest), np.linspace(0, 1, each.size + 1), row, "Forecasts made", SUBJECTIVE
        )
        | {"showlegend": row == 0}
        for row, each in enumerate(reversed(list(shares.values())))
    ]
    return _rows(traces, list(shares), level_name, style.axis("Forecast", **PROBABILITY_AXIS | {"dtick": 0.5}))


def gap_lines(gaps: pd.DataFrame, level_name: str, rule_label: str) -> go.Figure:
    """A line for each column, against the index."""
    traces = [
        style.line(gaps.index.to_numpy(), gaps[name].to_numpy(), name.capitalize(), colour, dash=dash)
        | {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 9}, "hovertemplate": "%{y:+.3f}"}
        for name, (colour, symbol, dash) in zip(gaps.columns, SERIES[2:], strict=False)
    ]
    y = style.axis(f"Actual − subjective {rule_label} score", zeroline=True, zerolinecolor=style.NEUTRAL)
    return style.figure(traces, style.axis(level_name), y, height=340)


def _pair(actual: Spread, subjective: Spread) -> list[tuple[str, Spread, str, str]]:
    return [("Actual", actual, ACTUAL, "solid"), ("Subjective", subjective, SUBJECTIVE, "dot")]


def _outline(heights: Floats, edges: Floats, floor: float, name: str, colour: str, dash: str = "solid") -> Spec:
    y = floor + np.concatenate([[0], np.repeat(heights, 2), [0]])
    fill = {"fill": "toself", "fillcolor": style.faded(colour, 0.45), "hoverinfo": "skip"}
    return style.line(np.repeat(edges, 2), y, name, colour, dash=dash, width=1, **fill)


def _rows(traces: Sequence[Spec], names: Sequence[str], level_name: str, x: Spec) -> go.Figure:
    rows = np.arange(len(names))
    ticks = {"tickvals": rows + FILL / 2, "ticktext": names[::-1], "minor": {"tickvals": rows, "showgrid": True}}
    y = style.axis(level_name, range=[-0.05, len(names)], showgrid=False, **ticks)
    margin = {"l": 8, "r": 12, "t": 56, "b": 8}  # room for a legend of two lines, so that rows line up across charts
    return style.figure(traces, x, y, height=110 + ROW_HEIGHT * len(names), margin=margin)
