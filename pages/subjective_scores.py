from forecastlab.ui.page import page

with page("subjective_scores"):
    pass
