"""A round to play, and beside it what the record says so far."""

import random
import zlib
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.scenes.settings import Choice, Number, query
from forecastlab.scenes.workshop import quiz_choices, quiz_ranges
from forecastlab.ui.assets import component
from forecastlab.ui.copying import copyable
from forecastlab.ui.data.choice import choose
from forecastlab.ui.data.quiz_record import QUIZ_RECORD, keep_record
from forecastlab.ui.plain_table import plain_table
from forecastlab.ui.quiz import ANSWERING, TITLE
from forecastlab.ui.quiz.standing import range_standing, standing
from forecastlab.ui.sections import details, download_csv
from forecastlab.ui.settings import assign, control, value_of
from forecastlab.ui.take_away import take_away
from forecastlab.ui.text import finding, note, problem, takeaway
from forecastlab.workshop.dealing import ROUND_SIZE
from forecastlab.workshop.quiz import quiz_round
from forecastlab.workshop.range_questions import PRACTICE, range_lesson, range_round
from forecastlab.workshop.ranges import hits
from forecastlab.workshop.record import LAST_SEED, RECORD_VERSION, STORAGE_ITEM, QuizRecord, read_record
from forecastlab.workshop.sureness import tally

CARD, REQUEST = "quiz_game", "quiz_request"
RANGES, LESSON, CHOICES = "ranges", "lesson", "choices"
GAME = Choice("game", "Play", RANGES, None, {RANGES: "Ranges", LESSON: "A lesson", CHOICES: "Two choices"})
UNSET = -1
CHALLENGES = {
    game: Number(key, "Round", UNSET, None, 0, LAST_SEED, 1) for game, key in ((RANGES, "ranges"), (CHOICES, "round"))
}
TO_BEAT = Number("beat", "Score to beat", float(UNSET), None, 0.0, 10_000.0, 0.001)
CHECK = Number("check", "Check on the questions", UNSET, None, 0, 2**32, 1)
"""A seed deals other questions once the bank changes, and a score means nothing on those."""
OTHER_QUESTIONS = "Your friend was asked other questions, which have since changed, so there is no score to beat."
SEEDS_TRIED = 20
METHOD = """
A range's **points** are its interval score, counted in doublings so that every unit weighs alike. An honest range
expects the fewest. A two-choice answer is a probability for the first choice, and its **Brier score** is
(probability − outcome)². The curve leaves out answers of 50%, which pick no side.

The **verdict** speaks while your results are 20 times likelier for someone less sure, or more sure, than for you. That
happens to a calibrated player at most 1 time in 20, however often they look. The lesson's ranges do not count.
"""

_card = component("quiz", *ANSWERING, "quiz/game.html", "quiz/game.css", "quiz/game.js")


def view() -> None:
    held = st.session_state.get(CARD, {}).get("held") or {}
    record = None
    try:
        record = read_record(held["text"]) if held else None
    except InputError as error:
        problem(str(error))
        with st.container(horizontal=True):
            st.download_button("Save a copy", held["text"], "forecastlab-record.json", on_click="ignore")
            _erase_button(held)
    request = st.session_state.get(REQUEST, {})
    if record and "round" in request and request["of"] == held["id"]:
        record = record._replace(round=request["round"])  # the browser is about to do the same
    challenge = next((game for game, seed in CHALLENGES.items() if value_of(seed) >= 0), None)
    seed = None if record is None else value_of(CHALLENGES[challenge]) if challenge else record.round
    playing, so_far = st.columns(2, gap="large")
    with playing:
        with st.container():
            game = challenge or control(GAME)
        questions = [] if seed is None else _questions(game, seed)
        data = {
            "game": game,
            "list": "answers" if game == CHOICES else "ranges",
            "round": seed,
            "questions": questions,
            "known": held.get("id"),
            "request": request,
            "item": STORAGE_ITEM,
            "version": RECORD_VERSION,
            "newRound": random.randrange(LAST_SEED),
        }
        _card(key=CARD, data=data, on_held_change=lambda: None)
        if record is None or seed is None:
            return
        rows = record.answers if game == CHOICES else record.ranges
        own = rows[(rows["round"] == seed) & rows["question"].isin([each["text"] for each in questions])]
        to_beat = value_of(TO_BEAT) if value_of(CHECK) == _check(game, seed) else UNSET
        if is_over := len(own) >= len(questions) and not held["lingering"]:
            _round_result(game, own, set(rows["question"]), to_beat, held)
        elif to_beat >= 0:
            takeaway(f"A friend scored {to_beat:.3f} on these questions. Can you get lower?")
        elif value_of(TO_BEAT) >= 0:
            takeaway(OTHER_QUESTIONS)
    with so_far:
        # A round joins them when it is over, so that nothing moves beside a question that is being answered.
        _record_so_far(game, record, rows if is_over else rows.drop(own.index), held)


