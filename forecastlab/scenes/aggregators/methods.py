"""The methods as a list, a table and a chart, for every view of the playground."""

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.methods import AGGREGATORS
from forecastlab.core.aggregation.scoring import LABELS
from forecastlab.core.wording import percent
from forecastlab.records.findings.aggregates import ADVICE
from forecastlab.scenes import style
from forecastlab.scenes.scene import Table
from forecastlab.scenes.style import Figure

PLACES = 4
GLOSSARY = "\n".join(f"- **{method.label}.** {method.summary}" for method in AGGREGATORS.values())


def labelled(by_method: pd.DataFrame) -> pd.DataFrame:
    return by_method.rename_axis("method").reset_index()


def method_table(by_method: pd.DataFrame) -> Table:
    return Table(by_method.rename(index=LABELS).rename_axis("Method"))


def chance(value: float) -> str:
    """A percentage to one decimal, without a needless .0."""
    return percent(value, 1).replace(".0%", "%")


def difference_chart(methods: pd.DataFrame, marked: str, rule_label: str) -> Figure:
    """Each method's score minus the plain mean's, with its interval. Infinite differences are left out."""
    rows = methods[np.isfinite(methods["difference"])].drop(index="mean", errors="ignore")
    rows = rows.round(12)  # or an axis of equal scores would magnify their rounding error
    difference, low, high = (rows[name].to_numpy() for name in ("difference", "difference_low", "difference_high"))
    trace = style.points(
        difference,
        rows["label"].tolist(),
        "Difference",
        [style.WINNER if name in (marked, ADVICE) else style.CROWD for name in rows.index],
        symbol="diamond",
        size=12,
        error_x=style.whiskers(difference, low, high, style.CROWD),
        hovertemplate="%{y}: %{x:+.4f}<extra></extra>",
    )
    top = {"yref": "paper", "yanchor": "bottom"}
    return style.figure(
        [trace],
        style.axis(f"{rule_label} score minus the mean's", nticks=4, tickangle=0),
        style.axis("", type="category", autorange="reversed"),
        height=115 + 26 * len(rows),
        margin={"l": 8, "r": 12, "t": 36, "b": 8},
        shapes=[style.vertical(0)],
        annotations=[
            style.label(0, 1, "← better", xref="paper", xanchor="left", **top),
            style.label(1, 1, "worse →", xref="paper", xanchor="right", **top),
            style.above(0, methods["label"]["mean"].replace("Mean", "Plain mean"), yshift=14),
        ],
    )
