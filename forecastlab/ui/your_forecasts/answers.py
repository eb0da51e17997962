"""The four answers."""

from html import escape

import streamlit as st

from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import Finding
from forecastlab.records.findings.answers import questions_for
from forecastlab.server.host import LARGE_FROM_ROWS

WAITING = Finding("Working on it…", "")
STYLE = """<style>
.answers { display: grid; gap: 0.8rem; }
@media (min-width: 760px) { .answers { grid-template-columns: 1fr 1fr; } }
@media (min-width: 1000px) { .answers:has(> :nth-child(3):last-child) { grid-template-columns: 1fr 1fr 1fr; } }
.answers .finding { background: #868e9c1c; border-radius: 0.2rem 0.6rem 0.6rem 0.2rem; padding: 0.7rem 1rem 0.8rem; }
.answers h2 { font-size: 0.95rem; font-weight: 600; margin: 0 0 0.2rem; opacity: 0.75; padding: 0; }
.answers .finding .headline { font-size: 1.15rem; }
.finding p { white-space: pre-line; }
</style>"""
HIDE_OLD_RESULTS = '<style>[data-stale="true"] { visibility: hidden; }</style>'


def view(review: Review) -> None:
    cards = st.empty()
    questions = questions_for(review)
    found = dict.fromkeys(questions, WAITING)
    # On a large table each answer takes seconds, so it is shown as soon as it is known.
    for question, answer in questions.items():
        if len(review.table.history) >= LARGE_FROM_ROWS:
            cards.html(_cards(found) + HIDE_OLD_RESULTS)
        found[question] = answer(review)
    cards.html(_cards(found))


def _cards(found: dict[str, Finding]) -> str:
    cards = ""
    for question, finding in found.items():
        headline, explanation = map(escape, finding)
        cards += f'<div class="finding"><h2>{question}</h2><p class="headline">{headline}</p><p>{explanation}</p></div>'
    return f'<div class="answers" role="status">{cards}</div>{STYLE}'
