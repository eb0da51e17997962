from forecastlab.ui.story import story

story("tournament")
