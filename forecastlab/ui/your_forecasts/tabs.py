"""The page's views, and the tabs that hold them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from forecastlab.records.analysis.review import Review
from forecastlab.scenes.dataset import Dataset
from forecastlab.ui.data.terms import through_time
from forecastlab.ui.your_forecasts import compare, leaderboard, luck, person


class Section(NamedTuple):
    title: str
    question: str
    draw: Callable[[], None]


VIEWS: dict[str, dict[str, tuple[str, Callable[[Dataset, Review], None]]]] = {
    "Leaderboard": {"Leaderboard": ("Who is really best?", leaderboard.view)},
    "People": {
        "One person": ("One person", person.view),
        "Compare two": ("Compare two", compare.view),
    },
    "Luck or skill": {"Luck or skill": ("Was it luck?", luck.view)},
    "In detail": {
        "Break it down": ("Break it down", person.breakdown_view),
        "Through time": ("Through time", lambda dataset, _: through_time(dataset)),
    },
}


def of(dataset: Dataset, review: Review) -> dict[str, list[Section]]:
    """A personal log opens on its person."""
    unused = () if dataset.table.changes_through_time else ("Through time",)
    labels = sorted(VIEWS, key=lambda label: len(review.people) == 1 and label != "People")
    return {
        label: [
            Section(title, question, partial(draw, dataset, review))
            for title, (question, draw) in VIEWS[label].items()
            if title not in unused
        ]
        for label in labels
    }
