"""What a browser fetches beside the page's messages: its shell, and Streamlit's and our own scripts and styles.

Streamlit sends those uncompressed, under the title "Streamlit", and asks for Plotly only once it has a chart to draw.
"""

import asyncio
import hashlib
import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from urllib.parse import parse_qs

import brotli
import deflate
import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from forecastlab.export.sketch import sketch
from forecastlab.scenes.markup import preview_tags
from forecastlab.scenes.pages import PAGES
from forecastlab.server.internals import CHART_SCRIPT, SCRIPTS_AND_STYLES, SHELL
from forecastlab.server.previews import preview
from forecastlab.server.turns import quick_turn

# The smallest first. Browsers offer Brotli only over https and on localhost, so a classroom's phones get gzip.
ENCODINGS: dict[str, Callable[[bytes], bytes]] = {
    "br": partial(brotli.compress, quality=9),
    "gzip": lambda data: bytes(deflate.gzip_compress(data, 11)),
    "identity": bytes,
}

_files: dict[str, Callable[[], bytes]] = {path: file.read_bytes for path, file in SCRIPTS_AND_STYLES.items()}
_compressor = ThreadPoolExecutor(2)  # so that small files need not wait for Plotly


@cache
def _compressed(path: str, encoding: str) -> Future[bytes]:
    """Made once, however many visitors ask at the same moment."""
    return _compressor.submit(lambda: ENCODINGS[encoding](_files[path]()))


def serve(script: str) -> str:
    """Gives the path at which it can now be fetched."""
    path = f"static/js/forecastlab.{hashlib.sha256(script.encode()).hexdigest()[:12]}.js"
    _files[path] = script.encode
    return path


def compress_ahead() -> None:
    """What every first visit asks for."""
    for path in SCRIPTS_AND_STYLES:
        if path == CHART_SCRIPT or f'src="./{path}"' in SHELL:
            for encoding in ("br", "gzip"):
                _compressed(path, encoding)


def best_encoding(accept_encoding: str) -> str:
    """The smallest that a browser offers. An offer can carry a weight, and a weight of 0 refuses."""
    offers = (offer.partition(";") for offer in accept_encoding.lower().replace(" ", "").split(","))
    accepted = {name for name, _, weight in offers if not re.fullmatch(r"q=0\.?0*", weight)}
    return next((name for name in ENCODINGS if name in accepted), "identity")


def shell(page: str, query: str, base: str) -> str:
    """`base` is the app's whole address, as the address of a preview's picture must be."""
    said = preview(page, link := parse_qs(query)).finding
    picture = f"{base}{page}.jpg?{'room=any' if 'room' in link else query}"  # a room's address is its key
    title = "forecastlab" if page == "home" else f"{PAGES[page].title} · forecastlab"
    tags = [f"<title>{title}</title>", preview_tags(*said, picture)]
    if CHART_SCRIPT and page != "workshop":  # which opens without a chart, on a whole class's phones at once
        tags.append(f'<link rel="modulepreload" crossorigin fetchpriority="low" href="./{CHART_SCRIPT}">')
    return SHELL.replace("</head>", "\n".join([*tags, "</head>"]))


def _picture(page: str, query: str) -> bytes:
    with quick_turn():
        return sketch(preview(page, parse_qs(query)))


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
        encoding = best_encoding(request.headers.get("accept-encoding", ""))
        headers = {"Vary": "Accept-Encoding"} | ({} if encoding == "identity" else {"Content-Encoding": encoding})
        if SHELL and path in PAGES:
            base = f"{request.headers.get('x-forwarded-proto', request.url.scheme)}://{request.url.netloc}{self.base}"
            page = await asyncio.to_thread(lambda: ENCODINGS[encoding](shell(path, request.url.query, base).encode()))
            return HTMLResponse(page, headers=headers | {"Cache-Control": "no-cache"})
        if path.endswith(".jpg") and path[:-4] in PAGES:
            return Response(await asyncio.to_thread(_picture, path[:-4], request.url.query), media_type="image/jpeg")
        if path not in _files:
            return None
        # A file's name holds a hash of its content, so it can be kept for good.
        headers["Cache-Control"] = "public, immutable, max-age=31536000"
        body = await asyncio.shield(asyncio.wrap_future(_compressed(path, encoding)))
        return Response(body, headers=headers, media_type="text/css" if path.endswith(".css") else "text/javascript")
