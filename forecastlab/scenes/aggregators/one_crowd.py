"""One crowd, every aggregate, and the working of the method singled out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from forecastlab.core.aggregation.formulas import TIE
from forecastlab.core.aggregation.methods import AGGREGATORS, aggregate, neyman_factor
from forecastlab.core.aggregation.probes import compare_certainty_rules, show_working
from forecastlab.core.aggregation.scoring import LABELS
from forecastlab.core.checks import Floats
from forecastlab.core.wording import counted, listed, percent
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.aggregators.crowd import QUANTILE, SOURCE, crowd_controls, crowd_of, example
from forecastlab.scenes.aggregators.methods import GLOSSARY, chance, labelled, method_table
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Part, Picture, Scene, View
from forecastlab.scenes.settings import Choice
from forecastlab.scenes.style import CROWD, GAP, SUBJECTIVE, WINNER, Figure, Spec

MOST_DOTS = 150
BINS = 50
PILE_HEIGHT = 3.2
"""The room above the line for the forecasts, in rows."""
LOG_ODDS_TICKS = np.array([0, 0.01, 0.1, 0.5, 0.9, 0.99, 1])
LOG_ODDS_EDGE = 8.0
"""Where 0 and 1, which are infinitely far out, are drawn."""
MOST_NAMED = 4
METHOD = Choice(
    "method", "Show the working of", "trimmed_mean", None, {name: LABELS[name] for name in AGGREGATORS}, "menu"
)
AXIS = Choice(
    "axis",
    "Axis",
    "probability",
    "Log odds stretch the ends: the step from 90% to 99% is about as long as the step from 50% to 90%.",
    {"probability": "Probability", "log_odds": "Log odds"},
)

ABOUT = rf"""{GLOSSARY}

With $n$ forecasts and the share $p$, the trimmed mean drops round($pn$) from each end, the densest-part mean keeps
$n - \lfloor pn \rfloor$, and the softened mean keeps $\lfloor n(1-p) \rfloor$. The log odds of a forecast $x$ are
$\ln(x/(1-x))$; Neyman multiplies their mean by $n(\sqrt{{3n^2-3n+1}}-2)/(n^2-n-1)$.

