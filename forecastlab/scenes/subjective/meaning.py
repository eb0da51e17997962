"""How easy the questions must have been, for a given score."""

from functools import lru_cache

import numpy as np
import pandas as pd

from forecastlab.core.checks import InputError
from forecastlab.core.scores import RULES, Rule, implied_probability
from forecastlab.core.wording import percent
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle, Place
from forecastlab.scenes.scene import Details, Fold, Scene, ToTry, View
from forecastlab.scenes.settings import RULE, Number, Values
from forecastlab.scenes.style import ACTUAL, IDEAL, Figure

SCORE = Number("score", "A mean score", 0.085, "Any forecaster's average score.", 0.0, 10.0, 0.005, "%.3f", typed=True)
DOUBLED = "Fatebook and Good Judgment print a Brier score that is twice ours. Halve theirs first."
TO_TRY: dict[str, Values] = {"What about a dazzling 0.02?": {SCORE: 0.02}, "And a dull 0.2?": {SCORE: 0.2}}
METHOD = """
A perfect forecaster says the true probability $t$ and averages a Brier score of $t(1-t)$. So a score of $B$ needs
$t = (1 \\pm \\sqrt{1 - 4B}) / 2$; the log score is solved numerically. This takes every question to be equally easy
(a mix of easier and harder ones can give the same mean), and the score to be a long-run average: over a
few questions, luck can produce any score.
"""
FAVOURITE = np.linspace(0.5, 1, 101)

_favourite = lru_cache(1024)(implied_probability)


def scene(given: Given) -> Scene:
    mean, rule = given[SCORE], given[RULE]
    scoring = RULES[rule]
    if mean > (worst := float(scoring.actual(np.array(0.0), np.array(1.0)))):
        raise InputError(f"A {score_name(rule)} is at most {worst:g}; got {mean:g}. {DOUBLED}")
    implied, code = None, f"print({mean} > fl.subjective_{rule}(0.5), fl.subjective_{rule}(0.5))"
    if mean <= scoring.coin_flip:
        implied, code = _favourite(mean, rule), f"print(fl.implied_probability({mean}, {rule!r}))"
    stops = {round(float(each), 3) for each in scoring.subjective(FAVOURITE[:-1:2])}

    def on_the_curve(stop: float) -> Place:
        return 0.5 if stop > scoring.coin_flip else _favourite(stop, rule), stop

    return Scene(
        "Someone boasts of a low average penalty. Drag it along the curve, to see how easy the questions were.",
        ease_implied(mean, implied, rule),
        ease_chart(scoring, mean, implied),
        DOUBLED,
        Details(METHOD, lambda: pd.DataFrame({"true chance": FAVOURITE, "score": scoring.subjective(FAVOURITE)}), code),
        [Handle.of(SCORE, given, stops, place=on_the_curve, colour=ACTUAL)],
    )


def ease_implied(mean_score: float, favourite: float | None, rule: str) -> Finding:
    """`favourite` is None for a score that no questions explain."""
    subject = f"A {score_name(rule)} of {mean_score:.3f}"
    if favourite is None:
        return Finding(
            f"{subject} is worse than always saying 50%, which scores {RULES[rule].coin_flip:.3f}.",
            "No questions are hard enough to explain it: the forecasts were wrong, or very unlucky.",
        )
    return Finding(
        f"{subject} is what a perfect forecaster gets when every favourite has a {percent(favourite, 1)} chance.",
        "Nobody can expect better there. A score describes the questions as much as the person.",
    )


def ease_chart(scoring: Rule, score: float, implied: float | None, with_curve: bool = True) -> Figure:
    """A perfect forecaster's score against the favourite's true chance, read off at one score."""
    ideal = scoring.subjective(FAVOURITE)
    ends = slice(None) if with_curve else [0, -1]
    curve = style.line(
        FAVOURITE[ends], ideal[ends], "A perfect forecaster", IDEAL, hovertemplate="%{y:.3f} at %{x:.1%}"
    )
    path = ([0.5, 1], [score, score]) if implied is None else ([0.5, implied, implied], [score, score, 0])
    traces = [
        curve
        if with_curve
        else curve | {"mode": "markers", "marker": {"color": IDEAL, "size": 14}, "cliponaxis": False},
        style.line(*path, "Their score", ACTUAL, dash="dash", width=2, hoverinfo="skip"),
    ]
    labels = [
        style.label(0.5, ideal[0], "Coin flips", xanchor="left", yanchor="bottom", xshift=8, yshift=4),
        style.label(1, 0, "Sure<br>things", xanchor="left", yanchor="bottom", xshift=6),
    ]
    if implied is not None:
        traces.append(style.points([implied], [score], "", ACTUAL, size=14, showlegend=False, hoverinfo="skip"))
        labels.append(style.callout(implied, score, f"{score:.3f}", ACTUAL, across=20, up=24))
    x = style.axis("True chance of the likelier outcome", range=[0.5, 1.08], tickformat=".0%", dtick=0.1)
    y = style.axis("Average penalty", range=[0, 1.15 * max(ideal.max(), score)])
    return style.figure(traces, x, y, annotations=labels)


VIEW = View(
    "What does this score mean?",
    "Is a low score impressive?",
    scene,
    [SCORE, ToTry(TO_TRY), Fold([RULE])],
    holds=["Easy questions"],
)
