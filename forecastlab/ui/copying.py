"""Text to paste elsewhere. Streamlit's own Copy button goes with its tables' downloads, which we turn off."""

import streamlit as st

from forecastlab.ui.assets import component

_button = component("copy", "../scenes/copy.js", "copying.js", "buttons.css")


def copyable(text: str, what: str, language: str | None = None) -> None:
    st.code(text, language, wrap_lines=True)
    copy_button(text, what)


def copy_button(text: str, what: str, key: str | None = None) -> None:
    """`what` ends its label, as in "Copy the link"."""
    _button(data={"text": text, "label": f"Copy the {what}"}, key=key)
