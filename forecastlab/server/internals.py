"""Every use of Streamlit's and Starlette's private parts, so that an upgrade has one file to check.

Each is a `nicety`: if its part has gone, the app runs without it. `internals.js` is the same for the browser.
"""

import logging
import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import streamlit as st

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

SECONDS_TO_FETCH = 3
_SECONDS_TO_RETRY = 0.05
_SCRIPT = f"<script>{Path(__file__).with_suffix('.js').read_text(encoding='utf-8')}</script>"
_FRONT_END = Path(st.__file__).with_name("static")
_lost: set[str] = set()


def nicety(otherwise: Any = None) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """A function that fails gives `otherwise`, and the server's log says so once."""

    def guard(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def guarded(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
            try:
                return function(*arguments, **keywords)
            except Exception as error:
                if (name := function.__name__) not in _lost:
                    _lost.add(name)
                    logging.getLogger(__name__).warning("forecastlab goes on without %s: %r", name, error)
                return otherwise

        return guarded

    return guard


def prepare_browser() -> None:
    with st.container(key="unseen"):
        st.html(_SCRIPT, unsafe_allow_javascript=True)


@nicety(otherwise="")
def _shell() -> str:
    return (_FRONT_END / "index.html").read_text(encoding="utf-8")


@nicety(otherwise="")
def _chart_script() -> str:
    return next(path for path in SCRIPTS_AND_STYLES if "/PlotlyChart." in path and path.endswith(".js"))


SCRIPTS_AND_STYLES = {
    file.relative_to(_FRONT_END).as_posix(): file for kind in ("js", "css") for file in _FRONT_END.glob(f"*/*/*.{kind}")
}
"""By their paths in an address."""
SHELL = _shell().replace("<title>Streamlit</title>", "")
"""The HTML that starts Streamlit in a browser, without its title."""
CHART_SCRIPT = _chart_script()


def _runtime() -> Any:
    from streamlit.runtime import get_instance

    return get_instance()


def _run_context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()


def _bytes_in(store: Any) -> int:
    return sum(getattr(stat, "byte_length", 0) for family in store.get_stats().values() for stat in family)


@nicety()
def limit_uploads(megabytes: int) -> None:
    """Past this, Streamlit reads no further."""
    from streamlit.config import set_option

    set_option("server.maxUploadSize", megabytes)


@nicety()
def keep_uploads_in_memory() -> None:
    """Starlette would move any upload over 1 MB to a temporary file."""
    from starlette.formparsers import MultiPartParser

    if MultiPartParser.spool_max_size:
        MultiPartParser.spool_max_size = 0  # which means never


@nicety()
def release_upload(file_id: str) -> None:
    """Streamlit would keep every file that a visitor ever sent until they leave."""
    context = _run_context()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


@nicety(otherwise=0)
def unclaimed_upload_bytes() -> int:
    return _bytes_in(_runtime().uploaded_file_mgr)


@nicety()
def close_abandoned_visits(key: str) -> None:
    """Those with no connection, but a file under that key or on its way there.

    Streamlit would wait minutes for them, though one that was reloaded never comes back. Call it on the event loop.
    """
    server = _runtime()
    for visit in server._session_mgr.list_sessions():
        has_file = key in visit.session.session_state or server.uploaded_file_mgr.file_storage.get(visit.session.id)
        if has_file and not server.is_active_session(visit.session.id):
            server.close_session(visit.session.id)


@nicety()
def keep_downloads_until_fetched() -> None:
    """Streamlit would drop a download once any two runs have ended: in a busy class, before the browser asks for it."""
    from streamlit.runtime import media_file_manager

    class Fetchable(media_file_manager.MediaFileMetadata):
        def __init__(self, *arguments: Any, **keywords: Any) -> None:
            super().__init__(*arguments, **keywords)
            self._made = time.monotonic()

        @property
        def is_marked_for_delete(self) -> bool:
            return time.monotonic() - self._made >= SECONDS_TO_FETCH

    media_file_manager.MediaFileMetadata = Fetchable  # type: ignore[misc]


@nicety(otherwise=0)
def download_bytes() -> int:
    return _bytes_in(_runtime().media_file_mgr._storage)


@nicety()
def drop_old_downloads() -> None:
    """Those that there has been time to fetch. Streamlit does this only when a page has run."""
    _runtime().media_file_mgr.remove_orphaned_files()


@nicety(otherwise=False)
def went_back_or_forward() -> bool:
    """Whether this run answers the browser's Back or Forward."""
    return _run_context().is_history_navigation


@nicety()
def fragment_waker() -> tuple[str, Callable[[], None]] | None:
    """The visitor's id, and a way for any thread to rerun the fragment that is being drawn."""
    from streamlit.proto.ClientState_pb2 import ClientState
    from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState

    visitor, fragment, sessions = _run_context().session_id, ThreadState.get().fragment_id, _runtime()._session_mgr
    if not (fragment and (info := sessions.get_active_session_info(visitor))):
        return None
    session, loop, request_rerun = info.session, info.session._event_loop, info.session.request_rerun

    def next_run() -> ClientState | None:
        """None during a run: merged with a waiting one of the visitor's own, this one would drop its input."""
        last = session._client_state
        place = {"query_string": last.query_string, "page_script_hash": last.page_script_hash}
        request = ClientState(**place, fragment_id=fragment, is_auto_rerun=True)
        return None if session._scriptrunner else request

    def rerun() -> None:
        if not sessions.get_active_session_info(visitor):
            return  # a browser that comes back asks for a run itself
        if request := next_run():
            request_rerun(request)
        else:
            loop.call_later(_SECONDS_TO_RETRY, rerun)

    next_run()  # a missing part must show now, while the caller can still do without
    return visitor, lambda: loop.call_soon_threadsafe(rerun)
