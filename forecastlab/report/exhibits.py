"""A finding with its chart, put together once for the page and for the report."""

from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go

from forecastlab.analysis.comparison import Comparison
from forecastlab.analysis.course import Course
from forecastlab.analysis.review import Review
from forecastlab.charts import ranking
from forecastlab.charts.course import course_chart
from forecastlab.findings import Finding
from forecastlab.findings import ranking as said
from forecastlab.findings.terms import score_name
from forecastlab.findings.track_record import course_of_a_question
from forecastlab.wording import listed, score, short


class Exhibit(NamedTuple):
    finding: Finding
    figure: go.Figure
    alt: str


def redraws(ranked: pd.DataFrame) -> Exhibit:
    top = ranked.head(ranking.MOST_RANKS)
    ranges = zip(top["forecaster"], top["rank_low"], top["rank_high"], strict=True)
    alt = "Ranks if the questions were redrawn: " + listed(
        [f"{short(name)} {low} to {high}" for name, low, high in ranges]
    )
    return Exhibit(said.redraws(ranked), ranking.rank_ranges(ranked), alt)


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
