"""Score the methods on the chosen data set, and download its aggregates."""

import math

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.fitted import GRIDS, TUNED_BOLDNESS, TUNED_TRIM
from forecastlab.core.aggregation.formulas import TIE
from forecastlab.core.aggregation.recommendation import MethodScores
from forecastlab.core.checks import InputError
from forecastlab.core.fitting import FOLDS
from forecastlab.core.scores import RULES
from forecastlab.core.wording import counted, listed, percent, score
from forecastlab.records.analysis.crowd import crowd_forecasts, for_a_spreadsheet, score_aggregators
from forecastlab.records.findings.aggregates import ADVICE, recommendation, with_advice
from forecastlab.records.findings.terms import what_counts
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.aggregators.crowd import CERTAINTY_RULE, QUANTILE, REAL_RECORD, SHARE_TRIMMED, quantile_in_force
from forecastlab.scenes.aggregators.methods import GLOSSARY, PLACES, difference_chart, method_table
from forecastlab.scenes.dataset import DATA
from forecastlab.scenes.forecaster import LOG_RULE
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Download, Fold, Offer, Part, Scene, ToTry, View
from forecastlab.scenes.settings import SEED

TRIMS, FACTORS = GRIDS[TUNED_TRIM], GRIDS[TUNED_BOLDNESS]
ABOUT = f"""{GLOSSARY}

Each method combines the forecasts of each resolved question, and every question counts once. Intervals are 95%
t intervals over questions, so they are rough with few questions, and too narrow if questions are related. The
difference from the mean is taken question by question. Its interval allows for the
number of methods tried (Bonferroni), and for the surprises that a short record may not yet have met.

A method *beats* an individual if it scores better on the questions that the individual answered.

Tuning deals the questions at random into {FOLDS} parts, and forecasts each part with the setting that did best on the
others: a trim from {TRIMS[0]:.0%} to {TRIMS[-1]:.0%}, or a factor from {FACTORS[0]:g} to {FACTORS[-1]:g} on the mean
log odds. **Weighted by record** averages the log odds with weights that fall by a factor of 150 from the best member to
the worst, and fits its own factor. **Best member so far** follows whoever leads on the other questions. So no question
is scored by a fit that has seen its outcome.

**The recommendation** is the method that scores best, though not one that goes by record unless the members' records
differ by more than luck. The choosing is then tested too: each part is forecast by the method that the other parts
would have chosen. If that does no better than the plain mean, the mean is recommended, unless some method beats it by
more than luck."""


def scene(given: Given) -> Scene:
    dataset, (rule, trim, quantile, seed) = given.data, _terms(given)
    try:
        comparison = dataset.compute(_compare, rule, trim, quantile, seed)
    except InputError as error:
        raise InputError(f"{error} You can still download the aggregates.") from error
    methods, benchmarks = comparison.methods, listed(sorted(dataset.table.benchmarks))
    size = f"{counted(comparison.forecasters, 'forecaster')} answered {counted(comparison.questions, 'question')}"
    left_out = f"Left out as benchmarks: {benchmarks}." if benchmarks else ""
    settings = f'rule="{rule}", p={trim}, q={quantile}, seed={seed}'
    code = f"{dataset.code()}\nscores = fl.score_aggregators(table, {settings}{dataset.at_argument})\n"
    shown = with_advice(comparison)
    figure = difference_chart(shown, comparison.recommended.method, RULES[rule].label)
    return Scene(
        f"In “{dataset.title}”, {size}. We combine them in {len(methods)} ways, and score each way against what "
        "happened. Does any beat the plain average?",
        recommendation(comparison, rule),
        figure if np.isfinite(methods["score"]["mean"]) else None,
        f"★ is our advice. Lines and ± give 95% intervals: one that spans zero could be luck. "
        f"{what_counts(dataset.table)} {left_out}",
        Details(ABOUT, methods.reset_index, f"{code}print(scores.methods.score.to_dict())"),
        more=lambda: [method_table(scores_in_words(shown)), " ".join(remarks_on_scores(comparison))],
    )


def controls(given: Given) -> list[Part]:
    table, (rule, trim, quantile, seed) = given.data.table, _terms(given)
    still_open = len(table.open_forecasts["question"].cat.categories)
    return [
        ToTry(LOG_RULE),
        *([] if given.texts(DATA.key) else [Offer("Show real forecasters", {DATA: REAL_RECORD})]),
        given.data.rule,
        Fold([SHARE_TRIMMED, CERTAINTY_RULE, QUANTILE, SEED]),
        Download(
            "Download the aggregates",
            lambda: for_a_spreadsheet(crowd_forecasts(table, at=table.at, p=trim, q=quantile, rule=rule, seed=seed)),
            "aggregates.csv",
        ),
        "The recommended forecast with its method's name, and every standard method's forecast, for each question"
        + (f", with {still_open:,} still open." if still_open else "."),
    ]


def _terms(given: Given) -> tuple[str, float, float | None, int]:
    return given[given.data.rule], given[SHARE_TRIMMED], quantile_in_force(given), given[SEED]


def _compare(table: ForecastTable, rule: str, trim: float, quantile: float | None, seed: int) -> MethodScores:
    comparison = score_aggregators(table, rule=rule, p=trim, q=quantile, seed=seed)
    if comparison.largest_crowd < 2:
        raise InputError("Comparing the methods needs a resolved question that two or more people forecast; got none.")
    return comparison


def scores_in_words(methods: pd.DataFrame) -> pd.DataFrame:
    """From `with_advice`."""
    columns = {
        "Score": methods["score"].combine(methods["high"], _give_or_take),
        "Minus the mean's": methods["difference"].combine(methods["difference_high"], _give_or_take),
        "People beaten": methods["beats"].map(percent, na_action="ignore").fillna(""),
    }
    shown = pd.DataFrame(columns)
    shown.loc["mean", "Minus the mean's"] = ""
    return shown.set_axis(methods["label"].tolist())


def remarks_on_scores(comparison: MethodScores) -> list[str]:
    methods = comparison.methods
    infinite = "A score is infinite when the method was once certain and wrong. It then has no interval to draw."
    same = "A method that drops nobody from a crowd of this size is the same as the mean."
    choosing = (
        "The best of many methods flatters itself. So the row “after choosing” picks a method afresh for each "
        "question, from other questions alone."
    )
    return [
        *([infinite] if np.isinf(methods["score"]).any() else []),
        *([same] if (methods["difference"].drop("mean").abs() < TIE).any() else []),
        *([choosing] if ADVICE in with_advice(comparison).index else []),
        _tuning_in_words(comparison),
    ]


def _give_or_take(value: float, high: float) -> str:
    if math.isfinite(high):
        return f"{score(value, PLACES)} ±\u00a0{score(high - value, PLACES)}"
    return "undefined" if math.isnan(value) else "infinitely better" if value == -math.inf else score(value, PLACES)


def _tuning_in_words(comparison: MethodScores) -> str:
    if not comparison.tuned:
        return f"With {FOLDS} or more resolved questions, methods that learn from the record are scored too."
    return (
        "The fitted methods learn from other questions than the one they are scored on. For new questions the two "
        f"tuned ones would trim {comparison.tuned[TUNED_TRIM]:.0%} from each end, or multiply the mean log odds "
        f"by {comparison.tuned[TUNED_BOLDNESS]:g} (above 1 pushes away from 50%; below 1 pulls towards it)."
    )


VIEW = View("On a data set", "Which wins on a real record?", scene, controls, data=True)
