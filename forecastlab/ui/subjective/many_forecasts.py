"""Both scores over many runs of many questions, for a forecaster set by sliders."""

import pandas as pd

from forecastlab.core.experiments import score_spreads
from forecastlab.core.forecaster import Forecaster, MeanScores
from forecastlab.core.scores import RULES
from forecastlab.scenes.subjective import words as score_meaning
from forecastlab.scenes.subjective.experiment_charts import score_histograms
from forecastlab.scenes.subjective.words import habits
from forecastlab.server.cache import cached
from forecastlab.ui.forecaster_settings import CONFIDENCE, DIFFICULTY, NOISE, SLOPPY, TIMID
from forecastlab.ui.frame import Scene, caption, set_up, show, things_to_try
from forecastlab.ui.sections import details, more_settings, stage
from forecastlab.ui.settings import RULE, SEED, Choice

NOISE_ON = Choice(
    "noise_on",
    "Add the noise to",
    "log_odds",
    "Log odds stretch the scale near 0% and 100%, so noise there moves extreme forecasts little. "
    "Noise on the probability moves all forecasts alike.",
    {"log_odds": "Log odds", "probability": "Probability"},
)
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


def view() -> None:
    main, controls = stage()
    with controls:
        confidence, noise = CONFIDENCE(), NOISE()
        things_to_try(TIMID | SLOPPY)
        with more_settings():
            difficulty, rule, forecaster, seed = DIFFICULTY(), RULE(), Forecaster(confidence, noise, NOISE_ON()), SEED()
    actual, subjective = spreads(forecaster, difficulty, rule, seed)
    ideal = Forecaster().mean_scores(difficulty, rule).actual
    with main:
        set_up(
            f"We made up a forecaster who {habits(forecaster)}. They answer 1,000 "
            f"{'' if difficulty == 'all' else f'{difficulty} '}questions, work out what score to count on if their "
            "forecasts are right, and then get the real one. We repeat that 1,000 times."
        )
        finding = score_meaning.counted_on_and_got(MeanScores(actual.exact, subjective.exact), ideal, rule)
        show(Scene(finding, score_histograms(actual, subjective, RULES[rule].label)))
        caption(f"Simulated: {SIZE}. The width of each histogram is luck; the upright lines are the exact means.")
        arguments = f"{confidence}, {noise}, {difficulty!r}, {rule!r}, seed={seed}, noise_on={forecaster.noise_on!r}"
        code = f"runs = fl.simulate_forecaster({arguments})  # the histograms\n"
        code += f"print(*fl.{forecaster!r}.mean_scores({difficulty!r}, {rule!r}))"
        details(METHOD, lambda: pd.concat([actual.table("actual"), subjective.table("subjective")]), code)
