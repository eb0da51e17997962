"""What a browser fetches before any script runs: the page's shell, and Streamlit's scripts and styles.

Streamlit sends those uncompressed, under the title "Streamlit", and asks for Plotly only once it has a chart to draw.
"""

import asyncio
import gzip
import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from html import escape

import brotli
import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from forecastlab.scenes.pages import PAGES
from forecastlab.server.internals import CHART_SCRIPT, SCRIPTS_AND_STYLES, SHELL

# The smallest first. Browsers offer Brotli only over https and on localhost, so a classroom's phones get gzip.
ENCODINGS: dict[str, Callable[[bytes], bytes]] = {
    "br": partial(brotli.compress, quality=9),
    "gzip": gzip.compress,
}
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
ABOUT = "Experiments with probability forecasts that you can play, with no statistics and no account."

_compressor = ThreadPoolExecutor(1)


@cache
def _compressed(path: str, encoding: str) -> Future[bytes]:
    """Made once, however many visitors ask at the same moment."""
    return _compressor.submit(lambda: ENCODINGS[encoding](SCRIPTS_AND_STYLES[path].read_bytes()))


def compress_ahead() -> None:
    """What every first visit asks for."""
    for path in SCRIPTS_AND_STYLES:
        if path == CHART_SCRIPT or f'src="./{path}"' in SHELL:
            for encoding in ENCODINGS:
                _compressed(path, encoding)


def best_encoding(accept_encoding: str) -> str | None:
    """The smallest that a browser offers. An offer can carry a weight, and a weight of 0 refuses."""
    offers = (offer.partition(";") for offer in accept_encoding.lower().replace(" ", "").split(","))
    accepted = {name for name, _, weight in offers if not re.fullmatch(r"q=0\.?0*", weight)}
    return next((name for name in ENCODINGS if name in accepted), None)


def shell(page: str, *, is_room: bool) -> str:
    """A chat's preview of a link runs no script, so this is all that it sees."""
    title, description = f"{PAGES[page].title} · forecastlab", f"{PAGES[page].question} {ABOUT}"
    if is_room:
        title, description = "Join a room · forecastlab", "Make your own forecasts, then see how everyone did."
    elif page == "home":
        title = "forecastlab"
    tags = [
        f"<title>{escape(title)}</title>",
        f'<meta name="description" content="{escape(description)}">',
        f'<meta property="og:title" content="{escape(title)}">',
        f'<meta property="og:description" content="{escape(description)}">',
        '<meta property="og:type" content="website">',
        '<meta name="twitter:card" content="summary">',
    ]
    if CHART_SCRIPT and page != "workshop":  # which opens without a chart, on a whole class's phones at once
        tags.append(f'<link rel="modulepreload" crossorigin fetchpriority="low" href="./{CHART_SCRIPT}">')
    return SHELL.replace("</head>", "\n".join([*tags, "</head>"]))


class FirstVisit:
    """Middleware. Whatever it has no better answer for is left to Streamlit."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.base = f"/{st.get_option('server.baseUrlPath').strip('/')}/".replace("//", "/")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_ours = scope.get("method") in ("GET", "HEAD") and scope["path"].startswith(self.base)
        response = await self._answer(Request(scope)) if is_ours else None
        await (response or self.app)(scope, receive, send)

    async def _answer(self, request: Request) -> Response | None:
        path = request.scope["path"].removeprefix(self.base) or "home"
        if SHELL and path in PAGES:
            is_room = path == "workshop" and "room" in request.query_params
            return HTMLResponse(shell(path, is_room=is_room), headers={"Cache-Control": "no-cache"})
        encoding = best_encoding(request.headers.get("accept-encoding", ""))
        if not (encoding and path in SCRIPTS_AND_STYLES):
            return None
        # A file's name holds a hash of its content, so it can be kept for good.
        headers = {"Cache-Control": "public, immutable, max-age=31536000", "Vary": "Accept-Encoding"}
        body = await asyncio.shield(asyncio.wrap_future(_compressed(path, encoding)))
        media_type = MEDIA_TYPES[SCRIPTS_AND_STYLES[path].suffix]
        return Response(body, headers=headers | {"Content-Encoding": encoding}, media_type=media_type)
