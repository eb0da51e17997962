from forecastlab.scenes.subjective import experiments, gaming, many_forecasts, meaning, one_forecast, score_map
from forecastlab.ui.story import story

story(
    "subjective_scores",
    {
        "Rain": [one_forecast.VIEW],
        "Good score?": [meaning.VIEW],
        "Faults": [many_forecasts.VIEW, experiments.VIEW],
        "Score map": [score_map.VIEW],
        "Gaming": [gaming.VIEW],
    },
)
