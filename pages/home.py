from forecastlab.ui import home
from forecastlab.ui.page import page

with page("home", "forecastlab"):
    home.view()
