"""The bar that leads a facilitator on: where the room is, and the one thing to press next."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from html import escape
from typing import NamedTuple

import streamlit as st

from forecastlab.scenes.tours.in_class import positions
from forecastlab.ui.room import activities, results
from forecastlab.ui.room.live import REFUSAL, act, attempt, store
from forecastlab.ui.room.lobby import leave
from forecastlab.ui.text import note, problem
from forecastlab.workshop.credentials import grouped
from forecastlab.workshop.plans import REHEARSAL, next_in_plan
from forecastlab.workshop.queries import Refused
from forecastlab.workshop.views import GUESSES_SHOWN, TRUTH_SHOWN, Room, Round

MENU = "room_menu"


class Move(NamedTuple):
    label: str
    action: Callable[[], object]


class Place(NamedTuple):
    title: str
    forward: Move
    back: Move | None
    aside: Move | None = None


def control_bar(room: Room, key: str) -> Place:
    place = _in_a_lesson(room, key) if room.round.is_guess else _in_a_round(room, key)
    with st.container(horizontal=True, vertical_alignment="center", key="onward_bar", gap="xsmall"):
        where = f"{escape(room.title)} · code <b>{grouped(room.code)}</b>"
        st.html(f'<h1>{escape(place.title)}</h1><p class="note">{where}</p>')
        if place.aside:
            st.button(place.aside.label, key="aside", on_click=attempt, args=[place.aside.action])
        back = place.back or Move("Back", lambda: None)
        st.button(back.label, key="back", disabled=place.back is None, on_click=attempt, args=[back.action])
        st.button("Go to…", key="go_to", on_click=_open_menu)
        # A browser can send one press twice. With a key for each place, the second cannot take the next step.
        with st.container(key="forward", width="content"):
            here = f"forward_{room.current}_{room.round.step}_{room.round.is_open}"
            st.button(place.forward.label, key=here, type="primary", on_click=attempt, args=[place.forward.action])
    with st.container(key="refusal"):
        if refusal := st.session_state.pop(REFUSAL, None):
            problem(refusal)
    if st.session_state.pop(MENU, False):
        _menu(room, key)
    return place


def _in_a_round(room: Room, key: str) -> Place:
    number, step, name = room.current, room.round.step, activities.round_title(room, room.round)
    set_open, reveal = partial(store().set_open, room.code, key, number), partial(_reveal, room, key)
    if room.round.is_open:
        return Place(name, Move("Close the round", partial(set_open, False)), None)
    if not step:
        is_answered = room.round.discussed or any(person.answered for person in store().attendance(room.code, key))
        forward = Move("Start the reveal", partial(reveal, 1)) if is_answered else _afterwards(room, key)
        discuss = Move("Discuss and ask again", partial(store().discuss, room.code, key, number))
        aside = discuss if is_answered and room.round.can_be_discussed else None
        return Place(name, forward, Move("Reopen", partial(set_open, True)), aside)
    titles, step = [each.title for each in results.steps(room)], len(results.steps_so_far(room))
    return Place(
        f"{name}, {step} of {len(titles)}: {titles[step - 1]}",
        Move(f"Next: {titles[step]}", partial(reveal, step + 1)) if titles[step:] else _afterwards(room, key),
        Move("Back", partial(reveal, step - 1)) if step > 1 else None,
    )


def _reveal(room: Room, key: str, step: int) -> None:
    """Before and after tells how the first round went, so that round is revealed with it."""
    if step == len(results.steps(room)) and (first := results.round_before(room)) and not first.step:
        store().set_open(room.code, key, first.number, False)
        with suppress(Refused):  # if nobody answered it
            store().reveal(room.code, key, first.number, 1)
    store().reveal(room.code, key, room.current, step)


def _in_a_lesson(room: Room, key: str) -> Place:
    shown, reveal = room.round, partial(store().reveal, room.code, key, room.current)
    order = positions(shown.activity)
    index = order.index(shown.position or 0)
    if shown.step < TRUTH_SHOWN:
        label = "Show the answer" if shown.step == GUESSES_SHOWN else "Show the guesses"
        forward = Move(label, partial(reveal, shown.step + 1))
    elif order[index + 1 :]:
        forward = Move("Next step", partial(activities.go_to_step, room, key, order[index + 1]))
    else:
        forward = _afterwards(room, key)
    back = Move("Back", partial(activities.go_to_step, room, key, order[index - 1])) if index else None
    if shown.step == GUESSES_SHOWN:
        back = Move("Reopen", partial(store().set_open, room.code, key, room.current, True))
    return Place(f"{activities.title(shown.activity)} · step {index + 1} of {len(order)}", forward, back)


def _afterwards(room: Room, key: str) -> Move:
    waiting = [each for each in room.rounds if each.is_open and not each.is_guess]
    following = [each for each in waiting if each.number == room.current + 1]
    if not following and (activity := next_in_plan(room)):
        return Move(f"Next: {activities.title(activity)}", partial(activities.begin, room, key, activity))
    for each in following or waiting:
        label = f"{'Next' if following else 'Return to'}: {activities.round_title(room, each)}"
        return Move(label, partial(store().show, room.code, key, each.number))
    return Move("Finish the rehearsal", partial(leave, rehearsed=True)) if room.plan == REHEARSAL else _CHOOSE


def _latest_rounds(room: Room) -> list[Round]:
    """Each round, and each lesson's furthest step."""
    return [each for each in room.rounds if not each.is_guess or each == room.like(each)[-1]]


def _open_menu() -> None:
    st.session_state[MENU] = True


_CHOOSE = Move("Finish, or do more", _open_menu)


@st.dialog("Go to…", width="medium")
def _menu(room: Room, key: str) -> None:
    note("The class stays in the room, and every phone follows.")
    new, so_far = st.columns([3, 2], gap="medium")
    with new:
        activity, pack = activities.settings_of(activities.pick_kind("Something new", activities.KINDS))
        if st.button("Start it", type="primary", key="onward_start"):
            act(partial(activities.begin, room, key, activity, pack))
    with so_far, st.container(key="onward_so_far", gap="xsmall"):
        st.markdown("Return to")
        for each in _latest_rounds(room):
            state = "" if each.is_guess else " (open)" if each.is_open else "" if each.step else " (not revealed)"
            if st.button(activities.round_title(room, each) + state, key=f"return_{each.number}", width="stretch"):
                act(partial(store().show, room.code, key, each.number))
        note("Finished? Each round has its own downloads, and the room stays until you delete it or it expires.")
        if st.button("Leave the room", icon=":material/logout:", width="stretch"):
            act(leave)
