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
from forecastlab.scenes.aggregators.crowd import CERTAINTY_RULE, QUANTILE, REAL_RECORD, SHARE_TRIMMED, quantile_in_force
from forecastlab.scenes.aggregators.methods import GLOSSARY, method_table
from forecastlab.scenes.aggregators.score_charts import difference_chart
from forecastlab.scenes.dataset import DATA
from forecastlab.scenes.forecaster import LOG_RULE
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Download, Fold, Offer, Part, Scene, ToTry, View
from forecastlab.scenes.settings import SEED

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


def scene(given: Given) -> Scene:
    dataset, (rule, p, q, seed) = given.data, _terms(given)
    try:
        comparison = dataset.compute(_compare, rule, p, q, seed)
    except InputError as error:
        raise InputError(f"{error} You can still download the aggregates.") from error
    methods, benchmarks = comparison.methods, listed(sorted(dataset.table.benchmarks))
    size = f"{counted(comparison.forecasters, 'forecaster')} answered {counted(comparison.questions, 'question')}"
    left_out = f"Left out as benchmarks: {benchmarks}." if benchmarks else ""
    settings = f'rule="{rule}", p={p}, q={q}, seed={seed}'
    code = f"{dataset.code()}\nscores = fl.score_aggregators(table, {settings}{dataset.at_argument})\n"
    return Scene(
        f"In “{dataset.title}”, {size}. We combine them in {len(methods)} ways, and score each way against what "
        "happened. Does any beat the plain average?",
        recommendation(comparison, rule),
        difference_chart(methods, RULES[rule].label) if np.isfinite(methods["score"]["mean"]) else None,
        f"Lines and ± give 95% intervals: one that spans zero could be luck. {what_counts(dataset.table)} {left_out}",
        Details(ABOUT, methods.reset_index, f"{code}print(scores.methods.score.to_dict())"),
        more=lambda: [method_table(scores_in_words(methods)), " ".join(remarks_on_scores(comparison))],
    )


def controls(given: Given) -> list[Part]:
    table, (rule, p, q, seed) = given.data.table, _terms(given)
    still_open = len(table.open_forecasts["question"].cat.categories)
    return [
        ToTry(LOG_RULE),
        *([] if given.texts(DATA.key) else [Offer("Show real forecasters", {DATA: REAL_RECORD})]),
        given.data.rule,
        Fold([SHARE_TRIMMED, CERTAINTY_RULE, QUANTILE, SEED]),
        Download(
            "Download the aggregates",
            lambda: crowd_forecasts(table, at=table.at, p=p, q=q, rule=rule, seed=seed),
            "aggregates.csv",
        ),
        "The recommended forecast, and every standard method's, of each question"
        + (f", with {still_open:,} still open." if still_open else "."),
    ]


def _terms(given: Given) -> tuple[str, float, float | None, int]:
    return given[given.data.rule], given[SHARE_TRIMMED], quantile_in_force(given), given[SEED]


def _compare(table: ForecastTable, rule: str, p: float, q: float | None, seed: int) -> MethodScores:
    comparison = score_aggregators(table, rule=rule, p=p, q=q, seed=seed)
    if comparison.largest_crowd < 2:
        raise InputError("Comparing the methods needs a resolved question that two or more people forecast; got none.")
    return comparison


VIEW = View("On a data set", "Which wins on a real record?", scene, controls, data=True)
