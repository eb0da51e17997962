"""A second opinion: the ranks with luck set aside."""

import pandas as pd

from forecastlab.records.findings.answers import (
    was_it_luck,
)
from forecastlab.records.findings.ranking import RANGE, really_best
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.style import Figure
from forecastlab.scenes.your_forecasts.common import (
    SHORT_NAME,
    code,
    group_menu,
    group_of,
    review_of,
    rows_axis,
    together,
)

MOST_RANKS = 15
METHOD = """
A score is what a person would expect if the crowd's forecast were the truth, which has no luck
in it, plus what the outcomes added. The estimate keeps as much of the second part as the whole field's record shows
to be real, and all of it for someone whose forecasts fit the outcomes far better than the crowd's.
Everyone's skill is then drawn about their estimate many times, and ranked.
"""


def scene(given: Given) -> Scene:
    review = review_of(given)
    if review.contenders.empty:
        return Scene("", was_it_luck(review))
    ranked = review.group(group_of(given))
    data = ranked[["forecaster", "rank", "skill", "rank_low", "rank_high"]]
    return together([real_ranks(ranked)], Details(METHOD, lambda: data, code(given, "leaderboard")))


def real_ranks(ranked: pd.DataFrame) -> Scene:
    return Scene("", really_best(ranked), rank_ranges(ranked))


def rank_ranges(ranked: pd.DataFrame) -> Figure:
    """The top of one group: each rank, and the range of the real one. The best by the estimate are always shown."""
    top = ranked.loc[ranked.index[: MOST_RANKS - 3].union(ranked["skill"].nsmallest(3).index)]
    rank, low, high = (top[name].to_numpy(int) for name in ("rank", "rank_low", "rank_high"))
    rows = list(range(len(top)))
    hover = [
        f"{style.literal(name)}<br>rank {place}, real rank {best} to {worst}"
        for name, place, best, worst in zip(top["forecaster"], rank, low, high, strict=True)
    ]
    shared = {"hovertext": hover, "hoverinfo": "text"}
    pad = max(0.15, high.max() / 200)
    ranges = style.bars(
        (high - low + 2 * pad).tolist(),
        rows,
        f"Real rank, {RANGE} range",
        style.faded(style.ACTUAL, 0.3),
        base=(low - pad).tolist(),
        orientation="h",
        width=0.45,
        **shared,
    )
    ranks = style.points(rank.tolist(), rows, "Rank by score", style.ACTUAL, size=12, **shared)
    last = int(max(high.max(), rank.max()))
    ticks = sorted({1, *range(0, last + 1, _round_step(last))} - {0})
    names = [style.literal(name, SHORT_NAME) for name in top["forecaster"]]
    return style.figure(
        [ranges, ranks],
        style.axis("Rank (1 is best)", range=[1 - 3 * pad, last + 3 * pad], tickvals=ticks, showgrid=True),
        rows_axis(names),
        height=120 + 26 * len(top),
    )


def _round_step(last: int) -> int:
    """A step of 1, 2 or 5 times a power of ten that gives at most ten ticks."""
    return next(step for power in range(9) for digit in (1, 2, 5) if last <= 10 * (step := digit * 10**power))


VIEW = View("Real skill", "Who is really best?", scene, group_menu, data=True)
