from forecastlab.scenes.tournament import winners
from forecastlab.ui.story import story

story("tournament", unnamed=winners.VIEW)
