"""Simulated forecasters side by side: a row each, offset on one pair of axes, which draws far faster than subplots."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecastlab.core.checks import Floats
from forecastlab.core.experiments import Level, Spread
from forecastlab.core.forecaster import Replications
from forecastlab.core.scores import Rule
from forecastlab.scenes import style
from forecastlab.scenes.style import ACTUAL, GAP, IDEAL, SERIES, SUBJECTIVE, Spec

FILL = 0.84
"""The share of its row that a picture takes."""
PANELS_ACROSS = 3
EASE_BINS = 40
LOOKS = [("Actual score", ACTUAL, "solid"), ("Subjective score", SUBJECTIVE, "dot")]
PANEL_HOVER = "Said %{customdata[0]:.0%}, happened %{customdata[1]:.0%}<extra></extra>"


def score_histograms(actual: Spread | None, subjective: Spread, rule_label: str) -> go.Figure:
    traces, shapes = [], []
    labels: list[Spec] = []
    shown = [(spread, *look) for spread, look in zip((actual, subjective), LOOKS, strict=True) if spread]
    highest = max(spread.exact for spread, *_ in shown)
    for spread, name, colour, dash in shown:
        traces.append(_outline(spread.counts, spread.edges, 0, name, colour, dash))
        shapes.append(style.vertical(spread.exact, colour, dash))
        on_the_right = spread.exact == highest and not any(label["xanchor"] == "left" for label in labels)
        labels.append(_mean_label(spread.exact, "They get" if spread is actual else "They count on", on_the_right))
    top = 1.3 * max(spread.counts.max() for spread, *_ in shown)
    x, y = style.axis(f"Mean {rule_label} score (lower is better)"), style.axis("Runs", range=[0, top])
    return style.figure(traces, x, y, height=style.HEIGHT, shapes=shapes, annotations=labels, showlegend=True)


def sliding_histogram(runs: Replications, scoring: Rule) -> go.Figure:
    """The runs' actual scores on a scale that holds still, from 0 to past a coin flip's."""
    actual, subjective = runs.actual.mean(), runs.subjective.mean()
    end = max(1.35 * scoring.coin_flip, 1.05 * runs.actual.max())
    counts, edges = np.histogram(runs.actual, EASE_BINS, (0, end))
    hover = "%{y} runs near %{x:.3f}<extra></extra>"
    bars = style.bars((edges[:-1] + edges[1:]) / 2, counts, "Runs", style.faded(ACTUAL, 0.6), hovertemplate=hover)
    marks = [(actual, "They get", ACTUAL, "solid"), (subjective, "They count on", SUBJECTIVE, "dot")]
    near_zero = min(actual, subjective) < 0.15 * end
    labels = [
        _mean_label(actual, "They get", near_zero or actual >= subjective),
        _mean_label(subjective, "They count on", near_zero or actual < subjective) | {"y": 0.8 if near_zero else 1},
        style.above(scoring.coin_flip, "Always saying 50%"),
    ]
    return style.figure(
        [bars],
        style.axis(f"Mean {scoring.label} score (lower is better)", range=[0, end]),
        style.axis("Runs", range=[0, 1.35 * max(counts.max(), 0.22 * len(runs.actual))]),
        height=style.HEIGHT - 20,
        bargap=0.08,
        shapes=[style.vertical(scoring.coin_flip), *(style.vertical(x, colour, dash) for x, _, colour, dash in marks)],
        annotations=labels,
    )


def score_rows(levels: Mapping[float, Level], fault: str, rule_label: str, width: float | None = None) -> go.Figure:
    """A row a level. Charts that are to be compared take the same `width` of scale: see `widest_scale`."""
    traces = []
    for row, level in enumerate(reversed(list(levels.values()))):
        for spread, (name, colour, dash) in zip(level.scores, LOOKS, strict=True):
            heights = 0.8 * FILL * spread.counts / spread.counts.max()
            traces.append(_outline(heights, spread.edges, row, name, colour, dash) | {"showlegend": row == 0})
            exact: Spec = {"showlegend": False, "hovertemplate": "Exact mean %{x:.4f}"}
            traces.append(style.line([spread.exact] * 2, [row, row + FILL], name, colour, width=2, **exact))
    low, high = _extent(levels)
    reach = 0.52 * (width or high - low)
    x = style.axis(
        f"Mean {rule_label} score (lower is better)", range=[(low + high) / 2 - reach, (low + high) / 2 + reach]
    )
    rows = np.arange(len(levels))
    names = [f"{level:g}" for level in reversed(list(levels))]
    ticks = {"tickvals": rows + FILL / 2, "ticktext": names, "minor": {"tickvals": rows, "showgrid": True}}
    y = style.axis(fault, range=[-0.05, len(levels)], showgrid=False, **ticks)
    means = [[spread.exact for spread in level.scores] for level in reversed(list(levels.values()))]
    row = int(np.ptp(means, axis=1).argmax())
    gap = style.line(means[row], [row + FILL] * 2, "Widest gap", GAP, width=3, hoverinfo="skip")
    return style.figure([*traces, gap], x, y, height=style.HEIGHT)


def widest_scale(runs: Iterable[Mapping[float, Level]]) -> float:
    return max(high - low for low, high in map(_extent, runs))


def level_panels(levels: Mapping[float, Level], fault: str) -> go.Figure:
    """A square calibration curve for each level, standing on a histogram of its forecasts."""
    traces, frames, titles = [], [], []
    for index, (value, level) in enumerate(levels.items()):
        down, across = divmod(index, PANELS_ACROSS)
        left, floor, first = 1.15 * across, -1.6 * down, {"showlegend": index == 0}
        forecast, observed = level.curve["forecast"].to_numpy(), level.curve["observed"].to_numpy()
        hover = {"customdata": np.c_[forecast, observed], "hovertemplate": PANEL_HOVER}
        heights = 0.22 * level.shares / max(level.shares.max(), 2.5 / level.shares.size)
        edges = left + np.linspace(0, 1, level.shares.size + 1)
        traces += [
            style.line(
                [left, left + 1],
                [floor, floor + 1],
                "Calibrated",
                IDEAL,
                dash="dot",
                width=1.5,
                hoverinfo="skip",
                **first,
            ),
            style.points(left + forecast, floor + observed, "How often it happened", ACTUAL, size=6, **hover, **first),
            _outline(heights, edges, floor - 0.27, "Forecasts made", SUBJECTIVE) | first,
        ]
        frames.append(style.box(left, left + 1, floor, floor + 1, fillcolor=style.faded(style.NEUTRAL, 0.1)))
        titles.append(style.label(left + 0.5, floor + 1, f"{fault} {value:g}", yanchor="bottom", font={"size": 12}))
    bare = {"showticklabels": False, "showgrid": False, "constrain": "domain"}
    x = style.axis("Forecast, 0% to 100%", range=[-0.05, 1.15 * PANELS_ACROSS - 0.1], **bare)
    y = style.axis("How often it happened", range=[floor - 0.3, 1.25], scaleanchor="x", constraintoward="top", **bare)
    return style.figure(traces, x, y, height=500, shapes=frames, annotations=titles)


def gap_lines(gaps: pd.DataFrame, fault: str, rule_label: str) -> go.Figure:
    """A line for each column, against the index, with the widest gap of the last row marked."""
    traces = [
        style.line(gaps.index.to_numpy(), gaps[name].to_numpy(), name.capitalize(), colour, dash=dash)
        | {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 9}, "hovertemplate": "%{y:+.3f}"}
        for name, (colour, symbol, dash) in zip(gaps.columns, SERIES[2:], strict=False)
    ]
    last = gaps.iloc[-1]
    inward = -30 if gaps.index[-1] > gaps.index[0] else 30
    widest = style.callout(
        gaps.index[-1], last.iloc[last.abs().argmax()], "Widest", style.NEUTRAL, across=inward, up=10
    )
    y = style.axis(f"Gap in {rule_label} score", zeroline=True, zerolinecolor=style.NEUTRAL)
    return style.figure(
        traces, style.axis(fault), y, height=style.HEIGHT, annotations=[widest] if last.abs().max() > 5e-4 else []
    )


def _extent(levels: Mapping[float, Level]) -> tuple[float, float]:
    edges = np.concatenate([spread.edges for level in levels.values() for spread in level.scores])
    return edges.min(), edges.max()


def _mean_label(mean: float, name: str, on_the_right: bool) -> Spec:
    side = {"xanchor": "left", "align": "left"} if on_the_right else {"xanchor": "right", "align": "right"}
    return style.label(mean, 1, f"{name}<br><b>{mean:.3f}</b>", yref="paper", yanchor="top", **side)


def _outline(heights: Floats, edges: Floats, floor: float, name: str, colour: str, dash: str = "solid") -> Spec:
    y = floor + np.concatenate([[0], np.repeat(heights, 2), [0]])
    fill = {"fill": "toself", "fillcolor": style.faded(colour, 0.45), "hoverinfo": "skip"}
    return style.line(np.repeat(edges, 2), y, name, colour, dash=dash, width=1, **fill)
