"""The source's experiments: levels of one fault, side by side."""

import pandas as pd
import streamlit as st

from forecastlab.core.experiments import EXPERIMENTS, SAMPLE, Level
from forecastlab.core.scores import RULES
from forecastlab.scenes.subjective import words as score_meaning
from forecastlab.scenes.subjective.experiment_charts import gap_lines, level_panels, score_rows, widest_scale
from forecastlab.server.cache import cached, slow
from forecastlab.ui.forecaster_settings import DIFFICULTY
from forecastlab.ui.frame import Scene, caption, draw, set_up, show, things_to_try
from forecastlab.ui.sections import details, more_settings, stage
from forecastlab.ui.settings import RULE, SEED, Choice, Toggle, Values
from forecastlab.ui.subjective.many_forecasts import METHOD, SIZE

EXPERIMENT = Choice(
    "experiment",
    "Experiment",
    "confidence",
    "Confidence above 1 pushes forecasts toward 0% and 100%, and below 1 toward 50%. Noise is random error. Log odds "
    "are a scale that stretches near 0% and 100%. In the last experiment, confidence is 1 − 0.15 × noise².",
    {key: experiment.title for key, experiment in EXPERIMENTS.items()},
    "menu",
)
SPLIT = Toggle("split", "Split by difficulty", False, DIFFICULTY.help)
STRATA = ("easy", "medium", "hard")
TO_TRY: dict[str, Values] = {
    "What about random error?": {EXPERIMENT: "noise"},
    "Do easy questions differ from hard?": {SPLIT: True},
}
LEVELS_MEAN = {
    "Confidence": "At confidence 1 they say the true chance; above it they are too bold, and below it too timid.",
    "Noise": "At noise 0 they say the true chance; the more noise, the further they stray at random.",
}


@cached
def levels(key: str, difficulty: str, rule: str, seed: int) -> dict[float, Level]:
    with slow("Simulating…"):
        return EXPERIMENTS[key].run(difficulty, rule, seed)


@cached
def exact_scores(key: str, rule: str) -> pd.DataFrame:
    return EXPERIMENTS[key].exact_scores(rule)


def view() -> None:
    main, controls = stage()
    with controls:
        key, split = EXPERIMENT(), SPLIT()
        things_to_try(TO_TRY)
        with more_settings():
            rule, seed = RULE(), SEED()
    experiment, exact = EXPERIMENTS[key], exact_scores(key, rule)
    with main:
        set_up(
            f"We made up {len(experiment.levels)} forecasters, a row each, with different doses of one fault. "
            f"{LEVELS_MEAN[experiment.fault]}"
        )
        code = f"forecasters = [{', '.join(f'fl.{experiment.forecaster(level)!r}' for level in experiment.levels)}]\n"
        if split:
            _show_by_difficulty(key, rule, seed)
            code += f"print(*(forecasters[-1].mean_scores(each, {rule!r}).gap for each in {STRATA}))"
        else:
            _show(key, "all", rule, seed)
            code += f"for scores in zip(*(each.mean_scores('all', {rule!r}) for each in forecasters)):\n"
            code += "    print(min(scores), max(scores), max(scores) - min(scores))  # actual, then subjective"
        caption(
            f"Simulated. The score histograms cover {SIZE}, and their upright lines are exact means. Each square is a "
            f"calibration curve from {SAMPLE:,} questions, over a histogram of the forecasts made."
        )
        details(METHOD, lambda: exact, code)


def _show_by_difficulty(key: str, rule: str, seed: int) -> None:
    experiment = EXPERIMENTS[key]
    gaps = exact_scores(key, rule).pivot_table("gap", "level", "difficulty", sort=False)[list(STRATA)]
    show(
        Scene(score_meaning.widest_gap(experiment, gaps.iloc[-1]), gap_lines(gaps, experiment.fault, RULES[rule].label))
    )
    caption(f"{DIFFICULTY.help} The three charts of scores below are to one scale.")
    width = widest_scale(levels(key, difficulty, rule, seed) for difficulty in STRATA)
    for difficulty in STRATA:
        st.subheader(f"{DIFFICULTY.options[difficulty]} questions", anchor=False)
        _show(key, difficulty, rule, seed, width)


def _show(key: str, difficulty: str, rule: str, seed: int, width: float | None = None) -> None:
    experiment, result = EXPERIMENTS[key], levels(key, difficulty, rule, seed)
    exact = exact_scores(key, rule)
    finding = score_meaning.which_score_moves(experiment, exact[exact["difficulty"] == difficulty])
    show(Scene(finding, score_rows(result, experiment.fault, RULES[rule].label, width)))
    draw(
        level_panels(result, experiment.fault),
        f"Each level's calibration curve and forecasts, on {difficulty} questions",
    )
