"""Every use of Streamlit's and Starlette's private parts, so that an upgrade has one file to check.

`internals.js` is the same for the browser.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import config, runtime
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import media_file_manager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState

_SCRIPT = f"<script>{Path(__file__).with_suffix('.js').read_text(encoding='utf-8')}</script>"

_FRONT_END = Path(st.__file__).with_name("static")
SCRIPTS_AND_STYLES = {
    file.relative_to(_FRONT_END).as_posix(): file
    for kind in ("js", "css")
    for file in _FRONT_END.glob(f"static/*/*.{kind}")
}
"""By their paths in an address."""
_SHELL = (_FRONT_END / "index.html").read_text(encoding="utf-8")
MAIN_SCRIPT = next(path for path in SCRIPTS_AND_STYLES if f'src="./{path}"' in _SHELL)
CHART_SCRIPT = next(path for path in SCRIPTS_AND_STYLES if "/PlotlyChart." in path and path.endswith(".js"))

# Starlette would move any upload over 1 MB to a temporary file; 0 means never.
MultiPartParser.spool_max_size = 0

SECONDS_TO_FETCH = 3


class _Fetchable(media_file_manager.MediaFileMetadata):
    """Streamlit would drop a download once any two runs have ended: in a busy class, before the browser asks for it."""

    def __init__(self, kind: Any) -> None:
        super().__init__(kind)
        self._made = time.monotonic()

    @property
    def is_marked_for_delete(self) -> bool:
        return time.monotonic() - self._made >= SECONDS_TO_FETCH


media_file_manager.MediaFileMetadata = _Fetchable  # type: ignore[misc, assignment]


def page_shell(tags: str) -> str:
    """The HTML that starts Streamlit in a browser, with these tags in place of its title."""
    return _SHELL.replace("<title>Streamlit</title>", "").replace("</head>", f"{tags}</head>")


def release_upload(file_id: str) -> None:
    """Streamlit would keep every file that a visitor ever sent until they leave."""
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def unclaimed_upload_bytes() -> int:
    families = runtime.get_instance().uploaded_file_mgr.get_stats().values()
    return sum(getattr(stat, "byte_length", 0) for family in families for stat in family)


def limit_uploads(megabytes: int) -> None:
    """Past this, Streamlit reads no further."""
    config.set_option("server.maxUploadSize", megabytes)


def close_abandoned_visits(key: str) -> None:
    """Those with no connection, but a file under that key or on its way there.

    Streamlit would wait minutes for them, though one that was reloaded never comes back. Call it on the event loop.
    """
    server: Any = runtime.get_instance()
    for visit in server._session_mgr.list_sessions():
        has_file = key in visit.session.session_state or server.uploaded_file_mgr.file_storage.get(visit.session.id)
        if has_file and not server.is_active_session(visit.session.id):
            server.close_session(visit.session.id)


def download_bytes() -> int:
    files: Any = runtime.get_instance().media_file_mgr
    return sum(stat.byte_length for family in files._storage.get_stats().values() for stat in family)


def drop_old_downloads() -> None:
    """Those that there has been time to fetch. Streamlit does this only when a page has run."""
    runtime.get_instance().media_file_mgr.remove_orphaned_files()


def went_back_or_forward() -> bool:
    """Whether this run answers the browser's Back or Forward."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def prepare_browser() -> None:
    with st.container(key="unseen"):
        st.html(_SCRIPT, unsafe_allow_javascript=True)


def fragment_waker() -> tuple[str, Callable[[], None]] | None:
    """The visitor's id, and a way for any thread to rerun the fragment that is being drawn. None without a server."""
    context, fragment = get_script_run_ctx(), ThreadState.get().fragment_id
    sessions = getattr(runtime.get_instance(), "_session_mgr", None) if runtime.exists() else None
    if not (context and fragment and sessions and (info := sessions.get_active_session_info(context.session_id))):
        return None
    visitor, session = context.session_id, info.session

    def rerun() -> None:
        if not sessions.is_active_session(visitor):
            return  # a browser that comes back asks for a run itself
        if session._scriptrunner is not None:
            # Merged with a waiting run of the visitor's own, this one would drop its input.
            session._event_loop.call_later(0.05, rerun)
            return
        last = session._client_state
        place = {"query_string": last.query_string, "page_script_hash": last.page_script_hash}
        session.request_rerun(ClientState(**place, fragment_id=fragment, is_auto_rerun=True))

    return visitor, lambda: session._call_soon_on_event_loop(rerun)
