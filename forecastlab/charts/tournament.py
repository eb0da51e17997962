"""Charts of the tournament paradox."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecastlab import wording
from forecastlab.charts import style
from forecastlab.charts.style import ACTUAL, IDEAL, NEUTRAL, SERIES, WINNER, Spec
from forecastlab.tournament.contests import HeadToHead, OneTournament
from forecastlab.tournament.exact import AllFifty, Prospects, ScoreDistribution
from forecastlab.tournament.planner import Plan
from forecastlab.tournament.ways_out import WINNING_RULES

ABILITY = "Ability rank (1 is the most accurate)"
TOTAL = "Total Brier score (lower is better)"
SHARE_AXIS: Spec = {"tickformat": ".1~%", "rangemode": "tozero"}


def rank_chart(by_rank: pd.DataFrame, median: int, counted: str = "wins", height: int = 380) -> go.Figure:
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
        height=height,
        bargap=0.08,
        shapes=[style.vertical(median, WINNER), _level(by_lot, NEUTRAL)],
        annotations=[_above(median, f"Median: rank {median}"), _beside(by_lot, "If drawn by lot")],
    )


def one_tournament_chart(played: OneTournament) -> go.Figure:
    rank, winners = np.arange(1, len(played.score) + 1), played.winners
    hover = {"hovertemplate": "Ability rank %{x}: score %{y:.2f}<extra></extra>"}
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
        shapes=[_level(played.perfect_score, IDEAL)],
        annotations=[_beside(played.perfect_score, "A perfect forecaster") | {"yanchor": "top"}],
    )


def score_split_chart(played: OneTournament) -> go.Figure:
    traces = []
    for name, who, colour, hatch in [("Most accurate", 0, IDEAL, ""), ("Winner", played.winners[0], WINNER, "/")]:
        parts = [played.irreducible, played.error[who], played.luck[who], played.score[who]]
        text = [wording.score(part, 2) for part in parts]
        labels = {"text": text, "textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
        trace = style.bars(["Irreducible", "+ Error", "+ Luck", "= Score"], parts, name, colour, **labels)
        trace["marker"]["pattern"] = {"shape": hatch, "fillmode": "overlay", "solidity": 0.15}
        traces.append(trace)
    room = [min(0, played.luck[[0, played.winners[0]]].min()), max(played.irreducible, played.score[0])]
    y = style.axis("Brier score", zeroline=True, range=room + np.ptp(room) * np.array([-0.16, 0.16]))
    return style.figure(traces, style.axis("", type="category"), y, height=260, barmode="group")


def prospects_chart(prospects: Prospects) -> go.Figure:
    rank, best = np.arange(1, len(prospects.behind) + 1), int(prospects.lucky.argmin())
    hover = {"hovertemplate": "Ability rank %{x}: %{y:+.2f}"}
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
        shapes=[_level(0, IDEAL)],
        annotations=[_beside(0, "A perfect forecaster") | {"yanchor": "top"}],
    )


def luck_chart(totals: ScoreDistribution) -> go.Figure:
    shown = totals.histogram(50)
    bars = style.bars(shown.scores, shown.chances, "", IDEAL, hovertemplate="About %{x:.1f}: %{y:.1%}<extra></extra>")
    return style.figure(
        [bars],
        style.axis(TOTAL),
        style.axis("Share of tournaments", **SHARE_AXIS),
        bargap=0.08,
        shapes=[style.vertical(totals.mean)],
        annotations=[_above(totals.mean, f"Mean: {totals.mean:,.2f}")],
    )


def all_fifty_chart(guesser: AllFifty) -> go.Figure:
    shown = guesser.totals.histogram(500)
    side = np.sign((shown.scores - guesser.perfect_score).round(6))
    hover = {"hovertemplate": "%{x:.2f}: %{y:.1%}", "width": 0.9 * (shown.scores[1] - shown.scores[0])}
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
            _above(guesser.perfect_score, f"Perfect: {guesser.perfect_score:,g}")
            | {"yanchor": "top", "xanchor": "left"}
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


def rules_chart(medians: pd.DataFrame, contestants: int) -> go.Figure:
    traces = [
        _estimates(
            rows, "shared_error", "median_rank", WINNING_RULES[str(rule)].label, *look, hover="Rank %{y} at %{x:.0%}"
        )
        for (rule, rows), look in zip(medians.groupby("rule", sort=False), SERIES, strict=False)
    ]
    return style.figure(
        traces,
        style.axis("Shared error", tickformat=".0%", tickvals=medians["shared_error"].unique()),
        style.axis("Winner's median ability rank", range=[0, 1.12 * max(contestants / 2, medians["high"].max())]),
        height=420,
        shapes=[_level(contestants / 2, NEUTRAL)],
        annotations=[_beside(contestants / 2, "If drawn by lot") | {"yshift": 6}],
    )


def exaggeration_charts(results: pd.DataFrame) -> tuple[go.Figure, go.Figure]:
    """What exaggerating gains, and what it costs."""
    x = style.axis("Exaggeration (1× is honest)", ticksuffix="×", dtick=1)
    gain = _estimates(results, "factor", "win_share", "Wins", WINNER, hover="%{x}: %{y:.2%}")
    cost = style.line(results["factor"], results["expected_score"], "Expected score", ACTUAL, mode="lines+markers")
    return (
        style.figure([gain], x, style.axis("Their share of wins", tickformat=".2~%", rangemode="tozero"), height=290),
        style.figure([cost], x, style.axis("Their expected score"), height=230),
    )


def plan_chart(plan: Plan) -> go.Figure:
    answer = [] if plan.questions is None else [plan.questions]
    chance = _estimates(plan.trials, "questions", "chance", "Chance", ACTUAL, hover="%{x} questions: %{y:.0%}")
    return style.figure(
        [chance],
        style.axis(
            "Questions (log scale)", type="log", tickvals=[10, 30, 100, 300, 1_000, 3_000, 10_000], tickformat=","
        ),
        style.axis("Chance the winner is in the best 10%", **style.PROBABILITY_AXIS),
        shapes=[_level(plan.goal, NEUTRAL), *(style.vertical(size, WINNER) for size in answer)],
        annotations=[
            _beside(plan.goal, f"Your goal: {plan.goal:.0%}") | {"x": 0, "xanchor": "left"},
            *(_above(np.log10(size), f"{size:,}") for size in answer),
        ],
    )


def _estimates(
    rows: pd.DataFrame,
    x: str,
    y: str,
    name: str,
    colour: str,
    symbol: str = "circle",
    dash: str = "solid",
    *,
    hover: str,
) -> Spec:
    """A line through simulated values, each with the interval in its row's `low` and `high`."""
    across, value, low, high = rows[[x, y, "low", "high"]].to_numpy().T
    marks = {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 9}, "hovertemplate": hover}
    return style.line(across, value, name, colour, dash=dash, error_y=style.whiskers(value, low, high, colour), **marks)


def _level(y: float, colour: str) -> Spec:
    stroke = {"color": colour, "dash": "dot", "width": 2}
    return {"type": "line", "x0": 0, "x1": 1, "xref": "paper", "y0": y, "y1": y, "line": stroke}


def _above(x: float, text: str) -> Spec:
    return style.label(x, 1, text, yref="paper", yanchor="bottom")


def _beside(y: float, text: str) -> Spec:
    return style.label(1, y, text, xref="paper", xanchor="right", yanchor="bottom")
