"""The one look of every chart. Colours are mid-tones that hold on a light or a dark page; text takes the page's."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np

from forecastlab.core.wording import shortened

Spec = dict[str, Any]
Figure = dict[str, Any]
"""Plotly's `data` and `layout`, as plain dicts. Copy one before giving it to Plotly, which takes it apart."""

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
HEIGHT = 350
"""Of a view's first chart: with the sentences above it and the player below, it fits a laptop's screen."""
CONFIG: Spec = {"displayModeBar": False, "responsive": True}


def figure(traces: Sequence[Spec], x: Spec, y: Spec, *, height: int = 380, **layout: Any) -> Figure:
    """With `x` and `y` made by `axis`.

    Plotly's validation costs more than the rest of a page, so it is left to the tests. Without it shorthands are
    not expanded: write `marker={"color": ...}`, never `marker_color`.
    """
    house = {
        "template": {"layout": {}},
        "height": height,
        # Where the margins already hold the titles, Plotly need not widen them and draw everything again.
        "margin": {
            "l": 58 if y.get("title", {}).get("text") else 8,
            "r": 14,
            "t": 34 if layout.get("showlegend", len(traces) > 1) else 22,
            "b": 48,
        },
        "font": {"size": 13},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "font": {"size": 13}},
        "hovermode": "closest",
        "hoverlabel": {"namelength": -1},
        "dragmode": False,
        "xaxis": x,
        "yaxis": y,
    }
    return {"data": list(traces), "layout": house | layout}


def axis(title: str, **settings: Any) -> Spec:
    # A fixed range lets a finger scroll the page instead of zooming the chart.
    fixed = {"fixedrange": True, "automargin": True, "zeroline": False, "tickfont": {"size": 13}}
    return {"title": {"text": title, "standoff": 7}, **fixed, **settings}


def titled(axis: Spec, title: str) -> Spec:
    """The axis of a small chart, with a title that sits close."""
    return axis | {"title": {"text": title, "standoff": 4}}


def line(x: Any, y: Any, name: str, colour: str, *, dash: str = "solid", width: float = 3, **more: Any) -> Spec:
    stroke = {"color": colour, "dash": dash, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": stroke, **more}


def points(x: Any, y: Any, name: str, colour: Any, *, symbol: Any = "circle", size: Any = 10, **more: Any) -> Spec:
    marker = {"color": colour, "symbol": symbol, "size": size, "opacity": 1, "line": {"width": 0}}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker, **more}


def ring(x: float, y: float, name: str, **more: Any) -> Spec:
    """Singles out the point at this place."""
    marker = {"color": WINNER, "symbol": "circle-open", "size": 28, "line": {"width": 3}}
    return points([x], [y], name, WINNER, hoverinfo="skip", **more) | {"marker": marker, "cliponaxis": False}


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


def chip(colour: str) -> Spec:
    """The look of a label that must be read over other marks."""
    return {"bgcolor": colour, "borderpad": 3, "font": {"color": "#101418" if colour == SUBJECTIVE else "white"}}


def level(y: float, colour: str = NEUTRAL, dash: str = "dot") -> Spec:
    """A full-width line, for a layout's `shapes`."""
    return vertical(0, colour, dash) | {"x1": 1, "xref": "paper", "y0": y, "y1": y, "yref": "y"}


def box(x0: float, x1: float, y0: float, y1: float, **look: Any) -> Spec:
    """A rectangle behind the data, for a layout's `shapes`."""
    return {"type": "rect", "x0": x0, "x1": x1, "y0": y0, "y1": y1, "line": {"width": 0}, "layer": "below", **look}


def above(x: float, text: str, **more: Any) -> Spec:
    """Words over the top of a `vertical` line."""
    return label(x, 1, text, yref="paper", yanchor="bottom", **more)


def beside(y: float, text: str, **more: Any) -> Spec:
    """Words at the right end of a `level` line."""
    return label(1, y, text, xref="paper", xanchor="right", yanchor="bottom") | more


def callout(x: Any, y: Any, text: str, colour: str, across: int = 0, up: int = 34) -> Spec:
    """Words that point at a mark from so many pixels away."""
    arrow = {"showarrow": True, "arrowcolor": colour, "arrowwidth": 1.5, "arrowhead": 0, "standoff": 8}
    side = "left" if across > 0 else "right" if across < 0 else "center"
    return label(x, y, f"<b>{text}</b>", ax=across, ay=-up, xanchor=side) | arrow


def changed(
    drawn: Figure, traces: Sequence[Spec] = (), shapes: Sequence[Spec] = (), labels: Sequence[Spec] = (), **layout: Any
) -> Figure:
    """A copy of the figure with more marks, and with these parts of its layout replaced."""
    old = drawn["layout"]
    marks = {"shapes": [*old.get("shapes", ()), *shapes], "annotations": [*old.get("annotations", ()), *labels]}
    return {"data": [*drawn["data"], *traces], "layout": old | marks | layout}


def thumbnail(drawn: Figure, x_title: str, y_title: str) -> Figure:
    """The figure made small, with shorter titles and only its first bold label."""
    layout, few = drawn["layout"], {"dtick": None, "nticks": 4, "tickangle": 0}
    return changed(
        drawn,
        height=220,
        showlegend=False,
        margin={"l": 4, "r": 8, "t": 20, "b": 4},
        annotations=[each for each in layout.get("annotations", ()) if each["text"].startswith("<b>")][:1],
        xaxis=titled(layout["xaxis"] | few, x_title),
        yaxis=titled(layout["yaxis"] | few, y_title),
    )


def words_on(drawn: Figure) -> list[str]:
    """The titles, names and labels that a reader sees on a figure."""
    layout = drawn["layout"]
    titles = [layout[name]["title"]["text"] for name in ("xaxis", "yaxis")]
    labels = [each["text"] for each in layout.get("annotations", ())]
    labels += list(layout["yaxis"].get("ticktext", ()))
    by_name = layout["yaxis"].get("type") == "category"
    for trace in drawn["data"]:
        labels += [trace["name"]] if trace.get("name") and trace.get("showlegend", True) else []
        labels += list(trace["y"]) if by_name else []
        labels += list(trace["text"]) if "text" in trace.get("mode", "") else []
    return [text.replace("-<br>", "").replace("<br>", " ") for text in (*titles, *labels)]


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def literal(text: str, most: int = 40) -> str:
    """A user's text, shortened to fit and safe from Plotly's tags and templates. Its axis needs `type="category"`.

    The middle goes, as long names often differ only at the end.

    >>> literal("Department of Forecasting, team 2", 20)
    'Department…g, team 2'
    """
    if len(text) > most:
        text = shortened(text, most // 2 + 1) + text[len(text) - (most - 1) // 2 :]
    return html.escape(text, quote=False).replace("%{", "%&#123;")
