from forecastlab.scenes.tournament import (
    duels,
    exaggerating,
    fifty,
    luck,
    planner,
    rules,
    single,
    why,
    winners,
    your_field,
)
from forecastlab.ui.story import story

story(
    "tournament",
    {
        "Who wins?": [winners.VIEW],
        "One tournament": [single.VIEW],
        "Why": [why.VIEW, duels.VIEW, fifty.VIEW, luck.VIEW],
        "Ways out": [rules.VIEW, exaggerating.VIEW],
        "Planner": [planner.VIEW, your_field.VIEW],
    },
)
