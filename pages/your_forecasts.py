from forecastlab.ui.page import page

with page("your_forecasts"):
    pass
