"""Calibration curves, and the split of a score into its parts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from forecastlab.core.calibration.decomposition import Decomposition
from forecastlab.core.checks import Floats
from forecastlab.scenes import style
from forecastlab.scenes.style import (
    ACTUAL,
    GAP,
    IDEAL,
    NEUTRAL,
    PROBABILITY_AXIS,
    SERIES,
    SUBJECTIVE,
    WINNER,
    Figure,
    Spec,
)

CURVE_POINTS = 200
MOST_NAMES = 30
BIN_HOVER = (
    "Said %{x:.0%}, happened %{y:.0%} of the time<br>"
    "%{customdata[0]:,} forecasts; 95% interval %{customdata[1]:.0%} to %{customdata[2]:.0%}"
)


def calibration_chart(
    curves: Mapping[str, pd.DataFrame],
    histograms: Mapping[str, Floats] | None = None,
    height: int = 480,
    ringed: tuple[float, float] | None = None,
) -> Figure:
    """Square binned or isotonic curves by name, over each one's share of forecasts in equal-width bins."""
    traces, extras = [], [_diagonal()]
    for (name, curve), (colour, symbol, dash) in zip(curves.items(), SERIES, strict=False):
        shown = style.literal(name, 28)
        if "count" in curve:
            traces.append(_binned(curve, shown, colour, symbol))
        else:
            traces += _isotonic(curve, shown, colour, dash, with_band=len(curves) == 1)
        if histograms:
            extras.append(_histogram(histograms[name], shown, (colour, dash) if len(curves) > 1 else None))
    labels = [
        style.label(0, 1, "Happened more<br>often than said", xanchor="left", yanchor="top", align="left"),
        style.label(1, 0, "Happened less<br>often than said", xanchor="right", yanchor="bottom", align="right"),
    ]
    if ringed:
        extras.append(style.ring(*ringed, "", showlegend=False))
    strip = style.axis("", domain=[0, 0.08], visible=False)
    layout: Spec = {"height": height, "yaxis2": strip, "bargap": 0.08, "annotations": labels}
    return _square(traces + extras, 0.09 if histograms else 0, **layout)


def unfinished_curve(curve: pd.DataFrame, asked: float) -> Figure:
    """Whatever points are known, without their intervals, and a line at the forecast in question."""
    known = style.points(curve["forecast"], curve["observed"], "The forecaster", ACTUAL, size=12, hoverinfo="skip")
    mark = style.label(asked, 0, f"<b>Said {asked:.0%}</b>", xanchor="right", yanchor="bottom")
    return _square([known, _diagonal()], shapes=[style.vertical(asked)], annotations=[mark], showlegend=True)


def small_calibration_chart(curve: pd.DataFrame) -> Figure:
    """One binned curve, for a card. Its scales run from 0% to 100%."""
    bare: Spec = {
        "range": [-0.07, 1.07],
        "tickvals": [0, 1],
        "showticklabels": False,
        "constrain": "domain",
        "showgrid": True,
    }
    return style.figure(
        [_diagonal(), _binned(curve, "", ACTUAL, "circle", largest=12)],
        style.titled(style.axis("", **bare), "They said"),
        style.titled(style.axis("", scaleanchor="x", **bare), "It happened"),
        height=170,
        showlegend=False,
        margin={"l": 24, "r": 0, "t": 0, "b": 24},
    )


def _square(traces: list[Spec], floor: float = 0, **layout: Any) -> Figure:
    """Both axes to one scale, so that a calibrated curve rises at 45°. Below `floor` is room for a histogram."""
    scale = PROBABILITY_AXIS | {"range": [-0.05, 1.05], "constrain": "domain", "tickangle": 0}
    x = style.axis("What was said", **scale, anchor="y2" if floor else "y", showgrid=True)
    y = style.axis("How often it happened", **scale, domain=[floor, 1], scaleanchor="x", constraintoward="bottom")
    legend = {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 1.01, "yanchor": "bottom", "font": {"size": 13}}
    return style.figure(traces, x, y, legend=legend, **layout)


def _diagonal() -> Spec:
    return style.line([0, 1], [0, 1], "70% means 70%", IDEAL, dash="dot", width=2, hoverinfo="skip")


def _binned(curve: pd.DataFrame, name: str, colour: str, symbol: str, largest: int = 16) -> Spec:
    forecast, observed, count, low, high = curve.to_numpy().T
    return style.points(
        forecast,
        observed,
        name,
        colour,
        symbol=symbol,
        size=6 + (largest - 6) * np.sqrt(count / count.max()),
        mode="lines+markers",
        line={"color": style.faded(colour, 0.5), "width": 2},
        error_y=style.whiskers(observed, low, high, colour),
        customdata=np.column_stack([count, low, high]),
        hovertemplate=BIN_HOVER,
    )


