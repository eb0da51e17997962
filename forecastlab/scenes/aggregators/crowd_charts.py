"""One crowd: its forecasts with every aggregate, and how the aggregates answer a change."""

from collections.abc import Mapping
from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from forecastlab.core.aggregation.formulas import TIE
from forecastlab.core.aggregation.methods import AGGREGATORS
from forecastlab.core.checks import Floats
from forecastlab.core.wording import percent
from forecastlab.scenes import style
from forecastlab.scenes.style import CROWD, GAP, NEUTRAL, SUBJECTIVE, WINNER, Figure, Spec

MOST_DOTS = 150
BINS = 50
PILE_HEIGHT = 3.2
"""The room above the line for the forecasts, in rows."""
PANELS_ACROSS = 4
LOG_ODDS_TICKS = np.array([0, 0.01, 0.1, 0.5, 0.9, 0.99, 1])
LOG_ODDS_EDGE = 8.0
"""Where 0 and 1, which are infinitely far out, are drawn."""


def crowd_chart(
    working: pd.DataFrame, aggregates: Mapping[str, float], chosen: str | None = None, log_odds: bool = False
) -> Figure:
    """The forecasts above a line and every aggregate on it. Each has a row of its own below, so none hides another."""

    def place(p: Any) -> Floats:
        return np.clip(logit(p), -LOG_ODDS_EDGE, LOG_ODDS_EDGE) if log_odds else np.asarray(p)

    left, right = place([0, 1])
    forecasts, used, kept = (working[column].to_numpy() for column in ("forecast", "used", "kept"))
    traces = _pile(place(forecasts), forecasts, kept, np.linspace(left, right, BINS + 1))
    stand_ins = np.unique(used[used != forecasts])
    if stand_ins.size:
        look = _hover([f"Counted as {percent(each, 1)}" for each in stand_ins]) | {"symbol": "square-open", "size": 17}
        name = "Stand-in for 0% or 100%"
        traces.append(style.points(place(stand_ins), [0.7] * len(stand_ins), name, GAP, **look))

    shapes = [style.level(0, dash="solid")]
    if not kept.all():
        start, stop = place(forecasts[kept][[0, -1]])
        shapes.append(style.box(start, stop, 0, PILE_HEIGHT + 0.3, fillcolor=style.faded(SUBJECTIVE, 0.13)))

    # Labels run towards the middle, so with the most central on top no label crosses a line on its own side.
    names = sorted(aggregates, key=lambda name: abs(aggregates[name] - 0.5))
    values = [aggregates[name] for name in names]
    traces += _aggregates(place(values), values, names, chosen)

    margin = 0.03 * (right - left)
    scale = style.PROBABILITY_AXIS
    if log_odds:
        scale = {"tickvals": place(LOG_ODDS_TICKS), "ticktext": [f"{tick:.0%}" for tick in LOG_ODDS_TICKS]}
    title = "Chance of yes, spaced by log odds" if log_odds else "Chance of yes"
    x_axis = style.axis(title, **scale | {"range": [left - margin, right + margin], "tickangle": 0})
    y_axis = style.axis("", visible=False, range=[-len(names) - 0.6, PILE_HEIGHT + 0.3])
    layout: Spec = {"height": style.HEIGHT, "barmode": "stack", "showlegend": True}
    return style.figure(traces, x_axis, y_axis, shapes=shapes, **layout)


