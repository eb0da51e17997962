"""Luck or skill: the field's spread against what luck gives, and the ranks with luck set aside."""

import numpy as np
import pandas as pd

from forecastlab.core.intervals import SIGNIFICANCE
from forecastlab.core.wording import gap_size, percent, score
from forecastlab.records.analysis.review import Review
from forecastlab.records.analysis.skill import LuckTest
from forecastlab.records.findings import Finding
from forecastlab.records.findings.answers import how_often_in, was_it_luck
from forecastlab.records.findings.ranking import RANGE, really_best
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import Choice
from forecastlab.scenes.style import Figure
from forecastlab.scenes.your_forecasts.common import SHORT_NAME, code, review_of, rows_axis, together
from forecastlab.scenes.your_forecasts.compare import duel

MOST_GROUPS, MOST_RANKS = 100, 15
METHOD = """
The spread is the root mean square of the ranked forecasters' mean scores, less the average on each question.

**Shuffling** deals each question's forecasts at random among those who answered it: a permutation test. It supposes
that forecasters are interchangeable, so alone it can mistake a difference of style for one of skill.

**Replaying** keeps everyone's forecasts. It redraws each outcome from the crowd's mean forecast, and tosses a coin on
each question to keep or reverse who stood to gain.

**The top two** are compared as under Compare two. Where they are the whole field, that alone decides.

**Real ranks.** A score is what a person would expect if the crowd's forecast were the truth, which has no luck in it,
plus what the outcomes added. The estimate keeps as much of the second part as the whole field's record shows to be
real, and all of it for someone whose forecasts fit the outcomes far better than the crowd's. Everyone's skill is then
drawn about their estimate many times, and ranked.
"""


def menu(given: Given) -> list[Choice[str]]:
    """Offered only where several groups are ranked apart."""
    labels = [f"Group {group}" for group in review_of(given).contenders["group"].unique()[:MOST_GROUPS]]
    return [given.data.menu("Show the ranks of", "ranks_of", labels)] if len(labels) > 1 else []


def scene(given: Given) -> Scene:
    review = review_of(given)
    if (test := review.luck) is None:
        return Scene("", was_it_luck(review))
    groups = [int(given[each].removeprefix("Group ")) for each in menu(given)] or [review.contenders["group"].iloc[0]]
    trials = {"shuffled_spread": test.spread.by_luck, "replayed_spread": test.replayed_spread.by_luck}
    return together(scenes(review, groups), Details(METHOD, lambda: pd.DataFrame(trials), code(given, "luck_test")))


def scenes(review: Review, groups: list[int]) -> list[Scene]:
    """The field's spread, unless the top two decide; the top two; and these groups' real ranks."""
    test, found = review.luck, []
    if test and not test.rests_on_top_two:
        found.append(Scene("", spread(test), against_luck(test, score_name(review.terms.rule))))
    if test and test.top_two:
        found.append(duel(test.top_two))
    return found + [Scene("", really_best(ranked), rank_ranges(ranked)) for ranked in map(review.group, groups)]


def spread(test: LuckTest) -> Finding:
    shuffled, replayed = test.spread, test.replayed_spread
    return Finding(
        f"The scores differ by {'more' if test.real_differences else 'no more'} than luck can explain.",
        f"A typical score lies {gap_size(shuffled.observed)} from the average. Shuffling who said what gives as wide a "
        f"spread {how_often_in(shuffled)}. Replaying the outcomes, which allows for people with the same habit "
        f"being lucky together, does so {how_often_in(replayed)}. The spread shows skill only if both "
        f"are {percent(SIGNIFICANCE)} or less.",
    )


def against_luck(test: LuckTest, score_name: str) -> Figure:
    """What each kind of luck gives, and where the real figure falls."""
    trials, observed = {"Shuffled": test.spread, "Replayed": test.replayed_spread}, test.spread.observed
    reach = 1.08 * max(observed, 0.001, *(trial.by_luck.max() for trial in trials.values()))
    edges = np.linspace(0, reach, 51)
    middles = (edges[1:] + edges[:-1]) / 2
    traces: list[style.Spec] = []
    for name, trial in trials.items():
        share = np.histogram(trial.by_luck, edges)[0] / trial.by_luck.size
        outline = style.line(middles, share, name, style.NEUTRAL, width=2)
        outline["line"]["shape"] = "hvh"
        traces.append(outline if traces else style.bars(middles, share, name, style.faded(style.NEUTRAL, 0.55)))
    side = "right" if observed > reach / 2 else "left"
    return style.figure(
        traces,
        style.axis(f"Spread of scores ({score_name})", range=[0, reach], hoverformat=".3f"),
        style.axis("Share of draws", tickformat=".0%", rangemode="tozero"),
        height=300,
        bargap=0.05,
        showlegend=True,
        shapes=[style.vertical(observed, style.ACTUAL, "solid")],
        annotations=[style.label(observed, 0.97, f" Real: {score(observed)} ", yref="paper", xanchor=side)],
    )


def rank_ranges(ranked: pd.DataFrame) -> Figure:
    """The top of one group: each rank, and the range of the real one. The best by the estimate are always shown."""
    top = ranked.loc[ranked.index[: MOST_RANKS - 3].union(ranked["skill"].nsmallest(3).index)]
    rank, low, high = (top[name].to_numpy(int) for name in ("rank", "rank_low", "rank_high"))
    rows, last = np.arange(len(top)), int(max(high.max(), rank.max()))
    words = [f"Rank {place}; real rank {best} to {worst}" for place, best, worst in zip(rank, low, high, strict=True)]
    hover, pad, pale = {"hovertext": words, "hoverinfo": "text"}, max(0.15, last / 200), style.faded(style.ACTUAL, 0.3)
    ranges = style.bars(high - low + 2 * pad, rows, f"Real rank, {RANGE} range", pale, base=low - pad, width=0.45)
    return style.figure(
        [ranges | hover | {"orientation": "h"}, style.points(rank, rows, "Rank by score", style.ACTUAL, **hover)],
        style.axis("Rank (1 is best)", range=[1 - 3 * pad, last + 3 * pad], dtick=1 if last < 13 else None),
        rows_axis([style.literal(name, SHORT_NAME) for name in top["forecaster"]]),
        height=120 + 26 * len(top),
    )


VIEW = View("Luck or skill", "Was it luck?", scene, menu, data=True)
