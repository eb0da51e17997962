"""The views that a record has a use for, in their tabs."""

from forecastlab.records.analysis.review import Review
from forecastlab.scenes.scene import View
from forecastlab.scenes.your_forecasts import breakdown, compare, course, leaderboard, luck, person

VIEWS = [module.VIEW for module in (leaderboard, person, compare, luck, breakdown, course)]
"""All that any record can have, for the tests and benchmarks that visit every view."""


def tabs_for(review: Review) -> dict[str, list[View]]:
    """A personal log shows nothing that needs a rival, but can be compared with its benchmarks."""
    people = [person.VIEW, *[compare.VIEW] * (len(review.leaderboard) > 1)]
    detail = [breakdown.VIEW, *[course.VIEW] * (review.table.is_timed and review.table.changes_through_time)]
    if review.is_personal:
        return {"The record": people, "In detail": detail}
    return {"Leaderboard": [leaderboard.VIEW], "People": people, "Luck or skill": [luck.VIEW], "In detail": detail}
