from forecastlab.ui.aggregators import data_set, one_crowd, simulated, what_if
from forecastlab.ui.story import View, story

story(
    "aggregators",
    {
        "One crowd": [View("One crowd", "What does one crowd say?", one_crowd.view)],
        "Move one member": [View("Move one member", "How far can one member pull it?", what_if.sweep_view)],
        "Swap yes and no": [View("Swap yes and no", "Does the wording matter?", what_if.swap_view)],
        "Which method wins?": [View("Which method wins?", "Which method wins?", simulated.view)],
        data_set.TITLE: [View(data_set.TITLE, "Which wins on a real record?", data_set.view)],
    },
)
