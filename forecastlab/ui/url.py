"""The address holds the settings. This keeps it true to the screen, and tells what a link asked for in vain.

Streamlit's own binding drops a parameter that two pages share, and loses track of a control that changes tab.
"""

from collections.abc import Mapping

import streamlit as st

from forecastlab.server.internals import went_back_or_forward

Parameters = Mapping[str, list[str]]
"""An empty list stands for a parameter that is absent."""

_PAGE, _CHANGES, _REFUSALS = "url_page", "url_changes", "url_refusals"


def follow(page: str) -> None:
    """Call at the start of a run. A quick visitor's browser can send an address that lacks their last change."""
    previous = st.session_state.get(_PAGE)
    if previous != page or went_back_or_forward():
        st.session_state[_PAGE], st.session_state[_CHANGES] = page, {}
    if previous not in (None, page):
        _send({})  # or a late change to the page before would stay in this one's address
    write({key: values for key, values in _changes().items() if values != read(key)})


def read(key: str) -> list[str]:
    return st.query_params.get_all(key)


def write(parameters: Parameters) -> None:
    _changes().update(parameters)
    if parameters:
        _send(parameters)


def write_later(key: str, values: list[str]) -> None:
    """On the next run: on a visit's first, the browser would keep both addresses in its history."""
    _changes()[key] = values


def reject(key: str, reason: str) -> None:
    """Say that the link's value was not used, unless it was the visitor's own and another change has outdated it."""
    if key not in _changes():
        refuse(reason)
    write_later(key, [])


def refuse(reason: str) -> None:
    st.session_state.setdefault(_REFUSALS, []).append(reason)


def take_refusals() -> list[str]:
    return st.session_state.pop(_REFUSALS, [])


def settled() -> dict[str, list[str]]:
    """The address's parameters as they will be, without the rejected and with those still to be written."""
    return {key: read(key) for key in st.query_params} | _changes()


def _send(parameters: Parameters) -> None:
    """In one step, so that the browser's history never holds half of a change."""
    whole = {key: read(key) for key in st.query_params} | dict(parameters)
    st.query_params.from_dict({key: values for key, values in whole.items() if values})


def _changes() -> dict[str, list[str]]:
    """Everything written since the visitor came to this page."""
    return st.session_state.setdefault(_CHANGES, {})
