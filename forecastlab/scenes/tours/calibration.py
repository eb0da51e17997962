"""The tour of calibration."""

from math import nan

from forecastlab.core.calibration.curves import Decomposition, calibration_curve
from forecastlab.core.experiments import first_forecasts
from forecastlab.core.forecaster import Forecaster
from forecastlab.scenes import style
from forecastlab.scenes.calibration.charts import calibration_chart
from forecastlab.scenes.calibration.good import INSIGHT, rain, split_chart
from forecastlab.scenes.tours.step import PERCENT, Scale, Step, Tour


def _about_a_dot(forecaster: Forecaster, forecasts: int, near: float, asked: str, *words: str) -> Step:
    """`asked` is a column of the curve. The question, background, explanation and moral may quote any of the dot's."""
    curve = calibration_curve(*first_forecasts(forecaster, forecasts))
    dot = curve.iloc[(curve["forecast"] - near).abs().argmin()]
    question, background, explanation, moral = (each.format_map(dot) for each in words)
    known = curve.assign(low=curve["observed"], high=curve["observed"])[: 0 if asked == "observed" else None]
    before = style.changed(
        calibration_chart({"": known}), shapes=[style.vertical(dot["forecast"]) | {"yref": "y", "y0": 0.2}]
    )
    settings = {"confidence": forecaster.confidence, "noise": forecaster.noise, "forecasts": forecasts}
    link = {"view": "The curve"} | {key: f"{value:g}" for key, value in settings.items()}
    after = calibration_chart({"": curve})
    return Step(
        question, background, PERCENT, dot[asked], explanation, moral, before, after, "y", link, dot["forecast"]
    )


def too_bold() -> Step:
    return _about_a_dot(
        Forecaster(confidence=2.0),
        10_000,
        0.85,
        "observed",
        "A forecaster who exaggerates says {forecast:.0%}. How often does it happen?",
        "Drag the knob. A calibrated forecaster would be on the green line.",
        "Each dot is a group of similar forecasts, and this one holds {count:,.0f}.",
        "A curve flatter than the green line means forecasts that are too extreme.",
    )


def only_noisy() -> Step:
    return _about_a_dot(
        Forecaster(noise=1.5),
        10_000,
        0.95,
        "observed",
        "This one is not bold, only sloppy. How often does their {forecast:.0%} happen?",
        "Their errors are random, as often too low as too high. Do they cancel out?",
        "The most extreme forecasts are those that error happened to push outward.",
        "Sloppiness looks just like boldness.",
    )


def too_few() -> Step:
    return _about_a_dot(
        Forecaster(),
        100,
        0.45,
        "high",
        "Of {count:.0f} forecasts near {forecast:.0%}, {observed:.0%} came true. How high might the real rate be?",
        "Guess the highest rate that luck could explain.",
        "Anything from {low:.0%} to {high:.0%} fits. This forecaster was built to be perfectly calibrated.",
        "On a short record, wobbles mean nothing.",
    )


def calibrated_or_good() -> Step:
    plain, informed = (rain(name, INSIGHT.default, 1, "brier", 0) for name in ("Base rate", "Informed"))
    known, asked = ("<b>Gives the year's average every day</b>", plain), "<b>Looks at the sky</b>"
    return Step(
        "Two rain forecasters are both calibrated. What does the one who looks at the sky score?",
        "A score is a penalty: lower is better, and 0 is flawless.",
        Scale(0.0, 0.22, 0.005, "%.3f"),
        informed.score,
        f"Telling wet days from dry ones, called discrimination, takes {informed.discrimination:.3f} off the score.",
        "Calibration makes forecasts trustworthy; knowing something makes them useful.",
        split_chart([(asked, Decomposition(nan, nan, nan, plain.uncertainty)), known], "brier", 0.23),
        split_chart([(asked, informed), known], "brier", 0.23),
        "x",
        {"view": "Calibrated or good?"},
    )


TOUR = Tour(
    "Does 70% mean 70%?",
    "How to read a calibration curve, how much luck bends it, and why calibrated is not the same as good.",
    [too_bold, only_noisy, too_few, calibrated_or_good],
)
