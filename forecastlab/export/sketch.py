"""A figure drawn in milliseconds with no browser, for a link's preview and for the moment before Plotly arrives.

It has the axes, lines, dots, bars and labels of any figure, without dashes, symbols, whiskers or a second y axis.
"""

import html
import io
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from forecastlab.scenes import style
from forecastlab.scenes.scene import Scene
from forecastlab.scenes.style import ACTUAL, NEUTRAL, Spec, faded

INK, GRID = "#1a2230", "#e4e7ec"
TOP, BOTTOM, RIGHT = 215, 540, 1150
_ANCHORS = {"left": "l", "right": "r", "top": "a", "bottom": "d"}
_IN_THE_FONT = str.maketrans("−–×←→\xa0", "--x‹› ")
_font = cache(ImageFont.load_default)


class _Axis:
    def __init__(self, name: str, spec: Spec, traces: list[Spec]) -> None:
        self.spec = spec
        self.names = list(dict.fromkeys(each for trace in traces for each in trace[name] if isinstance(each, str)))

    def numbers(self, values: Any) -> Any:
        """Names by their position, and on a log scale the logarithms."""
        plain = np.array([self.names.index(each) if each in self.names else each for each in values], float)
        return np.log10(plain.clip(1e-9)) if self.spec.get("type") == "log" else plain

    def fit(self, numbers: list[Any], start: float, end: float) -> None:
        """Hold these numbers between two pixels."""
        finite = np.ma.masked_invalid(np.hstack(numbers or [0]))
        margin = 0.04 * (finite.max() - finite.min()) or 1
        self.range = self.spec.get("range") or [finite.min() - margin, finite.max() + margin]
        self.ends = (end, start) if self.spec.get("autorange") == "reversed" else (start, end)

    def pixels(self, numbers: Any, ref: str = "") -> Any:
        low, high = (0, 1) if ref.endswith(("paper", "domain")) else self.range
        return np.interp((numbers - low) / (high - low), [0, 1], self.ends)

    def ticks(self) -> list[tuple[float, str]]:
        spec, (low, high) = self.spec, sorted(self.range)
        steps = 10 ** np.floor(np.log10(high - low)) * np.array([0.2, 0.5, 1, 2])
        step = 1 if spec.get("type") == "log" else steps[steps >= (high - low) / 5.5][0]
        even = step * np.arange(np.ceil(low / step), high / step) + 0.0
        values = spec.get("tickvals", self.names or (10**even if spec.get("type") == "log" else even))
        unit, suffix = (100, "%") if "%" in spec.get("tickformat", "") else (1, spec.get("ticksuffix", ""))
        texts = spec.get("ticktext", self.names or [f"{unit * each:,.6g}{suffix}" for each in values])
        shown = spec.get("visible", True) and spec.get("showticklabels", True)
        return [each for each in zip(self.numbers(values), texts, strict=True) if shown and low <= each[0] <= high]


def sketch(scene: Scene) -> bytes:
    """A JPEG of 1200 by 630, as chats ask for, with the headline in its top fifth. A PNG would take longer to pack."""
    figure = scene.figure or style.figure([], style.axis("", visible=False), style.axis("", visible=False))
    picture, layout = Image.new("RGB", (1200, 630), "white"), figure["layout"]
    pen = ImageDraw.Draw(picture, "RGBA")

    def write(x: float, y: float, text: str, anchor: str, colour: Any = INK, size: int = 25) -> None:
        plain = html.unescape(re.sub("<[^>]+>", "", text.replace("<br>", "\n"))).translate(_IN_THE_FONT)
        pen.text((x, y), re.sub(r"[^\n -~±°·‘’“”…‹›]", "", plain), colour, _font(size), anchor)

    traces = [each for each in figure["data"] if each.get("yaxis", "y") == "y" and len(each["x"]) and len(each["y"])]
    across, up = _Axis("x", layout["xaxis"], traces), _Axis("y", layout["yaxis"], traces)
    marks = list(_marks(traces, across, up))
    up.fit([mark[2] for mark in marks], BOTTOM, TOP)
    left = 40 + 13 * max((len(line) for _, text in up.ticks() for line in text.split("<br>")), default=0)
    across.fit([mark[1] for mark in marks], left, RIGHT)

    pen.rectangle((30, 24, 37, 104), ACTUAL)
    write(54, 64, html.escape(textwrap.fill(scene.finding.headline, 62, max_lines=2, placeholder="…")), "lm", size=36)
    write(30, 132, layout["yaxis"]["title"]["text"].replace("<br>", " "), "la")
    write((left + RIGHT) / 2, 615, layout["xaxis"]["title"]["text"].replace("<br>", " "), "md")
    write(1180, 615, "forecastlab", "rd", ACTUAL)
    for value, text in across.ticks():
        write(across.pixels(value), BOTTOM + 8, text, "ma")
    for value, text in up.ticks():
        pen.line((left, up.pixels(value), RIGHT, up.pixels(value)), GRID, 2)
        write(left - 10, up.pixels(value), text, "rm")
    for shape in layout.get("shapes", ()):
        x = across.pixels(across.numbers([shape["x0"], shape["x1"]]), shape.get("xref", ""))
        y = up.pixels(up.numbers([shape["y0"], shape["y1"]]), shape.get("yref", ""))
        ink = shape["line"].get("color") if shape["type"] == "line" else shape.get("fillcolor", "#0000")
        _draw(pen, shape["type"], x, y, ink, 1.5)
    for kind, x, y, colour, size in marks:
        _draw(pen, kind, across.pixels(x), up.pixels(y), colour, size)
    for trace in (each for each in traces if "text" in each.get("mode", "")):
        x, y = across.pixels(across.numbers(trace["x"])), up.pixels(up.numbers(trace["y"]))
        for at, height, text, side in np.broadcast(x, y, trace["text"], trace.get("textposition", "top")):
            anchor = "rm" if "left" in side else "lm" if "right" in side else "md"
            write(at + {"rm": -14, "lm": 14}.get(anchor, 0), height - 12 * (anchor == "md"), text, anchor)
    for (x, y), colour in ((each.place(each.now), each.colour) for each in scene.handles if each.place):
        pen.circle((across.pixels(x), up.pixels(y)), 11, colour)
    for label in layout.get("annotations", ()):
        x = across.pixels(label["x"], label.get("xref", "")) + label.get("ax", 0) + 2 * label.get("xshift", 0)
        y = up.pixels(label["y"], label.get("yref", "")) + label.get("ay", 0) - 2 * label.get("yshift", 0)
        write(x, y, label["text"], "".join(_ANCHORS.get(label.get(side), "m") for side in ("xanchor", "yanchor")))
    picture.save(file := io.BytesIO(), "JPEG", quality=80)
    return file.getvalue()


