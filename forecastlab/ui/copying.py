"""Text to paste elsewhere. Streamlit's own Copy button goes with its tables' downloads, which we turn off."""

import streamlit as st

from forecastlab.ui.assets import asset

_ON_PAGE = """export default function ({ data, parentElement: parent }) {
  parent.copied = data.text;
  if (!parent.querySelector("button")) copyButton(parent, data.label, () => parent.copied);
}"""
_button = st.components.v2.component(
    "forecastlab_copy", js=asset("copy.js", "scenes") + _ON_PAGE, css=asset("buttons.css")
)


def copyable(text: str, what: str, language: str | None = None) -> None:
    st.code(text, language, wrap_lines=True)
    copy_button(text, what)


def copy_button(text: str, what: str, key: str | None = None) -> None:
    """`what` ends its label, as in "Copy the link"."""
    _button(data={"text": text, "label": f"Copy the {what}"}, key=key)
