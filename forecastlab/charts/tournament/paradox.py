"""Who wins, and why."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecastlab import wording
from forecastlab.charts import style
from forecastlab.charts.style import ACTUAL, IDEAL, NEUTRAL, WINNER, Spec
from forecastlab.charts.tournament.marks import above, beside, level
from forecastlab.tournament.contests import HeadToHead, OneTournament
from forecastlab.tournament.exact import AllFifty, Prospects, ScoreDistribution

ABILITY = "Ability rank (1 is the most accurate)"
TOTAL = "Total Brier score (lower is better)"
SHARE_AXIS: Spec = {"tickformat": ".1~%", "rangemode": "tozero"}


def rank_chart(by_rank: pd.DataFrame, median: int, counted: str) -> go.Figure:
    """How wins, or top-ten places, fall over groups of ability ranks."""
    first, last, share, low, high = by_rank[["first", "last", "share", "low", "high"]].to_numpy().T
    bars = style.bars(
        (first + last) / 2,
        share,
        f"Share of {counted}",
        ACTUAL,
        error_y=style.whiskers(share, low, high, NEUTRAL),
        customdata=[
            f"Rank {a:.0f}" if a == b else f"Ranks {a:.0f} to {b:.0f}" for a, b in zip(first, last, strict=True)
        ],
        hovertemplate=f"%{{customdata}}: %{{y:.1%}} of {counted}<extra></extra>",
    )
    by_lot = 1 / len(share)
    return style.figure(
        [bars],
        style.axis(ABILITY, range=[0.5, last[-1] + 0.5]),
        style.axis(f"Share of {counted}", **SHARE_AXIS),
        bargap=0.08,
        shapes=[style.vertical(median, WINNER), level(by_lot, NEUTRAL)],
        annotations=[above(median, f"Median: rank {median}"), beside(by_lot, "If drawn by lot")],
    )


def one_tournament_chart(played: OneTournament) -> go.Figure:
    rank, winners = np.arange(1, len(played.score) + 1), played.winners
    hover: Spec = {"hovertemplate": "Ability rank %{x}: score %{y:.2f}<extra></extra>"}
    traces = [
        style.points(rank, played.score, "Contestants", style.faded(NEUTRAL, 0.7), size=6, showlegend=False, **hover),
        style.points(rank[:1], played.score[:1], "Most accurate", IDEAL, symbol="diamond", size=16, **hover),
        style.points(rank[winners], played.score[winners], "Winner", WINNER, symbol="star", size=18, **hover),
    ]
    return style.figure(
        traces,
        style.axis(ABILITY),
        style.axis(TOTAL),
        height=350,
        shapes=[level(played.perfect_score, IDEAL)],
        annotations=[beside(played.perfect_score, "A perfect forecaster") | {"yanchor": "top"}],
    )


def score_split_chart(played: OneTournament) -> go.Figure:
    names, traces, ends = ["Irreducible", "+ Error", "+ Luck", "= Score"], [], [0.0]
    for name, who, colour, hatch in [("Most accurate", 0, IDEAL, ""), ("Winner", played.winners[0], WINNER, "/")]:
        parts = [played.irreducible, played.error[who], played.luck[who], played.score[who]]
        labels = {"text": [wording.score(part, 2) for part in parts], "textposition": "outside", "cliponaxis": False}
        trace = style.bars(parts, names, name, colour, orientation="h", hoverinfo="skip", **labels)
        trace["marker"]["pattern"] = {"shape": hatch, "fillmode": "overlay", "solidity": 0.15}
        traces.append(trace)
        ends += parts
    room = 0.3 * np.ptp(ends)
    return style.figure(
        traces,
        style.axis("Part of the Brier score", zeroline=True, range=[min(ends) - room, max(ends) + room]),
        style.axis("", type="category", autorange="reversed"),
        height=290,
        barmode="group",
    )


def prospects_chart(prospects: Prospects) -> go.Figure:
    rank, best = np.arange(1, len(prospects.behind) + 1), prospects.luckiest
    hover: Spec = {"hovertemplate": "Ability rank %{x}: %{y:+.2f}"}
    traces = [
        style.band(rank, prospects.lucky, prospects.unlucky, "Range of luck", ACTUAL),
        style.line(rank, prospects.behind, "Expected", ACTUAL, **hover),
        style.line(rank, prospects.lucky, "On a lucky day", WINNER, dash="dash", **hover),
        style.points(
            [best + 1], [prospects.lucky[best]], "Best", WINNER, symbol="star", size=18, showlegend=False, **hover
        ),
    ]
    return style.figure(
        traces,
        style.axis(ABILITY),
        style.axis("Score behind a perfect forecaster"),
        height=420,
        shapes=[level(0, IDEAL)],
        annotations=[beside(0, "A perfect forecaster") | {"yanchor": "top"}],
    )


def luck_chart(totals: ScoreDistribution) -> go.Figure:
    shown = totals.histogram(50)
    bars = style.bars(
        shown.scores,
        shown.chances,
        "",
        style.faded(IDEAL, 0.6),
        hovertemplate="About %{x:.1f}: %{y:.1%}<extra></extra>",
    )
    return style.figure(
        [bars],
        style.axis(TOTAL),
        style.axis("Share of tournaments", **SHARE_AXIS),
        bargap=0.08,
        shapes=[style.vertical(totals.mean, IDEAL)],
        annotations=[above(totals.mean, f"Mean: {totals.mean:,.2f}")],
    )


def all_fifty_chart(guesser: AllFifty) -> go.Figure:
    shown = guesser.totals.histogram(500)
    side = np.sign((shown.scores - guesser.perfect_score).round(6))
    hover: Spec = {"hovertemplate": "%{x:.2f}: %{y:.1%}", "width": 0.9 * (shown.scores[1] - shown.scores[0])}
    traces = [
        style.bars(shown.scores[side == sign], shown.chances[side == sign], name, colour, **hover)
        for sign, name, colour in [(-1, "Wins", WINNER), (0, "Ties", IDEAL), (1, "Loses", NEUTRAL)]
        if sign in side
    ]
    return style.figure(
        traces,
        style.axis(TOTAL),
        style.axis("Share of tournaments", **SHARE_AXIS),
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
    )
