"""A crowd above what the methods make of it, and the methods' scores against the plain mean's."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.formulas import TIE
from forecastlab.core.aggregation.recommendation import LABELS
from forecastlab.core.checks import Floats
from forecastlab.records.findings.aggregates import ADVICE
from forecastlab.scenes import style
from forecastlab.scenes.aggregators.methods import chance
from forecastlab.scenes.style import CROWD, GAP, SUBJECTIVE, WINNER, Figure, Spec

MOST_DOTS = 100
BINS = np.linspace(0, 1, 51)
CROWD_HEIGHT = 6
"""The room above the line for the members, in rows."""
SHORT_LABELS = LABELS | {"geo_mean_of_odds": "Geo. mean of odds"}
LETTER = 0.022
"""The share of the axis that a letter of a label takes on a small phone."""


def crowd_chart(
    forecasts: Floats, aggregates: Mapping[str, float], chosen: str | None = None, kept: Floats | None = None
) -> Figure:
    """The members above a line, and a row for each aggregate below it. `kept` is the run that the chosen one uses."""
    rows, values = -1.0 - np.arange(len(aggregates)), list(aggregates.values())
    words = [f" {SHORT_LABELS[name]} <b>{chance(value)}</b> " for name, value in aggregates.items()]
    colours = [WINNER if name == chosen else CROWD for name in aggregates]
    fits = (value + LETTER * len(f"{SHORT_LABELS[name]} {chance(value)}") < 1 for name, value in aggregates.items())
    sides = ["middle right" if each else "middle left" for each in fits]
    labelled: Spec = {"mode": "markers+text", "text": words, "textposition": sides, "cliponaxis": False}
    diamonds = style.points(values, rows, "Combined", colours, symbol="diamond", size=15, hoverinfo="skip", **labelled)
    shapes, labels = [style.level(0, dash="solid")], []
    if kept is not None and len(kept) < len(forecasts):
        band = style.box(kept[0] - 0.005, kept[-1] + 0.005, 0, CROWD_HEIGHT, fillcolor=style.faded(WINNER, 0.15))
        shapes, labels = [*shapes, band], [style.above((kept[0] + kept[-1]) / 2, "Kept")]
    return style.figure(
        [_members(forecasts, (0, 1) if kept is None else kept[[0, -1]]), diamonds],
        style.axis(
            "Chance of yes", **style.PROBABILITY_AXIS | {"range": [-0.05, 1.05], "tickangle": 0, "showgrid": True}
        ),
        style.axis("", visible=False, range=[-len(rows) - 0.6, CROWD_HEIGHT]),
        height=style.HEIGHT,
        showlegend=False,
        shapes=shapes,
        annotations=labels,
    )


def height_of(member: int) -> float:
    """Members keep heights of their own, with neighbours in the list far apart, so that those who agree all show."""
    return round(0.6 + (CROWD_HEIGHT - 0.8) * (0.305 * member % 1), 2)


def _members(forecasts: Floats, kept_from_and_to: Floats | tuple[float, float]) -> Spec:
    if len(forecasts) > MOST_DOTS:
        counts = np.bincount(np.digitize(forecasts + TIE, BINS[1:-1]), minlength=len(BINS) - 1)
        hover: Spec = {"customdata": counts, "hovertemplate": "%{customdata:,} people<extra></extra>"}
        return style.bars(
            (BINS[:-1] + BINS[1:]) / 2, counts * CROWD_HEIGHT / counts.max(), "People", SUBJECTIVE, **hover
        )
    heights, dropped = list(map(height_of, range(len(forecasts)))), forecasts != forecasts.clip(*kept_from_and_to)
    look: Spec = {"symbol": np.where(dropped, "x", "circle"), "hovertemplate": "%{x:.1%}<extra></extra>"}
    return style.points(forecasts, heights, "People", np.where(dropped, GAP, SUBJECTIVE), size=13, **look)


def difference_chart(methods: pd.DataFrame, marked: str, rule_label: str) -> Figure:
    """Each method's score minus the plain mean's, with its interval. Infinite differences are left out."""
    rows = methods[np.isfinite(methods["difference"])].drop(index="mean", errors="ignore")
    rows = rows.round(12)  # or an axis of equal scores would magnify their rounding error
    difference, low, high = (rows[name].to_numpy() for name in ("difference", "difference_low", "difference_high"))
    trace = style.points(
        difference,
        rows["label"].tolist(),
        "Difference",
        [style.WINNER if name in (marked, ADVICE) else style.CROWD for name in rows.index],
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
            style.above(0, methods["label"]["mean"].replace("Mean", "Plain mean"), yshift=14),
        ],
    )
