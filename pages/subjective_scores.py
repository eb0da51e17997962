from forecastlab.ui.page import page
from forecastlab.ui.sections import views
from forecastlab.ui.subjective import experiments, gaming, luck, many_forecasts, meaning, one_forecast, score_map

with page("subjective_scores"):
    views(
        {
            "One forecast": one_forecast.view,
            "Many forecasts": many_forecasts.view,
            "Experiments": experiments.view,
            "What does this score mean?": meaning.view,
            "Score map": score_map.view,
            "Is the gap just luck?": luck.view,
            "Gaming the gap": gaming.view,
        }
    )
