"""Score the methods on the chosen data set, and download its aggregates."""

import math

import numpy as np
import pandas as pd
import streamlit as st

from forecastlab.aggregation.methods import TIE
from forecastlab.aggregation.scoring import FACTORS, FOLDS, TRIMS, MethodScores
from forecastlab.analysis.crowd import crowd_forecasts, score_aggregators
from forecastlab.charts.aggregator_scores import difference_chart
from forecastlab.checks import InputError
from forecastlab.findings.terms import what_counts
from forecastlab.scores import RULES
from forecastlab.table import ForecastTable
from forecastlab.ui.aggregators.controls import SHARE_TRIMMED, certainty_controls
from forecastlab.ui.aggregators.words import GLOSSARY, PLACES, best_method, show_table
from forecastlab.ui.data import chose_data, data_control
from forecastlab.ui.data.terms import rule_control
from forecastlab.ui.dataset import Dataset
from forecastlab.ui.sections import chart, details, download_csv, more_settings, stage
from forecastlab.ui.settings import RULE, SEED
from forecastlab.ui.text import finding, note, problem
from forecastlab.wording import counted, listed, percent, score

TITLE = "On a data set"

ABOUT = f"""{GLOSSARY}

Each method combines the forecasts of each resolved question, and every question counts once. Intervals are 95%
t intervals over questions, so they are rough with few questions, and too narrow if questions are related. The
difference from the mean is taken question by question. A lead is called more than luck only after allowing for the
number of methods tried (Bonferroni), and for the surprises that a short record may not yet have met.

A method *beats* an individual if it scores better on the questions that the individual answered.

Tuning deals the questions at random into {FOLDS} parts, and forecasts each part with the setting that did best on the
others: a trim from {TRIMS[0]:.0%} to {TRIMS[-1]:.0%}, or a factor from {FACTORS[0]:g} to {FACTORS[-1]:g} on the mean
log odds. So no question is scored with a setting that has seen its outcome."""


def shortcut() -> None:
    """A way to this view, for a visitor who has chosen data on another page."""
    if chose_data():
        st.button("Score the methods on your data set", on_click=_open, type="primary", icon=":material/table_chart:")


def view() -> None:
    main, controls = stage()
    with controls:
        dataset = data_control(main)
        rule, p = rule_control(dataset) if dataset else RULE(), SHARE_TRIMMED()
        with more_settings():
            (q, _), seed = certainty_controls(), SEED()
    if dataset is None:
        return
    table = dataset.table
    with controls:
        download_csv("Download the aggregates", lambda: crowd_forecasts(table, at=table.at, p=p, q=q), "aggregates.csv")
        still_open = len(table.open_forecasts["question"].cat.categories)
        note("Every method's forecast of each question" + (f", with {still_open:,} still open." if still_open else "."))
    with main:
        try:
            comparison = dataset.compute(_compare, rule, p, q, seed)
        except InputError as error:
            problem(f"{error} You can still download the aggregates.")
            return
        _show_finding(dataset, comparison, RULES[rule].label)
        _show_scores(comparison)
        settings = f'rule="{rule}", p={p}, q={q}, seed={seed}'
        code = f"{dataset.code()}\nfl.score_aggregators(table, {settings}{dataset.at_argument}).methods"
        details(ABOUT, comparison.methods.reset_index, code)


def _open() -> None:
    st.session_state["view"] = TITLE


def _compare(table: ForecastTable, rule: str, p: float, q: float | None, seed: int) -> MethodScores:
    comparison = score_aggregators(table, rule=rule, p=p, q=q, seed=seed)
    if comparison.largest_crowd < 2:
        raise InputError("Comparing the methods needs a resolved question that two or more people forecast; got none.")
    return comparison


def _show_finding(dataset: Dataset, comparison: MethodScores, rule_label: str) -> None:
    methods = comparison.methods
    headline, luck = best_method(methods)
    finding(
        headline,
        f"{luck} These are {rule_label} scores, where lower is better. A random member's is "
        f"{score(comparison.individual_score, PLACES)}, and the plain mean beats {percent(methods['beats']['mean'])} "
        "of the individuals on their own questions.",
    )
    if np.isfinite(methods["score"]["mean"]):
        chart(difference_chart(methods, rule_label), alt=f"{headline} The table below gives every method's score.")
    size = f"{counted(comparison.forecasters, 'forecaster')} on {counted(comparison.questions, 'question')}"
    benchmarks = listed(sorted(dataset.table.benchmarks))
    left_out = f", leaving out {benchmarks} as benchmarks" if benchmarks else ""
    note(
        f"{dataset.title} ({size}{left_out}). {what_counts(dataset.table)} Lines and ± give 95% intervals: one that spans zero could be luck."
    )


def _show_scores(comparison: MethodScores) -> None:
    methods = comparison.methods.sort_values("score", kind="stable")
    columns = {
        "Score": methods["score"].combine(methods["high"], _give_or_take),
        "Minus the mean's": methods["difference"].combine(methods["difference_high"], _give_or_take),
        "People beaten": methods["beats"].map(percent),
    }
    shown = pd.DataFrame(columns)
    shown.loc["mean", "Minus the mean's"] = ""
    show_table(shown)
    if np.isinf(methods["score"]).any():
        note("A score is infinite when the method was once certain and wrong. It then has no interval to draw.")
    if (methods["difference"].drop("mean").abs() < TIE).any():
        note("A method that drops nobody from a crowd of this size is the same as the mean.")
    note("Each method is described under “Method, data and code”. " + _tuning_in_words(comparison))


def _give_or_take(value: float, high: float) -> str:
    if math.isfinite(high):
        return f"{score(value, PLACES)} ±\u00a0{score(high - value, PLACES)}"
    return "undefined" if math.isnan(value) else "infinitely better" if value == -math.inf else score(value, PLACES)


def _tuning_in_words(comparison: MethodScores) -> str:
    if not comparison.tuned:
        return f"With {FOLDS} or more resolved questions, a tuned trim and a tuned extremizing factor are scored too."
    return (
        "The two tuned methods learn their setting from other questions than the one they are scored on. For new "
        f"questions they would trim {comparison.tuned['tuned_trim']:.0%} from each end, or multiply the mean log odds "
        f"by {comparison.tuned['tuned_extremizing']:g} (above 1 pushes away from 50%; below 1 pulls towards it)."
    )
