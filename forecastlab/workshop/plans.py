"""The orders in which a workshop can go, and so what its facilitator should press next."""

from collections import Counter

from forecastlab.workshop.views import PUZZLES, QUIZ, Room

REHEARSAL = "rehearsal"
PLANS = {
    "30 minutes": (QUIZ, "calibration", QUIZ),
    "60 minutes": (QUIZ, "calibration", "aggregators", PUZZLES, "tournament", QUIZ),
    "90 minutes": (QUIZ, "subjective_scores", "calibration", "aggregators", PUZZLES, "tournament", QUIZ),
    REHEARSAL: (QUIZ, "aggregators", PUZZLES),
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
