"""Every use of Streamlit's and Starlette's private parts, so that an upgrade has one file to check.

`internals.js` is the same for the browser.
"""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from forecastlab.ui.assets import asset

_SCRIPT = f"<script>{asset('internals.js')}</script>"


def went_back_or_forward() -> bool:
    """Whether this run answers the browser's Back or Forward."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def prepare_browser() -> None:
    with st.container(key="unseen"):
        st.html(_SCRIPT, unsafe_allow_javascript=True)
