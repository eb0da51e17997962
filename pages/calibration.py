from forecastlab.ui.page import page

with page("calibration"):
    pass
