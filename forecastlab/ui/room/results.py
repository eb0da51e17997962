"""The steps of a round's reveal, and taking its data away."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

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
from forecastlab.scenes.workshop import discussion, quiz_choices, quiz_ranges
from forecastlab.scenes.workshop import room_charts as charts
from forecastlab.scenes.workshop import room_words as findings
from forecastlab.ui.dataset import offer_dataset
from forecastlab.ui.plain_table import plain_table
from forecastlab.ui.room.activities import round_title
from forecastlab.ui.room.live import in_review, revealed
from forecastlab.ui.saving import savable_chart
from forecastlab.ui.sections import details, download_csv
from forecastlab.ui.take_away import take_away
from forecastlab.ui.text import finding, note
from forecastlab.workshop.packs import MAX_QUESTIONS
from forecastlab.workshop.ranges import hits_change
from forecastlab.workshop.reveal import REPLAYS, RangeReveal, Reveal
from forecastlab.workshop.sureness import sureness_curve, tally
from forecastlab.workshop.views import OF_RANGES, PUZZLES, QUIZ, RANGES, Entry, Room, Round

SHOWN = 8
TRAPS = 5
TRUTH_FROM_STEP = 2
METHOD = f"""
People are ranked by Brier score, the mean of (forecast − outcome)², adjusted for the difficulty of the
questions that each answered. With no skips it is the plain mean. Anyone with under half the usual number of answers is
scored but not ranked.

**Real accuracy** is the same ranking with the true probability in place of the outcome; “points from the truth” is the
root mean square distance from it, adjusted likewise. Each of the {REPLAYS:,} **replays** draws every outcome again and
ranks the room again. Tied winners share a win, and a share is good to about one percentage point.
Without true probabilities, **real ranks** come from the estimate of skill on the Your forecasts page.

**The crowd** is set against the scores that rank people. With so few questions, small differences between the methods
are mostly luck. In a quiz, **expected right** adds up how sure each answer was, and 50% counts as half right.
"""
RANGES_METHOD = f"""
{quiz_ranges.POINTS} People are ranked by their mean, if they gave at least half the usual number of ranges. **Before
and after** is a paired test over people, who each had their own questions.
"""


class Slide(NamedTuple):
    finding: Finding
    table: pd.DataFrame | None = None
    figure: Figure | None = None
    figure_shows: str = ""


class RevealStep(NamedTuple):
    title: str
    slide: Callable[[Any], Slide]
    own: Callable[[Any, str], Finding]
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
    figure = charts.scores_chart(reveal.ranked, "estimated score", "skill")
    return Slide(really_best(reveal.ranked.reset_index()), table, figure, "Every estimate by rank")


def _crowd(reveal: Reveal) -> Slide:
    advice = reveal.crowd.recommended
    methods = with_advice(reveal.crowd)
    methods = methods[methods.index.isin([*AGGREGATORS, ADVICE, advice.method, advice.passed_over])]
    beaten = methods["score"].map(reveal.beaten_by)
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
    figure = quiz_choices.sureness_chart(curve, charts.HEIGHT, type_size=16)
    said = quiz_choices.class_expected_and_right(tally(p, y))
    return Slide(said, table, figure, f"The class's curve: {quiz_choices.curve_in_words(curve)}")


def _hits(reveal: RangeReveal) -> Slide:
    hardest = reveal.questions.sort_values(["held", "points"], ascending=[True, False]).head(TRAPS)
    table = findings.range_table(hardest).rename(columns={"Question": "The hardest questions"})
    figure = quiz_ranges.ranges_chart(reveal.ranges, charts.HEIGHT, type_size=16)
    return Slide(quiz_ranges.class_hits(reveal.ranges), table, figure, "Every range against its truth")


def _points(reveal: RangeReveal) -> Slide:
    names = list(reveal.ranked.index[:SHOWN])
    figure = charts.scores_chart(reveal.ranked, "points", "points")
    return Slide(
        findings.fewest_points(reveal),
        findings.scoreboard(reveal, list(POINTS.columns), names),
        figure,
        "Points by rank",
    )


def _before_and_after(before: Any, reveal: RangeReveal) -> Slide:
    if (moved := before and hits_change(before.ranges, reveal.ranges)) is None:
        return Slide(quiz_ranges.class_change(None))
    return Slide(quiz_ranges.class_change(moved), None, quiz_ranges.change_chart(moved), "Both rounds")


def _own_change(before: Any, reveal: RangeReveal, name: str) -> Finding:
    return quiz_ranges.own_change(before.own(name) if before else pd.DataFrame(), reveal.own(name))


def _second_thoughts(reveal: Reveal | RangeReveal) -> Slide:
    if (thoughts := reveal.results.second_thoughts) is None:
        return Slide(Finding("No scored answer was given both before and after the discussion."))
    figure = discussion.second_thoughts_chart(thoughts)
    return Slide(discussion.class_second_thoughts(thoughts), None, figure, "Scores before and after the discussion")


SCORES = ("questions", "adjusted_brier", "brier", "subjective_brier")
LEADERBOARD = RevealStep("The leaderboard", _leaderboard, findings.own_score, SCORES)
ACCURACY = RevealStep("Real accuracy", _accuracy, findings.own_accuracy, ("accuracy_rank", "error"))
FIRMNESS = RevealStep("How firm is the order?", _rank_ranges, findings.own_range, ("rank_low", "rank_high"))
WINS = RevealStep("Who else could have won?", _replays, findings.own_wins, ("win_share",))
BEST = RevealStep("Who is really best?", _estimates, findings.own_estimate, ("skill",))
CROWD = RevealStep("The crowd", _crowd, findings.own_crowd)
SURENESS = RevealStep(
    "How sure, how right", _sureness, lambda reveal, name: quiz_choices.expected_and_right(reveal.tallies[name])
)
HITS = RevealStep("Ranges and the truth", _hits, lambda reveal, name: quiz_ranges.own_hits(reveal.hits[name]))
POINTS = RevealStep("The leaderboard", _points, findings.own_points, ("points", "held", "questions"))
SECOND_THOUGHTS = RevealStep(
    "Second thoughts",
    _second_thoughts,
    lambda reveal, name: discussion.own_second_thoughts(reveal.results.second_thoughts, name),
)
STEPS = {QUIZ: [SURENESS, LEADERBOARD, CROWD], PUZZLES: [LEADERBOARD, ACCURACY, WINS, CROWD]}
STEPS |= {kind: [HITS, POINTS] for kind in OF_RANGES}


def round_before(room: Room) -> Round | None:
    """The round of ranges that the one on show is compared with: the first that was revealed, or else the first."""
    earlier = [each for each in room.like(room.round) if each.activity == RANGES and each.number < room.current]
    return min(earlier, key=lambda each: not each.step, default=None)


def steps(room: Room) -> list[RevealStep]:
    usual = STEPS.get(room.round.activity, [LEADERBOARD, FIRMNESS, BEST, CROWD])
    if first := round_before(room):
        before = revealed(room, first)
        return [
            *usual,
            RevealStep("Before and after", partial(_before_and_after, before), partial(_own_change, before)),
        ]
    return [*usual, SECOND_THOUGHTS] if room.round.discussed else usual


def steps_so_far(room: Room) -> list[RevealStep]:
    return steps(room)[: room.round.step]


def step_view(room: Room, reveal: Reveal | RangeReveal) -> None:
    step = steps_so_far(room)[-1]
    slide = step.slide(reveal)
    finding(*slide.finding)
    if slide.figure is None:
        return
    columns = st.columns([1, 3, 1] if slide.table is None else 2, gap="large")
    if slide.table is not None:
        with columns[0]:
            plain_table(slide.table, "questions" if step in (SURENESS, HITS) else "")
    with columns[1]:
        savable_chart(slide.finding, slide.figure, f"{slide.figure_shows}. {slide.finding.headline}", "save")
    note(" ".join(findings.small_print(reveal)))
    if step is CROWD:
        st.expander("What each method does").markdown(GLOSSARY)


def method_and_scores(room: Room, reveal: Reveal | RangeReveal) -> None:
    """Everyone's numbers, as far as they have been revealed."""
    so_far = [column for step in steps_so_far(room) for column in step.columns]
    method = RANGES_METHOD if isinstance(reveal, RangeReveal) else METHOD
    details(method, lambda: findings.scoreboard(reveal, so_far) if so_far else reveal.results.export())