@lru_cache(256)
def _questions(game: str, seed: int) -> list[dict[str, Any]]:
    chance = random.Random(seed)
    if game == CHOICES:
        return [
            {"topic": each.topic.title, "prompt": each.topic.prompt, "source": each.topic.source}
            | {"text": each.claim, "sides": each.sides, "facts": each.facts, "truth": each.outcome}
            for each in quiz_round(chance)
        ]
    asked = range_round(chance)
    if game == LESSON:
        asked = range_lesson(chance, [each.text for each in asked])
    return [
        {"topic": each.topic, "text": each.text, "truth": each.truth, "source": each.source, **each.form}
        for each in asked
    ]


def _check(game: str, seed: int) -> int:
    return zlib.crc32("".join(each["text"] for each in _questions(game, seed)).encode())


def _round_result(game: str, own: pd.DataFrame, seen: set[str], to_beat: float, held: dict[str, Any]) -> None:
    def play(following: str) -> None:
        """Of a few new rounds, the one that repeats the fewest questions."""
        seeds = random.sample(range(LAST_SEED), SEEDS_TRIED)
        seed = min(seeds, key=lambda seed: sum(each["text"] in seen for each in _questions(following, seed)))
        _request({"round": seed}, held)
        assign({GAME: following})

    if game == CHOICES:
        p, y = own["percent"] / 100, own["outcome"]
        score, review, remarks = tally(p, y).actual, quiz_choices.round_in_review(own["question"], p, y), None
        finding(*quiz_choices.expected_and_right(tally(p, y)))
    else:
        score, review, remarks = hits(own).points, *quiz_ranges.ranges_in_review(own)
        finding(*quiz_ranges.own_hits(hits(own)))
    if to_beat >= 0:
        takeaway(quiz_choices.challenge(score, to_beat))
    with st.container(horizontal=True):
        label, following = ("Use all three in a round", RANGES) if game == LESSON else ("Another round", game)
        st.button(label, type="primary", key="onward_round", on_click=play, args=[following])
        if game == RANGES:
            st.button("Learn to do better", key="onward_lesson", on_click=play, args=[LESSON])
        if game != LESSON:
            with st.popover("Challenge a friend", icon=":material/swords:"):
                note("This link holds the same questions and your score, and none of your answers.")
                seed = int(own["round"].iloc[0])
                link = query({CHALLENGES[game]: seed, TO_BEAT: round(score, 3), CHECK: _check(game, seed)}, TITLE)
                copyable(f"{st.context.url or ''}?{urlencode(link)}", "link")
    with st.expander("Your answers"):
        plain_table(review, "questions", remarks)


def _record_so_far(game: str, record: QuizRecord, rows: pd.DataFrame, held: dict[str, Any]) -> None:
    def make_current() -> None:
        keep_record(held["text"])
        choose(QUIZ_RECORD)

    judged = rows[rows["topic"] != PRACTICE]
    if is_early := len(judged) < ROUND_SIZE:
        task = "Pick one of two, and say how sure you are."
        if game != CHOICES:
            task = "Give a low and a high, so that you are 90% sure that the truth lies between them."
        finding(
            "When you feel 90% sure, are you right 9 times in 10?",
            f"{task} You need not know the answers, only how little you know. A round takes {ROUND_SIZE} questions.",
        )
    elif game == CHOICES:
        judged = standing(judged["percent"] / 100, judged["outcome"])
    else:
        range_standing(judged, rows.index.difference(judged.index).min())
    with st.container(horizontal=True, gap="xsmall", key="onward_record"):
        if len(rows) and game == CHOICES:
            take_away(make_current, lambda: record.table().forecasts.astype({"outcome": int}), "forecastlab-quiz.csv")
        elif len(rows):
            download_csv("Download as CSV", lambda: record.ranges, "forecastlab-ranges.csv")
        if len(record.answers) or len(record.ranges):
            _erase_button(held)
    note("Your record stays in this browser. The server draws your results from it, and keeps no copy.")
    if not is_early:
        details(METHOD, lambda: judged)


def _erase_button(held: dict[str, Any]) -> None:
    if st.button("Erase", icon=":material/delete:", key="onward_erase"):
        _confirm_erasing(held)


@st.dialog("Erase your record?")
def _confirm_erasing(held: dict[str, Any]) -> None:
    note("This removes every answer from this browser. It cannot be undone.")
    if st.button("Erase it for good", type="primary", key="onward_erase_for_good"):
        keep_record("")
        _request({"erase": True}, held)
        st.rerun()


def _request(what: dict[str, int], held: dict[str, Any]) -> None:
    """The browser acts only if its record is still the one shown, so it acts once."""
    st.session_state[REQUEST] = what | {"of": held["id"]}
    assign(dict.fromkeys([TO_BEAT, CHECK, *CHALLENGES.values()], UNSET))
