"""The style sheets, scripts and pictures that ship with the dashboard."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from forecastlab.server.first_visit import serve

_LOADER = """const script = await import(new URL("%s", document.baseURI));
export default (mount) => {
  const parent = mount.parentElement;
  if (!parent.filled) parent.append(new Range().createContextualFragment(script.markup));
  parent.filled = true;
  return script.default(mount);
};"""


def asset(*paths: str) -> str:
    """The text of these files, by their paths from this folder."""
    return "".join((Path(__file__).parent / path).read_text(encoding="utf-8") for path in paths)


def component(name: str, *paths: str, isolate_styles: bool = True) -> Callable[..., Any]:
    """Of these files. Streamlit would send them with every rerun, uncompressed, so they are fetched apart."""
    js, css, html = (asset(*(path for path in paths if path.endswith(kind))) for kind in (".js", ".css", ".html"))
    script = serve(f"{js}export const markup = {json.dumps(f'<style>{css}</style>{html}')};")
    return st.components.v2.component(f"forecastlab_{name}", js=_LOADER % script, isolate_styles=isolate_styles)
