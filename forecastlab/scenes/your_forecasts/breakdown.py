"""Scores by a column, by date or by lead time."""

import math

import numpy as np
import pandas as pd

from forecastlab.core.wording import counted, gap_size, interval, score, sentence_case, short
from forecastlab.records.analysis.breakdown import (
    OTHER_QUESTIONS,
    PEOPLE,
    SAME_QUESTIONS,
    Breakdown,
    ways_to_break_down,
)
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import HELD, score_name
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import Setting
from forecastlab.scenes.style import Figure
from forecastlab.scenes.your_forecasts.common import name_menu, review_of, rows_axis, together

EVERYONE = "Everyone"
MOST_DOTS = 3_000
HOW = {
    PEOPLE: "People are compared on the questions that their groups share.",
    SAME_QUESTIONS: "Parts are compared question by question, so they can differ though their intervals overlap.",
    OTHER_QUESTIONS: "A part can score well just because its questions are easy.",
}
METHOD = """
**Groups of people** are compared as people, each scored against the average on the questions that the groups share.
The test allows both for the luck of who is in a group and for the luck of the questions.

**Otherwise** each question counts once in a part, with the mean score of the forecasts that fall there. Parts that
share most of their questions are compared on those. Where the column changes between a person's updates, every
forecast is scored. A forecast's month, year and lead time are those at which it was made.

Each part is set against the rest with a 95% *t* interval that allows for the number of parts (Bonferroni). A column
with many different numbers is cut into five ranges.
"""


def menus(given: Given) -> list[Setting[str]]:
    names, ways = review_of(given).leaderboard["forecaster"], ways_to_break_down(given.data.table)
    if not ways:
        return []
    everyone = EVERYONE + " " * (EVERYONE in names.array)
    whose = [name_menu(given, "Whose scores?", "parts_of", pd.Series([everyone, *names]))] if len(names) > 1 else []
    return [given.data.menu("By", "by", ways), *whose]


def scene(given: Given) -> Scene:
    if not (chosen := menus(given)):
        how = "Add a column to the file, such as a topic or a date."
        return Scene("", Finding("There is nothing to break the scores down by.", how))
    review, by = review_of(given), given[chosen[0]]
    name = next((given[menu] for menu in chosen[1:] if given[menu] != menu.default), None)
    result, rule = review.breakdown(by, name), review.terms.rule
    python = f"{given.data.code()}\nfl.breakdown(table, {by!r}, {name!r}, rule={rule!r}{given.data.at_argument})"
    return together([parts(result, rule)], Details(METHOD, lambda: result.parts, python))


def parts(result: Breakdown, rule: str) -> Scene:
    caption = "Lines are 95% intervals. In brackets is each part's number of questions."
    if result.members is not None:
        caption = "Each dot is a person, and each diamond a group's mean. In brackets is its number of people."
    return Scene("", by_part(result, rule), parts_chart(result, rule), caption)


def by_part(result: Breakdown, rule: str) -> Finding:
    by, shown, part = short(result.by), result.largest.sort_values("score", kind="stable"), result.clearest
    if len(shown) == 1:
        return Finding(f"By {by}, every forecast falls under “{short(shown['part'].iloc[0])}”.")
    best, worst = (f"{score(row['score'])} for {_named(result, row)}" for _, row in shown.iloc[[0, -1]].iterrows())
    among = f"Among the {len(shown)} largest of {len(result.parts):,} parts, the" * (len(shown) < len(result.parts))
    lines = [f"{among or 'The'} {score_name(rule)} runs from {best} to {worst}; lower is better."]
    if part is None:
        headline = f"By {by}, there are too few {'people' if result.compares == PEOPLE else 'questions'} to compare."
    else:
        name, others = f"“{short(part['part'])}”", result.parts["part"].drop(part.name)
        rest = f"“{short(others.iloc[0])}”" if len(others) == 1 else "the rest"
        headline = f"By {by}, {name} did {part['verdict']} than {rest}, by more than luck explains."
        if part["verdict"] == "unclear":
            headline = f"By {by}, the differences could be luck."
        side = "below" if part["difference"] < 0 else "above"
        low, high = sorted(part[["difference_low", "difference_high"]] * (-1 if side == "below" else 1))
        lines.append(
            f"{name} scored {gap_size(part['difference'])} {side} {rest} (95% interval {interval(low, high)})."
        )
    lines += [HOW[result.compares], *["Every forecast is scored, updated or not."] * result.every_forecast]
    return Finding(headline, " ".join([*lines, *[HELD] * (rule == "log")]))


def _named(result: Breakdown, part: pd.Series) -> str:
    size = f" ({counted(part['people'], 'forecaster')})" if result.compares == PEOPLE else ""
    return f"“{short(part['part'])}”{size}"


def parts_chart(result: Breakdown, rule: str) -> Figure:
    shown, members = result.largest, result.members
    mean, low, high = (shown[name].to_numpy() for name in ("score", "low", "high"))
    means = style.points(mean, np.arange(len(shown)), "Mean", style.ACTUAL, size=12, hovertemplate="%{x:.3f}")
    if members is None:
        traces = [means | {"error_x": style.whiskers(mean, low, high, style.ACTUAL)}]
    else:
        means["marker"] |= {"symbol": "diamond", "size": 16}
        traces = [_people(members, pd.Index(shown["part"])), means]
    sizes = shown["questions" if members is None else "people"]
    labels = [f"{style.literal(part, 24)} ({size:,})" for part, size in zip(shown["part"], sizes, strict=True)]
    x = style.axis(f"{sentence_case(score_name(rule))} (lower is better)", showgrid=True)
    x["rangemode"], row = ("tozero", 28) if members is None else ("normal", max(200 // len(shown), 40))
    return style.figure(traces, x, rows_axis(labels), height=120 + row * len(shown), showlegend=False)


def _people(members: pd.DataFrame, parts: pd.Index) -> style.Spec:
    """Scattered across their group's row; of very many, an even sample."""
    members = members[members["part"].isin(parts)]
    members = members.iloc[:: math.ceil(len(members) / MOST_DOTS)]
    rows = parts.get_indexer(pd.Index(members["part"])) + np.random.default_rng(0).uniform(-0.3, 0.3, len(members))
    hover = {"text": [*map(style.literal, members["forecaster"])], "hovertemplate": "%{text}: %{x:.3f}<extra></extra>"}
    size = 9 if len(members) < 100 else 5
    return style.points(
        members["score"].to_numpy(), rows, "A person", style.faded(style.NEUTRAL, 0.6), size=size, **hover
    )


VIEW = View("Break it down", "Break it down", scene, menus, data=True)
