"""One forecast's scores against the forecast, with a sweep of the true probability that plays in the browser."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import plotly.graph_objects as go

from forecastlab.charts import style
from forecastlab.charts.style import ACTUAL, GAP, IDEAL, NEUTRAL, PROBABILITY_AXIS, SUBJECTIVE, Spec
from forecastlab.checks import Floats

HOVER = "%{y:.3f} at a forecast of %{x:.0%}"


class Sweep(NamedTuple):
    forecasts: Floats
    subjective: Floats
    expected: Mapping[float, Floats]
    """For each true probability."""


def sweep_chart(sweep: Sweep, truth: float, forecast: float, rule_label: str) -> go.Figure:
    top = 3.2 * float(sweep.subjective.max())
    truths = list(sweep.expected)
    names = [f"{each:.0%}" for each in truths]
    frames = [{"name": name, "data": _moving_parts(sweep, each)} for name, each in zip(names, truths, strict=True)]
    traces = [look | part for look, part in zip(_looks(sweep, top), _moving_parts(sweep, truth), strict=True)]
    traces.append(
        style.line(
            sweep.forecasts, sweep.subjective, "Subjective (believed)", SUBJECTIVE, dash="dash", hovertemplate=HOVER
        )
    )
    bottom = -0.2 * top
    return style.figure(
        traces,
        style.axis("Forecast", **PROBABILITY_AXIS),
        style.axis(f"{rule_label} score (lower is better)", range=[bottom, top], zeroline=True, zerolinecolor=NEUTRAL),
        height=480,
        frames=frames,
        shapes=[style.vertical(forecast, dash="solid") | {"y1": 0.62}],
        annotations=[
            style.label(forecast, bottom, "You", yanchor="bottom", xanchor="right" if forecast > 0.9 else "left")
        ],
        margin={"l": 8, "r": 12, "t": 28, "b": 125},
        **_player(names, truths.index(truth)),
    )


def _looks(sweep: Sweep, top: float) -> list[Spec]:
    quiet: Spec = {"showlegend": False, "hoverinfo": "skip"}
    regions = [style.band([0], [0], [0], "", colour, opacity=0.11, **quiet) for colour in (NEUTRAL, ACTUAL, GAP)]
    names = ["Wrong side<br>of 50%", "Under-<br>confident", "Over-<br>confident"]
    heights = [0.9 * top, 0.9 * top, 0.73 * top]
    return [
        *(region | {"y": [-top, top, top, -top]} for region in regions),
        {"type": "scatter", "mode": "text", "y": heights, "text": names, "cliponaxis": False, **quiet},
        style.line([], [-top, 0.62 * top], "Truth", IDEAL, dash="dot", width=2, hoverinfo="skip", legendrank=1002),
        style.line(sweep.forecasts, [], "Expected (real)", ACTUAL, hovertemplate=HOVER, legendrank=1),
        style.line(sweep.forecasts, [], "Gap", GAP, dash="dashdot", hovertemplate=HOVER, legendrank=1001),
        style.points([], [0, 0], "No gap", GAP, symbol="diamond", size=13, legendrank=1003),
    ]


def _moving_parts(sweep: Sweep, truth: float) -> list[Spec]:
    """What a frame changes, in the order of `_looks`."""
    near, far = (1, 0) if truth >= 0.5 else (0, 1)
    spans = [(far, 0.5), (0.5, truth), (truth, near)]
    middles: list[float | None] = [(start + end) / 2 for start, end in spans]
    if truth == 0.5:  # no side is wrong and nothing is too timid: every other forecast is overconfident
        spans, middles = [(0.5, 0.5), (0.5, 0.5), (0, 1)], [None, None, 0.5]
    expected = sweep.expected[truth]
    return [
        *({"x": [start, start, end, end]} for start, end in spans),
        {"x": middles},
        {"x": [truth, truth]},
        {"y": expected.round(4)},
        {"y": (expected - sweep.subjective).round(4)},
        {"x": [0.5, truth]},
    ]


def _player(names: list[str], start: int) -> Spec:
    def animate(frames: Sequence[str | None], milliseconds: int, **more: bool) -> Spec:
        timing = {"frame": {"duration": milliseconds, "redraw": False}, "transition": {"duration": 0}}
        return {"method": "animate", "args": [frames, {"mode": "immediate", **timing, **more}]}

    buttons = [{"label": "▶ Play", **animate([*names, names[start]], 350)}, {"label": "Pause", **animate([None], 0)}]
    place = {"y": 0, "yanchor": "top"}
    # Plotly lightens a button under the pointer whatever the theme, so these are always dark on light.
    ink = {"bgcolor": "#e4eefb", "bordercolor": ACTUAL, "font": {"color": "#1a2230"}}
    menu = {"type": "buttons", "direction": "left", "showactive": False, "buttons": buttons, "x": 1, "pad": {"t": 52}}
    slider = {
        "active": start,
        "steps": [{"label": name, **animate([name], 0)} for name in names],
        "currentvalue": {"prefix": "Truth: ", "font": {"size": 15}},
        "pad": {"t": 62},
        "ticklen": 0,
        "minorticklen": 0,
        "bgcolor": ink["bgcolor"],
    }
    return {"updatemenus": [menu | place | ink], "sliders": [slider | place]}
