from forecastlab.ui.page import page

with page("aggregators"):
    pass
