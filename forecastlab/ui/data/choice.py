"""Which data set a visitor is on. The choice lives with the visitor; nothing of their own enters the URL."""

import streamlit as st

from forecastlab.core.wording import shortened
from forecastlab.scenes.dataset import DATA
from forecastlab.server.internals import went_back_or_forward
from forecastlab.ui import url
from forecastlab.ui.data.quiz_record import QUIZ_RECORD, QUIZ_TITLE
from forecastlab.ui.dataset import OFFERED

UPLOAD = "upload"
"""The choice of the visitor's own file, and the state key of that file."""
GONE = "gone"
"""The link was to the visitor's own data, but this visit does not hold it."""
_OWN = "Your own data"
_OWN_BY_LINK = {_OWN: (UPLOAD, OFFERED), QUIZ_TITLE: (QUIZ_RECORD,)}
_CHOSEN, _OFFER_TAKEN = "data_chosen", "data_offer_taken"

_BY_TITLE = {title: key for key, title in DATA.options.items()}


def titles() -> dict[str, str]:
    """This visitor's menu."""
    own = {key: st.session_state[key].title for key in (UPLOAD, OFFERED, QUIZ_RECORD) if st.session_state.get(key)}
    return {key: f"Your data: {title}" if key == UPLOAD else title for key, title in own.items()} | dict(DATA.options)


def current() -> str:
    """A new offer comes first, then the link, then the choice that the visitor made before."""
    state = st.session_state
    if (offered := state.get(OFFERED)) is not state.get(_OFFER_TAKEN):
        state[_OFFER_TAKEN] = offered
        choose(OFFERED)
    linked = "".join(url.read(DATA.key)[-1:])
    if linked and linked not in _OWN_BY_LINK and linked not in _BY_TITLE:
        asked = shortened(f"{DATA.key}={linked}", 60)
        url.reject(DATA.key, f"The link's “{asked}” was not used: it names no data set.")
    # An address from the browser's history says what was on screen, even by naming no data set.
    chosen = _BY_TITLE.get(linked, None if went_back_or_forward() and not linked else state.get(_CHOSEN))
    own = [key for key in _OWN_BY_LINK.get(linked, ()) if state.get(key)]
    if linked in _OWN_BY_LINK and chosen not in own:
        chosen = own[0] if own else GONE
    state[_CHOSEN] = chosen if chosen in titles() or linked in _OWN_BY_LINK else DATA.default
    return state[_CHOSEN]


def choose(key: str) -> None:
    st.session_state[_CHOSEN] = key
    linked = [] if key == DATA.default else [QUIZ_TITLE if key == QUIZ_RECORD else DATA.in_url(key) or _OWN]
    # The link to data that is gone stays, as the quiz's record may be on its way from the browser.
    if key != GONE and url.read(DATA.key) != linked:
        url.write({DATA.key: linked})


def chose_data() -> bool:
    """Whether this visitor, or their link, chose anything but the default example."""
    choose(key := current())  # what is shown depends on it, so the address holds it
    return key != DATA.default
