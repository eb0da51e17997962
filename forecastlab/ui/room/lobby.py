"""Join a room, open one, rehearse, or return to one that this browser runs."""

from contextlib import suppress
from functools import partial

import streamlit as st

from forecastlab.ui import url
from forecastlab.ui.room import activities, keeper
from forecastlab.ui.room.keyring import Keyring, keep_key, keyring
from forecastlab.ui.room.live import act, store
from forecastlab.ui.text import finding, literal, note
from forecastlab.workshop.copies import MOST_MEGABYTES
from forecastlab.workshop.credentials import MAX_TITLE_LENGTH, as_typed, grouped
from forecastlab.workshop.packs import Pack
from forecastlab.workshop.plans import PLANS, REHEARSAL
from forecastlab.workshop.queries import LIFETIME_DAYS, MAX_PARTICIPANTS, NoSuchRoom

USUAL_CLASS = 30
WORKSHOP, REHEARSED = "workshop", "rehearsed"


def room_lobby() -> None:
    if st.session_state.pop(REHEARSED, False):
        st.success("That was the whole rehearsal. A real room goes the same way, with a QR code to let people in.")
    finding(
        "Take a class through lessons and contests, on their own phones.",
        "People join once, with a name. Everyone guesses, and then you reveal the truth step by step.",
    )
    others, opening = st.columns([2, 3], gap="medium")
    held = keyring()
    with opening, st.container(border=True):
        _open_a_room(held)
    with others:
        with st.container(border=True):
            join_by_code()
        with st.container(border=True):
            _rehearse(held)
        if held:
            _own_rooms(held)
            _restore(held)
    note(
        f"A room holds up to {MAX_PARTICIPANTS} people. It is stored on this server, names and answers included, "
        f"until its facilitator deletes it or it has gone unused for {LIFETIME_DAYS} days (a year, while outcomes are "
        "awaited)."
    )


def join_by_code() -> None:
    st.subheader("Join a room", anchor=False)
    with st.form("join_by_code", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        code = st.text_input("Room code", placeholder="XXXX-XXXX", max_chars=20, autocomplete="off")
        if st.form_submit_button("Join", key="onward_join"):
            act(lambda: enter(store().room(as_typed(code)).code))


def leave(rehearsed: bool = False) -> None:
    st.session_state[REHEARSED] = rehearsed
    url.write({"room": [], "as": [], "view": ["Live room"]})


def _open_a_room(held: Keyring | None) -> None:
    st.subheader("Open a room", anchor=False)
    whole = {WORKSHOP: ("A whole workshop", "Ranges, a lesson and ranges again, with one button to lead you on.")}
    kind, plan = activities.pick_kind("Start with (you can add any of these later)", whole | activities.KINDS), ""
    if kind == WORKSHOP:
        lengths = [name for name in PLANS if name != REHEARSAL]
        plan = st.segmented_control("How long", lengths, default="30 minutes", required=True)
        note(" → ".join(map(activities.title, PLANS[plan])))
    with st.form("open_room", border=False):
        pack = partial(activities.usual_pack, PLANS[plan][0]) if plan else activities.settings_of(kind)[1]
        title = st.text_input("Name of the room", "Forecasting workshop", max_chars=MAX_TITLE_LENGTH)
        if st.form_submit_button("Open the room", type="primary", disabled=held is None, key="onward_open") and held:
            act(lambda: _open(held, title, pack(None), plan))


def _rehearse(held: Keyring | None) -> None:
    def start(held: Keyring) -> None:
        code, key = _open(held, "Rehearsal", activities.usual_pack(PLANS[REHEARSAL][0], None), REHEARSAL)
        store().join(code, held.token, "Facilitator")
        store().add_simulated(code, key, USUAL_CLASS)

    st.subheader("Rehearse", anchor=False)
    note(f"Run ranges, a lesson and puzzles for {USUAL_CLASS} simulated people, and play along. It needs no phone.")
    if st.button("Start a rehearsal", disabled=held is None, key="onward_rehearse") and held:
        act(partial(start, held))


def _own_rooms(held: Keyring) -> None:
    """With those that the server has forgotten, which come back on being opened."""
    titles = keeper.kept_titles() if held.keys else {}
    for code in held.keys:
        with suppress(NoSuchRoom):
            titles[code] = store().room(code).title
    if codes := [code for code in reversed(held.keys) if code in titles]:
        with st.container(border=True, gap="xsmall"):
            st.subheader("Rooms that you run", anchor=False)
            for code in codes:
                label = literal(f"{grouped(code)} · {titles[code]}")
                st.button(label, icon=":material/arrow_forward:", type="tertiary", on_click=enter, args=[code])


def _restore(held: Keyring) -> None:
    with st.expander("Restore a saved room"), st.form("restore", border=False):
        file = st.file_uploader("The room's file", "gz", max_upload_size=MOST_MEGABYTES)
        key = as_typed(st.text_input("Its key", type="password", max_chars=60, autocomplete="off"))
        note("People get their entry back by joining with the same name.")
        if st.form_submit_button("Restore the room", key="onward_restore"):
            act(lambda: enter(keeper.restore(file.getvalue() if file else b"", key, held.token, by_hand=True), key))


def _open(held: Keyring, title: str, first: Pack, plan: str) -> tuple[str, str]:
    code, key = store().open(title, first, held.token, plan)
    enter(code, key)
    return code, key


def enter(code: str, key: str = "") -> None:
    """A link would not do: Streamlit keeps what was last written to this page's address."""
    if key:
        keep_key(code, key)
    url.write({"room": [code], "view": []})
