"""The source's experiments: levels of one fault, side by side."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd
import streamlit as st

from forecastlab import wording
from forecastlab.calibration import calibration_curve, forecast_shares
from forecastlab.charts.experiments import Spread, curve_rows, forecast_rows, gap_lines, score_rows
from forecastlab.checks import Floats
from forecastlab.forecaster import Forecaster, offsetting_confidence
from forecastlab.scores import RULES
from forecastlab.ui.cache import cached, slow
from forecastlab.ui.forecaster_settings import DIFFICULTY
from forecastlab.ui.sections import chart, details, more_settings
from forecastlab.ui.settings import RULE, SEED, Choice, Toggle
from forecastlab.ui.subjective.many_forecasts import METHOD, SIZE, spreads
from forecastlab.ui.text import finding, note


class Experiment(NamedTuple):
    title: str
    level_name: str
    levels: tuple[float, ...]
    forecaster: Callable[[float], Forecaster]

    @property
    def forecasters(self) -> dict[float, Forecaster]:
        return {level: self.forecaster(level) for level in self.levels}


class Rows(NamedTuple):
    scores: dict[str, tuple[Spread, Spread]]
    curves: dict[str, pd.DataFrame]
    shares: dict[str, Floats]


NOISE_LEVELS = (0, 0.1, 0.25, 0.5, 0.75, 1)
EXPERIMENTS = {
    "confidence": Experiment("Too bold or too timid", "Confidence", (0.6, 0.85, 1, 1.15, 1.4), Forecaster),
    "collapse": Experiment("Ever more timid", "Confidence", (1, 0.6, 0.3, 0.15, 0.05, 0), Forecaster),
    "noise": Experiment("Noise on the log odds", "Noise", NOISE_LEVELS, lambda noise: Forecaster(1, noise)),
    "reflected": Experiment(
        "Noise on the probability",
        "Noise",
        (0, 0.05, 0.1, 0.15, 0.2, 0.3),
        lambda noise: Forecaster(1, noise, "probability"),
    ),
    "offset": Experiment(
        "Noise offset by timidity", "Noise", NOISE_LEVELS, lambda noise: Forecaster(offsetting_confidence(noise), noise)
    ),
}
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
SAMPLE = 50_000


@cached
def rows(key: str, difficulty: str, rule: str, seed: int) -> Rows:
    result = Rows({}, {}, {})
    with slow("Simulating…"):
        for level, forecaster in EXPERIMENTS[key].forecasters.items():
            name, (p, y) = f"{level:g}", forecaster.record(SAMPLE, difficulty, seed=seed)
            result.scores[name] = spreads(forecaster, difficulty, rule, seed)
            result.curves[name] = calibration_curve(p, y).query("count >= 50")
            result.shares[name] = forecast_shares(p)
    return result


@cached
def exact_scores(key: str, rule: str) -> pd.DataFrame:
    return pd.DataFrame(
        {"level": level, "difficulty": difficulty, **scores._asdict(), "gap": scores.gap}
        for level, forecaster in EXPERIMENTS[key].forecasters.items()
        for difficulty in DIFFICULTY.options
        for scores in [forecaster.mean_scores(difficulty, rule)]
    )


def view() -> None:
    with st.grid(4, min_column_width=160, vertical_alignment="bottom"):
        key, rule, split = EXPERIMENT(), RULE(), SPLIT()
        with more_settings():
            seed = SEED()
    experiment, exact, label = EXPERIMENTS[key], exact_scores(key, rule), RULES[rule].label
    finding(*_sentences(experiment, exact[exact["difficulty"] == "all"], label))
    if split:
        gaps = exact.pivot_table("gap", "level", "difficulty", sort=False)[list(STRATA)]
        finding(_widest_gap_sentence(experiment, gaps.iloc[-1]), DIFFICULTY.help or "")
        chart(
            gap_lines(gaps, experiment.level_name, label), "The gap at each level, for easy, medium and hard questions"
        )
    for difficulty in STRATA if split else ["all"]:
        if split:
            st.subheader(f"{DIFFICULTY.options[difficulty]} questions", anchor=False)
        _draw_rows(rows(key, difficulty, rule, seed), experiment.level_name, label, difficulty)
    note(
        f"Simulated: a row for each level. The score histograms cover {SIZE}, and the upright lines are exact means. "
        f"The calibration curve and the histogram of forecasts cover {SAMPLE:,} questions."
    )
    lines = [f"print(fl.{each!r}.mean_scores('all', {rule!r}))" for each in experiment.forecasters.values()]
    details(METHOD, lambda: exact, "\n".join(lines))


def _draw_rows(result: Rows, level_name: str, label: str, difficulty: str) -> None:
    figures = {
        "Histograms of the actual and subjective score": score_rows(result.scores, level_name, label),
        "Calibration curve": curve_rows(result.curves, level_name),
        "Histogram of forecasts": forecast_rows(result.shares, level_name),
    }
    for column, (alt, figure) in zip(st.columns([5, 3, 3]), figures.items(), strict=True):
        with column:
            chart(figure, f"{alt} at each level of {level_name.lower()}, on {difficulty} questions")


def _sentences(experiment: Experiment, exact: pd.DataFrame, label: str) -> tuple[str, str]:
    actual, subjective = exact["actual"], exact["subjective"]
    moves = {"actual": actual.max() - actual.min(), "subjective": subjective.max() - subjective.min()}
    less, more = sorted(moves, key=moves.__getitem__)
    name = experiment.level_name
    sizes = f"{moves[more]:.3f} against {moves[less]:.3f}"
    headline = f"{name} moves the {more} {label} score more than the {less} one: by {sizes}."
    if moves[more] - moves[less] < 0.0005:
        headline = f"{name} moves both {label} scores by the same {moves[more]:.3f} in the end."
    return headline, (
        f"Across these levels the actual score runs from {actual.min():.3f} to {actual.max():.3f}. The subjective "
        f"score, which the forecaster expects of themselves, runs from {subjective.min():.3f} to "
        f"{subjective.max():.3f}."
    )


def _widest_gap_sentence(experiment: Experiment, gaps: pd.Series) -> str:
    at = f"At {experiment.level_name.lower()} {experiment.levels[-1]:g}"
    if gaps.abs().max() < 0.0005:
        return f"{at} the gap has closed, whatever the difficulty."
    widest, *others = gaps.abs().sort_values(ascending=False).index
    rest = wording.listed([f"{wording.score(gaps[name])} on {name} ones" for name in others])
    return f"{at} the gap is widest on {widest} questions: {wording.score(gaps[widest])}, against {rest}."
