"""One person's progress, scores by part, and the correction of a forecaster's numbers."""

import numpy as np
import pandas as pd

from forecastlab.core.calibration.recalibration import Recalibration
from forecastlab.records.analysis.person import Person
from forecastlab.scenes import style
from forecastlab.scenes.style import Figure

MOST_DOTS, MOST_PARTS = 500, 24


def progress_chart(person: Person) -> Figure:
    """Each question's result in order, or the mean of a run of them, with the mean of each half."""
    differences = person.calls["difference"].to_numpy()
    runs = np.array_split(np.arange(differences.size), min(differences.size, MOST_DOTS))
    x, y = [run.mean() + 1 for run in runs], [differences[run].mean() for run in runs]
    name = "A question" if len(runs) == differences.size else "A run of questions"
    traces = [style.points(x, y, name, style.faded(style.NEUTRAL, 0.6), size=7, hovertemplate="%{y:.3f}")]
    if trend := person.trend:
        middle = (differences.size + 1) // 2 + 0.5
        steps = [trend.earlier, trend.earlier, None, trend.later, trend.later]
        traces.append(style.line([1, middle, None, middle, differences.size], steps, "Mean of each half", style.ACTUAL))
    title = "Score less the others'" if person.against_others else "Score"
    return style.figure(
        traces,
        style.axis("Questions, earliest first", tickformat=",d", nticks=6),
        style.axis(f"{title} (lower is better)"),
        height=320,
        shapes=[style.level(0)],
    )


def parts_chart(parts: pd.DataFrame, score_name: str) -> Figure:
    """The parts with most questions, in their own order."""
    shown = parts[np.isfinite(parts["score"])].nlargest(MOST_PARTS, "questions").sort_index()
    score, low, high = (shown[name].to_numpy() for name in ("score", "low", "high"))
    rows = list(range(len(shown)))
    labels = [f"{style.literal(part, 24)} ({count:,})" for part, count in shown[["part", "questions"]].values]
    whiskers = style.whiskers(score, low, high, style.ACTUAL)
    return style.figure(
        [style.points(score, rows, "Score", style.ACTUAL, size=12, error_x=whiskers, hovertemplate="%{x:.3f}")],
        style.axis(f"{score_name} (lower is better)", rangemode="tozero", showgrid=True),
        style.axis("", tickvals=rows, ticktext=labels, range=[len(shown) - 0.5, -0.5], showgrid=False),
        height=120 + 28 * len(shown),
    )


def correction_chart(fix: Recalibration, marked: float) -> Figure:
    feel, say = np.linspace(0.005, 0.995, 100), float(fix(marked))
    traces = [
        style.line([0, 1], [0, 1], "Left alone", style.NEUTRAL, dash="dot", width=2, hoverinfo="skip"),
        style.line(
            feel, fix(feel), "Corrected", style.IDEAL, hovertemplate="Feel %{x:.0%}, say %{y:.0%}<extra></extra>"
        ),
    ]
    across, up = 12 if marked < 0.5 else -12, -115 if marked > 0.5 or (say < marked and marked > 0.1) else 60
    scale = style.PROBABILITY_AXIS | {"constrain": "domain"}
    return style.figure(
        traces,
        style.axis("What it feels like", **scale, showgrid=True),
        style.axis("What to say", **scale, scaleanchor="x"),
        height=380,
        annotations=[style.callout(marked, say, f"{marked:.0%} → {say:.0%}", style.IDEAL, across, up)],
    )
