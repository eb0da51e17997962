"""The views of each page that explains, in their tabs and in the order of its story."""

from forecastlab.scenes.aggregators import data_set, one_crowd, simulated
from forecastlab.scenes.calibration import curve, good
from forecastlab.scenes.scene import View
from forecastlab.scenes.subjective import experiments, gaming, many_forecasts, meaning, one_forecast, score_map
from forecastlab.scenes.tournament import duels, planner, rules, season, single, why, winners, your_field

STORIES: dict[str, dict[str, list[View]]] = {
    "subjective_scores": {
        "Rain": [one_forecast.VIEW],
        "Good score?": [meaning.VIEW],
        "Faults": [many_forecasts.VIEW, experiments.VIEW],
        "Score map": [score_map.VIEW],
        "Gaming": [gaming.VIEW],
    },
    "calibration": {view.title: [view] for view in (curve.VIEW, good.VIEW)},
    "aggregators": {view.title: [view] for view in (one_crowd.VIEW, simulated.VIEW, data_set.VIEW)},
    "tournament": {
        "Enter": [single.VIEW],
        "Who wins?": [winners.VIEW],
        "Why": [why.VIEW, season.VIEW, duels.VIEW],
        "Ways out": [rules.VIEW],
        "Planner": [planner.VIEW, your_field.VIEW],
    },
}
UNNAMED = {"tournament": winners.VIEW}
"""The view of a link that has settings but names no view, where that is not the page's first."""


def views_of(page: str) -> list[View]:
    return [view for group in STORIES[page].values() for view in group]
