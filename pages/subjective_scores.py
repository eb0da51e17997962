from forecastlab.scenes.subjective import (
    ease,
    experiments,
    gaming,
    luck,
    many_forecasts,
    meaning,
    one_forecast,
    score_map,
)
from forecastlab.ui.story import story

story(
    "subjective_scores",
    {
        "One forecast": [one_forecast.VIEW],
        "Easy or hard?": [ease.VIEW, meaning.VIEW],
        "Many forecasts": [many_forecasts.VIEW, experiments.VIEW],
        "Check a forecaster": [score_map.VIEW, luck.VIEW],
        "Gaming the gap": [gaming.VIEW],
    },
)