def _marks(traces: list[Spec], across: _Axis, up: _Axis) -> Iterator[tuple[Any, ...]]:
    """The kind, x, y, colour and size of everything to be drawn."""
    for trace in traces:
        x, y, marker = across.numbers(trace["x"]), up.numbers(trace["y"]), trace.get("marker", {})
        colours = np.resize(marker.get("color", trace.get("line", {}).get("color", NEUTRAL)), len(x))
        if trace["type"] == "heatmap":
            for (row, column), value in np.ndenumerate(np.array(trace["z"], float)):
                share = np.nan_to_num((value - trace["zmin"]) / (trace["zmax"] - trace["zmin"])).clip(0, 1)
                yield "rect", x[column] + [-0.48, 0.48], y[row] + [-0.47, 0.47], faded(ACTUAL, share), 0
        elif trace["type"] == "bar":
            turn = -1 if trace.get("orientation") == "h" else 1
            places, lengths = (x, y)[::turn]
            widths = np.resize(trace.get("width", 0.85 * min(np.diff(np.unique(places)), default=1)), len(x))
            for at, width, base, length, colour in np.broadcast(places, widths, trace.get("base", 0), lengths, colours):
                yield "rect", *(at + width * np.array([-0.5, 0.5]), np.array([base, base + length]))[::turn], colour, 0
        elif trace.get("fill") == "toself":
            yield "area", x, y, trace["fillcolor"], 0
        elif "lines" in trace["mode"]:
            yield "line", x, y, trace["line"]["color"], trace["line"]["width"]
        if "markers" in trace.get("mode", ""):
            kind = "ring" if "open" in str(marker.get("symbol")) else "dots"
            yield kind, x, y, colours, np.resize(marker.get("size", 6), len(x))


def _draw(pen: ImageDraw.ImageDraw, kind: str, x: Any, y: Any, colour: Any, size: Any) -> None:
    known = np.isfinite(x + y)
    points = np.column_stack([x, y])
    if kind in ("dots", "ring"):
        for point, ink, radius in zip(points[known], colour[known], 0.8 * size[known], strict=True):
            pen.circle(tuple(point), radius, _ink(ink) if kind == "dots" else None, _ink(ink), 3 * (kind == "ring"))
    elif kind == "line":
        for run in np.split(points, np.flatnonzero(~known)):
            if len(run := run[np.isfinite(run).all(1)]) > 1:
                pen.line(run.ravel().tolist(), _ink(colour), round(2 * size))
    elif kind == "area" and known.sum() > 2:
        pen.polygon(points[known].ravel().tolist(), _ink(colour))
    elif kind == "rect" and known.all():
        pen.rectangle((*points.min(0), *points.max(0)), _ink(colour))


def _ink(colour: Any) -> Any:
    """Pillow wants an opacity out of 255."""
    return re.sub(r"(?<=,)[\d.]+(?=\))", lambda opacity: f"{255 * float(opacity[0]):.0f}", str(colour or NEUTRAL))
