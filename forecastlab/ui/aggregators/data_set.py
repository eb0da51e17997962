"""Score the methods on the chosen data set, and download its aggregates."""

import numpy as np

from forecastlab.core.aggregation.scoring import FACTORS, TRIMS, MethodScores
from forecastlab.core.checks import InputError
from forecastlab.core.fitting import FOLDS
from forecastlab.core.scores import RULES
from forecastlab.core.wording import counted, listed
from forecastlab.records.analysis.crowd import crowd_forecasts, score_aggregators
from forecastlab.records.findings.aggregates import recommendation, remarks_on_scores, scores_in_words
from forecastlab.records.findings.terms import what_counts
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.aggregators.score_charts import difference_chart
from forecastlab.ui.aggregators.controls import REAL_RECORD, SHARE_TRIMMED, certainty_controls
from forecastlab.ui.aggregators.words import GLOSSARY, show_table
from forecastlab.ui.data import chose_data, data_control
from forecastlab.ui.data.terms import rule_control
from forecastlab.ui.dataset import Dataset
from forecastlab.ui.forecaster_settings import LOG_RULE
from forecastlab.ui.frame import Scene, caption, say, set_up, show, things_to_try, words_here
from forecastlab.ui.real_examples import offer_real_forecasters
from forecastlab.ui.sections import details, download_csv, more_settings, stage
from forecastlab.ui.settings import RULE, SEED
from forecastlab.ui.text import note, problem

TITLE = "On a data set"

ABOUT = f"""{GLOSSARY}

Each method combines the forecasts of each resolved question, and every question counts once. Intervals are 95%
t intervals over questions, so they are rough with few questions, and too narrow if questions are related. The
difference from the mean is taken question by question. Its interval allows for the
number of methods tried (Bonferroni), and for the surprises that a short record may not yet have met.

A method *beats* an individual if it scores better on the questions that the individual answered.

Tuning deals the questions at random into {FOLDS} parts, and forecasts each part with the setting that did best on the
others: a trim from {TRIMS[0]:.0%} to {TRIMS[-1]:.0%}, or a factor from {FACTORS[0]:g} to {FACTORS[-1]:g} on the mean
log odds. **Track record** averages the log odds with weights that fall by a factor of 150 from the best member to the
worst, and fits its own factor. So no question is scored by a fit that has seen its outcome.

**The recommendation** is whichever of the standard methods and Track record scores best. It too is tried on held-out
questions, choice and all, and gives way to the plain mean if it does no better there."""


def view() -> None:
    main, controls = stage()
    with controls:
        dataset = data_control(main)
        things_to_try(
            LOG_RULE,
            None if chose_data() else lambda: offer_real_forecasters(REAL_RECORD, {}),
        )
        rule = rule_control(dataset) if dataset else RULE()
        with more_settings():
            p = SHARE_TRIMMED()
            (q, _), seed = certainty_controls(), SEED()
    if dataset is None:
        return
    table = dataset.table
    with controls:
        download_csv(
            "Download the aggregates",
            lambda: crowd_forecasts(table, at=table.at, p=p, q=q, rule=rule, seed=seed),
            "aggregates.csv",
        )
        still_open = len(table.open_forecasts["question"].cat.categories)
        note(
            "The recommended forecast, and every standard method's, of each question"
            + (f", with {still_open:,} still open." if still_open else ".")
        )
    with main:
        try:
            comparison = dataset.compute(_compare, rule, p, q, seed)
        except InputError as error:
            problem(f"{error} You can still download the aggregates.")
            return
        _show(dataset, comparison, rule)
        settings = f'rule="{rule}", p={p}, q={q}, seed={seed}'
        code = f"{dataset.code()}\nscores = fl.score_aggregators(table, {settings}{dataset.at_argument})\n"
        code += "print(scores.methods.score.to_dict())"
        details(ABOUT, comparison.methods.reset_index, code)


def _compare(table: ForecastTable, rule: str, p: float, q: float | None, seed: int) -> MethodScores:
    comparison = score_aggregators(table, rule=rule, p=p, q=q, seed=seed)
    if comparison.largest_crowd < 2:
        raise InputError("Comparing the methods needs a resolved question that two or more people forecast; got none.")
    return comparison


def _show(dataset: Dataset, comparison: MethodScores, rule: str) -> None:
    methods, finding = comparison.methods, recommendation(comparison, rule)
    size = f"{counted(comparison.forecasters, 'forecaster')} answered {counted(comparison.questions, 'question')}"
    set_up(
        f"In “{dataset.title}”, {size}. We combine them in {len(methods)} ways, and score each way against what "
        "happened. Does any beat the plain average?"
    )
    if np.isfinite(methods["score"]["mean"]):
        show(Scene(finding, difference_chart(methods, RULES[rule].label)))
    else:
        say(finding)
    words_here()
    benchmarks = listed(sorted(dataset.table.benchmarks))
    left_out = f"Left out as benchmarks: {benchmarks}." if benchmarks else ""
    caption(
        f"Lines and ± give 95% intervals: one that spans zero could be luck. {what_counts(dataset.table)} {left_out}"
    )
    show_table(scores_in_words(methods))
    caption(" ".join(remarks_on_scores(comparison)))
