"""The same forecaster on questions that go from coin flips to sure things."""

import numpy as np
import pandas as pd

from forecastlab.core.experiments import EASE_QUESTIONS, EASE_RUNS, equally_easy_questions
from forecastlab.core.forecaster import Forecaster, Replications
from forecastlab.core.scores import RULES, Rule
from forecastlab.core.wording import score
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes import style
from forecastlab.scenes.forecaster import CONFIDENCE, NOISE, TIMID, habits
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Fold, Scene, ToTry, View
from forecastlab.scenes.settings import RULE, SEED, Number
from forecastlab.scenes.style import ACTUAL, SUBJECTIVE, Figure
from forecastlab.scenes.subjective.many_forecasts import mean_label
from forecastlab.scenes.work import cached

FAVOURITE = Number("favourite", "The favourite's true chance", 70, None, 50, 99, 1, "%d%%")
METHOD = f"""
{EASE_RUNS} runs of {EASE_QUESTIONS} questions. On every question the likelier outcome, the favourite, has the same true
probability $t$. The forecaster is that of “Many forecasts”, and every frame uses the same random draws, so only the
questions change. Even a perfect forecaster averages a Brier score of $t(1-t)$, which falls from 0.25 to 0.
"""

runs_of = cached(equally_easy_questions)
EASE_BINS = 40


def scene(given: Given) -> Scene:
    forecaster, favourite = Forecaster(given[CONFIDENCE], given[NOISE]), given[FAVOURITE] / 100
    rule, seed = given[RULE], given[SEED]
    runs = runs_of(forecaster, favourite, rule, seed=seed)
    code = f"runs = fl.equally_easy_questions(fl.{forecaster!r}, {favourite}, {rule!r}, seed={seed})\n"
    code += "print(runs.actual.mean(), runs.subjective.mean())"
    return Scene(
        f"We made up a forecaster who {habits(forecaster)}. They answer {EASE_QUESTIONS} questions, again and again. "
        "Every question has a favourite, and Play makes it ever surer to win.",
        on_easy_questions(runs, favourite, rule),
        sliding_histogram(runs, RULES[rule]),
        f"Simulated: {EASE_RUNS} runs. The width of the histogram is luck.",
        Details(METHOD, lambda: pd.DataFrame(runs._asdict()), code),
        [Handle.of(FAVOURITE, given, range(50, 100), seconds=9)],
    )


def on_easy_questions(runs: Replications, favourite: float, rule: str) -> Finding:
    kind = "on coin flips" if favourite == 0.5 else f"when the favourite wins {favourite:.0%} of the time"
    return Finding(
        f"They average a {score_name(rule)} of {score(runs.actual.mean())} {kind}.",
        f"They count on {score(runs.subjective.mean())}. Their habits never change: a low score may only mean easy "
        "questions.",
    )


def sliding_histogram(runs: Replications, scoring: Rule) -> Figure:
    """The runs' actual scores on a scale that holds still, from 0 to past a coin flip's."""
    actual, subjective = runs.actual.mean(), runs.subjective.mean()
    end = max(1.35 * scoring.coin_flip, 1.05 * runs.actual.max())
    counts, edges = np.histogram(runs.actual, EASE_BINS, (0, end))
    hover = "%{y} runs near %{x:.3f}<extra></extra>"
    bars = style.bars((edges[:-1] + edges[1:]) / 2, counts, "Runs", style.faded(ACTUAL, 0.6), hovertemplate=hover)
    marks = [(actual, "They get", ACTUAL, "solid"), (subjective, "They count on", SUBJECTIVE, "dot")]
    near_zero = min(actual, subjective) < 0.15 * end
    labels = [
        mean_label(actual, "They get", near_zero or actual >= subjective),
        mean_label(subjective, "They count on", near_zero or actual < subjective) | {"y": 0.8 if near_zero else 1},
        style.above(scoring.coin_flip, "Always saying 50%"),
    ]
    return style.figure(
        [bars],
        style.axis(f"Mean {scoring.label} score (lower is better)", range=[0, end]),
        style.axis("Runs", range=[0, 1.35 * max(counts.max(), 0.22 * len(runs.actual))]),
        height=style.HEIGHT - 20,
        bargap=0.08,
        shapes=[style.vertical(scoring.coin_flip), *(style.vertical(x, colour, dash) for x, _, colour, dash in marks)],
        annotations=labels,
    )


VIEW = View(
    "Easy questions",
    "What do easy questions do to a score?",
    scene,
    [CONFIDENCE, RULE, ToTry({"What if the questions are very easy?": {FAVOURITE: 95}, **TIMID}), Fold([NOISE, SEED])],
)
