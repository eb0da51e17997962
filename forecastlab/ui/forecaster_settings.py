"""The controls of the simulated forecaster, which several pages share."""

from forecastlab.ui.settings import Choice, Number

CONFIDENCE = Number(
    "confidence",
    "Confidence",
    1.4,
    "1 is just right. Above 1 the forecaster pushes forecasts toward 0% and 100%; below 1, toward 50%. "
    "At 1.4, a true 80% is called 87%.",
    0.0,
    2.5,
    0.05,
)
NOISE = Number(
    "noise",
    "Noise",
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
FORECASTS = Choice(
    "forecasts",
    "Number of forecasts",
    1000,
    "The fewer there are, the more luck hides.",
    {size: str(size) for size in (10, 30, 100, 300, 1000, 3000, 10_000, 100_000)},
    "steps",
)
DIFFICULTY = Choice(
    "difficulty",
    "Questions",
    "all",
    "Easy: the likelier outcome has a true chance above 5 in 6. Hard: it has at most 4 in 6. Medium: in between.",
    {"all": "All", "easy": "Easy", "medium": "Medium", "hard": "Hard"},
)
