"""The lesson on calibration."""

from collections.abc import Callable

import pandas as pd

from forecastlab.calibration.decomposition import Decomposition
from forecastlab.charts.calibration import split_chart
from forecastlab.ui.calibration import rain
from forecastlab.ui.calibration.assessment import Drawing, assess_simulated, curves_figure
from forecastlab.ui.forecaster_settings import CONFIDENCE, FORECASTS, LEAN, NOISE
from forecastlab.ui.lessons.step import PERCENT, Lesson, Scale, Step
from forecastlab.ui.whose_forecasts import SIMULATED, Simulated

Words = Callable[[pd.Series], tuple[str, str, str]]
"""A step's question, background and explanation, given the point of the curve that it is about."""


def _about_a_point(simulated: Simulated, near: float, asked: str, words: Words) -> Step:
    assessment = assess_simulated(simulated, Drawing())
    point = assessment.curve.iloc[(assessment.curve["forecast"] - near).abs().argmin()]
    question, background, explanation = words(point)
    return Step(
        question,
        background,
        PERCENT,
        point[asked],
        f"{explanation} {assessment.verdict}",
        curves_figure({SIMULATED: assessment}),
        "y",
        "The curve",
        dict(zip((CONFIDENCE, NOISE, LEAN, FORECASTS), simulated, strict=True)),
        point["forecast"],
    )


def too_bold() -> Step:
    return _about_a_point(
        Simulated(confidence=2.0, forecasts=10_000),
        0.85,
        "observed",
        lambda point: (
            f"A bold forecaster says about {point.forecast:.0%}. How often do those things happen?",
            "This one turns a true 60% into 69%, and so on. Being calibrated means that what you call 70% happens 70% "
            "of the time.",
            f"Of {point['count']:,.0f} such forecasts, {point.observed:.0%} came true. Each point on the chart is a "
            "group of similar forecasts, and a curve flatter than the diagonal means they are too extreme.",
        ),
    )


def only_noisy() -> Step:
    return _about_a_point(
        Simulated(confidence=1.0, noise=1.5, forecasts=10_000),
        0.95,
        "observed",
        lambda point: (
            f"This one is not bold, only sloppy. How often does their {point.forecast:.0%} happen?",
            "Their errors are random, as often too low as too high. Do such errors cancel out?",
            f"Only {point.observed:.0%} came true. The most extreme forecasts are the ones that error happened to push "
            "outward, so sloppiness looks just like boldness.",
        ),
    )


def too_few() -> Step:
    return _about_a_point(
        Simulated(confidence=1.0, forecasts=100),
        0.65,
        "high",
        lambda point: (
            f"Of {point['count']:.0f} forecasts near {point.forecast:.0%}, {point.observed:.0%} came true. "
            "How high might the long-run rate be?",
            "They are part of a record of 100 forecasts. Guess the highest rate that luck could plausibly explain.",
            f"Anything from {point.low:.0%} to {point.high:.0%} fits. This forecaster was built to be perfectly "
            "calibrated, and the curve still zigzags. Read the intervals before the points.",
        ),
    )


def calibrated_or_good() -> Step:
    parts = rain.rain(rain.INSIGHT.default, "brier", 0).parts
    informed = Decomposition(*parts.loc["Informed"].to_numpy())
    return Step(
        "Two rain forecasters are both calibrated. What does the one who looks at the sky score?",
        f"The other gives the year's average every day, for a Brier score of {parts['score']['Base rate']:.3f}. "
        "Lower is better, and 0 is perfect.",
        Scale(0.0, 0.22, 0.005, "%.3f"),
        informed.score,
        f"Telling wet days from dry ones, called discrimination, takes {informed.discrimination:.3f} off the score, "
        f"while miscalibration costs {informed.miscalibration:.3f}. Calibration makes forecasts trustworthy; "
        "discrimination makes them useful.",
        split_chart(informed, "Brier"),
        "x",
        "Calibrated or good?",
        {rain.INSIGHT: rain.INSIGHT.default},
    )


LESSON = Lesson(
    "Does 70% mean 70%?",
    "How to read a calibration curve, how much luck bends it, and why calibrated is not the same as good.",
    [too_bold, only_noisy, too_few, calibrated_or_good],
)
