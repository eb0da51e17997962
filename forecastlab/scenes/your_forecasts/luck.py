"""Luck or skill: the field's spread, the top two, and one half of the questions against the other."""

import numpy as np
import pandas as pd

from forecastlab.core.intervals import SIGNIFICANCE
from forecastlab.core.ranking.real_ranks import RANGE_TAIL
from forecastlab.core.wording import counted, gap_size, percent, score
from forecastlab.records.analysis.review import Review
from forecastlab.records.analysis.skill import Halves, LuckTest
from forecastlab.records.findings import Finding
from forecastlab.records.findings.answers import how_often_in, was_it_luck
from forecastlab.records.findings.ranking import RANGE
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.style import Figure
from forecastlab.scenes.your_forecasts.common import code, review_of, together
from forecastlab.scenes.your_forecasts.compare import MOST_DOTS, duel

METHOD = """
The spread is the root mean square of the ranked forecasters' mean scores, less the average on each question.

**Shuffling** deals each question's forecasts at random among those who answered it: a permutation test. It supposes
that forecasters are interchangeable, so alone it can mistake a difference of style for one of skill.

**Replaying** keeps everyone's forecasts. It redraws each outcome from the crowd's mean forecast, and tosses a coin on
each question to keep or reverse who stood to gain.

**The top two** are compared as under Compare two. Where they are the whole field, that alone decides.

**Halves.** The questions are split in two at random, many times. The chart shows a typical split, and the correlation
is the median of all.
"""


def scene(given: Given) -> Scene:
    review = review_of(given)
    if (test := review.luck) is None:
        return Scene("", was_it_luck(review))
    trials = {"shuffled_spread": test.spread.by_luck, "replayed_spread": test.replayed_spread.by_luck}
    return together(scenes(review), Details(METHOD, lambda: pd.DataFrame(trials), code(given, "luck_test")))


def scenes(review: Review) -> list[Scene]:
    """As many of the three as the table can support."""
    test, found = review.luck, []
    if test and not test.is_duel:
        found.append(Scene("", spread(test), against_luck(test, score_name(review.terms.rule))))
    if test and test.top_two:
        found.append(duel(test.top_two))
    if test and (split := review.halves):
        found.append(Scene("", halves(split, test), halves_chart(split)))
    return found


def spread(test: LuckTest) -> Finding:
    shuffled, replayed = test.spread, test.replayed_spread
    headline = f"The scores differ by {'more' if test.real_differences else 'no more'} than luck can explain."
    if test.p_value != test.deciding.p_value:
        headline = "The top two really differ, though the spread of the whole field does not show it."
    return Finding(
        headline,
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


def halves(split: Halves, test: LuckTest) -> Finding:
    low, high = np.quantile(split.correlations, [RANGE_TAIL, 1 - RANGE_TAIL])
    # The splits reuse one set of questions, so their agreeing is no proof: that is left to the test.
    unclear = low <= 0 or not test.real_differences
    strength = "does not clearly predict" if unclear else "predicts"
    manner = "" if unclear else " well" if split.correlation >= 0.6 else " in part"
    return Finding(
        f"Doing well on one half of the questions {strength} the other half{manner}.",
        f"Across {counted(len(split.scores), 'forecaster')} the correlation is {score(split.correlation, 2)}, where 0 "
        f"is pure luck and 1 pure skill. It ran from {score(low, 2)} to {score(high, 2)} in {RANGE} of "
        f"{counted(split.correlations.size, 'random split')}.",
    )


def halves_chart(split: Halves) -> Figure:
    """Each forecaster's score on the two halves of a typical split; of a very large field, an even sample."""
    scores = split.scores.iloc[:: -(-len(split.scores) // MOST_DOTS)]
    dots = style.points(
        scores["first"].to_numpy(),
        scores["second"].to_numpy(),
        "Forecaster",
        style.faded(style.ACTUAL, 0.75),
        size=11 if len(scores) < 100 else 6,
        text=[style.literal(name) for name in scores["forecaster"]],
        hovertemplate="%{text}<br>%{x:+.3f} and %{y:+.3f}<extra></extra>",
    )
    reach = 1.25 * scores[["first", "second"]].abs().to_numpy().max()
    zero = {"zeroline": True, "zerolinecolor": style.NEUTRAL, "range": [-reach, reach]}
    x_axis, y_axis = (style.axis(f"{half} half: score less the average", **zero) for half in ("First", "Second"))
    corner = {"xref": "paper", "yref": "paper"}
    words = [style.label(0, 0, "better in both", **corner), style.label(1, 1, "worse in both", **corner)]
    return style.figure([dots], x_axis, y_axis, height=340, annotations=words)


VIEW = View("Luck or skill", "Was it luck?", scene, data=True)