def _isotonic(curve: pd.DataFrame, name: str, colour: str, dash: str, with_band: bool) -> list[Spec]:
    forecast = curve["forecast"].to_numpy()
    # However long the curve, the browser gets the same few points.
    x = np.linspace(forecast[0], forecast[-1], CURVE_POINTS)
    observed, low, high = (np.interp(x, forecast, curve[column]) for column in ("observed", "low", "high"))
    fit = style.line(x, observed, name, colour, dash=dash, hovertemplate="Said %{x:.0%}, happened %{y:.0%} of the time")
    if forecast.size == 1:
        fit["mode"] = "markers"
    band = style.band(x, low, high, "Room for luck (90%)", NEUTRAL, opacity=0.28)
    return [band, fit] if with_band else [fit]


def _histogram(shares: Floats, name: str, outline: tuple[str, str] | None) -> Spec:
    """Bars, or where several overlap, a line in this colour and dash."""
    middles = (np.arange(shares.size) + 0.5) / shares.size
    below: Spec = {"yaxis": "y2", "showlegend": False, "hovertemplate": "%{y:.0%} of forecasts are near %{x:.0%}"}
    if outline:
        return style.line(middles, shares, name, outline[0], dash=outline[1], width=2, **below)
    return style.bars(middles, shares, name, SUBJECTIVE, **below)


def split_chart(parts: Decomposition, rule_label: str) -> Figure:
    """From the score of knowing only the base rate to the real score, a step at a time."""
    skilled = parts.uncertainty - parts.discrimination
    steps = [
        ("Uncertainty", 0, parts.uncertainty, NEUTRAL, ""),
        ("Discrimination", skilled, parts.discrimination, IDEAL, "−"),
        ("Miscalibration", skilled, parts.miscalibration, GAP, "+"),
        ("Score", 0, parts.score, ACTUAL, "= "),
    ]
    names, bases, sizes, colours, signs = zip(*steps, strict=True)
    edge = 1.3 * max(parts.uncertainty, parts.score if np.isfinite(parts.score) else 0, 0.01)
    trace = style.bars(
        [min(size, edge - base) for base, size in zip(bases, sizes, strict=True)],
        names,
        "",
        colours,
        base=bases,
        orientation="h",
        text=[f"{sign}{size:.3f}".replace("inf", "infinite") for sign, size in zip(signs, sizes, strict=True)],
        textposition=["outside" if np.isfinite(size) else "inside" for size in sizes],
        hoverinfo="skip",
    )
    x = style.axis(f"{rule_label} score (lower is better)", range=[0, edge])
    return style.figure([trace], x, style.axis("", type="category", autorange="reversed"), height=300)


def parts_chart(parts: pd.DataFrame, highlight: str | None = None) -> Figure:
    """Every forecaster's miscalibration against their discrimination. Infinite scores have no place on it."""
    finite = parts[np.isfinite(parts["miscalibration"])]
    edge = 1.2 * float(np.max(finite["miscalibration"].to_numpy(), initial=0.005))
    top = 1.2 * float(np.max(finite["discrimination"].to_numpy(), initial=0.005))
    hover = "Miscalibration %{x:.3f}<br>Discrimination %{y:.3f}"
    return style.figure(
        [
            style.line([0, edge], [0, edge], "No better than the base rate", NEUTRAL, dash="dash", width=2),
            *named_points(finite, "miscalibration", "discrimination", (edge, top), hover, highlight),
        ],
        style.axis("Miscalibration (less is better)", range=[-0.06 * edge, edge]),
        style.axis("Discrimination (more is better)", range=[-0.04 * top, top]),
        height=420,
        annotations=[style.label(0, top, "↖ Better scores", xanchor="left", yanchor="top")],
    )


def named_points(
    frame: pd.DataFrame, x: str, y: str, spans: tuple[float, float], hover: str, highlight: str | None = None
) -> list[Spec]:
    """A point for each `forecaster`, with one singled out. `spans` are the lengths of the two axes."""
    names = np.array([style.literal(name, 28) for name in frame["forecaster"]], dtype=object)
    places, chosen = frame[[x, y]].to_numpy(float), (frame["forecaster"] == highlight).to_numpy()
    others = style.points(
        places[~chosen, 0], places[~chosen, 1], "", style.faded(ACTUAL, 0.75), size=9, showlegend=False
    )
    if len(frame) <= MOST_NAMES:
        others |= {"mode": "markers+text", "textposition": "top center", "cliponaxis": False}
        others["text"] = np.where(_has_room_above(places / spans), names, "")[~chosen].tolist()
    singled = style.points(
        places[chosen, 0], places[chosen, 1], "".join(names[chosen]), WINNER, symbol="diamond", size=14
    )
    return [
        trace | {"hovertext": names[rows].tolist(), "hovertemplate": f"%{{hovertext}}<br>{hover}<extra></extra>"}
        for trace, rows in ((others, ~chosen), (singled, chosen))
    ]


def _has_room_above(places: Floats) -> np.ndarray:
    """Whether a label over each point would be clear of the other points and their labels. The rest show on hover."""
    across, up = np.moveaxis(places[None] - places[:, None], -1, 0)
    return ((np.abs(across) < 0.13) & (up >= 0) & (up < 0.065)).sum(axis=1) == 1
