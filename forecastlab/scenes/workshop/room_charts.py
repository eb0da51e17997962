"""The reveal of a live room, in type large enough for a projector. Each takes the ranked people, best first."""

from typing import Any

import numpy as np
import pandas as pd

from forecastlab.core.scores import RULES
from forecastlab.core.wording import percent, sentence_case
from forecastlab.scenes import style
from forecastlab.scenes.style import ACTUAL, CROWD, IDEAL, NEUTRAL, WINNER, Figure, Spec

LARGE = {"size": 16}
NAME_LENGTH = 14
HEIGHT = 380


def scores_chart(ranked: pd.DataFrame, score_name: str, column: str = "adjusted_brier") -> Figure:
    coin_flips = [] if column == "points" else [RULES["brier"].coin_flip]
    hover = "%{text}<br>Rank %{y}, score %{x:.3f}<extra></extra>"
    dots = _people(ranked, ranked[column].tolist(), ranked["rank"].tolist(), hovertemplate=hover)
    return _figure(
        [dots],
        _axis(f"{sentence_case(score_name)} (lower is better)"),
        _rank_axis("Rank", len(ranked)),
        shapes=[style.vertical(each) for each in coin_flips],
        annotations=[style.above(each, "Always 50%") for each in coin_flips],
    )


def two_rankings_chart(ranked: pd.DataFrame) -> Figure:
    """A line for each person, from their place on the leaderboard to their place in real accuracy."""
    places = ranked[["rank", "accuracy_rank"]].astype(float)
    faint = style.faded(NEUTRAL, 0.5 if len(ranked) < 60 else 0.2)
    traces = [style.line([0, 1, None] * len(ranked), _ends(places), "", faint, width=1.5, hoverinfo="skip")]
    labels = []
    for side, (column, role, colour) in enumerate([("rank", "Winner", WINNER), ("accuracy_rank", "Closest", IDEAL)]):
        first = places[places[column] == 1]
        drawn: Spec = {"dash": ("solid", "dash")[side], "width": 5, "mode": "lines+markers", "marker": {"size": 13}}
        traces.append(style.line([0, 1, None] * len(first), _ends(first), role, colour, hoverinfo="y", **drawn))
        who = _names(first)[0] if len(first) == 1 else f"{len(first)} tied"
        anchor = {"xanchor": ("left", "right")[side], "align": ("left", "right")[side], "yanchor": "bottom"}
        labels.append(style.label(side, 1, f"{role}<br><b>{who}</b>", yshift=10, **anchor))
    x = _axis("", tickvals=[0, 1], ticktext=["Leaderboard", "Real accuracy"], range=[-0.2, 1.2])
    margin = {"l": 8, "r": 12, "t": 44, "b": 8}
    return _figure(traces, x, _rank_axis("Rank", len(ranked)), annotations=labels, margin=margin)


def rank_ranges_chart(ranked: pd.DataFrame, field: int) -> Figure:
    rank, low, high = (ranked[column].to_numpy(float) for column in ("rank", "rank_low", "rank_high"))
    ranges = style.whiskers(rank, np.minimum(low, rank), np.maximum(high, rank), NEUTRAL) | {"thickness": 6}
    dots = _people(ranked, rank, list(range(len(ranked))), error_x=ranges, hoverinfo="skip")
    x = _rank_axis("Rank, and the range of the real rank", field) | {"range": [0.5, field + 0.5]}
    return _figure([dots], x, _rows_axis(_names(ranked)))


def wins_chart(ranked: pd.DataFrame, title: str) -> Figure:
    """A bar for each of these people, and one for whatever share they leave."""
    names, shares, colours = _names(ranked), ranked["win_share"].tolist(), _colours(ranked)
    if (rest := 1 - sum(shares)) > 1e-9:
        names, shares, colours = [*names, "Everyone else"], [*shares, rest], [*colours, NEUTRAL]
    text = {"text": [percent(share) for share in shares], "textposition": "outside", "cliponaxis": False}
    trace = style.bars(shares, list(range(len(names))), "", colours, orientation="h", hoverinfo="skip", **text)
    return _figure([trace], _axis(title, tickformat=".0%", range=[0, 1.3 * max(shares)]), _rows_axis(names))


def crowd_chart(ranked: pd.DataFrame, methods: pd.DataFrame) -> Figure:
    hover = "%{text}: %{x:.3f}<extra></extra>"
    people = _people(ranked, ranked["adjusted_brier"].tolist(), [0] * len(ranked), hovertemplate=hover, opacity=0.7)
    labels, rows = methods["label"].tolist(), list(range(1, len(methods) + 1))
    crowds = style.points(
        methods["score"].tolist(), rows, "", CROWD, symbol="diamond", size=15, text=labels, hovertemplate=hover
    )
    return _figure([people, crowds], _axis("Brier score"), _rows_axis(["<b>Participants</b>", *labels]))


def _ends(places: pd.DataFrame) -> list[float | None]:
    return [end for pair in places.to_numpy().tolist() for end in (*pair, None)]


def _people(ranked: pd.DataFrame, x: Any, y: Any, **more: Any) -> Spec:
    symbols = ["star" if rank == 1 else "circle" for rank in ranked["rank"]]
    sizes = [20 if rank == 1 else 12 if len(ranked) < 60 else 7 for rank in ranked["rank"]]
    return style.points(x, y, "", _colours(ranked), symbol=symbols, size=sizes, text=_names(ranked), **more)


def _names(ranked: pd.DataFrame) -> list[str]:
    return [style.literal(name, NAME_LENGTH) for name in ranked.index]


def _colours(ranked: pd.DataFrame) -> list[str]:
    return [WINNER if rank == 1 else ACTUAL for rank in ranked["rank"]]


def _figure(traces: list[Spec], x: Spec, y: Spec, **layout: Any) -> Figure:
    return style.figure(traces, x, y, height=HEIGHT, font=LARGE, showlegend=False, **layout)


def _axis(title: str, **settings: Any) -> Spec:
    return style.axis(title, tickfont=LARGE, **settings) | {"title": {"text": title, "font": LARGE, "standoff": 10}}


def _rank_axis(title: str, field: int) -> Spec:
    every = next(step for step in (1, 5, 10, 50, 100) if field <= 8 * step)
    pad = 0.3 + field / 25
    return _axis(title, tickvals=sorted({1, *range(every, field + 1, every)}), range=[field + pad, 1 - pad])


def _rows_axis(labels: list[str]) -> Spec:
    # Rows are numbered, so that no name can be taken for a number, a date or another row.
    return _axis("", tickvals=list(range(len(labels))), ticktext=labels, range=[len(labels) - 0.4, -0.6])
