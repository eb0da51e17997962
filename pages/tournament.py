from forecastlab.ui.page import page

with page("tournament"):
    pass
