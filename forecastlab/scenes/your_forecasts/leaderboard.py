"""The contest's result."""

import pandas as pd

from forecastlab.core.wording import score, sentence_case
from forecastlab.records.findings import Finding
from forecastlab.records.findings.ranking import COLUMNS, leaderboard_notes
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.style import Figure
from forecastlab.scenes.your_forecasts.common import SHORT_NAME, code, group_menu, group_of, review_of, rows_axis

MOST_CHARTED = 15
METHOD = r"""
**Ranking.** Plain means reward picking easy questions. So every score is fitted as
$\text{forecaster's factor} \times \text{question's factor}$, over the questions that two or more people answered.
With no skipped questions the result is simply the mean score. Or a skip can count as the mean score on that question.

**Through time.** A plain score is the average over the time that the person had a forecast standing. For ranking, time
without one counts as the mean score of those standing, so a last-minute forecast earns almost nothing.

**Options.** A question is one unit, however many options it has. Its Brier score is $\tfrac12 \sum (p - y)^2$.

**Metaculus scores** use the probability $P$ given to what happened, held within 0.1% and 99.9%:
baseline $= 100 \ln(KP) / \ln K$ for $K$ options, and peer $= 100\,(\ln P - \text{the others' mean} \ln P)$.
Through time they are summed over the scheduled life, and time without a forecast adds nothing.

""" + "\n".join(f"- **{column.label}.** {column.meaning}" for column in COLUMNS.values())


def scene(given: Given) -> Scene:
    review = review_of(given)
    notes, details = (
        " ".join(leaderboard_notes(review)),
        Details(METHOD, lambda: review.leaderboard, code(given, "leaderboard")),
    )
    if review.contenders.empty:
        return Scene("", Finding("Nobody has a ranked rival.", notes), details=details)
    ranked, column, rule = review.group(group_of(given)), review.adjusted_column, review.terms.rule
    name = score_name(rule, bool((ranked[column] != ranked[rule]).any()))
    best, worst = (score(each) for each in ranked[column].iloc[[0, -1]])
    span = f"are all {best}" if best == worst else f"run from {best} to {worst}"
    finding = Finding(f"The {len(ranked):,} ranked {name}s {span}.", notes)
    return Scene("", finding, scores_chart(ranked.head(MOST_CHARTED), column, name), details=details)


def scores_chart(top: pd.DataFrame, column: str, name: str) -> Figure:
    colours = [style.WINNER if rank == 1 else style.ACTUAL for rank in top["rank"]]
    labels = {"text": [*map(score, top[column])], "textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
    return style.figure(
        [
            style.bars(
                top[column].tolist(), list(range(len(top))), "Score", colours, orientation="h", width=0.6, **labels
            )
        ],
        style.axis(f"{sentence_case(name)} (lower is better)", range=[0, 1.25 * top[column].max() or 1]),
        rows_axis([style.literal(each, SHORT_NAME) for each in top["forecaster"]]),
        height=110 + 26 * len(top),
    )


VIEW = View("Leaderboard", "Who did best?", scene, group_menu, data=True)
