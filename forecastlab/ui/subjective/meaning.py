"""How easy the questions must have been, for a given score."""

import numpy as np
import pandas as pd

from forecastlab.core.checks import InputError
from forecastlab.core.scores import RULES, implied_probability
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes.subjective import words as score_meaning
from forecastlab.scenes.subjective.score_charts import FAVOURITE, ease_chart
from forecastlab.ui.frame import Scene, caption, set_up, show, things_to_try
from forecastlab.ui.sections import details, stage
from forecastlab.ui.settings import RULE, Number, Values

SCORE = Number("score", "A mean score", 0.085, "Any forecaster's average score.", 0.0, 10.0, 0.005, "%.3f", typed=True)
DOUBLED = "Fatebook and Good Judgment print a Brier score that is twice ours. Halve theirs first."
TO_TRY: dict[str, Values] = {"What about a dazzling 0.02?": {SCORE: 0.02}, "And a dull 0.2?": {SCORE: 0.2}}
METHOD = """
A perfect forecaster says the true probability $t$ and averages a Brier score of $t(1-t)$. So a score of $B$ needs
$t = (1 \\pm \\sqrt{1 - 4B}) / 2$; the log score is solved numerically. This takes every question to be equally easy
(a mix of easier and harder ones can give the same mean), and the score to be a long-run average: over a
few questions, luck can produce any score.
"""


def scene(score: float, rule: str) -> Scene:
    if score > (worst := float(RULES[rule].actual(np.array(0.0), np.array(1.0)))):
        raise InputError(f"A {score_name(rule)} is at most {worst:g}; got {score:g}. {DOUBLED}")
    implied = implied_probability(score, rule) if score <= RULES[rule].coin_flip else None
    return Scene(score_meaning.ease_implied(score, implied, rule), ease_chart(RULES[rule], score, implied))


def view() -> None:
    main, controls = stage()
    with controls:
        score, rule = SCORE(), RULE()
        things_to_try(TO_TRY)
    with main:
        scoring = RULES[rule]
        set_up(
            f"Someone boasts of an average {score_name(rule)} of {score:.3f}, where 0 is flawless. Should you be "
            "impressed? Ask how easy the questions must have been for anyone to score that."
        )
        show(scene(score, rule))
        caption(DOUBLED)
        code = f"print(fl.implied_probability({score}, {rule!r}))"
        code = (
            code
            if score <= scoring.coin_flip
            else f"print({score} > fl.subjective_{rule}(0.5), fl.subjective_{rule}(0.5))"
        )
        details(METHOD, lambda: pd.DataFrame({"true chance": FAVOURITE, "score": scoring.subjective(FAVOURITE)}), code)