The six methods after the median follow the R package [aggutils](https://github.com/forecastingresearch/aggutils)
(Hickman and Jacobs), which credits Powell and others (2022) and Neyman and Roughgarden (2022).
One crowd cannot show which method is best: that takes many questions and their outcomes."""


def scene(given: Given) -> Scene:
    crowd, method = crowd_of(given), given[METHOD]
    forecasts = np.array(crowd.forecasts)
    aggregates, working = (
        aggregate(forecasts, crowd.trim, crowd.quantile),
        show_working(forecasts, method, crowd.trim, crowd.quantile),
    )
    settings = f"p={crowd.trim}, q={crowd.quantile}"
    code = crowd.code(
        f'working = fl.show_working(crowd, "{method}", {settings})', f"print(fl.aggregate(crowd, {settings}))"
    )
    return Scene(
        f"{crowd.situation} Each diamond is one way to combine their forecasts into a single number.",
        how_methods_differ(aggregates, method, working),
        crowd_chart(working, aggregates, method, given[AXIS] == "log_odds"),
        crowd.note,
        Details(ABOUT, lambda: labelled(pd.DataFrame({"aggregate": aggregates})), code),
        more=lambda: [
            *(_factor(len(working)) if method == "neyman" else ()),
            *_certainties(forecasts, given[QUANTILE]),
        ],
    )


def _factor(size: int) -> list[Part]:
    sizes = np.unique(np.geomspace(1, max(size, 1000), 60).round())
    factors = np.array([neyman_factor(each) for each in sizes])
    alt = f"The factor rises from 1 for one forecaster towards 1.73. For this crowd it is {neyman_factor(size):.2f}."
    return [
        Picture(factor_chart(sizes, factors, size, neyman_factor(size)), alt),
        "More members are likely to hold more evidence between them, so the push grows, towards a limit of about 1.73.",
    ]


def _certainties(forecasts: Floats, quantile: float) -> list[Part]:
    if not np.isin(forecasts, (0, 1)).any():
        return []
    rules, names = compare_certainty_rules(forecasts, quantile), ["Our rule", f"aggutils' rule (q = {quantile:.0%})"]
    return [what_certainty_does(rules), method_table(rules.map(chance).set_axis(names, axis=1))]


def how_methods_differ(aggregates: Mapping[str, float], method: str, working: pd.DataFrame) -> Finding:
    """With the `working` of one method in words."""
    low, high = chance(min(aggregates.values())), chance(max(aggregates.values()))
    headline = f"The same crowd says anything from {low} to {high}, depending on how you combine it."
    return Finding(f"Every method says {low}." if low == high else headline, _working(aggregates, method, working))


def _working(aggregates: Mapping[str, float], method: str, working: pd.DataFrame) -> str:
    forecasts, used, kept = (working[column].to_numpy() for column in ("forecast", "used", "kept"))
    steps = [f"{LABELS[method]}: {chance(aggregates[method])}."]
    if not kept.all():
        dropped, run = forecasts[~kept], forecasts[kept]
        named = f" ({listed([chance(each) for each in dropped])})" if len(dropped) <= MOST_NAMED else ""
        span = f"{len(run):,} from {chance(run[0])} to {chance(run[-1])}" if len(run) > 1 else chance(run[0])
        steps.append(f"It drops {counted(len(dropped), 'forecast')}{named} and keeps {span}.")
    elif AGGREGATORS[method].setting == "p":
        steps.append("Here it drops nothing.")
    else:
        steps.append(AGGREGATORS[method].summary)
    for certainty in (0, 1):
        stand_ins = used[(forecasts == certainty) & (used != forecasts)]
        if stand_ins.size:
            steps.append(
                f"It counts {counted(stand_ins.size, 'forecast')} of {certainty:.0%} as {chance(stand_ins[0])}."
            )
    if method == "neyman":
        steps.append(
            f"With {counted(len(forecasts), 'member')} it multiplies the log odds by "
            f"{neyman_factor(len(forecasts)):.2f}, starting from {chance(aggregates['geo_mean_of_odds'])}."
        )
    return " ".join(steps)


def what_certainty_does(rules: pd.DataFrame) -> Finding:
    """From `compare_certainty_rules`."""
    ours, theirs = (chance(value) for value in rules.T["geo_mean_of_odds"])
    return Finding(
        f"Someone is certain, and there are two rules for that. The geometric mean of odds is {ours} by "
        + ("both." if ours == theirs else f"ours, but {theirs} by aggutils'."),
        "Methods that multiply cannot use 0% or 100%. We take the member at their word, as 0.1% or 99.9%, so one "
        "certain voice can outweigh several doubters. The R package aggutils borrows a value from the rest of the "
        "crowd instead, so a certain majority can be overruled by one dissenter. With no uncertain member to borrow "
        "from, our rule applies.",
    )


def crowd_chart(
    working: pd.DataFrame, aggregates: Mapping[str, float], chosen: str | None = None, log_odds: bool = False
) -> Figure:
    """The forecasts above a line and every aggregate on it. Each has a row of its own below, so none hides another."""

    def place(p: Any) -> Floats:
        return np.clip(logit(p), -LOG_ODDS_EDGE, LOG_ODDS_EDGE) if log_odds else np.asarray(p)

    left, right = place([0, 1])
    forecasts, used, kept = (working[column].to_numpy() for column in ("forecast", "used", "kept"))
    traces = pile(place(forecasts), forecasts, kept, np.linspace(left, right, BINS + 1))
    stand_ins = np.unique(used[used != forecasts])
    if stand_ins.size:
        look = _hover([f"Counted as {percent(each, 1)}" for each in stand_ins]) | {"symbol": "square-open", "size": 17}
        name = "Stand-in for 0% or 100%"
        traces.append(style.points(place(stand_ins), [0.7] * len(stand_ins), name, GAP, **look))

    shapes = [style.level(0, dash="solid")]
    if not kept.all():
        start, stop = place(forecasts[kept][[0, -1]])
        shapes.append(style.box(start, stop, 0, PILE_HEIGHT + 0.3, fillcolor=style.faded(SUBJECTIVE, 0.13)))

    # Labels run towards the middle, so with the most central on top no label crosses a line on its own side.
    names = sorted(aggregates, key=lambda name: abs(aggregates[name] - 0.5))
    values = [aggregates[name] for name in names]
    traces += _aggregates(place(values), values, names, chosen)

    margin = 0.03 * (right - left)
    scale = style.PROBABILITY_AXIS
    if log_odds:
        scale = {"tickvals": place(LOG_ODDS_TICKS), "ticktext": [f"{tick:.0%}" for tick in LOG_ODDS_TICKS]}
    title = "Chance of yes, spaced by log odds" if log_odds else "Chance of yes"
    x_axis = style.axis(title, **scale | {"range": [left - margin, right + margin], "tickangle": 0})
    y_axis = style.axis("", visible=False, range=[-len(names) - 0.6, PILE_HEIGHT + 0.3])
    layout: Spec = {"height": style.HEIGHT, "barmode": "stack", "showlegend": True}
    return style.figure(traces, x_axis, y_axis, shapes=shapes, **layout)


def _aggregates(x: Floats, values: list[float], names: list[str], chosen: str | None) -> list[Spec]:
    rows = -1.0 - np.arange(len(x))
    words = [f" {AGGREGATORS[name].label} {percent(value, 1)} " for name, value in zip(names, values, strict=True)]
    words = [f"<b>{each}</b>" if name == chosen else each for name, each in zip(names, words, strict=True)]
    colours = [WINNER if name == chosen else CROWD for name in names]
    diamonds: Spec = {"symbol": "diamond", "size": 12, "showlegend": False, **_hover(words)}
    labels = {
        "mode": "markers+text",
        "textposition": ["middle left" if value > 0.5 else "middle right" for value in values],
        "cliponaxis": False,
        "error_y": style.whiskers(rows, rows, 0 * rows, CROWD) | {"color": style.faded(CROWD, 0.3)},
    }
    return [
        style.points(x, rows, "Aggregates", colours, **diamonds) | labels,
        style.points(x, 0 * rows, "Aggregates on the line", colours, **diamonds),
    ]


def pile(x: Floats, forecasts: Floats, kept: Any, edges: Floats) -> list[Spec]:
    """Sorted forecasts as dots that stack where they would overlap, or as bars for a large crowd."""
    bins = np.digitize(x + TIE, edges[1:-1])
    tallest = np.bincount(bins).max()
    groups = [("One person", kept, SUBJECTIVE, "circle"), ("Dropped", ~kept, GAP, "x")]
    traces = []
    for name, members, colour, symbol in (group for group in groups if group[1].any()):
        if len(x) > MOST_DOTS:
            counts = np.bincount(bins[members], minlength=BINS)
            hover = _hover([f"{count:,} forecasts" for count in counts]) | {"textposition": "none"}
            bars = style.bars((edges[:-1] + edges[1:]) / 2, counts * PILE_HEIGHT / tallest, name, colour, **hover)
            bars["marker"]["pattern"] = {"shape": "/" if symbol == "x" else ""}
            traces.append(bars)
        else:
            height = 0.7 + (np.arange(len(x)) - bins.searchsorted(bins)) * min(0.5, (PILE_HEIGHT - 0.7) / tallest)
            hover = _hover([percent(value, 1) for value in forecasts[members]])
            traces.append(style.points(x[members], height[members], name, colour, symbol=symbol, size=11, **hover))
    return traces


def _hover(words: list[str]) -> Spec:
    return {"text": words, "hoverinfo": "text"}


def factor_chart(sizes: Floats, factors: Floats, size: int, factor: float) -> Figure:
    """Neyman's extremizing factor against crowd size, with this crowd marked."""
    hover: Spec = {"hovertemplate": "%{x:,} members: × %{y:.3f}<extra></extra>"}
    here = style.points([size], [factor], "This crowd", WINNER, symbol="diamond", size=13, **hover)
    return style.figure(
        [style.line(sizes, factors, "Factor for each crowd size", CROWD, **hover), here],
        style.axis("Members in the crowd (log scale)", type="log", dtick=1, tickformat=","),
        style.axis("Extremizing factor", range=[0.95, 1.8], tickformat=".1f"),
        height=260,
    )


VIEW = View(
    "One crowd",
    "What does one crowd say?",
    scene,
    crowd_controls({"What if someone is certain?": example("One certain")}, METHOD, folded=[AXIS]),
    SOURCE,
)
