"""Ways to the same data on the other pages."""

from forecastlab.ui.navigation import link
from forecastlab.ui.settings import query
from forecastlab.ui.text import finding

AGGREGATES = "aggregators", "Try every way to combine them", "On a data set"
LINKS = [
    ("calibration", "See the calibration curves", "The curve"),
    AGGREGATES,
    ("subjective_scores", "See who scored as they expected", "Score map"),
]


def view(links: list[tuple[str, str, str]] = LINKS) -> None:
    for page, label, tab in links:
        link(page, label, query({}, view=tab))


def nothing_resolved() -> None:
    finding("There is nothing to score yet.", "No question has an outcome, but the forecasts can already be combined.")
    view([AGGREGATES])
