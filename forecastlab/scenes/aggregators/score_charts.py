"""How the aggregators score over many questions."""

from itertools import cycle

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.methods import AGGREGATORS
from forecastlab.scenes import style
from forecastlab.scenes.style import Figure

_GREYS = [(style.NEUTRAL, "circle-open", "solid"), (style.NEUTRAL, "x", "dot")]
METHOD_STYLES = dict(zip(AGGREGATORS, cycle(_GREYS + style.SERIES)))


def difference_chart(methods: pd.DataFrame, rule_label: str) -> Figure:
    """Each method's score minus the plain mean's, with its interval, best first. Infinite differences are left out."""
    rows = methods[np.isfinite(methods["difference"])].drop(index="mean", errors="ignore").sort_values("difference")
    rows = rows.round(12)  # or an axis of equal scores would magnify their rounding error
    difference, low, high = (rows[name].to_numpy() for name in ("difference", "difference_low", "difference_high"))
    trace = style.points(
        difference,
        rows["label"].tolist(),
        "Difference",
        [style.WINNER if row == 0 and each < 0 else style.CROWD for row, each in enumerate(difference)],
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
        height=115 + 26 * len(rows),
        margin={"l": 8, "r": 12, "t": 36, "b": 8},
        shapes=[style.vertical(0)],
        annotations=[
            style.label(0, 1, "← better", xref="paper", xanchor="left", **top),
            style.label(1, 1, "worse →", xref="paper", xanchor="right", **top),
            style.above(0, "Plain mean", yshift=14),
        ],
    )


def size_chart(scores: pd.DataFrame, rule_label: str) -> Figure:
    """Score against crowd size, from a frame indexed by size and method."""
    sizes = scores.index.unique("size").to_numpy()
    score, low, high = (scores[name].to_numpy().reshape(len(sizes), -1).T for name in ("score", "low", "high"))
    traces = [style.band(sizes, low[0], high[0], "95% interval of the mean", style.NEUTRAL, showlegend=False)]
    for values, (name, (colour, symbol, dash)) in zip(score, METHOD_STYLES.items(), strict=True):
        trace = style.line(sizes, values, AGGREGATORS[name].label, colour, dash=dash, width=2)
        traces.append(trace | {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 8, "color": colour}})
    best = score[:, -1].argmin()
    best_label = list(AGGREGATORS.values())[best].label
    return style.figure(
        traces,
        style.axis("Members in the crowd", type="log", tickvals=sizes, tickangle=0),
        style.axis(f"{rule_label} score (lower is better)", hoverformat=".4f"),
        height=style.HEIGHT + 30,
        annotations=[
            style.callout(np.log10(sizes[-1]), score[best, -1], f"Best: {best_label}", style.NEUTRAL, -40, -14)
        ],
        hovermode="x unified",
    )


def sharing_chart(neyman: pd.DataFrame, now: float | None, rule_label: str) -> Figure:
    """Neyman's score minus the plain mean's, from a frame indexed by the share of evidence that members share."""
    shared = neyman.index.to_numpy()
    difference, low, high = (neyman[name].to_numpy() for name in ("difference", "difference_low", "difference_high"))
    traces = [
        style.band(shared, low, high, "95% interval", style.CROWD),
        style.line([0, 1], [0, 0], "The plain mean", style.NEUTRAL, dash="dash", width=2, hoverinfo="skip"),
        style.line(shared, difference, "Neyman", style.CROWD, hovertemplate="%{x:.0%} shared: %{y:+.4f}")
        | {"mode": "lines+markers", "marker": {"size": 8}},
    ]
    marked = [] if now is None else [now]
    return style.figure(
        traces,
        style.axis("Evidence that members share", **style.PROBABILITY_AXIS),
        style.axis(f"{rule_label} score minus the mean's"),
        height=320,
        showlegend=False,
        shapes=[style.vertical(share, style.WINNER, "dot") for share in marked],
        annotations=[
            *(
                style.above(share, f"{share:.0%} shared", xanchor="right" if share > 0.5 else "left")
                for share in marked
            ),
            style.label(0, 0, "↑ extremizing hurts", xanchor="left", yanchor="bottom"),
            style.label(0, 0, "↓ extremizing helps", xanchor="left", yanchor="top"),
        ],
    )
