from forecastlab.scenes.calibration import curve, fix, rain, split
from forecastlab.ui.story import story

story(
    "calibration",
    {"The curve": [curve.VIEW, fix.VIEW], "Calibrated or good?": [rain.VIEW], "Inside the score": [split.VIEW]},
)
