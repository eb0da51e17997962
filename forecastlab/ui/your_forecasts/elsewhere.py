"""Ways to the same data on the other pages."""

from forecastlab.records.analysis.review import Review
from forecastlab.ui.navigation import data_query, link
from forecastlab.ui.text import finding

LABELS = {
    "calibration": "See the calibration curves",
    "aggregators": "Try every way to combine them",
    "subjective_scores": "See who scored as they expected",
}


def view(review: Review) -> None:
    for page in ["calibration"] if review.is_personal else LABELS:
        _link(page)


def nothing_resolved() -> None:
    finding("There is nothing to score yet.", "No question has an outcome, but the forecasts can already be combined.")
    _link("aggregators")


def _link(page: str) -> None:
    link(page, LABELS[page], data_query(page))
