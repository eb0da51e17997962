"""A round to play, and beside it what the record says so far."""

import random
from typing import Any
from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.scenes.settings import Number, query
from forecastlab.scenes.work import cached
from forecastlab.scenes.workshop import quiz_words as findings
from forecastlab.ui.assets import asset
from forecastlab.ui.data.choice import choose
from forecastlab.ui.data.quiz_record import QUIZ_RECORD, keep_record
from forecastlab.ui.plain_table import plain_table
from forecastlab.ui.quiz import TITLE
from forecastlab.ui.quiz.standing import standing
from forecastlab.ui.sections import details
from forecastlab.ui.settings import assign, value_of
from forecastlab.ui.take_away import take_away
from forecastlab.ui.text import finding, note, problem, takeaway
from forecastlab.workshop.dealing import ROUND_SIZE
from forecastlab.workshop.quiz import quiz_round
from forecastlab.workshop.record import LAST_SEED, RECORD_VERSION, STORAGE_ITEM, QuizRecord, read_record
from forecastlab.workshop.sureness import tally

GAME, REQUEST = "quiz_game", "quiz_request"
CHALLENGE = Number("round", "Round", -1, None, 0, LAST_SEED, 1)
TO_BEAT = Number("beat", "Score to beat", -1.0, None, 0.0, 1.0, 0.001)
METHOD = """
Each answer is a probability for the first choice. **Expected right** adds up how sure you were. The **Brier score** is
the mean of (probability − outcome)², and the **subjective score** is what it would be if your probabilities were true.

The verdict is the test of Calibration Plots, which faults a calibrated player at most 1 time in 20. That holds for one
look: if you look after every round, trust a verdict that stays. The count of further answers is where your gap between
the two scores would just pass that test, if it kept its size. The curve leaves out answers of 50%, which pick no side.
"""

_game = st.components.v2.component(
    "forecastlab_quiz",
    html=asset("quiz/game.html"),
    css=asset("quiz/sides.css") + asset("quiz/game.css"),
    js=asset("quiz/sides.js") + asset("quiz/game.js"),
)


def view() -> None:
    held = st.session_state.get(GAME, {}).get("held") or {}
    record = None
    try:
        record = read_record(held["text"]) if held else None
    except InputError as error:
        problem(str(error))
        with st.container(horizontal=True):
            st.download_button("Save a copy", held["text"], "forecastlab-record.json", on_click="ignore")
            _erase_button(held)
    seed = None if record is None else record.round if value_of(CHALLENGE) < 0 else value_of(CHALLENGE)
    playing, so_far = st.columns(2, gap="large")
    with playing:
        data = {
            "round": seed,
            "questions": [] if seed is None else _questions(seed),
            "known": held.get("id"),
            "request": st.session_state.get(REQUEST),
            "item": STORAGE_ITEM,
            "version": RECORD_VERSION,
            "lastSeed": LAST_SEED,
        }
        _game(key=GAME, data=data, on_held_change=lambda: None)
        if record is None or seed is None:
            return
        answers = record.answers[record.answers["round"] == seed]
        if len(answers) >= ROUND_SIZE and not held["lingering"]:
            _round_result(answers, seed, held)
        elif value_of(TO_BEAT) >= 0:
            takeaway(f"A friend scored {value_of(TO_BEAT):.3f} on these questions. Can you get lower?")
    with so_far:
        _record_so_far(record, held)


@cached
def _questions(seed: int) -> list[dict[str, Any]]:
    return [
        {"topic": each.topic.title, "prompt": each.topic.prompt, "source": each.topic.source}
        | {"claim": each.claim, "sides": each.sides, "facts": each.facts, "outcome": each.outcome}
        for each in quiz_round(random.Random(seed))
    ]


def _round_result(answers: pd.DataFrame, seed: int, held: dict[str, Any]) -> None:
    p, y = answers["percent"] / 100, answers["outcome"]
    result = tally(p, y)
    finding(*findings.expected_and_right(result))
    if value_of(TO_BEAT) >= 0:
        takeaway(findings.challenge(result.actual, value_of(TO_BEAT)))
    with st.container(horizontal=True):
        st.button("Another round", type="primary", key="onward_round", on_click=_request, args=["another", held])
        with st.popover("Challenge a friend", icon=":material/swords:"):
            note("This link holds the same questions and your score, and none of your answers.")
            link = query({CHALLENGE: seed, TO_BEAT: round(result.actual, 3)}, TITLE)
            st.code(f"{st.context.url or ''}?{urlencode(link)}", language=None, wrap_lines=True)
    plain_table(findings.round_in_review(answers["question"], p, y), "questions")


def _record_so_far(record: QuizRecord, held: dict[str, Any]) -> None:
    def make_current() -> None:
        keep_record(held["text"])
        choose(QUIZ_RECORD)

    if len(record.answers) < ROUND_SIZE:
        finding(
            "When you feel 90% sure, are you right 9 times in 10?",
            f"A round takes {ROUND_SIZE} questions. You need not know the answers, only how sure you are. Afterwards "
            "you will see how many you expected to get right, beside how many you did.",
        )
        note("Your record stays in this browser. The server draws your results from it, and keeps no copy.")
        if len(record.answers):
            _erase_button(held)
        return
    p, y = record.answers["percent"] / 100, record.answers["outcome"]
    curve = standing(p, y)
    with st.container(horizontal=True, gap="xsmall", key="onward_record"):
        take_away(make_current, lambda: record.table().forecasts.astype({"outcome": int}), "forecastlab-quiz.csv")
        _erase_button(held)
    note("Your record stays in this browser.")
    details(METHOD, lambda: curve)


def _erase_button(held: dict[str, Any]) -> None:
    if st.button("Erase", icon=":material/delete:", key="onward_erase"):
        _confirm_erasing(held)


@st.dialog("Erase your record?")
def _confirm_erasing(held: dict[str, Any]) -> None:
    note("This removes every answer from this browser. It cannot be undone.")
    if st.button("Erase it for good", type="primary", key="onward_erase_for_good"):
        _request("erase", held)
        st.rerun()


def _request(what: str, held: dict[str, Any]) -> None:
    """The browser acts only if its record is still the one shown, so it acts once."""
    if what == "erase":
        keep_record("")
    st.session_state[REQUEST] = {"what": what, "of": held["id"]}
    assign({CHALLENGE: CHALLENGE.default, TO_BEAT: TO_BEAT.default})
