"""The steps of the reveal, and taking its data away."""

from collections.abc import Callable
from html import escape
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from forecastlab.aggregation.methods import AGGREGATORS
from forecastlab.analysis.reveal import Reveal
from forecastlab.charts import room as charts
from forecastlab.findings import room as findings
from forecastlab.findings.room import ordinal
from forecastlab.ui import navigation
from forecastlab.ui.aggregators.words import GLOSSARY
from forecastlab.ui.dataset import Dataset, offer_dataset
from forecastlab.ui.sections import chart, download_csv
from forecastlab.ui.text import finding, note
from forecastlab.wording import counted, percent, score, sentence_case
from forecastlab.workshop.views import REVEAL_STEPS, Entry, Room

SHOWN = 8
TRUTH_FROM_STEP = 2


class Slide(NamedTuple):
    finding: findings.Finding
    table: pd.DataFrame
    figure: go.Figure
    figure_shows: str


def _leaderboard(reveal: Reveal) -> Slide:
    top = reveal.ranked.head(SHOWN)
    table = _people(
        top, {sentence_case(reveal.score_name): top["adjusted_brier"].map(score), "Answered": top["questions"]}
    )
    return Slide(
        findings.leaderboard(reveal),
        table,
        charts.scores_chart(reveal.ranked, reveal.score_name),
        "Every score by rank",
    )


def _accuracy(reveal: Reveal) -> Slide:
    ranked = reveal.ranked
    top = _with_most_accurate(ranked.head(SHOWN), reveal)
    off_by = top["error"].map(lambda error: f"{100 * error:.1f} points")
    table = _people(top, {"Real accuracy": top["accuracy_rank"].map(ordinal), "Typically off by": off_by})
    figure = charts.two_rankings_chart(ranked)
    return Slide(findings.accuracy(reveal), table, figure, "Each person's rank joined to their rank in accuracy")


def _rank_ranges(reveal: Reveal) -> Slide:
    top = reveal.ranked.head(SHOWN)
    table = _people(top, {"Range from": top["rank_low"].map(ordinal), "To": top["rank_high"].map(ordinal)})
    figure = charts.rank_ranges_chart(top, len(reveal.ranked))
    return Slide(findings.rank_ranges(reveal), table, figure, "The leaders' ranges of ranks")


def _replays(reveal: Reveal) -> Slide:
    top = _with_most_accurate(reveal.ranked.nlargest(SHOWN, "win_share"), reveal)
    accuracy = {"Real accuracy": top["accuracy_rank"].map(ordinal)} if reveal.has_truth else {}
    title = f"Share of {'replays' if reveal.has_truth else 'redraws'} won"
    table = _people(top, accuracy | {"Wins": top["win_share"].map(percent)}).rename(columns={"Rank": "Finished"})
    return Slide(findings.replays(reveal), table, charts.wins_chart(top, title), title)


def _crowd(reveal: Reveal) -> Slide:
    methods = reveal.crowd.methods.loc[list(AGGREGATORS)]
    columns = {"Brier score": methods["score"].map(score), "People beaten": methods["beats"].map(percent)}
    table = pd.DataFrame({"Method": methods["label"], **columns})
    figure = charts.crowd_chart(reveal.ranked, methods)
    return Slide(findings.crowd(reveal), table, figure, "Each method's score under those of the participants")


def steps(room: Room) -> list[tuple[str, Callable[[Reveal], Slide]]]:
    second = ("Real accuracy", _accuracy) if room.has_truth else ("How firm is the order?", _rank_ranges)
    return [("The leaderboard", _leaderboard), second, ("Who else could have won?", _replays), ("The crowd", _crowd)]


def step_view(room: Room, reveal: Reveal) -> None:
    slide = steps(room)[room.step - 1][1](reveal)
    finding(*slide.finding)
    numbers, picture = st.columns(2, gap="large")
    with numbers:
        _table(slide.table)
    with picture:
        chart(slide.figure, alt=f"{slide.figure_shows}. {slide.finding[0]}")
    note(" ".join(findings.small_print(reveal)))
    if room.step == REVEAL_STEPS:
        st.expander("What each method does").markdown(GLOSSARY)


def question_table(room: Room, reveal: Reveal, entry: Entry | None = None) -> None:
    questions = reveal.questions.reset_index(drop=True)
    chances = {"You": pd.Series(entry.answers).rename(lambda number: number - 1)} if entry else {}
    chances["Room"] = questions["crowd"]
    if room.has_truth and room.step >= TRUTH_FROM_STEP:
        chances["Truth"] = questions["true_probability"]
    shown = {title: values.map(percent, na_action="ignore") for title, values in chances.items()}
    happened = questions["outcome"].map({1: "Yes", 0: "No"})
    _table(pd.DataFrame({"Question": questions["text"], **shown, "Result": happened}).fillna("–"), "questions")
    note("“Room” is the average of everyone's forecasts.")


def take_away(room: Room, reveal: Reveal) -> None:
    def explore(page: str) -> None:
        people = counted(len(reveal.board), "participant")
        simulated = f", {reveal.simulated} of them simulated" if reveal.simulated else ""
        offer_dataset(Dataset(f"Room: {room.title}", reveal.table, f"A live room of {people}{simulated}."))
        st.switch_page(st.Page(navigation.script(page)), query_params=navigation.data_query(page))

    download_csv("Download as CSV", reveal.export, "forecastlab-room.csv")
    with st.popover("Explore this data", icon=":material/arrow_forward:"):
        for page in navigation.DATA_VIEWS:
            st.button(navigation.PAGES[page].title, type="tertiary", on_click=explore, args=(page,))


def _with_most_accurate(rows: pd.DataFrame, reveal: Reveal) -> pd.DataFrame:
    extra = [reveal.ranked["accuracy_rank"].idxmin()] if reveal.has_truth else []
    return reveal.ranked.loc[list(dict.fromkeys([*rows.index, *extra]))]


def _people(rows: pd.DataFrame, columns: dict[str, pd.Series]) -> pd.DataFrame:
    return pd.DataFrame({"Rank": rows["rank"], "Name": rows.index, **columns})


def _table(frame: pd.DataFrame, kind: str = "") -> None:
    """Plain HTML, since a data grid's type cannot be made large."""
    rows = [f"<tr>{''.join(f'<td>{escape(str(cell))}</td>' for cell in row)}</tr>" for row in frame.to_numpy()]
    head = "".join(f'<th scope="col">{title}</th>' for title in frame)
    st.html(f'<table class="results {kind}"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>')