def moving_member_chart(others: Floats, says: float, sweep: pd.DataFrame, aggregates: Mapping[str, float]) -> Figure:
    """The crowd with one member singled out. Each method keeps its row, with a bar as far as the member can move it."""
    spans = (sweep.max() - sweep.min()).sort_values(ascending=False, kind="stable")
    names, rows, others = spans.index.tolist(), -1.0 - np.arange(len(spans)), np.sort(others)
    values = [aggregates[name] for name in names]
    reach: Spec = {"base": sweep[names].min().to_numpy(), "orientation": "h", "width": 0.7, "hoverinfo": "skip"}
    words: Spec = {
        "mode": "markers+text",
        "text": [f" {percent(value, 1)} " for value in values],
        "textposition": ["middle left" if value > 0.85 else "middle right" for value in values],
    }
    traces = [
        *(_pile(others, others, np.ones(len(others), bool), np.linspace(0, 1, BINS + 1)) if len(others) else []),
        style.points([says], [0.7], "The mover", WINNER, symbol="star", size=20, hoverinfo="x", cliponaxis=False),
        style.bars(spans.to_numpy(), rows, "Its range", style.faded(CROWD, 0.25), **reach),
        style.points(values, rows, "", CROWD, symbol="diamond", size=12, showlegend=False, hoverinfo="skip", **words),
    ]
    labels = {
        "tickvals": rows,
        "ticktext": [AGGREGATORS[name].label for name in names],
        "showgrid": False,
        "ticklabelposition": "inside",
        "side": "left" if sweep.to_numpy().mean() >= 0.5 else "right",  # clear of the bars
    }
    return style.figure(
        traces,
        style.axis("Chance of yes", **style.PROBABILITY_AXIS, tickangle=0),
        style.axis("", range=[rows[-1] - 0.6, PILE_HEIGHT], **labels),
        height=style.HEIGHT - 20,
        barmode="overlay",
        shapes=[style.level(0, dash="solid")],
    )


def _aggregates(x: Floats, values: list[float], names: list[str], chosen: str | None) -> list[Spec]:
    rows = -1.0 - np.arange(len(x))
    words = [f" {AGGREGATORS[name].label} {percent(value, 1)} " for name, value in zip(names, values, strict=True)]
    words = [f"<b>{each}</b>" if name == chosen else each for name, each in zip(names, words, strict=True)]
    colours = [WINNER if name == chosen else CROWD for name in names]
    diamonds: Spec = {"symbol": "diamond", "size": 12, "showlegend": False, **_hover(words)}
    labels = {
        "mode": "markers+text",
        "textposition": ["middle left" if value > 0.5 else "middle right" for value in values],
        "cliponaxis": False,
        "error_y": style.whiskers(rows, rows, 0 * rows, CROWD) | {"color": style.faded(CROWD, 0.3)},
    }
    return [
        style.points(x, rows, "Aggregates", colours, **diamonds) | labels,
        style.points(x, 0 * rows, "Aggregates on the line", colours, **diamonds),
    ]


def _pile(x: Floats, forecasts: Floats, kept: Any, edges: Floats) -> list[Spec]:
    """Sorted forecasts as dots that stack where they would overlap, or as bars for a large crowd."""
    bins = np.digitize(x + TIE, edges[1:-1])
    tallest = np.bincount(bins).max()
    groups = [("One person", kept, SUBJECTIVE, "circle"), ("Dropped", ~kept, GAP, "x")]
    traces = []
    for name, members, colour, symbol in (group for group in groups if group[1].any()):
        if len(x) > MOST_DOTS:
            counts = np.bincount(bins[members], minlength=BINS)
            hover = _hover([f"{count:,} forecasts" for count in counts]) | {"textposition": "none"}
            bars = style.bars((edges[:-1] + edges[1:]) / 2, counts * PILE_HEIGHT / tallest, name, colour, **hover)
            bars["marker"]["pattern"] = {"shape": "/" if symbol == "x" else ""}
            traces.append(bars)
        else:
            height = 0.7 + (np.arange(len(x)) - bins.searchsorted(bins)) * min(0.5, (PILE_HEIGHT - 0.7) / tallest)
            hover = _hover([percent(value, 1) for value in forecasts[members]])
            traces.append(style.points(x[members], height[members], name, colour, symbol=symbol, size=11, **hover))
    return traces


def _hover(words: list[str]) -> Spec:
    return {"text": words, "hoverinfo": "text"}


