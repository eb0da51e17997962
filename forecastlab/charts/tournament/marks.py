"""Reference lines and their labels."""

from forecastlab.charts import style
from forecastlab.charts.style import Spec


def level(y: float, colour: str) -> Spec:
    stroke = {"color": colour, "dash": "dot", "width": 2}
    return {"type": "line", "x0": 0, "x1": 1, "xref": "paper", "y0": y, "y1": y, "line": stroke}


def above(x: float, text: str) -> Spec:
    return style.label(x, 1, text, yref="paper", yanchor="bottom")


def beside(y: float, text: str) -> Spec:
    return style.label(1, y, text, xref="paper", xanchor="right", yanchor="bottom")
