"""How far one member can pull each method."""

from collections.abc import Mapping
from textwrap import wrap

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.methods import AGGREGATORS
from forecastlab.core.aggregation.probes import member_at, sweep_member
from forecastlab.core.checks import Floats, InputError
from forecastlab.core.wording import percent
from forecastlab.records.findings import Finding
from forecastlab.records.findings.aggregates import named
from forecastlab.scenes import style
from forecastlab.scenes.aggregators.crowd import SOURCE, ShownCrowd, crowd_controls, crowd_of, example
from forecastlab.scenes.aggregators.methods import chance, method_table
from forecastlab.scenes.aggregators.one_crowd import BINS, PILE_HEIGHT, pile
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Part, Picture, Scene, View
from forecastlab.scenes.settings import Choice, Number
from forecastlab.scenes.style import CROWD, NEUTRAL, WINNER, Figure, Spec
from forecastlab.scenes.work import cached

PANELS_ACROSS = 4
MOST_SWEPT = 50_000
MEMBER = Choice("member", "Member to move", 0.0, None, {0.0: "Lowest", 0.5: "Middle", 1.0: "Highest"})

ABOUT_SWEEP = """One member's forecast runs from 0% to 100% in steps of 1%, and the others stay put. A flat stretch
means that the method ignores the member there; a steep one, that a single voice can steer the crowd. Ignoring is good
if the member is careless, and bad if they know something. Exactly 0% and 100% are replaced first, which can cause a
jump at either end."""


def scene(given: Given) -> Scene:
    crowd = crowd_of(given)
    if (size := len(crowd.forecasts)) > MOST_SWEPT:
        raise InputError(f"A member can be moved in a crowd of at most {MOST_SWEPT:,}; this one has {size:,}.")
    member = member_at(crowd.forecasts, given[MEMBER])
    sweep = given.data.compute(_sweep, crowd, member) if given.dataset else cached(_sweep)(None, crowd, member)
    at_first = crowd.forecasts[member]
    moved = Number("says", "What the one member says", round(100 * at_first), None, 0, 100, 1, "%d%%")
    says = given[moved]
    aggregates = {str(name): value for name, value in sweep.iloc[says].items()}
    code = crowd.code(
        f"sweep = fl.sweep_member(crowd, {member}, p={crowd.trim}, q={crowd.quantile})",
        f"print(sweep.iloc[{says}].to_dict())",
    )
    return Scene(
        f"{crowd.situation} The one who said {chance(at_first)} changes their mind, and the rest stay put. Which ways "
        "of combining them follow, and which hold?",
        one_members_pull(sweep, says / 100, aggregates),
        moving_member_chart(np.delete(crowd.forecasts, member), says / 100, sweep, aggregates),
        crowd.note,
        Details(ABOUT_SWEEP, sweep.reset_index, code),
        [Handle.of(moved, given, [1, *range(0, 101, 2), 99], seconds=9)],
        lambda: _method_by_method(sweep),
    )


def _sweep(_: object, crowd: ShownCrowd, member: int) -> pd.DataFrame:
    return sweep_member(crowd.forecasts, member, crowd.trim, crowd.quantile)


def _method_by_method(sweep: pd.DataFrame) -> list[Part]:
    moves, exactly = points_moved(sweep), "{:.1%}".format
    ranges = {
        "From": sweep.min().map(exactly),
        "To": sweep.max().map(exactly),
        "Points moved": moves.map("{:.1f}".format),
    }
    return [
        Picture(sweep_chart(sweep), "What each method says, for every forecast of the one member"),
        "Method by method: a steep line follows that member, and a flat one ignores them.",
        method_table(pd.DataFrame(ranges).loc[moves.index]),
    ]


def points_moved(sweep: pd.DataFrame) -> pd.Series:
    """How far one member can move each method, in percentage points, the furthest first."""
    return (100 * (sweep.max() - sweep.min())).round(1).sort_values(ascending=False, kind="stable")


def one_members_pull(sweep: pd.DataFrame, says: float, aggregates: Mapping[str, float]) -> Finding:
    moves = points_moved(sweep)
    most, least = moves.index[0], moves.index[-1]
    if moves[most] == moves[least]:
        return Finding(
            f"When they say {chance(says)}, {named(most)} is {chance(aggregates[most])}.",
            f"One member can move every method by {moves[most]:g} percentage points.",
        )
    return Finding(
        f"When they say {chance(says)}, {named(most)} is {chance(aggregates[most])} and {named(least)} "
        f"{chance(aggregates[least])}.",
        f"One member can move {named(most)} by {moves[most]:g} percentage points, but {named(least)} by "
        f"{moves[least]:g}.",
    )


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
        *(pile(others, others, np.ones(len(others), bool), np.linspace(0, 1, BINS + 1)) if len(others) else []),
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


VIEW = View(
    "Move one member",
    "How far can one member pull it?",
    scene,
    crowd_controls({"What about a crowd in two camps?": example("Two camps")}, MEMBER),
    SOURCE,
)
