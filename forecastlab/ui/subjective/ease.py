"""The same forecaster on questions that go from coin flips to sure things."""

import pandas as pd

from forecastlab.core.experiments import EASE_QUESTIONS, EASE_RUNS, equally_easy_questions
from forecastlab.core.forecaster import Forecaster
from forecastlab.core.scores import RULES
from forecastlab.scenes.subjective import words as score_meaning
from forecastlab.scenes.subjective.experiment_charts import sliding_histogram
from forecastlab.scenes.subjective.words import habits
from forecastlab.server.cache import cached
from forecastlab.ui.forecaster_settings import CONFIDENCE, NOISE, TIMID
from forecastlab.ui.frame import Scene, caption, set_up, things_to_try
from forecastlab.ui.player import play
from forecastlab.ui.sections import details, more_settings, stage
from forecastlab.ui.settings import RULE, SEED, Number

FAVOURITE = Number("favourite", "The favourite's true chance", 70, None, 50, 99, 1, "%d%%")
METHOD = f"""
{EASE_RUNS} runs of {EASE_QUESTIONS} questions. On every question the likelier outcome, the favourite, has the same true
probability $t$. The forecaster is that of “Many forecasts”, and every frame uses the same random draws, so only the
questions change. Even a perfect forecaster averages a Brier score of $t(1-t)$, which falls from 0.25 to 0.
"""

runs_of = cached(equally_easy_questions)


def scene(forecaster: Forecaster, rule: str, seed: int, favourite: int) -> Scene:
    runs = runs_of(forecaster, favourite / 100, rule, seed=seed)
    return Scene(score_meaning.on_easy_questions(runs, favourite / 100, rule), sliding_histogram(runs, RULES[rule]))


def view() -> None:
    main, controls = stage()
    with controls:
        confidence, rule = CONFIDENCE(), RULE()
        things_to_try({"What if the questions are very easy?": {FAVOURITE: 95}, **TIMID})
        with more_settings():
            forecaster, seed = Forecaster(confidence, NOISE()), SEED()
    with main:
        set_up(
            f"We made up a forecaster who {habits(forecaster)}. They answer {EASE_QUESTIONS} questions, again and "
            "again. Every question has a favourite, and Play makes it ever surer to win."
        )
        play(FAVOURITE, range(50, 100), scene, forecaster, rule, seed)
        caption(f"Simulated: {EASE_RUNS} runs. The width of the histogram is luck.")
        favourite = FAVOURITE.value / 100
        code = f"runs = fl.equally_easy_questions(fl.{forecaster!r}, {favourite}, {rule!r}, seed={seed})\n"
        code += "print(runs.actual.mean(), runs.subjective.mean())"
        details(METHOD, lambda: pd.DataFrame(runs_of(forecaster, favourite, rule, seed=seed)._asdict()), code)
