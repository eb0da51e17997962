"""Each page's tour: guess, then see. One piece of content, taken alone, projected, or with a class."""

from forecastlab.scenes.tours import calibration, crowds, scores, tournament

TOURS = {
    "subjective_scores": scores.TOUR,
    "calibration": calibration.TOUR,
    "aggregators": crowds.TOUR,
    "tournament": tournament.TOUR,
}
"""By the name of their page."""
