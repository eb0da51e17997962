from forecastlab.ui.story import View, story
from forecastlab.ui.subjective import ease, experiments, gaming, luck, many_forecasts, meaning, one_forecast, score_map

story(
    "subjective_scores",
    {
        "One forecast": [View("One forecast", "What does one forecast score?", one_forecast.view)],
        "Easy or hard?": [
            View("Easy questions", "What do easy questions do to a score?", ease.view),
            View("What does this score mean?", "What does this score mean?", meaning.view),
        ],
        "Many forecasts": [
            View("Many forecasts", "What does overconfidence cost?", many_forecasts.view),
            View("Experiments", "How do other faults compare?", experiments.view),
        ],
        "Check a forecaster": [
            View("Score map", "Who scored as they expected?", score_map.view),
            View("Is the gap just luck?", "Is the gap just luck?", luck.view),
        ],
        "Gaming the gap": [View("Gaming the gap", "Can the gap be gamed?", gaming.view)],
    },
)
