"""One person's results."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from forecastlab.core.calibration.curves import calibration_curve
from forecastlab.core.wording import counted, listed, ordinal, percent, score, short, with_article
from forecastlab.records.analysis.leaderboard import BENCHMARK, RANKED
from forecastlab.records.analysis.person import FEWEST_FOR_A_TREND, Person
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import Finding
from forecastlab.records.findings.ranking import RANGE, leaderboard_notes, real_rank
from forecastlab.records.findings.subject import Subject
from forecastlab.records.findings.terms import score_name
from forecastlab.records.findings.track_record import calibration_verdict, what_to_say
from forecastlab.records.table import records
from forecastlab.scenes import style
from forecastlab.scenes.calibration.charts import calibration_chart
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import Setting
from forecastlab.scenes.style import Figure
from forecastlab.scenes.your_forecasts.common import name_menu, review_of, together

CALLS_SHOWN = 3
MOST_YEARS = 5
MOST_DOTS = 500
METHOD = """
**Calls** are ranked by the person's score less the mean of the others' on that question or, with nobody to compare, by
the score itself. **The trend** sets the earlier half of those questions against the later, by a *t* test at 2.5%.
It goes by the forecasts' dates, or else the questions', or else the order of the file.
"""


def menu(given: Given) -> list[Setting[str]]:
    names = review_of(given).leaderboard["forecaster"]
    return [name_menu(given, "Whose results?", "person", names)] if len(names) > 1 else []


def scene(given: Given) -> Scene:
    review, dataset = review_of(given), given.data
    name = next((given[each] for each in menu(given)), review.leaderboard["forecaster"].iloc[0])
    call = f"fl.question_scores(table, rule={review.terms.rule!r}{dataset.at_argument})"
    python = f"{dataset.code()}\nscores = {call}\nprint(scores[scores.forecaster == {name!r}])"
    return together(scenes(review, name), Details(METHOD, lambda: review.person(name).calls, python))


def scenes(review: Review, name: str) -> list[Scene]:
    """With nobody else on the leaderboard there is no place to give, so progress comes first."""
    person, record = review.person(name), review.record(name)
    notes = " ".join(leaderboard_notes(review)) if review.is_personal else ""
    calls = [Scene("", finding) for finding in best_and_worst(person)]
    curve = calibration_curve(record.p, record.y, bins=5, question=record.question)
    calibration = Scene("", calibration_verdict(short(name), record.calibration), calibration_chart({name: curve}))
    progress = Scene("", whether_improving(person), progress_chart(person))
    advice = Scene("", what_to_say(name, review.recalibration(name), review.terms.rule))
    if len(review.leaderboard) == 1:
        return [replace(progress, caption=notes), *calls, calibration, advice]
    return [Scene("", place(review, review.row_of(name)), caption=notes), *calls, calibration, progress, advice]


def place(review: Review, row: Mapping[Any, Any]) -> Finding:
    """From the person's row of the leaderboard."""
    name, rule, rivals = short(row["forecaster"]), review.terms.rule, review.head_counts[row["group"]]
    plain = f"{with_article(score_name(rule))} of {score(row[rule])} on {counted(row['questions'], 'question')}"
    if row["status"] != RANKED or not rivals:
        why = {RANKED: "Nobody ranked shares a question with this record.", BENCHMARK: "A benchmark is not ranked."}
        too_few = f"It takes {counted(row['min_questions'], 'shared answer')} to be ranked."
        return Finding(f"{name} had {plain}.", why.get(row["status"], too_few))
    adjusted = row[review.adjusted_column]
    result = plain if adjusted == row[rule] else f"{with_article(score_name(rule, True))} of {score(adjusted)}"
    joint = "joint " * (review.head_counts[row["group"], row["rank"]] > 1)
    return Finding(
        f"{name} came {joint}{ordinal(row['rank'])} of {rivals:,}, with {result}.",
        f"With luck set aside, {Subject(name).their} real rank is {real_rank(row)}, with {RANGE} confidence. "
        "That estimate leans on the crowd.",
    )


def call_in_words(call: Mapping[Any, Any]) -> str:
    """
    >>> call_in_words({"question": "Rain?", "given": 0.9, "others": 0.6})
    '“Rain?”: 90% for what happened, against the others’ 60%.'
    """
    others: str = "" if pd.isna(call["others"]) else f", against the others’ {percent(call['others'])}"
    return f"“{short(call['question'], 120)}”: {percent(call['given'])} for what happened{others}."


def best_and_worst(person: Person) -> list[Finding]:
    calls = person.calls.sort_values("difference", kind="stable")
    shown = min(CALLS_SHOWN, len(calls) // 2)
    ends = {"Best calls": calls.head(shown), "Worst calls": calls.tail(shown)[::-1]}
    return [Finding(title, "\n".join(map(call_in_words, records(rows)))) for title, rows in ends.items() if shown]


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


def progress_chart(person: Person) -> Figure:
    """The running mean of a tenth of the questions, with the mean of each year or else of each half."""
    dated = "date" in person.calls
    calls = person.calls.dropna(subset="date") if dated else person.calls
    x, plain = (calls["date"], str) if dated else (pd.Series(calls.index + 1), int)
    window, shown = max(len(calls) // 10, min(len(calls), 5)), slice(None, None, len(calls) // MOST_DOTS + 1)
    running = calls["difference"].rolling(window, center=True, min_periods=window // 2 + 1).mean().to_numpy()
    name, hover = f"Running mean of {window:,}", "%{y:.3f}"
    traces = [style.line([*map(plain, x[shown])], running[shown], name, style.NEUTRAL, width=2, hovertemplate=hover)]
    if trend := person.trend:
        part = calls["date"].dt.year if trend.by_year else calls.index >= len(calls) / 2
        means = trend.by_year or {False: trend.earlier, True: trend.later}
        ends = [end for each in means for end in (*map(plain, x[part == each].iloc[[0, -1]]), None)]
        levels = [level for mean in means.values() for level in (mean, mean, None)]
        traces.append(style.line(ends, levels, f"Each {'year' if trend.by_year else 'half'}", style.ACTUAL))
    scale = {"type": "date"} if dated else {"tickformat": ",d"}
    title = "Score less the others'" if person.against_others else "Score"
    return style.figure(
        traces,
        style.axis("Questions, in order", nticks=6, **scale),
        style.axis(f"{title} (lower is better)"),
        height=320,
        shapes=[style.level(0)],
    )


VIEW = View("One person", "One person", scene, menu, data=True)
