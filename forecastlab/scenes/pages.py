"""The pages, by their paths in an address, and the question that each asks."""

from typing import NamedTuple


class PageInfo(NamedTuple):
    title: str
    question: str


PAGES = {
    "home": PageInfo("Home", "“70% chance of rain.” Was that a good forecast?"),
    "subjective_scores": PageInfo("Subjective Score Explorer", "What does a score mean?"),
    "calibration": PageInfo("Calibration Plots", "When a forecaster says 70%, does it happen 70% of the time?"),
    "aggregators": PageInfo("Aggregator Playground", "How should many forecasts be combined into one?"),
    "tournament": PageInfo("Tournament Paradox", "Was the winner skilled, or lucky?"),
    "your_forecasts": PageInfo("Your forecasts", "Bring a file and get four plain answers."),
    "workshop": PageInfo("Workshop", "Short tours, and a live room where a class tries it for themselves."),
}
