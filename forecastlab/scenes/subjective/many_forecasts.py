"""Both scores over many runs of many questions, for a forecaster set by sliders."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats
from forecastlab.core.experiments import Spread, score_spreads
from forecastlab.core.forecaster import Forecaster, MeanScores
from forecastlab.core.scores import RULES
from forecastlab.core.wording import score
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes import style
from forecastlab.scenes.forecaster import CONFIDENCE, DIFFICULTY, NOISE, SLOPPY, TIMID, habits
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Fold, Scene, ToTry, View
from forecastlab.scenes.settings import RULE, SEED, Choice
from forecastlab.scenes.style import ACTUAL, SUBJECTIVE, Figure, Spec
from forecastlab.scenes.work import cached

NOISE_ON = Choice(
    "noise_on",
    "Add the noise to",
    "log_odds",
    "Log odds stretch the scale near 0% and 100%, so noise there moves extreme forecasts little. "
    "Noise on the probability moves all forecasts alike.",
    {"log_odds": "Log odds", "probability": "Probability"},
)
BOLDNESS = [fifths / 5 for fifths in range(2, 11)]
SIZE = "1,000 runs of 1,000 questions"
METHOD = f"""
{SIZE}. Each question has a true probability $t$, uniform between 0 and 1 or within the chosen difficulty, and the
forecast $p$ follows

$$\\operatorname{{logit}} p = \\text{{confidence}} \\times (\\operatorname{{logit}} t + \\text{{noise}} \\times Z)$$

with $Z$ standard normal. Noise on the probability is added to $t$ and reflected at 0 and 1. The exact means come from
numerical integration, not from the runs. The design is that of the Metaculus Journal essay on subjective expected
scores, which uses the Brier score only.
"""

spreads = cached(score_spreads)
LOOKS = [("They get", ACTUAL, "solid"), ("They count on", SUBJECTIVE, "dot")]


def scene(given: Given) -> Scene:
    confidence, noise, noise_on = given[CONFIDENCE], given[NOISE], given[NOISE_ON]
    difficulty, rule, seed = given[DIFFICULTY], given[RULE], given[SEED]
    forecaster = Forecaster(confidence, noise, noise_on)
    actual, subjective = spreads(forecaster, difficulty, rule, seed)
    ideal = Forecaster().mean_scores(difficulty, rule).actual
    arguments = f"{confidence}, {noise}, {difficulty!r}, {rule!r}, seed={seed}, noise_on={noise_on!r}"
    code = f"runs = fl.simulate_forecaster({arguments})  # the histograms\n"
    code += f"print(*fl.{forecaster!r}.mean_scores({difficulty!r}, {rule!r}))"
    # The scale holds still while the slider moves.
    ends = [Forecaster(each, noise, noise_on).mean_scores(difficulty, rule) for each in (BOLDNESS[0], 1, BOLDNESS[-1])]
    reach = [0.85 * np.min(ends), 1.15 * np.max(ends), *actual.edges, *subjective.edges]
    return Scene(
        "A made-up forecaster answers 1,000 questions, many times over. Make them bolder or shyer.",
        counted_on_and_got(MeanScores(actual.exact, subjective.exact), ideal, rule),
        score_histograms(actual, subjective, RULES[rule].label, [min(reach), max(reach)]),
        f"Simulated: {SIZE}, by someone who {habits(forecaster)}. The width of each hill is luck; the upright lines "
        "are the exact means.",
        Details(METHOD, lambda: pd.concat([actual.table("actual"), subjective.table("subjective")]), code),
        [Handle.of(CONFIDENCE, given, BOLDNESS)],
    )


def counted_on_and_got(scores: MeanScores, ideal: float, rule: str) -> Finding:
    got, hoped = score(scores.actual), score(scores.subjective)
    side = "worse" if scores.gap > 0 else "better"
    result = "and get just that" if got == hoped else f"but do {side}: {got}"
    return Finding(
        f"They count on a {score_name(rule)} of {hoped}, {result}.",
        f"A perfect forecaster averages {score(ideal)}. So their faults cost {score(scores.actual - ideal)}, and open "
        f"a gap of {score(scores.gap)}.",
    )


def score_histograms(actual: Spread | None, subjective: Spread, rule_label: str, span: Sequence[float]) -> Figure:
    traces, shapes, labels = [], [], []
    shown = [(spread, *look) for spread, look in zip((actual, subjective), LOOKS, strict=True) if spread]
    higher = max((spread for spread, *_ in shown), key=lambda spread: spread.exact)
    for spread, name, colour, dash in shown:
        traces.append(outline(spread.counts, spread.edges, 0, name, colour, dash))
        shapes.append(style.vertical(spread.exact, colour, dash))
        side = dict.fromkeys(["xanchor", "align"], "left" if spread is higher else "right")
        labels.append(style.above(spread.exact, f"{name}<br><b>{spread.exact:.3f}</b>", **side) | {"yanchor": "top"})
    top = 1.3 * max(spread.counts.max() for spread, *_ in shown)
    x, y = style.axis(f"Mean {rule_label} score (lower is better)", range=span), style.axis("Runs", range=[0, top])
    return style.figure(traces, x, y, shapes=shapes, annotations=labels, showlegend=False)


def outline(heights: Floats, edges: Floats, floor: float, name: str, colour: str, dash: str = "solid") -> Spec:
    y = floor + np.concatenate([[0], np.repeat(heights, 2), [0]])
    fill = {"fill": "toself", "fillcolor": style.faded(colour, 0.45), "hoverinfo": "skip"}
    return style.line(np.repeat(edges, 2), y, name, colour, dash=dash, width=1, **fill)


VIEW = View(
    "Many forecasts",
    "What does overconfidence cost?",
    scene,
    [ToTry(TIMID | SLOPPY), Fold([NOISE, DIFFICULTY, RULE, NOISE_ON, SEED])],
)
