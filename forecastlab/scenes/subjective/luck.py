"""The actual score, against the spread of scores that the forecaster's own probabilities predict."""

import math

import numpy as np

from forecastlab.core.experiments import (
    Spread,
)
from forecastlab.core.intervals import SIGNIFICANCE
from forecastlab.core.scores import RULES
from forecastlab.core.wording import score
from forecastlab.records.analysis.assessment import REPLAYS, Luck
from forecastlab.records.findings import Finding
from forecastlab.records.findings.subject import Subject
from forecastlab.records.findings.terms import score_name
from forecastlab.records.findings.track_record import certain_misses
from forecastlab.scenes import style
from forecastlab.scenes.forecaster import FORECASTS
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import RULE
from forecastlab.scenes.style import (
    ACTUAL,
    SUBJECTIVE,
    Figure,
)
from forecastlab.scenes.whose import FORECASTERS, Chosen, one_forecaster

METHOD = f"""
Every outcome is redrawn {REPLAYS:,} times, with the forecast as its true probability, and the forecasts are scored
against each draw. The gap counts as more than luck when the actual score is in the outer {SIGNIFICANCE / 2:.1%} on
either side. This is Spiegelhalter's (1986) test, with simulation in place of its normal approximation, which fails on
few or extreme forecasts. The gap is blind to a steady lean toward yes or no; the Calibration Plots page tests for that
too.
"""


def scene(given: Given) -> Scene:
    chosen, rule = Chosen.of(given), given[RULE]
    luck = chosen.compute(Luck.of, rule, chosen.seed)
    call = "record.gap_test(" if chosen.source else "fl.gap_test(p, y, "
    code = f"{chosen.code}\ntest = {call}{rule!r}, {REPLAYS}, {chosen.seed})\n"
    code += "print(test.subjective, test.actual, abs(test.actual - test.subjective))"
    return Scene(
        f"{chosen.introduction} Even honest forecasts can have a bad run. So we replay the questions {REPLAYS:,} "
        "times, in a world where every forecast is exactly right.",
        whether_the_gap_is_luck(chosen.name, luck, rule),
        luck_chart(luck.predicted, luck.actual, RULES[rule].label),
        f"The replays are simulated. A real score outside their hill is more than luck. {chosen.what_is_drawn}",
        Details(METHOD, lambda: luck.predicted.table("predicted"), code),
    )


def whether_the_gap_is_luck(name: str, luck: Luck, rule: str) -> Finding:
    who = Subject(name)
    if math.isinf(luck.actual):
        headline = who.does(f"has an infinite {score_name(rule)}, which {who.their} own forecasts called impossible.")
        return Finding(headline, certain_misses(luck.wrong_certainties, name))
    low, high = luck.usual
    explanation = (
        f"If {who.their} forecasts were exactly right {who.they} would average {luck.subjective:.3f}, and land between "
        f"{low:.3f} and {high:.3f} in 19 replays out of 20. {who.they.capitalize()} scored {luck.actual:.3f}."
    )
    gap, side = score(abs(luck.actual - luck.subjective)), "worse" if luck.actual > luck.subjective else "better"
    if gap == score(0):
        return Finding(f"{name} scored just what {who.they} counted on.", explanation)
    verdict = "luck can explain" if luck.explains_the_gap else "is more than luck"
    return Finding(f"{name} scored {gap} {side} than {who.they} counted on, which {verdict}.", explanation)


def luck_chart(predicted: Spread, actual: float, rule_label: str) -> Figure:
    counts, edges, subjective = predicted
    name = "Scores in the replays"
    traces = [style.bars((edges[:-1] + edges[1:]) / 2, counts, name, style.faded(SUBJECTIVE, 0.65), hoverinfo="skip")]
    marks = [("Counted on", subjective, SUBJECTIVE, "dot")]
    marks += [("Got", actual, ACTUAL, "solid")] if np.isfinite(actual) else []
    reach = [edges[0], edges[-1], *(value for _, value, _, _ in marks)]
    pad = 0.22 * np.ptp(reach)
    highest = max(marks, key=lambda mark: mark[1])[0]
    labels = [
        style.label(
            value,
            1,
            f"{name}<br><b>{value:.3f}</b>",
            yref="paper",
            yanchor="top",
            xanchor="left" if name == highest else "right",
        )
        for name, value, _, _ in marks
    ]
    return style.figure(
        traces,
        style.axis(f"Mean {rule_label} score (lower is better)", range=[min(reach) - pad, max(reach) + pad]),
        style.axis("Replays", range=[0, 1.25 * counts.max()]),
        height=style.HEIGHT,
        showlegend=True,
        bargap=0.05,
        shapes=[style.vertical(value, colour, dash) for _, value, colour, dash in marks],
        annotations=labels,
    )


VIEW = View(
    "Is the gap just luck?",
    "Is the gap just luck?",
    scene,
    one_forecaster({"What if there were only 30 forecasts?": {FORECASTS: 30}}),
    FORECASTERS,
)
