"""How the aggregators score over many questions."""

from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecastlab.aggregation.methods import AGGREGATORS
from forecastlab.charts import style

_GREYS = [(style.NEUTRAL, "circle-open", "solid"), (style.NEUTRAL, "x", "dot")]
METHOD_STYLES = dict(zip(AGGREGATORS, cycle(_GREYS + style.SERIES)))


def difference_chart(methods: pd.DataFrame, rule_label: str) -> go.Figure:
    """Each method's score minus the plain mean's, with its interval, best first. Infinite differences are left out."""
    rows = methods[np.isfinite(methods["difference"])].drop(index="mean", errors="ignore").sort_values("difference")
    rows = rows.round(12)  # or an axis of equal scores would magnify their rounding error
    difference, low, high = (rows[name].to_numpy() for name in ("difference", "difference_low", "difference_high"))
    trace = style.points(
        difference,
        rows["label"].tolist(),
        "Difference",
        style.CROWD,
        symbol="diamond",
        size=12,
        error_x=style.whiskers(difference, low, high, style.CROWD),
        hovertemplate="%{y}: %{x:+.4f}<extra></extra>",
    )
    top = {"yref": "paper", "yanchor": "bottom"}
    return style.figure(
        [trace],
        style.axis(f"{rule_label} score minus the mean's", nticks=4, tickangle=0),
        style.axis("", type="category", autorange="reversed"),
        height=110 + 28 * len(rows),
        shapes=[style.vertical(0)],
        annotations=[
            style.label(0, 1, "← better", xref="paper", xanchor="left", **top),
            style.label(1, 1, "worse →", xref="paper", xanchor="right", **top),
        ],
    )


def size_chart(scores: pd.DataFrame, rule_label: str) -> go.Figure:
    """Score against crowd size, from a frame indexed by size and method."""
    sizes = scores.index.unique("size").to_numpy()
    score, low, high = (scores[name].to_numpy().reshape(len(sizes), -1).T for name in ("score", "low", "high"))
    traces = [style.band(sizes, low[0], high[0], "95% interval of the mean", style.NEUTRAL, showlegend=False)]
    for values, (name, (colour, symbol, dash)) in zip(score, METHOD_STYLES.items(), strict=True):
        trace = style.line(sizes, values, AGGREGATORS[name].label, colour, dash=dash, width=2)
        traces.append(trace | {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 8, "color": colour}})
    return style.figure(
        traces,
        style.axis("Members in the crowd (log scale)", type="log", tickvals=sizes, tickangle=0),
        style.axis(f"{rule_label} score (lower is better)", hoverformat=".4f"),
        height=470,
        hovermode="x unified",
    )


def sharing_chart(neyman: pd.DataFrame, now: float, rule_label: str) -> go.Figure:
    """Neyman's score minus the plain mean's, from a frame indexed by the share of evidence that members share."""
    shared = neyman.index.to_numpy()
    difference, low, high = (neyman[name].to_numpy() for name in ("difference", "difference_low", "difference_high"))
    traces = [
        style.band(shared, low, high, "95% interval", style.CROWD),
        style.line([0, 1], [0, 0], "The plain mean", style.NEUTRAL, dash="dash", width=2, hoverinfo="skip"),
        style.line(shared, difference, "Neyman", style.CROWD, hovertemplate="%{x:.0%} shared: %{y:+.4f}"),
    ]
    top = {"yref": "paper", "yanchor": "bottom"}
    return style.figure(
        traces,
        style.axis("Evidence that members share", **style.PROBABILITY_AXIS),
        style.axis(f"{rule_label} score minus the mean's"),
        height=320,
        showlegend=False,
        shapes=[style.vertical(now, style.WINNER, "dot")],
        annotations=[
            style.label(now, 1, "This crowd", xanchor="right" if now > 0.5 else "left", **top),
            style.label(0, 0, "↑ extremizing hurts", xanchor="left", yanchor="bottom"),
            style.label(0, 0, "↓ extremizing helps", xanchor="left", yanchor="top"),
        ],
    )
