"""Charts of the leaderboard, of two forecasters, and of luck against skill."""

import numpy as np
import pandas as pd

from forecastlab.core.ranking.luck import Trial
from forecastlab.core.scores import RULES
from forecastlab.core.wording import percent, score
from forecastlab.records.analysis.comparison import Comparison
from forecastlab.records.analysis.skill import Halves
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes import style
from forecastlab.scenes.style import Figure

MOST_RANKS = 15
MOST_DOTS = 2_000
SHORT_NAME = 20


def rank_ranges(ranked: pd.DataFrame) -> Figure:
    """The top of one group: each rank, and the range of the real one. The best by the estimate are always shown."""
    top = ranked.loc[ranked.index[: MOST_RANKS - 3].union(ranked["skill"].nsmallest(3).index)]
    rank, low, high = (top[name].to_numpy(int) for name in ("rank", "rank_low", "rank_high"))
    rows = list(range(len(top)))
    hover = [
        f"{style.literal(name)}<br>rank {place}, real rank {best} to {worst}<br>chance best: {percent(share)}"
        for name, place, best, worst, share in zip(top["forecaster"], rank, low, high, top["first_share"], strict=True)
    ]
    shared = {"hovertext": hover, "hoverinfo": "text"}
    pad = max(0.15, high.max() / 200)
    ranges = style.bars(
        (high - low + 2 * pad).tolist(),
        rows,
        "Real rank, 90% range",
        style.faded(style.ACTUAL, 0.3),
        base=(low - pad).tolist(),
        orientation="h",
        width=0.45,
        **shared,
    )
    ranks = style.points(rank.tolist(), rows, "Rank by score", style.ACTUAL, size=12, **shared)
    last = int(max(high.max(), rank.max()))
    ticks = sorted({1, *range(0, last + 1, _round_step(last))} - {0})
    names = [style.literal(name, SHORT_NAME) for name in top["forecaster"]]
    return style.figure(
        [ranges, ranks],
        style.axis("Rank (1 is best)", range=[1 - 3 * pad, last + 3 * pad], tickvals=ticks, showgrid=True),
        style.axis("", tickvals=rows, ticktext=names, range=[len(top) - 0.5, -0.5], showgrid=False),
        height=120 + 26 * len(top),
    )


def gap(pair: Comparison) -> Figure:
    """The difference in score with its interval, against no difference."""
    worst = RULES[pair.rule].bounds[1]
    low, high = max(pair.low, -worst), min(pair.high, worst)
    reach = 1.15 * max(abs(low), abs(high), 0.001)
    first, second = (style.literal(name, SHORT_NAME) for name in (pair.first, pair.second))
    return style.figure(
        [
            style.line([low, high], [0, 0], "95% interval", style.faded(style.ACTUAL, 0.4), width=10, hoverinfo="x"),
            style.points([pair.difference], [0], "Gap", style.ACTUAL, size=16, hovertemplate="%{x:.4f}"),
        ],
        style.axis(f"Gap in {score_name(pair.rule, pair.adjusted)}", range=[-reach, reach]),
        style.axis("", visible=False, range=[-1, 2]),
        height=190,
        shapes=[style.vertical(0)],
        annotations=[
            style.label(-reach, 1.4, f"← {first} better", xanchor="left"),
            style.label(reach, 1.4, f"{second} better →", xanchor="right"),
        ],
    )


