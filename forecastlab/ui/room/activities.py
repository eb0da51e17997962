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
from forecastlab.workshop.views import OWN, PUZZLES, QUIZ, Room, Round

USUAL_SIZES = {QUIZ: ROUND_SIZE, PUZZLES: 12}
LESSON = "lesson"
KINDS = {
    LESSON: ("A lesson", "Everyone guesses at each step, and then sees the truth."),
    QUIZ: ("Quiz", "Two choices and how sure. Play it twice to compare before and after."),
    PUZZLES: ("Puzzles", "Dice, cards and urns, whose true probabilities tell skill from luck."),
    OWN: ("My own questions", "Anything with a yes or no answer. You enter the outcomes later."),
}


def title(activity: str) -> str:
    return TOURS[activity].title if activity in TOURS else "Questions" if activity == OWN else KINDS[activity][0]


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
        lesson = st.selectbox("Which lesson", list(TOURS), format_func=title)
        return lesson, partial(usual_pack, lesson)
    if kind == OWN:
        text = st.text_area(
            f"One question on each line, up to {MAX_QUESTIONS}",
            placeholder="Will it rain here tomorrow?\nIs the Nile longer than the Mississippi?",
            height=140,
        )
        return kind, lambda _: packs.own_questions(text)
    label = "How many puzzles (allow half a minute each)" if kind == PUZZLES else "How many questions"
    return kind, partial(usual_pack, kind, size=st.number_input(label, 1, MAX_QUESTIONS, USUAL_SIZES[kind]))


def usual_pack(activity: str, room: Room | None, size: int | None = None) -> Pack:
    if activity in TOURS:
        return _lesson_pack(activity, in_class.positions(activity)[0])
    size = size or USUAL_SIZES[activity]
    if activity == PUZZLES:
        return packs.puzzle_pack(size)
    asked = {each.text for old in room.rounds for each in store().questions(room.code, old.number)} if room else ()
    return packs.quiz_pack(size, asked)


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
