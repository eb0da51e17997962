"""Putting sentences on the page. Those that draw take plain text, so a user's words stay words."""

import re
from html import escape

import streamlit as st

from forecastlab.records.findings import Finding
from forecastlab.scenes import markup


def finding(headline: str, explanation: str = "") -> None:
    """The result that a view opens on, and a sentence or two on what it means."""
    st.html(markup.finding(Finding(headline, explanation)))


def takeaway(text: str) -> None:
    st.html(f'<p class="takeaway">{escape(text)}</p>')


def note(text: str) -> None:
    """Small print, such as how to read a chart."""
    st.html(markup.note(text))


def problem(text: str) -> None:
    st.error(literal(text), icon=":material/error:")


def literal(text: str) -> str:
    """Text for a place that reads Markdown: a widget's label, a radio option, an alert."""
    # Links, emoji and arrows are found after escapes are undone, so an invisible joiner breaks them up.
    unlinked = re.sub(r"(:(?=[^\s\d])|@|www(?=\.)|[-<>](?=[->=]))", "\\1\u2060", text)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", unlinked).replace("\n", "  \n")
