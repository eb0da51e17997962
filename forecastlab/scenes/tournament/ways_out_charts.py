"""What organisers and contestants can do about it."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecastlab.core.tournament.planner import Plan
from forecastlab.core.tournament.ways_out import WINNING_RULES
from forecastlab.scenes import style
from forecastlab.scenes.style import ACTUAL, NEUTRAL, SERIES, WINNER, Spec, above, beside, level


def rules_chart(medians: pd.DataFrame, contestants: int) -> go.Figure:
    by_lot = (contestants + 1) / 2
    traces = [
        _estimates(
            rows, "shared_error", "median_rank", WINNING_RULES[str(rule)].label, *look, hover="Rank %{y} at %{x:.0%}"
        )
        for (rule, rows), look in zip(medians.groupby("rule", sort=False), SERIES, strict=False)
    ]
    alone = medians[medians["shared_error"] == 0].nsmallest(1, "median_rank").iloc[0]
    best = style.callout(0, alone["median_rank"], f"Rank {alone['median_rank']}", NEUTRAL, across=70, up=2)
    return style.figure(
        traces,
        style.axis("Shared error", tickformat=".0%", tickvals=medians["shared_error"].unique()),
        style.axis("Typical winner's rank (lower is better)", range=[0, 1.12 * max(by_lot, medians["high"].max())]),
        height=style.HEIGHT,
        shapes=[level(by_lot, NEUTRAL)],
        annotations=[
            beside(by_lot, "If drawn by lot", yshift=6),
            *([best] if len(traces) > 1 else []),
        ],
    )


def exaggeration_charts(results: pd.DataFrame) -> tuple[go.Figure, go.Figure]:
    """What exaggerating gains, and what it costs."""
    x = style.axis("Exaggeration (1× is honest)", ticksuffix="×", dtick=1)
    gain = _estimates(results, "factor", "win_share", "Wins", WINNER, hover="%{x}: %{y:.2%}")
    cost = style.line(results["factor"], results["expected_score"], "Average total", ACTUAL, mode="lines+markers")
    peak = results.iloc[results["win_share"].argmax()]
    wins = style.axis("Their share of wins", tickformat=".2~%", range=[0, 1.25 * results["high"].max()])
    mark = style.callout(peak["factor"], peak["win_share"], f"Most wins: {peak['factor']:g}×", WINNER, across=14)
    return (
        style.figure([gain], x, wins, height=style.HEIGHT, annotations=[mark]),
        style.figure([cost], x, style.axis("Their average total"), height=230),
    )


def plan_chart(plan: Plan) -> go.Figure:
    answer = [] if plan.questions is None else [plan.questions]
    chance = _estimates(plan.trials, "questions", "chance", "Chance", ACTUAL, hover="%{x} questions: %{y:.0%}")
    chance["line"]["shape"] = "spline"
    return style.figure(
        [chance],
        style.axis("Questions", type="log", tickvals=[10, 30, 100, 300, 1_000, 3_000, 10_000], tickformat=","),
        style.axis("Chance the winner is in the best 10%", **style.PROBABILITY_AXIS),
        height=style.HEIGHT,
        shapes=[level(plan.goal, NEUTRAL), *(style.vertical(size, WINNER) for size in answer)],
        annotations=[
            beside(plan.goal, f"Your goal: {plan.goal:.0%}") | {"x": 0, "xanchor": "left"},
            *(above(np.log10(size), f"<b>{size:,} questions</b>") for size in answer),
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
    marks: Spec = {
        "mode": "lines+markers",
        "marker": {"symbol": symbol, "size": 9},
        "hovertemplate": hover,
        "cliponaxis": False,
    }
    return style.line(across, value, name, colour, dash=dash, error_y=style.whiskers(value, low, high, colour), **marks)
