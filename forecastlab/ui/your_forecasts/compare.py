"""Any two forecasters, on the questions that both answered."""

import streamlit as st

from forecastlab.core.wording import short
from forecastlab.records.analysis.review import Review
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.your_forecasts import exhibits
from forecastlab.scenes.your_forecasts import ranking_charts as ranking
from forecastlab.ui.sections import chart, details
from forecastlab.ui.text import finding, note
from forecastlab.ui.your_forecasts.settings import code, pick_name

METHOD = """
The gap is the mean difference in score on the questions that both answered (on all, where a skip counts as the
average), tested with a paired *t*-test
(Diebold and Mariano 1995). A bold forecaster wins every question until the first upset, so the variance is never taken
to be less than the outcomes alone would give if the truth lay midway between the two forecasts.

The interval and the verdict both allow for the number of pairs one could have picked (Bonferroni).
 The number of questions needed supposes that the true gap is the one seen, so it
is rough, and it is infinite if the two are in truth equal.
"""


def view(dataset: Dataset, review: Review) -> None:
    names = review.leaderboard["forecaster"]
    if len(names) == 1:
        finding("There is only one forecaster.", "Add someone else's forecasts of the same questions to compare them.")
        return
    with st.container(horizontal=True):
        first, second = pick_name(dataset, "Compare", "first", names, 0), pick_name(dataset, "with", "second", names, 1)
    if first == second:
        finding("Pick two different forecasters.")
        return
    pair = review.comparison(first, second)
    if pair is None:
        finding(f"{short(first)} and {short(second)} have no question in common.", "Their scores cannot be compared.")
        return

    exhibit = exhibits.head_to_head(pair)
    verdict, by_question = st.columns(2, gap="large")
    with verdict:
        finding(*exhibit.finding)
        chart(exhibit.figure, exhibit.alt)
    with by_question:
        ahead, behind = (pair.by_question["difference"] < 0).sum(), (pair.by_question["difference"] > 0).sum()
        alt = f"{short(first)} did better on {ahead:,} questions, and {short(second)} on {behind:,}."
        chart(ranking.question_by_question(pair), alt)
        note("Each dot is a question; larger dots are several. Far from the diagonal, the two disagreed.")
    details(METHOD, lambda: pair.by_question, code(dataset, review, "compare_forecasters", f"{first!r}, {second!r}"))
