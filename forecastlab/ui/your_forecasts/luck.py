"""Luck or skill."""

import pandas as pd
import streamlit as st

from forecastlab.core.ranking.luck import FEWEST_TO_CORRELATE
from forecastlab.records.analysis.review import Review
from forecastlab.records.analysis.skill import LuckTest
from forecastlab.records.findings.answers import was_it_luck
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.your_forecasts import exhibits
from forecastlab.ui.sections import chart, details
from forecastlab.ui.text import finding, note
from forecastlab.ui.your_forecasts.settings import code

METHOD = """
All three look at ranked forecasters' scores less the average on each question. The spread is the root mean
square of their means.

**Shuffling** deals each question's forecasts at random among those who answered it: a permutation test. It supposes
that forecasters are interchangeable, so alone it can mistake a difference of style for one of skill.

**Replaying** keeps everyone's forecasts. It redraws each outcome from the crowd's mean forecast, and tosses a coin on
each question to keep or reverse who stood to gain.

**Halves.** The questions are split in two at random, many times. The chart shows a typical split, and the correlation
is the median of all.
"""


def view(dataset: Dataset, review: Review) -> None:
    test = review.luck
    if test is None:
        finding(*was_it_luck(review))
        note("Shuffling and splitting need two or more ranked forecasters with questions in common.")
        return
    for exhibit in exhibits.luck_or_skill(review):
        words, picture = st.columns([2, 3], gap="large", vertical_alignment="center")
        with words:
            finding(*exhibit.finding)
        with picture:
            chart(exhibit.figure, exhibit.alt)
    if review.halves is None:
        note(f"Splitting in two needs {FEWEST_TO_CORRELATE} ranked forecasters with answers in both halves.")
    details(METHOD, lambda: _draws(test), code(dataset, review, "luck_test"))


def _draws(test: LuckTest) -> pd.DataFrame:
    trials = {"shuffled_spread": test.spread, "replayed_spread": test.replayed_spread, "shuffled_lead": test.lead}
    return pd.DataFrame({name: trial.by_luck for name, trial in trials.items()})
