"""Learners' guesses, drawn over any chart."""

from collections.abc import Sequence

import numpy as np

from forecastlab.scenes import style
from forecastlab.scenes.style import GUESS, Figure, Spec

BINS = 40
TALLEST = 0.3
"""The share of the chart that the fullest bin of a class's guesses reaches across."""


def with_guesses(
    drawn: Figure,
    along: str,
    span: tuple[float, float],
    own: float | None,
    many: Sequence[float] = (),
    ringed: tuple[float, float] | None = None,
) -> Figure:
    """A copy of the figure with guesses marked on its "x" or "y" axis, which holds still over the `span` of guesses.

    One's `own` is a labelled line. `many` are a histogram, with a line at the middle one. `ringed` is the answer.
    """
    across, margin = "y" if along == "x" else "x", 0.03 * (span[1] - span[0])
    axis = {"range": [span[0] - margin, span[1] + margin]} | drawn["layout"][f"{along}axis"]
    shapes, labels = [], []

    def reach(start: float, end: float, length: float) -> Spec:
        sides = {f"{across}0": 0, f"{across}1": length, f"{across}ref": f"{across} domain"}
        return {f"{along}0": start, f"{along}1": end, **sides}

    lines = [] if own is None else [(own, "Your guess", 0.45, "solid")]
    if len(many):
        counts, edges = np.histogram(many, BINS, span)
        bar = {"type": "rect", "line": {"width": 0}, "fillcolor": style.faded(GUESS, 0.55)}
        shapes += [
            bar | reach(edges[i], edges[i + 1], TALLEST * counts[i] / counts.max()) for i in np.flatnonzero(counts)
        ]
        lines.insert(0, (float(np.median(many)), "The class", 0.62, "dash"))
    for value, name, place, dash in lines:
        stroke = {"color": style.faded(GUESS, 0.75), "width": 3, "dash": dash}
        shapes.append({"type": "line", "line": stroke, **reach(value, value, 1)})
        spot = {along: value, across: place if along == "x" else place - 0.2, f"{across}ref": f"{across} domain"}
        chip = {"showarrow": False, "bgcolor": GUESS, "borderpad": 4, "font": {"color": "white"}}
        labels.append({"text": f"<b>{name}</b>", **chip, **spot})
    answer = [style.ring(*ringed, "The answer")] if ringed else []
    return style.changed(drawn, answer, shapes, labels, **{f"{along}axis": axis})
