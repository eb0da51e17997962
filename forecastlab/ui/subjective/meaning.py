"""How easy the questions must have been, for a given score."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecastlab.charts.scores import ease_chart
from forecastlab.scores import RULES, implied_probability
from forecastlab.ui.sections import chart, details, stage
from forecastlab.ui.settings import RULE, Number
from forecastlab.ui.text import finding, note

SCORE = Number("score", "A mean score", 0.085, "Any forecaster's average score.", 0.0, 1.0, 0.005, "%.3f", typed=True)
FAVOURITE = np.linspace(0.5, 1, 101)
METHOD = """
An ideal forecaster says the true probability $t$ and averages a Brier score of $t(1-t)$. So a score of $B$ needs
$t = (1 \\pm \\sqrt{1 - 4B}) / 2$; the log score is solved numerically. This takes every question to be equally easy
(a mix of easier and harder ones can give the same mean), and the score to be a long-run average: over a
few questions, luck can produce any score.
"""


def reading(score: float, rule: str) -> tuple[str, str, go.Figure]:
    scoring = RULES[rule]
    implied = implied_probability(score, rule) if score <= scoring.coin_flip else None
    figure = ease_chart(FAVOURITE, scoring.subjective(FAVOURITE), score, implied, scoring.label)
    subject = f"A {scoring.label} score of {score:.3f}"
    if implied is None:
        worse = f"{subject} is worse than always saying 50%, which scores {scoring.coin_flip:.3f}."
        return worse, "No questions are hard enough to explain it: the forecasts were wrong, or very unlucky.", figure
    return (
        f"{subject} is what an ideal forecaster gets if every question has a {implied:.1%} favourite.",
        f"That means true probabilities of {implied:.1%} or {1 - implied:.1%}. Nobody can expect to do better on such "
        "questions, so a score describes the questions as much as the forecaster.",
        figure,
    )


def view() -> None:
    main, controls = stage()
    with controls:
        score, rule = SCORE(), RULE()
        note("Fatebook and Good Judgment print a Brier score that is twice this one. Halve theirs first.")
    with main:
        headline, explanation, figure = reading(score, rule)
        finding(headline, explanation)
        chart(figure, f"An ideal forecaster's score against how easy the questions are. {headline}")
        scoring = RULES[rule]
        code = f"print(fl.implied_probability({min(score, scoring.coin_flip)}, {rule!r}))"
        details(METHOD, lambda: pd.DataFrame({"true chance": FAVOURITE, "score": scoring.subjective(FAVOURITE)}), code)
