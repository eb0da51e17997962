"""Both scores over many runs of many questions, for a forecaster set by sliders."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from forecastlab import wording
from forecastlab.charts.experiments import Spread, score_histograms
from forecastlab.checks import Floats
from forecastlab.forecaster import Forecaster, simulate_forecaster
from forecastlab.scores import RULES
from forecastlab.ui.cache import cached
from forecastlab.ui.forecaster_settings import CONFIDENCE, DIFFICULTY, NOISE
from forecastlab.ui.sections import chart, details, more_settings, stage
from forecastlab.ui.settings import RULE, SEED, Choice
from forecastlab.ui.text import finding, note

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


def spread(scores: Floats, exact: float) -> Spread:
    # Scores that never vary, as when always saying 50%, still get a bar that can be seen.
    middle, reach = (scores.max() + scores.min()) / 2, max(np.ptp(scores) / 2, 0.0002)
    counts, edges = np.histogram(scores, 25, (middle - 1.001 * reach, middle + 1.001 * reach))
    return Spread(counts.astype(float), edges, exact)


@cached
def spreads(forecaster: Forecaster, difficulty: str, rule: str, seed: int) -> tuple[Spread, Spread]:
    """The actual and the subjective score."""
    runs = simulate_forecaster(**asdict(forecaster), difficulty=difficulty, rule=rule, seed=seed)
    exact = forecaster.mean_scores(difficulty, rule)
    return spread(runs.actual, exact.actual), spread(runs.subjective, exact.subjective)


def view() -> None:
    main, controls = stage()
    with controls:
        confidence, noise, difficulty, rule = CONFIDENCE(), NOISE(), DIFFICULTY(), RULE()
        with more_settings():
            noise_on, seed = NOISE_ON(), SEED()
    actual, subjective = spreads(Forecaster(confidence, noise, noise_on), difficulty, rule, seed)
    ideal, label = Forecaster().mean_scores(difficulty, rule).actual, RULES[rule].label
    with main:
        headline = gap_sentence(actual.exact, subjective.exact, label)
        finding(
            headline,
            "What they expect, believing their own forecasts, is their subjective score. On the same questions, an "
            f"ideal forecaster expects {ideal:.3f} and gets it.",
        )
        chart(score_histograms(actual, subjective, label), f"Histograms of both scores. {headline}")
        note(f"Simulated: {SIZE}. The width of each histogram is luck; the upright lines are the exact means.")
        arguments = f"{confidence}, {noise}, {difficulty!r}, {rule!r}, seed={seed}, noise_on={noise_on!r}"
        code = f"runs = fl.simulate_forecaster({arguments})\nprint(runs.actual.mean(), runs.subjective.mean())"
        details(METHOD, lambda: histogram_table(actual=actual, subjective=subjective), code)


def gap_sentence(actual: float, subjective: float, label: str, name: str = "This forecaster") -> str:
    scored, expected = wording.score(actual), wording.score(subjective)
    if scored == expected:
        return f"{name} expects a {label} score of {expected}, and gets just that."
    side = "worse" if actual > subjective else "better"
    return f"{name} expects a {label} score of {expected}, but does {side}: {scored}."


def histogram_table(**spreads_by_score: Spread) -> pd.DataFrame:
    return pd.concat(
        pd.DataFrame({"score": name, "from": each.edges[:-1], "to": each.edges[1:], "runs": each.counts})
        for name, each in spreads_by_score.items()
    )
