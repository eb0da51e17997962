"""A finding with its chart, put together once for the page and for the report."""

from typing import NamedTuple

import pandas as pd

from forecastlab.core.calibration import calibration_curve
from forecastlab.core.wording import listed, percent, score, sentence_case, short
from forecastlab.records.analysis.comparison import Comparison
from forecastlab.records.analysis.course import Course
from forecastlab.records.analysis.person import Person
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import Finding
from forecastlab.records.findings import person as person_said
from forecastlab.records.findings import ranking as said
from forecastlab.records.findings.terms import score_name
from forecastlab.records.findings.track_record import calibration_verdict, course_of_a_question
from forecastlab.scenes.calibration.charts import calibration_chart
from forecastlab.scenes.style import Figure
from forecastlab.scenes.your_forecasts import ranking_charts as ranking
from forecastlab.scenes.your_forecasts.course_chart import course_chart
from forecastlab.scenes.your_forecasts.person_charts import parts_chart, progress_chart


class Exhibit(NamedTuple):
    finding: Finding
    figure: Figure
    alt: str


def really_best(review: Review, group: int) -> Exhibit:
    ranked = review.group(group)
    ranges = ranked[["forecaster", "rank_low", "rank_high"]].head().to_numpy()
    alt = "Ranges of real ranks: " + listed([f"{short(name)} {low} to {high}" for name, low, high in ranges])
    return Exhibit(said.really_best(ranked, review.luck), ranking.rank_ranges(ranked), alt)


def own_curve(review: Review, name: str) -> Exhibit:
    record = review.record(name)
    curve = calibration_curve(record.p, record.y, bins=5, question=record.question)
    points = ", ".join(f"said {percent(p)}, saw {percent(y)}" for p, y in curve[["forecast", "observed"]].to_numpy())
    finding = calibration_verdict(short(name), record.verdict(review.seed))
    return Exhibit(finding, calibration_chart({name: curve}, height=380), f"{short(name)}: {points}.")


def progress(person: Person) -> Exhibit:
    finding = person_said.whether_improving(person)
    return Exhibit(finding, progress_chart(person), f"Results question by question. {finding.headline}")


def by_part(parts: pd.DataFrame, by: str, rule: str) -> Exhibit:
    finding = person_said.by_part(parts, by, rule)
    return Exhibit(finding, parts_chart(parts, sentence_case(score_name(rule))), f"Chart: {finding.headline}")


def head_to_head(pair: Comparison) -> Exhibit:
    interval = f"from {score(pair.low)} to {score(pair.high)}" if pair.questions > 1 else "that is unbounded"
    name = score_name(pair.rule, pair.adjusted)
    alt = f"The gap in {name} is {score(pair.difference)}, with a 95% interval {interval}."
    return Exhibit(said.head_to_head(pair), ranking.gap(pair), alt)


def course(of_question: Course) -> Exhibit:
    finding = course_of_a_question(of_question)
    return Exhibit(finding, course_chart(of_question), f"Forecasts through time. {finding.headline}")


def luck_or_skill(review: Review) -> list[Exhibit]:
    """As many of the three as the table can support."""
    exhibits = []
    if test := review.luck:
        spread = {"Shuffled": test.spread, "Replayed": test.replayed_spread}
        for finding, trials, what in (
            (said.spread(test), spread, "Spread of scores"),
            (said.lead(test), {"Shuffled": test.lead}, "Winner's lead"),
        ):
            alt = f"{what}: {score(trials['Shuffled'].observed)}, against a histogram of what luck gives."
            exhibits.append(
                Exhibit(finding, ranking.against_luck(trials, f"{what} ({score_name(review.terms.rule)})"), alt)
            )
    if test and (split := review.halves):
        alt = f"Each forecaster's score on two halves of the questions. Correlation {score(split.correlation, 2)}."
        exhibits.append(Exhibit(said.halves(split, test), ranking.halves(split), alt))
    return exhibits
