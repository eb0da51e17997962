from forecastlab.ui.calibration import curve, fix, rain, split
from forecastlab.ui.story import View, story

story(
    "calibration",
    {
        "The curve": [
            View("The curve", "Does 70% mean 70%?", curve.view),
            View(fix.TITLE, "Can it be fixed?", fix.view),
        ],
        "Calibrated or good?": [View("Calibrated or good?", "Is that enough to be good?", rain.view)],
        "Inside the score": [View("Inside the score", "What is a score made of?", split.view)],
    },
)
