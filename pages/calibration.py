from forecastlab.ui.calibration import curve, rain, split
from forecastlab.ui.page import page
from forecastlab.ui.sections import views

with page("calibration"):
    views({"The curve": curve.view, "Inside the score": split.view, "Calibrated or good?": rain.view})
