"""Taking a tour alone, on its own page or from the workshop. The step, the guess and the reveal are all in the URL."""

from functools import partial
from urllib.parse import urlencode

import streamlit as st

from forecastlab.scenes.pages import PAGES
from forecastlab.scenes.settings import Number
from forecastlab.scenes.tours import TOURS
from forecastlab.scenes.tours.step import REVEALED, Step
from forecastlab.scenes.work import cached, slow
from forecastlab.ui import url
from forecastlab.ui.page import page
from forecastlab.ui.player import show_scene
from forecastlab.ui.saving import save_control, worksheet_buttons
from forecastlab.ui.settings import value_of, visitor
from forecastlab.ui.text import finding, takeaway

FROM_WORKSHOP = "lesson"
"""The parameter that names the tour on the Workshop page."""


@cached
def step_of(name: str, number: int) -> Step:
    """Counted from 1, and shared by every visitor."""
    with slow("Working it out…"):
        return TOURS[name].steps[number - 1]()


def step_number(name: str) -> int:
    """The step that the link is at, or 0 outside the tour."""
    return value_of(Number("step", "Step", 0, None, 1, len(TOURS[name].steps), 1))


def tour_button(name: str) -> None:
    st.button("Take the tour", icon=":material/tour:", type="primary", key="onward_tour", on_click=_go, args=[name, 1])


def tour_list() -> None:
    finding("Four tours of five to ten minutes each.", "At every step you guess first, then see the live result.")
    with st.grid(2, min_column_width=280):
        for name, each in TOURS.items():
            with st.card(each.title, caption=f"{len(each.steps)} steps, leading to {PAGES[name].title}"):
                st.markdown(each.summary)
                start = {FROM_WORKSHOP: [name], "step": ["1"]}
                st.button(f"Start: {each.title}", on_click=url.write, args=[start], icon=":material/play_arrow:")
    worksheet_buttons()


def tour(name: str) -> None:
    """The whole page, for a name in `TOURS`."""
    number, steps = step_number(name) or 1, len(TOURS[name].steps)
    with page(name, TOURS[name].title, f"Step {number} of {steps}"), st.container(key="tour", gap="xsmall"):
        step, revealed = step_of(name, number), bool(url.read(REVEALED))
        show_scene(make := partial(step.scene, key=_guess_key(name, number)), visitor())
        with st.container(key="moral"):
            if revealed:
                takeaway(step.moral)
        _buttons(name, number, revealed, last=number == steps)
        if revealed:
            # A new tab starts from exactly these settings, and leaves the tour where it is.
            address = f"{name}?{urlencode(step.link)}"
            st.link_button("Explore this in the full page", address, icon=":material/open_in_new:", type="tertiary")
        save_control(make, visitor())


def _buttons(name: str, number: int, revealed: bool, last: bool) -> None:
    label, target = "Reveal", (number, True)
    if revealed:
        label, target = ("Finish", (0, False)) if last else ("Next step", (number + 1, False))
    with st.container(horizontal=True):
        # One button for every way forward, so that it keeps the keyboard's focus.
        st.button(label, key="onward", type="primary", on_click=_go, args=[name, *target])
        st.button("Back", key="onward_back", on_click=_go, args=[name, number - 1], disabled=number == 1)
        st.button("Leave the tour", type="tertiary", on_click=_go, args=[name, 0])


def _go(name: str, number: int, revealed: bool = False) -> None:
    """Step 0 leaves the tour."""
    if number:
        url.write({"step": [str(number)], REVEALED: ["yes"] if revealed else []})
    else:
        guesses = [_guess_key(name, each + 1) for each in range(len(TOURS[name].steps))]
        url.write({key: [] for key in (FROM_WORKSHOP, "step", REVEALED, *guesses)})


def _guess_key(name: str, number: int) -> str:
    return f"guess_{name}_{number}"
