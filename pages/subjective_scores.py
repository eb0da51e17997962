from forecastlab.ui.story import story

story("subjective_scores")
