"""How often picks were right, against how sure they were."""

import pandas as pd

from forecastlab.scenes import style
from forecastlab.scenes.style import ACTUAL, IDEAL, Figure


def sureness_chart(curve: pd.DataFrame, height: int = 360, type_size: int = 13) -> Figure:
    sure, right, count, low, high = curve.to_numpy(float).T
    dots = style.points(
        sure,
        right,
        "Answers",
        ACTUAL,
        size=8 + 12 * (count / count.max(initial=1)) ** 0.5,
        mode="lines+markers",
        line={"color": style.faded(ACTUAL, 0.5), "width": 2},
        error_y=style.whiskers(right, low, high, ACTUAL),
        customdata=count,
        hovertemplate="%{x:.0%} sure: %{y:.0%} of %{customdata:,} right<extra></extra>",
    )
    ideal = style.line([0.5, 1], [0.5, 1], "Right as often as said", IDEAL, dash="dot", width=2, hoverinfo="skip")
    font = {"size": type_size}
    return style.figure(
        [dots, ideal],
        style.axis("How sure", range=[0.48, 1.03], tickformat=".0%", dtick=0.1, tickfont=font),
        style.axis("How often right", range=[-0.08, 1.2], tickformat=".0%", dtick=0.25, tickfont=font),
        height=height,
        font=font,
        annotations=[
            style.label(0.49, 1.13, "Too modest", xanchor="left"),
            style.label(0.95, 0.12, "Too sure"),
        ],
    )
