"""The simulated forecaster's settings and description, which several pages share."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from forecastlab.core.experiments import LONGEST_RECORD
from forecastlab.core.forecaster import Forecaster
from forecastlab.core.wording import listed, percent
from forecastlab.scenes.settings import RULE, Choice, Number, Values

CONFIDENCE = Number(
    "confidence",
    "Confidence (1 is just right)",
    1.4,
    "1 is just right. Above 1 the forecaster pushes forecasts toward 0% and 100%; below 1, toward 50%. "
    "At 1.4, a true 80% is called 87%.",
    0.0,
    2.5,
    0.05,
)
BOLDNESS = replace(CONFIDENCE, default=2.0)
"""On a calibration curve, a milder fault would hardly show."""
NOISE = Number(
    "noise",
    "Noise (random error)",
    0.0,
    "Random error with no direction. At 0.5, a true 50% is usually called anything from 38% to 62%.",
    0.0,
    2.0,
    0.05,
)
LEAN = Number(
    "lean",
    "Lean toward yes",
    0.0,
    "A steady tilt. At 0.3, a true 50% is called 57%; at −0.3, 43%.",
    -1.5,
    1.5,
    0.1,
    "%.1f",
)
FORECASTS = Number(
    "forecasts", "Forecasts made", 1000, "The fewer there are, the more luck hides.", 10, LONGEST_RECORD, 10, typed=True
)
TIMID: dict[str, Values] = {"What if they are too timid?": {CONFIDENCE: 0.6}}
SLOPPY: dict[str, Values] = {"What if they are only sloppy?": {CONFIDENCE: 1.0, NOISE: 1.0}}
LOG_RULE: dict[str, Values] = {"What if confident misses cost more?": {RULE: "log"}}
DIFFICULTY = Choice(
    "difficulty",
    "Questions",
    "all",
    "Easy: the likelier outcome has a true chance above 5 in 6. Hard: it has at most 4 in 6. Medium: in between.",
    {"all": "All", "easy": "Easy", "medium": "Medium", "hard": "Hard"},
)


def habits(forecaster: Forecaster, lean: float = 0.0) -> str:
    """What a simulated forecaster does with a true 80%, to follow "who".

    >>> habits(Forecaster(confidence=1.4))
    'is too bold, and calls a true 80% chance 87%'
    """
    low, usual, high = expit(forecaster.log_odds(np.array(0.8), np.array([-1, 0, 1])) + lean)
    faults = [
        *(["too bold" if forecaster.confidence > 1 else "too timid"] if forecaster.confidence != 1 else []),
        *(["sloppy"] if forecaster.noise else []),
        *([f"too fond of {'yes' if lean > 0 else 'no'}"] if lean else []),
    ]
    if not faults:
        return "always says the true chance"
    said = percent(usual) if percent(low) == percent(high) else f"anything from {percent(low)} to {percent(high)}"
    return f"is {listed(faults)}, and calls a true 80% chance {said}"
