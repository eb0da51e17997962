from forecastlab.ui.page import page

with page("home"):
    pass
