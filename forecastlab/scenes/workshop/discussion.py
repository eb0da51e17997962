"""Discuss, and answer again: how far a class's first answers lie apart, and then whether the second were better."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecastlab.core.wording import counted, percent, score
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.style import CROWD, SUBJECTIVE, Figure, Spec
from forecastlab.scenes.workshop.room_charts import LARGE
from forecastlab.scenes.workshop.room_words import as_given
from forecastlab.workshop.ranges import amount, doublings
from forecastlab.workshop.second_thoughts import SecondThoughts
from forecastlab.workshop.views import Asked

MOST_DISCUSSED = 12
BAND_HEIGHT = 180


def spreads(first: pd.DataFrame, asked: Sequence[Asked]) -> list[tuple[str, Figure]]:
    """A question and the picture of its answers, the most disputed first."""
    ends = first[["low", "high"]].to_numpy(float)
    middles = (doublings(ends) if "unit" in asked[0].form else ends).mean(axis=1)
    disputed = pd.Series(middles).groupby(first["number"]).std().sort_values(ascending=False, kind="stable")
    return [
        (f"{number}. {asked[number - 1].text}", _spread(ends[first["number"] == number], asked[number - 1]))
        for number in disputed.index[:MOST_DISCUSSED]
    ]


def _spread(ends: np.ndarray, asked: Asked) -> Figure:
    """A line for each range from the lowest up, or a pile of dots for each chance, over the class's middle answer."""
    middle, size = np.median(ends, axis=0), float(np.clip(100 / len(ends), 2, 9))
    if "unit" in asked.form:
        ticks = np.quantile(ends, [0.05, 0.95], method="nearest")
        words = [amount(each) for each in ticks]
        said = " to ".join(amount(float(f"{each:.4g}")) for each in middle) + f" {asked.form['unit']}"
        ticks, middle = doublings(ticks), doublings(middle)
        ends = doublings(ends).clip(*ticks)  # the wildest would squeeze the rest into a corner
        heights = np.linspace(0, 1, len(ends))
    else:
        first, second = asked.form.get("sides", ["Yes", "No"])
        ticks, words = np.array([0, 0.5, 1]), [f"Surely {second}", "50%", f"Surely {first}"]
        said, size = as_given(middle[0], asked.form.get("sides")), size + 5
        ends = np.round(20 * ends) / 20
        heights = np.arange(len(ends)) - np.searchsorted(ends[:, 0], ends[:, 0])
        heights = heights / max(heights.max(), 6)
    x = np.column_stack([ends, np.full(len(ends), np.nan)]).ravel()
    marked: Spec = {"mode": "lines+markers", "hoverinfo": "skip", "cliponaxis": False}
    traces = [
        style.line(x, heights.repeat(3), "", SUBJECTIVE, width=0.6 * size, marker={"size": size}, **marked),
        style.line(middle, [-0.25] * 2, "", CROWD, width=8, marker={"size": 14, "symbol": "diamond"}, **marked),
    ]
    window = ticks[[0, -1]] + np.array([-0.15, 0.15]) * (np.ptp(ticks) or 1)
    x_axis = style.axis("", tickvals=ticks, ticktext=list(map(style.literal, words)), range=window, tickangle=0)
    label = style.label(0, 1, f"◆ Middle answer: {style.literal(said, 60)}", xref="paper", yref="paper")
    return style.figure(
        traces,
        x_axis | {"tickfont": LARGE},
        style.axis("", visible=False, range=[-0.4, 1.15]),
        height=BAND_HEIGHT,
        showlegend=False,
        margin={"l": 8, "r": 8, "t": 26, "b": 8},
        annotations=[label | {"xanchor": "left", "yanchor": "bottom", "font": LARGE | {"color": CROWD}}],
    )


def class_second_thoughts(thoughts: SecondThoughts) -> Finding:
    people, crowd = (_went(first, second, thoughts) for first, second in thoughts.scores.to_numpy())
    went = [_went(each["First"], each["Second"], thoughts) for each in thoughts.people.values()]
    combined = "the median of each end" if thoughts.of_ranges else "the average forecast"
    return Finding(
        f"After the discussion, individuals scored {people}, and the crowd scored {crowd}.",
        f"{percent(thoughts.changed)} of answers changed. Of {counted(len(went), 'participant')}, "
        f"{went.count('better')} did better and {went.count('worse')} worse. The crowd is {combined}. This is what "
        "happened on these questions: others could go another way.",
    )


def own_second_thoughts(thoughts: SecondThoughts | None, name: str) -> Finding:
    if not (thoughts and (own := thoughts.people.get(name))):
        return Finding("You have no scored answer from before the discussion.")
    if not own["changed"]:
        return Finding("You kept all your first answers.")
    first, second = own["First"], own["Second"]
    return Finding(
        f"With your second thoughts you scored {_went(first, second, thoughts)}.",
        f"You went from {written(first, thoughts)} to {written(second, thoughts)}, where lower is better.",
    )


def written(value: float, thoughts: SecondThoughts) -> str:
    return f"{value:.1f}" if thoughts.of_ranges else score(value)


def second_thoughts_chart(thoughts: SecondThoughts) -> Figure:
    traces = [
        style.bars(
            [0, 1], values.tolist(), str(when), colour, text=[f"{when}<br>{written(v, thoughts)}" for v in values]
        )
        | {"textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
        for (when, values), colour in zip(thoughts.scores.items(), (style.NEUTRAL, style.ACTUAL), strict=True)
    ]
    x = style.axis("", tickvals=[0, 1], ticktext=list(thoughts.scores.index), tickfont=LARGE)
    top = 1.2 * thoughts.scores.to_numpy().max() or 1
    y = style.axis(f"{'Points' if thoughts.of_ranges else 'Brier score'} (lower is better)", range=[0, top])
    return style.figure(traces, x, y, font=LARGE, showlegend=False)


def _went(first: float, second: float, thoughts: SecondThoughts) -> str:
    """As the numbers are written, so that the word never disagrees with them."""
    return (
        "the same"
        if written(first, thoughts) == written(second, thoughts)
        else ("worse", "better")[int(second < first)]
    )
