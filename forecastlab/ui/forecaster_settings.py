"""The controls of the simulated forecaster, which several pages share."""

from forecastlab.core.experiments import LONGEST_RECORD
from forecastlab.ui.settings import RULE, Choice, Number, Values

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
FORECASTERS = Choice(
    "forecasters", "Forecasters", "simulated", None, {"simulated": "Made up", "data": "From a data set"}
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
