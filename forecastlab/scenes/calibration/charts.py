"""The calibration curve, as the page, the tour, rooms and the report all draw it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats
from forecastlab.scenes import style
from forecastlab.scenes.style import IDEAL, NEUTRAL, PROBABILITY_AXIS, SERIES, Figure, Spec

HOVER = "Said %{x:.0%}, happened %{y:.0%} of the time"


def calibration_chart(curves: Mapping[str, pd.DataFrame | Floats], joined: bool = True) -> Figure:
    """Binned or isotonic curves by name. Both axes have one scale, so that a calibrated curve rises at 45°."""
    traces, alone = [], len(curves) < 2
    for (name, curve), (colour, symbol, dash) in zip(curves.items(), SERIES, strict=False):
        shown, columns = style.literal(name, 20), (curve if isinstance(curve, np.ndarray) else curve.to_numpy()).T
        if len(columns) == 5:  # a binned curve also has its counts
            traces.append(_binned(columns, shown, colour, symbol, alone) | {"mode": "lines+" * joined + "markers"})
        else:
            traces += _isotonic(columns, shown, colour, dash, alone)
    traces.append(style.line([0, 1], [0, 1], "", IDEAL, dash="dot", width=2, hoverinfo="skip", showlegend=False))
    labels = [style.label(1, 0, "Happens less<br>often than said", xanchor="right", yanchor="bottom", align="right")]
    if alone:
        labels.append(style.label(0, 1, "Happens more<br>often than said", xanchor="left", yanchor="top", align="left"))
    scale = PROBABILITY_AXIS | {"range": [-0.05, 1.05], "constrain": "domain", "tickangle": 0}
    return style.figure(
        traces,
        style.axis("What was said", **scale, showgrid=True),
        style.axis("How often it happened", **scale, scaleanchor="x"),
        annotations=labels,
        showlegend=not alone,
        # Over the corner that curves seldom reach, as a legend outside would take their room.
        legend={"x": 0, "y": 1, "bgcolor": "rgba(0,0,0,0)", "font": {"size": 12}},
        margin={"l": 58, "r": 14, "t": 8, "b": 48},
    )


def _binned(columns: Floats, name: str, colour: str, symbol: str, with_intervals: bool) -> Spec:
    forecast, observed, count, low, high = columns
    return style.points(
        forecast,
        observed,
        name,
        colour,
        symbol=symbol,
        size=7 + 8 * np.sqrt(count / count.max(initial=1)),
        line={"color": style.faded(colour, 0.5), "width": 2},
        error_y=style.whiskers(observed, low, high, colour) | {"visible": with_intervals},
        customdata=np.column_stack([count, low, high]),
        hovertemplate=HOVER
        + "<br>%{customdata[0]:,} forecasts; 95% interval %{customdata[1]:.0%} to %{customdata[2]:.0%}",
    )


def _isotonic(columns: Floats, name: str, colour: str, dash: str, with_band: bool) -> list[Spec]:
    x, observed, low, high = columns
    fit = style.line(
        x, observed, name, colour, dash=dash, hovertemplate=HOVER, mode="lines" if x[1:].size else "markers"
    )
    return [style.band(x, low, high, "", NEUTRAL, opacity=0.28), fit] if with_band else [fit]
