"""The style sheets, scripts and pictures that ship with the dashboard."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from forecastlab.server.first_visit import serve


def asset(*paths: str) -> str:
    """The text of these files, by their paths from this folder."""
    return "".join((Path(__file__).parent / path).read_text(encoding="utf-8") for path in paths)


def component(name: str, *paths: str, isolate_styles: bool = True) -> Callable[..., Any]:
    """Of these files. Streamlit would send its scripts with every rerun, uncompressed, so they are fetched apart."""
    js, css, html = (asset(*(path for path in paths if path.endswith(kind))) for kind in (".js", ".css", ".html"))
    loader = f'const script = await import(new URL("{serve(js)}", document.baseURI));\nexport default script.default;'
    return st.components.v2.component(
        f"forecastlab_{name}", js=loader, css=css or None, html=html or None, isolate_styles=isolate_styles
    )
