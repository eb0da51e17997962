"""The steps of a round's reveal, and taking its data away."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st

from forecastlab.core.aggregation.methods import AGGREGATORS
from forecastlab.core.wording import counted, percent, score
from forecastlab.records.findings import Finding
from forecastlab.records.findings.aggregates import ADVICE, with_advice
from forecastlab.records.findings.ranking import really_best
from forecastlab.scenes.aggregators.methods import GLOSSARY
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.style import Figure
from forecastlab.scenes.workshop import quiz_chart as quiz_charts
from forecastlab.scenes.workshop import quiz_words as quiz_findings
from forecastlab.scenes.workshop import room_charts as charts
from forecastlab.scenes.workshop import room_words as findings
from forecastlab.ui.dataset import offer_dataset
from forecastlab.ui.plain_table import plain_table
from forecastlab.ui.room.activities import round_title
from forecastlab.ui.room.live import revealed
from forecastlab.ui.sections import chart, details
from forecastlab.ui.take_away import take_away
from forecastlab.ui.text import finding, note
from forecastlab.workshop.reveal import REPLAYS, Reveal
from forecastlab.workshop.sureness import change, sureness_curve, tally
from forecastlab.workshop.views import PUZZLES, QUIZ, Entry, Room, Round

SHOWN = 8
TRAPS = 5
TRUTH_FROM_STEP = 2
METHOD = f"""
People are ranked by Brier score, the mean of (forecast − outcome)², adjusted for the difficulty of the
questions that each answered. With no skips it is the plain mean. Anyone with under half the usual number of answers is
scored but not ranked.

**Real accuracy** is the same ranking with the true probability in place of the outcome; “points from the truth” is the
root mean square distance from it. Each of the {REPLAYS:,} **replays** draws every outcome again from its true
probability and ranks the room again. Tied winners share a win, and a share is good to about one percentage point.
Without true probabilities, **real ranks** come from the estimate of skill on the Your forecasts page.

**The crowd** is compared with each person on the questions that person answered. With so few questions, small
differences between the methods are mostly luck.

In a quiz, **expected right** adds up how sure each answer was, and an answer of 50% counts as half right. **Before and
after** is judged with Welch's 95% interval over questions, since everyone meets the same ones.
"""


class Slide(NamedTuple):
    finding: Finding
    table: pd.DataFrame | None = None
    figure: Figure | None = None
    figure_shows: str = ""


class RevealStep(NamedTuple):
    title: str
    slide: Callable[[Reveal], Slide]
    own: Callable[[Reveal, str], Finding]
    """One person's part of it."""
    columns: tuple[str, ...] = ()
    """What it adds to the scores that can be downloaded."""


NO_RIVAL = Slide(Finding("With one person ranked, there is no order to doubt."))


def _leaderboard(reveal: Reveal) -> Slide:
    table = findings.scoreboard(reveal, ["adjusted_brier", "brier", "questions"], list(reveal.ranked.index[:SHOWN]))
    figure = charts.scores_chart(reveal.ranked, reveal.score_name)
    return Slide(findings.leaderboard(reveal), table, figure, "Every score by rank")


def _accuracy(reveal: Reveal) -> Slide:
    table = findings.scoreboard(reveal, ["accuracy_rank", "error"], _with_named(reveal.ranked, reveal))
    figure = charts.two_rankings_chart(reveal.ranked)
    return Slide(findings.accuracy(reveal), table, figure, "Each person's rank joined to their rank in accuracy")


def _rank_ranges(reveal: Reveal) -> Slide:
    if len(reveal.ranked) == 1:
        return NO_RIVAL
    top = reveal.ranked.head(SHOWN)
    table = findings.scoreboard(reveal, ["rank_low", "rank_high"], list(top.index))
    figure = charts.rank_ranges_chart(top, len(reveal.ranked))
    return Slide(findings.rank_ranges(reveal), table, figure, "The leaders' ranges of ranks")


def _replays(reveal: Reveal) -> Slide:
    names = _with_named(reveal.ranked.sort_values("win_share", ascending=False, kind="stable"), reveal)
    table = findings.scoreboard(reveal, ["accuracy_rank", "win_share"], names)
    title = "Share of replays won"
    return Slide(findings.replays(reveal), table, charts.wins_chart(reveal.ranked.loc[names], title), title)


def _estimates(reveal: Reveal) -> Slide:
    if len(reveal.ranked) == 1:
        return NO_RIVAL
    table = findings.scoreboard(reveal, ["skill"], _with_named(reveal.ranked.sort_values("skill"), reveal))
    figure = charts.scores_chart(reveal.ranked.assign(adjusted_brier=reveal.ranked["skill"]), "estimated score")
    return Slide(really_best(reveal.ranked.reset_index()), table, figure, "Every estimate by rank")


def _crowd(reveal: Reveal) -> Slide:
    advice = reveal.crowd.recommended
    methods = with_advice(reveal.crowd)
    methods = methods[methods.index.isin([*AGGREGATORS, ADVICE, advice.method, advice.passed_over])]
    beaten = methods["beats"].map(percent, na_action="ignore").fillna("–")
    table = pd.DataFrame(
        {"Method": methods["label"], "Brier score": methods["score"].map(score), "People beaten": beaten}
    )
    figure = charts.crowd_chart(reveal.ranked, methods)
    return Slide(findings.crowd(reveal), table, figure, "Each method's score under those of the participants")


