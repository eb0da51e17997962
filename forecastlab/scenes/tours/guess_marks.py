"""Learners' guesses, drawn over any chart."""

from collections.abc import Sequence

import numpy as np

from forecastlab.scenes import style
from forecastlab.scenes.style import GUESS, Figure, Spec

BINS = 40
LEGEND_LIFT = 46
"""Pixels above the chart, which clears its own labels and legend."""
TALLEST = 0.3
"""The share of the chart that the fullest bin of a class's guesses reaches across."""


def with_guesses(
    drawn: Figure,
    along: str,
    span: tuple[float, float],
    own: tuple[float, str, float] | None,
    many: Sequence[float] = (),
    ringed: tuple[float, float] | None = None,
) -> Figure:
    """A copy of the figure with guesses marked on its "x" or "y" axis, which holds still over the `span` of guesses.

    One's `own` is a line, its label, and how far along the line that goes. `many` are a histogram, with a line at the
    middle one. `ringed` is the answer.
    A class's lie behind the figure's own marks, with their legend above it, so that they hide nothing.
    """
    across, margin = "y" if along == "x" else "x", 0.03 * (span[1] - span[0])
    axis = {"range": [span[0] - margin, span[1] + margin]} | drawn["layout"][f"{along}axis"]
    shapes, labels = [], []

    def reach(start: float, end: float, length: float) -> Spec:
        sides = {f"{across}0": 0, f"{across}1": length, f"{across}ref": f"{across} domain"}
        return {f"{along}0": start, f"{along}1": end, **sides}

    def mark(value: float, dash: str, name: str, where: Spec) -> None:
        shapes.append({"type": "line", "line": {"color": GUESS, "width": 3, "dash": dash}, **reach(value, value, 1)})
        labels.append({"text": f"<b>{name}</b>", "showarrow": False, **style.chip(GUESS), **where})

    if len(many):
        counts, edges = np.histogram(many, BINS, span)
        bar = {"type": "rect", "line": {"width": 0}, "fillcolor": style.faded(GUESS, 0.45), "layer": "below"}
        shapes += [
            bar | reach(edges[i], edges[i + 1], TALLEST * counts[i] / counts.max()) for i in np.flatnonzero(counts)
        ]
        corner = {"x": 1, "y": 1, "xref": "paper", "yref": "paper", "xanchor": "right", "yshift": LEGEND_LIFT}
        mark(float(np.median(many)), "dash", "Bars: the class's guesses. Dashes: the middle one", corner)
        drawn = style.changed(drawn, margin=drawn["layout"]["margin"] | {"t": LEGEND_LIFT + 16})
    if own:
        inward = "left" if along == "y" or own[0] < np.mean(span) else "right"
        beside = {along: own[0], across: own[2] if along == "x" else 0, f"{across}ref": f"{across} domain"}
        mark(own[0], "solid", own[1], beside | {"xanchor": inward, "yanchor": "bottom"})
    answer = [style.ring(*ringed, "The answer", showlegend=False)] if ringed else []
    return style.changed(drawn, answer, shapes, labels, **{f"{along}axis": axis})


def knob_across(drawn: Figure, along: str) -> float:
    """Halfway up or across the chart, where a guess's knob sits on its line."""
    across = "y" if along == "x" else "x"
    if ends := drawn["layout"][f"{across}axis"].get("range"):
        return float(np.mean(ends))
    values = [each for trace in drawn["data"] for each in trace[across]]
    return 1 if isinstance(values[0], str) else (min(values) + max(values)) / 2
