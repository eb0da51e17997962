"""Who wins, and why."""

import numpy as np
import plotly.graph_objects as go

from forecastlab.core import wording
from forecastlab.core.tournament.contests import HeadToHead, OneTournament
from forecastlab.core.tournament.exact import AllFifty, Prospects, ScoreDistribution
from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.winners import RankSummary
from forecastlab.scenes import style
from forecastlab.scenes.style import ACTUAL, IDEAL, NEUTRAL, WINNER, Spec, above, beside, level

ABILITY = "Ability rank (1 is the most accurate)"
CONTESTANT = "Contestant"
LEAD = "Lead over a perfect forecaster"
TOTAL = "Total Brier score (lower is better)"
SHARE_AXIS: Spec = {"tickformat": ".1~%", "rangemode": "tozero"}


def abilities_chart(field: Field) -> go.Figure:
    """How far off each contestant is."""
    rank, points = np.arange(1, field.contestants + 1), 100 * field.rms_error
    dots = style.points(rank, points, "Contestants", NEUTRAL, size=4, hovertemplate="Rank %{x}: %{y:.0f} points off")
    return style.figure(
        [dots],
        style.axis(ABILITY, range=[0.5, field.contestants + 0.5]),
        style.axis("Points off the true chance"),
        annotations=[
            style.callout(1, points[0], "The best", IDEAL, across=10, up=60),
            style.callout(rank[-1], points[-1], "The worst", NEUTRAL, across=-10, up=-60),
        ],
    )