def question_by_question(pair: Comparison) -> Figure:
    """The chance that each gave to what happened, with questions that nearly coincide drawn as one larger dot."""
    shared = pair.by_question
    given = shared[["first", "second"]].add(shared["outcome"] - 1, axis=0).abs()
    step = 0.01 if len(shared) <= MOST_DOTS else 0.025
    dots = (given / step).round().assign(ahead=np.sign(shared["difference"])).value_counts().reset_index()
    dots["size"] = 7 + 13 * np.sqrt((dots["count"] - 1) / max(dots["count"].max(), 10))
    first, second = (style.literal(name, SHORT_NAME) for name in (pair.first, pair.second))
    sides = {
        -1: (f"{first} better", *style.SERIES[0][:2]),
        1: (f"{second} better", *style.SERIES[1][:2]),
        0: ("Level", style.NEUTRAL, "diamond"),
    }
    traces = [style.line([0, 1], [0, 1], "", style.NEUTRAL, dash="dash", width=1, showlegend=False, hoverinfo="skip")]
    for side, (name, colour, symbol) in sides.items():
        if len(own := dots[dots["ahead"] == side]):
            x, y = (own[column].to_numpy() * step for column in ("first", "second"))
            label = f"{name} ({own['count'].sum():,})"
            hover = {
                "customdata": own["count"].tolist(),
                "hovertemplate": "%{x} and %{y}: %{customdata}<extra></extra>",
            }
            size = own["size"].tolist()
            traces.append(style.points(x, y, label, style.faded(colour, 0.7), symbol=symbol, size=size, **hover))
    x_axis, y_axis = (
        style.axis(f"{name}'s chance for what happened", **style.PROBABILITY_AXIS) for name in (first, second)
    )
    return style.figure(traces, x_axis, y_axis, height=420, showlegend=True)


def against_luck(trials: dict[str, Trial], axis_title: str) -> Figure:
    """What each kind of luck gives, and where the real figure falls."""
    observed = next(iter(trials.values())).observed
    reach = 1.08 * max(observed, 0.001, *(trial.by_luck.max() for trial in trials.values()))
    edges = np.linspace(min(0, 1.08 * observed), reach, 51)
    middles = (edges[1:] + edges[:-1]) / 2
    traces: list[style.Spec] = []
    for name, trial in trials.items():
        share = np.histogram(trial.by_luck, edges)[0] / trial.by_luck.size
        outline = style.line(middles, share, name, style.NEUTRAL, width=2)
        outline["line"]["shape"] = "hvh"
        traces.append(outline if traces else style.bars(middles, share, name, style.faded(style.NEUTRAL, 0.55)))
    side = "right" if observed > reach / 2 else "left"
    return style.figure(
        traces,
        style.axis(axis_title, range=[edges[0], reach], hoverformat=".3f"),
        style.axis("Share of draws", tickformat=".0%", rangemode="tozero"),
        height=300,
        bargap=0.05,
        showlegend=True,
        shapes=[style.vertical(observed, style.ACTUAL, "solid")],
        annotations=[style.label(observed, 0.97, f" Real: {score(observed)} ", yref="paper", xanchor=side)],
    )


def halves(split: Halves) -> Figure:
    """Each forecaster's score on the two halves of a typical split; of a very large field, an even sample."""
    scores = split.scores.iloc[:: -(-len(split.scores) // MOST_DOTS)]
    dots = style.points(
        scores["first"].to_numpy(),
        scores["second"].to_numpy(),
        "Forecaster",
        style.faded(style.ACTUAL, 0.75),
        size=11 if len(scores) < 100 else 6,
        text=[style.literal(name) for name in scores["forecaster"]],
        hovertemplate="%{text}<br>%{x:+.3f} and %{y:+.3f}<extra></extra>",
    )
    reach = 1.25 * scores[["first", "second"]].abs().to_numpy().max()
    zero = {"zeroline": True, "zerolinecolor": style.NEUTRAL, "range": [-reach, reach]}
    x_axis, y_axis = (style.axis(f"{half} half: score less the average", **zero) for half in ("First", "Second"))
    corner = {"xref": "paper", "yref": "paper"}
    words = [style.label(0, 0, "better in both", **corner), style.label(1, 1, "worse in both", **corner)]
    return style.figure([dots], x_axis, y_axis, height=340, annotations=words)


def _round_step(last: int) -> int:
    """A step of 1, 2 or 5 times a power of ten that gives at most ten ticks."""
    return next(step for power in range(9) for digit in (1, 2, 5) if last <= 10 * (step := digit * 10**power))