def question_table(room: Room, reveal: Reveal | RangeReveal, entry: Entry | None = None) -> None:
    if isinstance(reveal, Reveal):
        table = findings.chance_table(reveal, entry.answers if entry else {}, room.round.step >= TRUTH_FROM_STEP)
        plain_table(table, "questions", reveal.questions["solution"].tolist())
        if "Room" in table:
            note("“Room” is the average of everyone's forecasts. A percentage by itself is the chance of yes.")
    elif entry:
        (table, remarks), own = in_review(reveal), reveal.rows_of[entry.name]
        plain_table(table.take(own), "questions", [remarks[row] for row in own])
    else:
        rows = reveal.questions.head(MAX_QUESTIONS)
        plain_table(findings.range_table(rows), "questions", rows["solution"].tolist())
        note(f"{len(rows)} of {len(reveal.questions):,} questions. “Middle range” is the median of each end.")


def file_name(room: Room) -> str:
    return f"forecastlab-room-{room.current}-{room.round.activity}.csv"


def data_buttons(room: Room, reveal: Reveal | RangeReveal) -> None:
    if isinstance(reveal, RangeReveal):  # the other pages take no numeric forecasts
        download_csv("Download as CSV", reveal.results.export, file_name(room))
        return
    people = counted(len(reveal.board), "participant")
    simulated = f", {reveal.results.simulated} of them simulated" if reveal.results.simulated else ""
    title = f"Room: {room.title}" + (f", {round_title(room, room.round)}" if room.rounds[1:] else "")
    dataset = Dataset(title, reveal.table, f"A live room of {people}{simulated}.")
    take_away(partial(offer_dataset, dataset), reveal.results.export, file_name(room))


def _with_named(ordered: pd.DataFrame, reveal: Reveal) -> list[str]:
    """The first in this order, making way for those whom the sentences name."""
    chosen = list(dict.fromkeys([*findings.named(reveal), *ordered.index]))[:SHOWN]
    return [name for name in ordered.index if name in chosen]
