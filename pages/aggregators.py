from forecastlab.scenes.aggregators import data_set, moving, one_crowd, simulated, swap
from forecastlab.ui.story import story

story(
    "aggregators",
    {view.title: [view] for view in (one_crowd.VIEW, moving.VIEW, swap.VIEW, simulated.VIEW, data_set.VIEW)},
)
