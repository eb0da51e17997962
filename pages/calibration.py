from forecastlab.ui.story import story

story("calibration")
