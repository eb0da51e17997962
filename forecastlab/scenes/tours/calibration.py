"""The tour of calibration."""

from collections.abc import Callable

import pandas as pd

from forecastlab.core.calibration import calibration_curve, decompose
from forecastlab.core.experiments import first_forecasts
from forecastlab.core.forecaster import Forecaster
from forecastlab.core.rain import rain_forecasts
from forecastlab.scenes.calibration.charts import calibration_chart, split_chart, unfinished_curve
from forecastlab.scenes.forecaster import habits
from forecastlab.scenes.tours.step import PERCENT, Scale, Step, Tour

Words = Callable[[pd.Series], tuple[str, str, str, str]]
"""A step's question, background, explanation and moral, given the point of the curve that it is about."""


def _about_a_point(forecaster: Forecaster, forecasts: int, near: float, asked: str, words: Words) -> Step:
    """`asked` is a column of the curve: what was observed, or the high end of its interval."""
    curve = calibration_curve(*first_forecasts(forecaster, forecasts))
    point = curve.iloc[(curve["forecast"] - near).abs().argmin()]
    question, background, explanation, moral = words(point)
    settings = {"confidence": forecaster.confidence, "noise": forecaster.noise, "forecasts": forecasts}
    return Step(
        question,
        background,
        PERCENT,
        point[asked],
        explanation,
        moral,
        unfinished_curve(curve[:0] if asked == "observed" else curve, point["forecast"]),
        calibration_chart({"The forecaster": curve}),
        "y",
        {"view": "The curve"} | {key: f"{value:g}" for key, value in settings.items()},
        point["forecast"],
    )


def too_bold() -> Step:
    forecaster = Forecaster(confidence=2.0)
    return _about_a_point(
        forecaster,
        10_000,
        0.85,
        "observed",
        lambda point: (
            f"A bold forecaster says about {point.forecast:.0%}. How often do those things happen?",
            f"We made up someone who {habits(forecaster)}. If their numbers meant what they say, every dot would "
            "fall on the diagonal. That is called being calibrated.",
            f"Of {point['count']:,.0f} such forecasts, {point.observed:.0%} came true. Each dot is a group of "
            "similar forecasts.",
            "A curve flatter than the diagonal means forecasts that are too extreme.",
        ),
    )


def only_noisy() -> Step:
    return _about_a_point(
        Forecaster(noise=1.5),
        10_000,
        0.95,
        "observed",
        lambda point: (
            f"This one is not bold, only sloppy. How often does their {point.forecast:.0%} happen?",
            "Their errors are random, as often too low as too high. Do such errors cancel out?",
            f"Only {point.observed:.0%} came true. The most extreme forecasts are the ones that error happened to push "
            "outward.",
            "Sloppiness looks just like boldness.",
        ),
    )


def too_few() -> Step:
    return _about_a_point(
        Forecaster(),
        100,
        0.45,
        "high",
        lambda point: (
            f"Of {point['count']:.0f} forecasts near {point.forecast:.0%}, {point.observed:.0%} came true. "
            "How high might the long-run rate be?",
            "They are part of a record of 100 forecasts. Guess the highest rate that luck could plausibly explain.",
            f"Anything from {point.low:.0%} to {point.high:.0%} fits. This forecaster was built to be perfectly "
            "calibrated, and the curve still zigzags.",
            "On a short record, wobbles mean nothing.",
        ),
    )


def calibrated_or_good() -> Step:
    forecasts, rained = rain_forecasts()
    plain, informed = (decompose(forecasts[name], rained) for name in ("Base rate", "Informed"))
    return Step(
        "Two rain forecasters are both calibrated. What does the one who looks at the sky score?",
        f"The other, shown here, gives the year's average every day, for a Brier score of {plain.score:.3f}. "
        "That is a penalty: lower is better, and 0 is flawless.",
        Scale(0.0, 0.22, 0.005, "%.3f"),
        informed.score,
        f"Telling wet days from dry ones, called discrimination, takes {informed.discrimination:.3f} off the score, "
        f"while miscalibration costs {informed.miscalibration:.3f}.",
        "Calibration makes forecasts trustworthy; knowing something makes them useful.",
        split_chart(plain, "Brier"),
        split_chart(informed, "Brier"),
        "x",
        {"view": "Calibrated or good?"},
    )


TOUR = Tour(
    "Does 70% mean 70%?",
    "How to read a calibration curve, how much luck bends it, and why calibrated is not the same as good.",
    [too_bold, only_noisy, too_few, calibrated_or_good],
)
