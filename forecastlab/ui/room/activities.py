"""What a room can do next: naming it, choosing it, and starting it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from forecastlab.scenes.tours import TOURS, in_class
from forecastlab.ui.room.live import store
from forecastlab.ui.text import note
from forecastlab.ui.tour import step_of
from forecastlab.workshop import packs
from forecastlab.workshop.dealing import ROUND_SIZE
from forecastlab.workshop.packs import MAX_QUESTIONS, Pack
from forecastlab.workshop.views import ESTIMATES, OWN, PUZZLES, QUIZ, RANGE_LESSON, RANGES, Room, Round

USUAL_SIZES = {QUIZ: ROUND_SIZE, PUZZLES: 12, ESTIMATES: 5}
LESSON, OWN_QUIZ = "lesson", "own_quiz"
KINDS = {
    LESSON: ("A lesson", "Everyone guesses at each step, and then sees the truth."),
    RANGES: (
        "Ranges",
        "A low and a high, 90% sure. Each phone has its own ten questions, to compare before and after.",
    ),
    ESTIMATES: ("Estimates", "Ranges for questions that everyone shares, and so can discuss."),
    QUIZ: ("Quiz", "Two choices and how sure."),
    PUZZLES: ("Puzzles", "Dice, cards and urns, whose true probabilities tell skill from luck."),
    OWN_QUIZ: (
        "My own quiz",
        "Each with its answer: yes, no or a number. Paste them while the projector is off.",
    ),
    OWN: ("My own questions", "Anything with a yes or no answer. You enter the outcomes later."),
}
LESSONS = {RANGE_LESSON: "Better ranges"} | {name: tour.title for name, tour in TOURS.items()}
PASTED = {
    OWN: (packs.own_questions, "Will it rain here tomorrow?\nWill we ship by Friday?"),
    OWN_QUIZ: (packs.own_quiz, "Is the Nile longer than the Danube? yes\nHow high is Everest? 8,849 m"),
}
"""What reads each kind, and an example."""


def title(activity: str) -> str:
    return LESSONS.get(activity) or ("Questions" if activity == OWN else KINDS[activity][0])


def round_title(room: Room, which: Round) -> str:
    alike = room.like(which)
    return title(which.activity) + (f" {alike.index(which) + 1}" if alike[1:] and not which.is_guess else "")


def pick_kind(label: str, kinds: dict[str, tuple[str, str]]) -> str:
    kind = st.pills(
        label, list(kinds), format_func=lambda kind: kinds[kind][0], default=next(iter(kinds)), required=True, wrap=True
    )
    note(kinds[kind][1])
    return kind


def settings_of(kind: str) -> tuple[str, Callable[[Room | None], Pack]]:
    """Draws what this kind needs to know. Gives the activity, and what makes its pack for a room, or a new one."""
    if kind == LESSON:
        lesson = st.selectbox("Which lesson", list(LESSONS), format_func=title)
        return lesson, partial(usual_pack, lesson)
    if kind in PASTED:
        read, example = PASTED[kind]
        text = st.text_area(f"One question on each line, up to {MAX_QUESTIONS}", placeholder=example, height=140)
        return kind, lambda _: read(text)
    if kind == RANGES:
        return kind, partial(usual_pack, kind)
    label = "How many puzzles (allow half a minute each)" if kind == PUZZLES else "How many questions"
    return kind, partial(usual_pack, kind, size=st.number_input(label, 1, MAX_QUESTIONS, USUAL_SIZES[kind]))


def usual_pack(activity: str, room: Room | None, size: int | None = None) -> Pack:
    if activity in TOURS:
        return _lesson_pack(activity, in_class.positions(activity)[0])
    if activity == RANGES:
        return Pack(RANGES, [])
    asked = {each.text for old in room.rounds for each in store().questions(room.code, old.number)} if room else ()
    if activity == RANGE_LESSON:
        return packs.range_lesson_pack(asked)
    size = size or USUAL_SIZES[activity]
    if activity == PUZZLES:
        return packs.puzzle_pack(size)
    return (packs.quiz_pack if activity == QUIZ else packs.range_pack)(size, asked)


def begin(room: Room, key: str, activity: str, pack: Callable[[Room], Pack] | None = None) -> None:
    """A lesson that the room has begun goes on from its furthest step."""
    if taken := [each for each in room.rounds if each.is_guess and each.activity == activity]:
        store().show(room.code, key, taken[-1].number)
    else:
        store().start(room.code, key, len(room.rounds) + 1, pack(room) if pack else usual_pack(activity, room))


def go_to_step(room: Room, key: str, position: int) -> None:
    """Within the lesson on show."""
    if taken := [each for each in room.like(room.round) if each.position == position]:
        store().show(room.code, key, taken[0].number)
    else:
        store().start(room.code, key, len(room.rounds) + 1, _lesson_pack(room.round.activity, position))


def _lesson_pack(lesson: str, position: int) -> Pack:
    step = in_class.new_own_crowd() if position == in_class.OWN_CROWD else step_of(lesson, position)
    return in_class.guess_pack(lesson, position, step)