def factor_chart(sizes: Floats, factors: Floats, size: int, factor: float) -> Figure:
    """Neyman's extremizing factor against crowd size, with this crowd marked."""
    hover: Spec = {"hovertemplate": "%{x:,} members: × %{y:.3f}<extra></extra>"}
    here = style.points([size], [factor], "This crowd", WINNER, symbol="diamond", size=13, **hover)
    return style.figure(
        [style.line(sizes, factors, "Factor for each crowd size", CROWD, **hover), here],
        style.axis("Members in the crowd (log scale)", type="log", dtick=1, tickformat=","),
        style.axis("Extremizing factor", range=[0.95, 1.8], tickformat=".1f"),
        height=260,
    )


def sweep_chart(sweep: pd.DataFrame) -> Figure:
    """A panel a method, all on one scale, against what one member says. The panels share one pair of axes."""
    said, curves = sweep.index.to_numpy(), sweep.to_numpy()
    low = min(np.floor(10 * curves.min()) / 10, 0.9)
    high = max(np.ceil(10 * curves.max()) / 10, low + 0.1)
    rows, columns = np.divmod(np.arange(sweep.shape[1]), PANELS_ACROSS)
    lefts, drops = 1.3 * columns, 1.45 * (high - low) * rows
    traces, panels, titles = [], [], []
    for name, curve, left, drop in zip(sweep.columns, curves.T, lefts, drops, strict=True):
        label = AGGREGATORS[name].label
        hover: Spec = {
            "customdata": np.c_[said, curve],
            "hovertemplate": "%{customdata[0]:.0%} gives %{customdata[1]:.1%}",
        }
        traces.append(style.line(said + left, curve - drop, label, CROWD, showlegend=False, **hover))
        panels.append(style.box(left, left + 1, low - drop, high - drop, fillcolor=style.faded(NEUTRAL, 0.1)))
        title = "<br>".join(wrap(label, 12))
        titles.append(style.label(left + 0.5, high - drop, title, yanchor="bottom", font={"size": 12}))

    across, down, levels = np.unique(lefts), np.unique(drops), np.array([low, (low + high) / 2, high])
    x_ticks = {"tickvals": across + 0.5, "ticktext": ["50%"] * len(across), "ticks": "outside"}
    y_ticks = {"tickvals": (levels - down[:, None]).ravel(), "ticktext": [f"{y:.0%}" for y in levels] * len(down)}
    x_axis = style.axis("What the one member says, 0% to 100%", range=[-0.1, across[-1] + 1.15], **x_ticks)
    y_range = [low - down[-1] - 0.05 * (high - low), high + 0.3 * (high - low)]
    y_axis = style.axis("What the crowd says", range=y_range, showgrid=False, **y_ticks)
    return style.figure(traces, x_axis, y_axis, height=460, shapes=panels, annotations=titles)


def swap_chart(sides: pd.DataFrame) -> Figure:
    """Yes from the left and no from the right: the two meet exactly when the method is consistent."""
    names = [AGGREGATORS[name].label for name in sides.index]
    yes, no = sides["yes"].to_numpy(), sides["no"].to_numpy()
    shared: Spec = {"orientation": "h", "hoverinfo": "text", "textposition": "none"}
    traces = [
        style.bars(yes, names, "Asked as yes", CROWD, text=[f"Yes: {percent(each, 1)}" for each in yes], **shared),
        style.bars(
            no,
            names,
            "Asked as no",
            style.faded(NEUTRAL, 0.55),
            base=1 - no,
            text=[f"No: {percent(each, 1)}" for each in no],
            **shared,
        ),
    ]
    off = ~sides["consistent"].to_numpy()
    if off.any():
        gap = style.bars((1 - no - yes)[off], np.array(names)[off].tolist(), "Mismatch", GAP, base=yes[off], **shared)
        gap["marker"]["pattern"] = {"shape": "/"}
        traces.append(gap)
    y_axis = style.axis("", type="category", autorange="reversed")
    return style.figure(
        traces,
        style.axis("Chance of yes", **style.PROBABILITY_AXIS),
        y_axis,
        barmode="overlay",
        bargap=0.35,
        height=style.HEIGHT,
    )
