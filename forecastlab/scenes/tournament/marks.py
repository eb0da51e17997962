"""What the tournament's charts share."""

import pandas as pd

from forecastlab.scenes import style
from forecastlab.scenes.style import Spec

ABILITY = "Rank in real ability (1 is the best)"
CONTESTANT = "Contestant"
TOTAL = "Total Brier score (lower is better)"
SHARE_AXIS: Spec = {"tickformat": ".1~%", "rangemode": "tozero"}


def estimates(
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