def _sureness(reveal: Reveal) -> Slide:
    p, y, question = (reveal.table.forecasts[name] for name in ("probability", "outcome", "question"))
    curve, traps = sureness_curve(p, y, question), reveal.sureness.nsmallest(TRAPS, "right")
    table = pd.DataFrame(
        {
            "The hardest questions": reveal.questions.loc[traps.index, "text"],
            "Answer": reveal.questions.loc[traps.index, "outcome"].map({1: "Yes", 0: "No"}),
            "How sure": traps["sure"].map(percent),
            "Right": traps["right"].map(percent),
        }
    )
    figure = quiz_charts.sureness_chart(curve, charts.HEIGHT, type_size=16)
    said = quiz_findings.class_expected_and_right(tally(p, y), curve)
    return Slide(said, table, figure, f"The class's curve: {quiz_findings.curve_in_words(curve)}")


def _before_and_after(room: Room, first: Round, reveal: Reveal) -> Slide:
    before = revealed(room, first)
    moved = change(before.table.forecasts, reveal.table.forecasts) if before else None
    if moved is None:
        return Slide(quiz_findings.before_and_after(None))
    figure = quiz_charts.before_and_after_chart(moved)
    return Slide(quiz_findings.before_and_after(moved), quiz_findings.side_by_side(moved), figure, "Both quizzes")


def _own_tally(reveal: Reveal, name: str) -> Finding:
    return quiz_findings.expected_and_right(reveal.tallies[name])


def _own_change(room: Room, first: Round, reveal: Reveal, name: str) -> Finding:
    before = revealed(room, first)
    return quiz_findings.own_before_and_after(before.tallies.get(name) if before else None, reveal.tallies[name])


SCORES = ("questions", "adjusted_brier", "brier", "subjective_brier")
LEADERBOARD = RevealStep("The leaderboard", _leaderboard, findings.own_score, SCORES)
ACCURACY = RevealStep("Real accuracy", _accuracy, findings.own_accuracy, ("accuracy_rank", "error"))
RANGES = RevealStep("How firm is the order?", _rank_ranges, findings.own_range, ("rank_low", "rank_high"))
WINS = RevealStep("Who else could have won?", _replays, findings.own_wins, ("win_share",))
BEST = RevealStep("Who is really best?", _estimates, findings.own_estimate, ("skill",))
CROWD = RevealStep("The crowd", _crowd, findings.own_crowd)
SURENESS = RevealStep("How sure, how right", _sureness, _own_tally)


def steps(room: Room) -> list[RevealStep]:
    if room.round.activity != QUIZ:
        return [LEADERBOARD, *([ACCURACY, WINS] if room.round.activity == PUZZLES else [RANGES, BEST]), CROWD]
    earlier = [each for each in room.like(room.round) if each.step and each.number < room.current]
    comparison = [
        RevealStep("Before and after", partial(_before_and_after, room, first), partial(_own_change, room, first))
        for first in earlier[:1]
    ]
    return [SURENESS, LEADERBOARD, CROWD, *comparison]


def step_view(room: Room, reveal: Reveal) -> None:
    step = steps(room)[room.round.step - 1]
    slide = step.slide(reveal)
    finding(*slide.finding)
    if slide.table is None or slide.figure is None:
        return
    numbers, picture = st.columns(2, gap="large")
    with numbers:
        plain_table(slide.table, "questions" if step is SURENESS else "")
    with picture:
        chart(slide.figure, alt=f"{slide.figure_shows}. {slide.finding.headline}")
    note(" ".join(findings.small_print(reveal)))
    if step is CROWD:
        st.expander("What each method does").markdown(GLOSSARY)


def method_and_scores(room: Room, reveal: Reveal) -> None:
    """Everyone's numbers, as far as they have been revealed."""
    so_far = [column for step in steps(room)[: room.round.step] for column in step.columns]
    details(METHOD, lambda: findings.scoreboard(reveal, so_far) if so_far else reveal.sureness.reset_index())


def question_table(room: Room, reveal: Reveal, entry: Entry | None = None) -> None:
    asked = reveal.questions.reset_index(drop=True)
    chances = {"You": pd.Series(entry.answers).rename(lambda number: number - 1)} if entry else {}
    chances["Room"] = asked["crowd"]
    if reveal.has_truth and room.round.step >= TRUTH_FROM_STEP:
        chances["Truth"] = asked["true_probability"]
    shown = {title: values.map(percent, na_action="ignore") for title, values in chances.items()}
    happened = asked["outcome"].map({1: "Yes", 0: "No"})
    frame = pd.DataFrame({"Question": asked["text"], **shown, "Result": happened}).fillna("–")
    plain_table(frame, "questions", asked["solution"].tolist())
    note("Each is the chance of yes. “Room” is the average of everyone's forecasts.")


def data_buttons(room: Room, reveal: Reveal) -> None:
    people = counted(len(reveal.board), "participant")
    simulated = f", {reveal.simulated} of them simulated" if reveal.simulated else ""
    title = f"Room: {room.title}" + (f", {round_title(room, room.round)}" if room.rounds[1:] else "")
    dataset = Dataset(title, reveal.table, f"A live room of {people}{simulated}.")
    take_away(
        partial(offer_dataset, dataset), reveal.export, f"forecastlab-room-{room.current}-{room.round.activity}.csv"
    )


def _with_named(ordered: pd.DataFrame, reveal: Reveal) -> list[str]:
    """The first in this order, making way for those whom the sentences name."""
    chosen = list(dict.fromkeys([*findings.named(reveal), *ordered.index]))[:SHOWN]
    return [name for name in ordered.index if name in chosen]
