"""What a view that explains is made of: a set-up, a finding with its picture, things to try, and its words."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from html import escape
from typing import NamedTuple

import plotly.graph_objects as go
import streamlit as st

from forecastlab.records.findings import Finding
from forecastlab.scenes.glossary import Term, find_terms
from forecastlab.scenes.style import words_on
from forecastlab.ui.sections import SIDE, chart
from forecastlab.ui.settings import Values, assign, in_force
from forecastlab.ui.text import finding_html

_TERMS = "terms_used"


class Scene(NamedTuple):
    finding: Finding
    figure: go.Figure

    @property
    def html(self) -> str:
        return finding_html(*map(_with_meanings, self.finding))

    @property
    def alt(self) -> str:
        return f"Chart: {self.finding.headline}"


@contextmanager
def words_explained() -> Iterator[None]:
    """List the terms of the view drawn inside, with their meanings, under its controls."""
    st.session_state[_TERMS], st.session_state[SIDE] = {}, None
    try:
        yield
    finally:
        terms: dict[Term, None] = st.session_state.pop(_TERMS, {})
        side = st.session_state.pop(SIDE, None)
    if terms and side:
        entries = "".join(f"<div><dt>{term.name}</dt> <dd>{escape(term.meaning)}</dd></div>" for term in terms)
        side.html(f'<dl class="words" aria-label="Words used here">{entries}</dl>')


def set_up(text: str) -> None:
    """The situation, in a sentence or two."""
    _note_terms(text)
    st.html(f'<p class="set-up">{_with_meanings(text)}</p>')


def say(finding: Finding) -> None:
    _note_terms(" ".join(finding))
    st.html(finding_html(*map(_with_meanings, finding)))


def draw(figure: go.Figure, alt: str) -> None:
    _note_terms("\n".join(words_on(figure)))
    chart(figure, alt)


def show(scene: Scene) -> None:
    say(scene.finding)
    draw(scene.figure, scene.alt)


def caption(text: str) -> None:
    """How to read the picture above."""
    _note_terms(text)
    st.html(f'<p class="note">{_with_meanings(text)}</p>')


def takeaway(text: str) -> None:
    st.html(f'<p class="takeaway">{escape(text)}</p>')


def words_here() -> None:
    """List the view's terms at this place, where there are too many for the column of controls."""
    st.session_state[SIDE] = st.container()


def things_to_try(options: Mapping[str, Values], more: Callable[[], None] | None = None) -> None:
    """Questions that each set the controls. One that has been tried stays lit, and a second press undoes it."""
    with st.container(key="suggestions", gap="xsmall"):
        for number, (label, values) in enumerate(options.items()):
            tried = in_force(values)
            st.button(
                label,
                icon=":material/undo:" if tried else ":material/science:",
                type="primary" if tried else "secondary",
                width="stretch",
                key=f"onward_try_{number}",
                on_click=assign,
                args=[{setting: setting.default for setting in values} if tried else values],
            )
        if more:
            more()


def _note_terms(text: str) -> None:
    st.session_state.get(_TERMS, {}).update(dict.fromkeys(term for _, term in find_terms(text)))


def _with_meanings(text: str) -> str:
    """The text as HTML, in which a term gives its meaning when it is pointed at, tapped or tabbed to."""
    parts, done = [], 0
    for match, term in find_terms(text):
        marked = f'<span class="term" tabindex="0" data-meaning="{escape(term.meaning)}">{escape(match[0])}</span>'
        parts += [escape(text[done : match.start()]), marked]
        done = match.end()
    return "".join([*parts, escape(text[done:])])
