"""The orders in which a workshop can go, and so what its facilitator should press next."""

from collections import Counter

from forecastlab.workshop.views import PUZZLES, QUIZ, RANGE_LESSON, RANGES, Room

REHEARSAL = "rehearsal"
BEFORE_AND_AFTER = (RANGES, RANGE_LESSON, RANGES)
PLANS = {
    "30 minutes": BEFORE_AND_AFTER,
    "60 minutes": (*BEFORE_AND_AFTER, "aggregators", PUZZLES, "tournament"),
    "90 minutes": (*BEFORE_AND_AFTER, QUIZ, "subjective_scores", "calibration", "aggregators", PUZZLES, "tournament"),
    REHEARSAL: (RANGES, "aggregators", PUZZLES),
}
"""Kinds of round and names of lessons. The store holds these keys."""


def next_in_plan(room: Room) -> str | None:
    """The first activity of the room's plan that it has not begun."""
    lessons = {each.activity for each in room.rounds if each.is_guess}
    begun = Counter([*lessons, *(each.activity for each in room.rounds if not each.is_guess)])
    for activity in PLANS.get(room.plan, ()):
        if not begun[activity]:
            return activity
        begun[activity] -= 1
    return None