def rank_chart(
    ranks: RankSummary, total: int, prize: str = "Tournaments won", latest: int | None = None, ranked: bool = True
) -> go.Figure:
    """How a `total` of prizes fell over the ability ranks. Unless `ranked`, every contestant is as able as the next."""
    first, last, share = (ranks.by_rank[name].to_numpy() for name in ("first", "last", "share"))
    count, middle = share * total, (first + last) / 2
    names = [f"Rank {a:.0f}" if a == b else f"Ranks {a:.0f} to {b:.0f}" for a, b in zip(first, last, strict=True)]
    bars = style.bars(
        middle,
        count.round(2),
        prize,
        ACTUAL,
        width=0.92 * (last - first + 1),
        hovertext=[f"{name}: {each:.1%}" for name, each in zip(names, share, strict=True)],
        hoverinfo="text",
    )
    if "low" in ranks.by_rank:
        low, high = (total * ranks.by_rank[name].to_numpy() for name in ("low", "high"))
        bars["error_y"] = style.whiskers(count, low, high, NEUTRAL)
    top, by_lot = max(1.25 * count.max(), 6), total * last[0] / last[-1]
    newest = [] if latest is None else [latest]
    heights = [count[np.searchsorted(last, rank)] + 0.05 * top for rank in newest]
    star = style.points(newest, heights, "Latest winner", WINNER, symbol="star", size=18, hoverinfo="skip")
    star |= {"mode": "markers+text", "text": ["Latest"], "textposition": "top center", "cliponaxis": False}
    shapes, labels = [level(by_lot)], [beside(by_lot, "If drawn by lot")]
    if ranked:
        shapes.append(style.vertical(ranks.median, WINNER))
        side = "left" if ranks.median < last[-1] / 5 else "center"
        labels.append(above(ranks.median, f"<b>Typical: rank {ranks.median}</b>", xanchor=side))
    if ranked and count[: len(count) // 7 + 1].max() < 0.4 * top:
        labels.append(style.callout(1, count[0], "The best", IDEAL, across=4, up=185))
    return style.figure(
        [bars, star],
        style.axis(ABILITY if ranked else CONTESTANT, range=[0.5, last[-1] + 0.5]),
        style.axis(prize, range=[0, top], tickformat=",d"),
        height=style.HEIGHT,
        showlegend=False,
        shapes=shapes,
        annotations=labels,
    )


def standings_chart(now: OneTournament, finish: OneTournament, ranked: bool = True) -> go.Figure:
    """Everyone's lead over a perfect forecaster, on the scale that the `finish` needs."""
    rank, lead = np.arange(1, len(now.score) + 1), (now.perfect_score - now.score).round(3)
    leaders, leader = now.winners, now.winners[0]
    hover: Spec = {"hovertemplate": "Rank %{x}: %{y:+.2f}<extra></extra>", "cliponaxis": False}
    best = slice(1 if ranked else 0)
    traces = [
        style.points(rank, lead, "Contestants", style.faded(NEUTRAL, 0.7), size=6, **hover),
        style.points(rank[best], lead[best], "Most accurate", IDEAL, symbol="diamond", size=16, **hover),
        style.points(rank[leaders], lead[leaders], "First", WINNER, symbol="star", size=18, **hover),
    ]
    both = np.concatenate([lead, finish.perfect_score - finish.score, [0]])
    room = max(np.ptp(both), 0.1)
    title = "Winner" if now is finish else "Leader"
    labels = [
        beside(0, "A perfect forecaster"),
        style.callout(rank[leader], lead[leader], title, WINNER, across=-14 if leader > len(rank) / 2 else 14, up=22),
        *([style.callout(1, lead[0], "Most accurate", IDEAL, across=6, up=-60)] if ranked else []),
    ]
    return style.figure(
        traces,
        style.axis(ABILITY if ranked else CONTESTANT, range=[1 - 0.02 * len(rank), 1.02 * len(rank)]),
        style.axis(LEAD, range=[both.min() - 0.05 * room, both.max() + 0.15 * room]),
        height=style.HEIGHT,
        showlegend=False,
        shapes=[level(0, IDEAL)],
        annotations=labels,
    )


def score_split_chart(played: OneTournament, first: str = "Most accurate") -> go.Figure:
    """The winner's score beside that of the `first` contestant."""
    names, traces, ends = ["Unavoidable", "+ Error", "+ Luck", "= Score"], [], [0.0]
    for name, who, colour, hatch in [(first, 0, IDEAL, ""), ("Winner", played.winners[0], WINNER, "/")]:
        parts = [played.irreducible, played.error[who], played.luck[who], played.score[who]]
        labels = {"text": [wording.score(part, 2) for part in parts], "textposition": "outside", "cliponaxis": False}
        trace = style.bars(parts, names, name, colour, orientation="h", hoverinfo="skip", **labels)
        trace["marker"]["pattern"] = {"shape": hatch, "fillmode": "overlay", "solidity": 0.15}
        traces.append(trace)
        ends += parts
    room = 0.3 * np.ptp(ends)
    return style.figure(
        traces,
        style.axis("Part of the total Brier score", zeroline=True, range=[min(ends) - room, max(ends) + room]),
        style.axis("", type="category", autorange="reversed"),
        height=290,
        barmode="group",
    )


def prospects_chart(prospects: Prospects) -> go.Figure:
    rank, best = np.arange(1, len(prospects.behind) + 1), prospects.luckiest
    lucky, usual, unlucky = -prospects.lucky, -prospects.behind, -prospects.unlucky
    hover: Spec = {"hovertemplate": "Ability rank %{x}: %{y:+.2f}"}
    traces = [
        style.band(rank, unlucky, lucky, "Range of luck", ACTUAL),
        style.line(rank, usual, "On a usual day", ACTUAL, **hover),
        style.line(rank, lucky, "On a lucky day", WINNER, dash="dash", **hover),
        style.points([best + 1], [lucky[best]], "Best", WINNER, symbol="star", size=18, showlegend=False, **hover),
    ]
    room = max(lucky.max() - unlucky.min(), 0.1)
    return style.figure(
        traces,
        style.axis(ABILITY),
        style.axis(LEAD, range=[unlucky.min() - 0.03 * room, max(lucky.max(), 0) + 0.17 * room]),
        height=style.HEIGHT,
        shapes=[level(0, IDEAL)],
        annotations=[
            beside(0, "A perfect forecaster"),
            style.callout(best + 1, lucky[best], "The best lucky day", WINNER, across=14, up=20),
        ],
    )


def luck_chart(totals: ScoreDistribution, low: float, high: float) -> go.Figure:
    """With the usual range, from `low` to `high`, marked."""
    shown = totals.histogram(50)
    hover = "About %{x:.1f}: %{y:.1%}<extra></extra>"
    ends = [(low, "Lucky"), (high, "Unlucky")]
    return style.figure(
        [style.bars(shown.scores, shown.chances, "", style.faded(IDEAL, 0.6), hovertemplate=hover)],
        style.axis(TOTAL),
        style.axis("Share of tournaments", **SHARE_AXIS),
        height=style.HEIGHT,
        bargap=0.08,
        shapes=[style.vertical(end) for end, _ in ends],
        annotations=[above(end, f"<b>{name}: {end:,.1f}</b>") for end, name in ends],
    )


def all_fifty_chart(guesser: AllFifty) -> go.Figure:
    shown = guesser.totals.histogram(500)
    side = np.sign((shown.scores - guesser.perfect_score).round(6))
    hover: Spec = {"hovertemplate": "%{x:.2f}: %{y:.1%}", "width": 0.9 * (shown.scores[1] - shown.scores[0])}
    traces = [
        style.bars(shown.scores[side == sign], shown.chances[side == sign], name, colour, **hover)
        for sign, name, colour in [(-1, "Guesser wins", WINNER), (0, "Tie", IDEAL), (1, "Guesser loses", NEUTRAL)]
        if sign in side
    ]
    return style.figure(
        traces,
        style.axis(TOTAL),
        style.axis("Share of tournaments", **SHARE_AXIS),
        height=style.HEIGHT,
        barmode="overlay",
        showlegend=True,
        shapes=[style.vertical(guesser.perfect_score, IDEAL)],
        annotations=[
            above(guesser.perfect_score, f"Perfect: {guesser.perfect_score:,g}")
            | {"yanchor": "top", "xanchor": "right", "xshift": -4}
        ],
    )


def head_to_head_chart(duels: HeadToHead) -> go.Figure:
    errors = [f"{100 * error:.0f}" for error in duels.rms_error]
    # Each pair appears once, with the more accurate contestant in the row.
    shares = [
        [share if column >= row else None for column, share in enumerate(beats[1:])]
        for row, beats in enumerate(duels.beats.share[:-1].tolist())
    ]
    table = {
        "type": "heatmap",
        "x": errors[1:],
        "y": errors[:-1],
        "z": shares,
        "text": [
            ["" if share is None else ">99%" if share > 0.995 else f"{share:.0%}" for share in row] for row in shares
        ],
        "texttemplate": "%{text}",
        "textfont": {"size": 15, "color": "#1a2230"},
        "colorscale": [[0, "#eaf2fb"], [1, "#6fa8e4"]],
        "zmin": 0.5,
        "zmax": 1,
        "xgap": 3,
        "ygap": 3,
        "showscale": False,
        "hoverongaps": False,
        "hovertemplate": "An error of %{y} beats one of %{x} in %{z:.1%} of tournaments<extra></extra>",
    }
    return style.figure(
        [table],
        style.axis("The rival's error (points)", type="category", side="top", showgrid=False),
        style.axis("Your error (points)", type="category", autorange="reversed", showgrid=False),
        height=style.HEIGHT,
        shapes=[{"type": "rect", "x0": 1.5, "x1": 2.5, "y0": 1.5, "y1": 2.5, "line": {"color": WINNER, "width": 3}}],
    )
