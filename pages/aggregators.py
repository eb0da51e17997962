from forecastlab.ui.aggregators import data_set, one_crowd, simulated, what_if
from forecastlab.ui.page import page
from forecastlab.ui.sections import views

with page("aggregators"):
    views(
        {
            "One crowd": one_crowd.view,
            "Move one member": what_if.sweep_view,
            "Swap yes and no": what_if.swap_view,
            "Which method wins?": simulated.view,
            data_set.TITLE: data_set.view,
        }
    )
