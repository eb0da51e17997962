"""What the views of Your forecasts share: the contest's settings, and ways to pick a name."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import pandas as pd

from forecastlab.records.analysis.contest import Terms
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Part, Picture, Scene
from forecastlab.scenes.settings import SEED, Choice, Number, Setting, Text

MOST_IN_MENU = 5_000
SHORT_NAME, LONGEST_NAME = 20, 1_000
SKIPS = Choice(
    "skips",
    "A skipped question",
    "adjust",
    "Adjusting asks how each person would have done on all the questions, given how hard theirs were. Many contests "
    "count a skip as the average score instead, which pulls those who answer few toward the middle.",
    {"adjust": "Is adjusted for", "average": "Counts as average"},
)
MIN_QUESTIONS = Number(
    "min_questions",
    "Shared answers needed to be ranked (0 is automatic)",
    0,
    "One lucky answer should not win. The automatic number is half as many as the typical forecast's author gave.",
    0,
    1_000_000,
    1,
    typed=True,
)
CARDS_STYLE = """<style>
.answers { display: grid; gap: 0.8rem; }
@media (min-width: 760px) { .answers { grid-template-columns: 1fr 1fr; } }
@media (min-width: 1000px) { .answers:has(> :nth-child(3):last-child) { grid-template-columns: 1fr 1fr 1fr; } }
.answers .finding { background: #868e9c1c; border-radius: 0.2rem 0.6rem 0.6rem 0.2rem; padding: 0.7rem 1rem 0.8rem; }
.answers h2 { font-size: 0.95rem; font-weight: 600; margin: 0 0 0.2rem; opacity: 0.75; padding: 0; }
.answers .finding .headline { font-size: 1.15rem; }
.finding p { white-space: pre-line; }
</style>"""


def review_of(given: Given) -> Review:
    dataset = given.data
    terms = Terms(given[dataset.rule], None, given[SKIPS], given[MIN_QUESTIONS] or None)
    return Review(dataset.table, dataset.compute, terms, given[SEED])


def code(given: Given, function: str, arguments: str = "") -> str:
    """Python that gives the same result from the visitor's own copy of the data."""
    terms = review_of(given).terms
    arguments = arguments or f"min_questions={terms.min_questions}, seed={given[SEED]}"
    chosen = f"rule={terms.rule!r}, skips={terms.skips!r}{given.data.at_argument}"
    return f"{given.data.code()}\nfl.{function}(table, {arguments}, {chosen})"


def name_menu(given: Given, label: str, key: str, names: pd.Series, place: int = 0) -> Setting[str]:
    """It starts on the name at this place. Among very many, the name is typed."""
    if len(names) <= MOST_IN_MENU:
        return given.data.menu(label, key, names.tolist(), names.iloc[place])
    hint = "Type a name as it stands on the leaderboard."
    return Text(given.data.key(key), label, names.iloc[place], hint, LONGEST_NAME, 68, private=not given.data.public)


def together(scenes: Sequence[Scene], details: Details) -> Scene:
    """The first scene, followed by the others."""
    parts: list[Part] = []
    for scene in scenes[1:]:
        parts += [scene.finding, *([Picture(scene.figure, scene.alt)] if scene.figure else []), scene.caption]
    return replace(scenes[0], details=details, more=lambda: parts)


def rows_axis(labels: Sequence[str]) -> style.Spec:
    """A row for each label, the first at the top."""
    rows = list(range(len(labels)))
    return style.axis("", tickvals=rows, ticktext=list(labels), range=[len(rows) - 0.5, -0.5], showgrid=False)


def answer_cards(found: dict[str, Finding]) -> str:
    """The answers as HTML, for the page and the report."""
    cards = ""
    for question, finding in found.items():
        headline, explanation = map(escape, finding)
        cards += f'<div class="finding"><h2>{question}</h2><p class="headline">{headline}</p><p>{explanation}</p></div>'
    return f'<div class="answers" role="status">{cards}</div>{CARDS_STYLE}'
