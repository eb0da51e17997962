"""What a record says of one person."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from forecastlab.core.wording import counted, listed, ordinal, percent, score, short, with_article
from forecastlab.records.analysis.leaderboard import BENCHMARK, RANKED
from forecastlab.records.analysis.person import FEWEST_FOR_A_TREND, Person
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import Finding
from forecastlab.records.findings.ranking import RANGE, real_rank
from forecastlab.records.findings.subject import Subject
from forecastlab.records.findings.terms import score_name

Row = Mapping[Any, Any]
CALLS_SHOWN = 3
MOST_YEARS = 5


def place(review: Review, row: Row) -> Finding:
    """From the person's row of the leaderboard."""
    name, rule, rivals = short(row["forecaster"]), review.terms.rule, review.head_counts[row["group"]]
    plain = f"{with_article(score_name(rule))} of {score(row[rule])} on {counted(row['questions'], 'question')}"
    if row["status"] != RANKED or not rivals:
        why = {RANKED: "Nobody ranked shares a question with this record.", BENCHMARK: "A benchmark is not ranked."}
        too_few = f"It takes {counted(row['min_questions'], 'shared answer')} to be ranked."
        return Finding(f"{name} had {plain}.", "" if len(review.leaderboard) == 1 else why.get(row["status"], too_few))
    adjusted = row[review.adjusted_column]
    result = plain if adjusted == row[rule] else f"{with_article(score_name(rule, True))} of {score(adjusted)}"
    joint = "joint " * (review.head_counts[row["group"], row["rank"]] > 1)
    return Finding(
        f"{name} came {joint}{ordinal(row['rank'])} of {rivals:,}, with {result}.",
        f"With luck set aside, {Subject(name).their} real rank is {real_rank(row)}, with {RANGE} confidence. "
        "That estimate leans on the crowd.",
    )


def call_in_words(call: Row) -> str:
    """
    >>> call_in_words({"question": "Rain?", "given": 0.9, "others": 0.6})
    '“Rain?”: 90% for what happened, against the others’ 60%.'
    """
    others: str = "" if pd.isna(call["others"]) else f", against the others’ {percent(call['others'])}"
    return f"“{short(call['question'], 120)}”: {percent(call['given'])} for what happened{others}."


def best_and_worst(person: Person) -> dict[str, list[str]]:
    calls = person.calls.sort_values("difference", kind="stable")
    shown = min(CALLS_SHOWN, len(calls) // 2)
    ends = {"Best calls": calls.head(shown), "Worst calls": calls.tail(shown)[::-1]}
    return {title: [*map(call_in_words, rows.to_dict("records"))] for title, rows in ends.items() if shown}


def whether_improving(person: Person) -> Finding:
    who, trend = Subject(short(person.name)), person.trend
    if trend is None:
        return Finding("It is too early to see a trend.", f"That takes {FEWEST_FOR_A_TREND} or more questions.")
    verdict = "is improving" if trend.later < trend.earlier else "is doing worse than at first"
    what = "score less the others'" if person.against_others else "score"
    order, years = ", in the order of the file", [f"{score(mean)} in {year}" for year, mean in trend.by_year.items()]
    if "date" in person.calls:
        blank = int(person.calls["date"].isna().sum())
        order = f", leaving out {blank:,} with no date" if blank else ""
    by_year = f" {'Lately' if len(years) > MOST_YEARS else 'By year'} it was {listed(years[-MOST_YEARS:])}."
    caution = "" if person.against_others else " With nobody to compare, easier questions look the same as progress."
    return Finding(
        f"{who.does(verdict)}." if trend.is_clear else "There is no clear trend.",
        f"{who.their.capitalize()} {what} went from {score(trend.earlier)} on the earlier half of the questions to "
        f"{score(trend.later)} on the later{order}; lower is better. Luck can move it by {score(trend.margin)}."
        f"{by_year if years else ''}{caution}",
    )
