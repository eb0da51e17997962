"""The one look of every chart. Colours are mid-tones that hold on a light or a dark page; text takes the page's."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from forecastlab.wording import shortened

Spec = dict[str, Any]

ACTUAL = "#2f80d8"  # what happened or is expected to: real scores, observed frequencies, results
SUBJECTIVE = "#dd8800"  # what forecasters say or believe: their forecasts, and the score they expect
GAP = "#cc5ba3"  # error: the gap between the two, miscalibration, what is dropped
IDEAL = "#12a07a"  # the truth, perfection, the most accurate forecaster
WINNER = "#e0552b"  # the winner, or the one being singled out
CROWD = "#8d6fe8"  # an aggregate of several forecasters
GUESS = "#0c8397"  # a learner's guess
NEUTRAL = "#868e9c"  # context: everyone else, luck, reference lines

# Named things overlaid on one chart take a colour, a symbol and a dash together, so colour is never the only cue.
SERIES = [
    (ACTUAL, "circle", "solid"),
    (WINNER, "square", "dash"),
    (CROWD, "diamond", "dot"),
    ("#a98a2c", "triangle-up", "dashdot"),
    (GAP, "cross", "longdash"),
    ("#1aa3b8", "star", "longdashdot"),
]
PROBABILITY_AXIS: Spec = {"range": [-0.02, 1.02], "tickformat": ".0%", "dtick": 0.25}
CONFIG: Spec = {"displayModeBar": False, "responsive": True}


class _Animated(go.Figure):
    """Plotly rebuilds and copies every frame object by object, at 30 times the cost of the figure. These skip that."""

    _plain_frames: Sequence[Spec] = ()

    def to_dict(self) -> Spec:
        return {**super().to_dict(), "frames": list(self._plain_frames)}


def figure(
    traces: Sequence[Spec], x: Spec, y: Spec, *, height: int = 380, frames: Sequence[Spec] = (), **layout: Any
) -> go.Figure:
    """A figure from plain dicts, with `x` and `y` made by `axis`.

    Plotly's validation costs more than the rest of a page, so it is left to the tests. Without it shorthands are
    not expanded: write `marker={"color": ...}`, never `marker_color`.
    """
    house = {
        "template": {"layout": {}},
        "height": height,
        "margin": {"l": 8, "r": 12, "t": 28, "b": 8},
        "font": {"size": 13},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "font": {"size": 13}},
        "hovermode": "closest",
        "hoverlabel": {"namelength": -1},
        "dragmode": False,
        "xaxis": x,
        "yaxis": y,
    }
    drawn = (_Animated if frames else go.Figure)({"data": list(traces), "layout": house | layout}, _validate=False)
    drawn._plain_frames = frames
    return drawn


def axis(title: str, **settings: Any) -> Spec:
    # A fixed range lets a finger scroll the page instead of zooming the chart.
    fixed = {"fixedrange": True, "automargin": True, "zeroline": False, "tickfont": {"size": 13}}
    return {"title": {"text": title, "standoff": 14}, **fixed, **settings}


def line(x: Any, y: Any, name: str, colour: str, *, dash: str = "solid", width: float = 3, **more: Any) -> Spec:
    stroke = {"color": colour, "dash": dash, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": stroke, **more}


def points(x: Any, y: Any, name: str, colour: Any, *, symbol: Any = "circle", size: Any = 10, **more: Any) -> Spec:
    marker = {"color": colour, "symbol": symbol, "size": size, "opacity": 1, "line": {"width": 0}}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker, **more}


def bars(x: Any, y: Any, name: str, colour: Any, **more: Any) -> Spec:
    return {"type": "bar", "x": x, "y": y, "name": name, "marker": {"color": colour, "line": {"width": 0}}, **more}


def band(x: Any, low: Any, high: Any, name: str, colour: str, *, opacity: float = 0.18, **more: Any) -> Spec:
    """The area between two curves."""
    outline = line(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]), name, colour, width=0)
    return outline | {"fill": "toself", "fillcolor": faded(colour, opacity), "hoverinfo": "skip", **more}


def whiskers(value: Any, low: Any, high: Any, colour: str) -> Spec:
    """An interval about each point, for a trace's `error_x` or `error_y`."""
    return {"array": high - value, "arrayminus": value - low, "color": faded(colour, 0.7), "thickness": 2, "width": 0}


def vertical(x: float, colour: str = NEUTRAL, dash: str = "dash") -> Spec:
    """A full-height line, for a layout's `shapes`."""
    stroke = {"color": colour, "dash": dash, "width": 2}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": stroke}


def label(x: Any, y: Any, text: str, **more: Any) -> Spec:
    """Words on the chart, for a layout's `annotations`."""
    return {"x": x, "y": y, "text": text, "showarrow": False, **more}


def mark_guess(drawn: go.Figure, along: str, guess: float, ringed: tuple[float, float] | None = None) -> go.Figure:
    """Rule a labelled line across the figure at a value on its "x" or "y" axis, and ring the point in question."""
    across = "y" if along == "x" else "x"
    place = {f"{along}0": guess, f"{along}1": guess, f"{across}0": 0, f"{across}1": 1, f"{across}ref": "paper"}
    drawn.add_shape(type="line", line={"color": faded(GUESS, 0.75), "width": 3}, layer="between", **place)
    chip = {"showarrow": False, "bgcolor": GUESS, "borderpad": 4, "font": {"color": "white"}}
    spot = {along: guess, across: 0.85 if along == "x" else 0.4, f"{across}ref": "paper"}
    drawn.add_annotation(text="<b>Your guess</b>", **chip, **spot)
    if ringed:
        ring = {"color": WINNER, "symbol": "circle-open", "size": 28, "line": {"width": 3}}
        drawn.add_scatter(x=ringed[:1], y=ringed[1:], mode="markers", marker=ring, name="The answer", hoverinfo="skip")
    return drawn


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def literal(text: str, most: int = 40) -> str:
    """A user's text, shortened to fit and safe from Plotly's tags and templates. Its axis needs `type="category"`."""
    return html.escape(shortened(text, most), quote=False).replace("%{", "%&#123;")
