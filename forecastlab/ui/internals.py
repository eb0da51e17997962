"""Every use of Streamlit's and Starlette's private parts, so that an upgrade has one file to check.

`internals.js` is the same for the browser.
"""

from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from forecastlab.ui.assets import asset

_SCRIPT = f"<script>{asset('internals.js')}</script>"

# Starlette would move any upload over 1 MB to a temporary file; 0 means never.
MultiPartParser.spool_max_size = 0


def release_upload(file_id: str) -> None:
    """Streamlit would keep every file that a visitor ever sent until they leave."""
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def unclaimed_upload_bytes() -> int:
    families = runtime.get_instance().uploaded_file_mgr.get_stats().values()
    return sum(getattr(stat, "byte_length", 0) for family in families for stat in family)


def went_back_or_forward() -> bool:
    """Whether this run answers the browser's Back or Forward."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def prepare_browser() -> None:
    with st.container(key="unseen"):
        st.html(_SCRIPT, unsafe_allow_javascript=True)
