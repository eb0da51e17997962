"""Score the methods on the chosen data set, and download its aggregates."""

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.recommendation import MethodScores
from forecastlab.core.checks import InputError
from forecastlab.core.fitting import FOLDS
from forecastlab.core.scores import RULES
from forecastlab.core.wording import counted, listed, percent, score
from forecastlab.records.analysis.crowd import crowd_forecasts, for_a_spreadsheet, score_aggregators
from forecastlab.records.findings.aggregates import recommendation, with_advice
from forecastlab.records.findings.terms import what_counts
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.aggregators.charts import difference_chart
from forecastlab.scenes.aggregators.crowd import CERTAINTY_RULE, QUANTILE, REAL_RECORD, SHARE_TRIMMED, quantile_in_force
from forecastlab.scenes.aggregators.methods import GLOSSARY, PLACES, method_table
from forecastlab.scenes.dataset import DATA
from forecastlab.scenes.forecaster import LOG_RULE
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Download, Fold, Offer, Part, Scene, ToTry, View
from forecastlab.scenes.settings import SEED

TABLE_NOTE = "A method that drops nobody is the same as the mean. An infinite score was once certain and wrong."
ABOUT = f"""{GLOSSARY}

Every resolved question counts once. Intervals are 95% t intervals over questions, so they are too narrow if questions
are related. That of a difference from the mean allows for the number of methods tried. A method *beats* a person if it
scores better on the questions that they answered.

With {FOLDS} or more, the questions are dealt at random into {FOLDS} parts. Each part is forecast with what the others
teach: the best trim, the best factor on the mean log odds, weights that fall by a factor of 150 from the best member to
the worst, or who the best member is. So no question is scored by a fit that has seen its outcome.

**The recommendation** is the method that scores best, though not one that goes by record unless the members' records
differ by more than luck. The best of many flatters itself, so “after choosing” picks each part's method from the others
alone. If that does no better than the plain mean, the mean is recommended, unless another beats it beyond luck."""


def scene(given: Given) -> Scene:
    dataset, (rule, trim, quantile, seed) = given.data, _terms(given)
    comparison = dataset.compute(_compare, rule, trim, quantile, seed)
    methods, benchmarks = comparison.methods, listed(sorted(dataset.table.benchmarks))
    size = f"{counted(comparison.forecasters, 'forecaster')} answered {counted(comparison.questions, 'question')}"
    left_out = f"Left out as benchmarks: {benchmarks}." if benchmarks else ""
    settings = f'rule="{rule}", p={trim}, q={quantile}, seed={seed}'
    code = f"{dataset.code()}\nscores = fl.score_aggregators(table, {settings}{dataset.at_argument})\n"
    shown = with_advice(comparison)
    figure = difference_chart(shown, comparison.recommended.method, RULES[rule].label)
    return Scene(
        f"In “{dataset.title}”, {size}. How are they best combined?",
        recommendation(comparison, rule),
        figure if np.isfinite(methods["score"]["mean"]) else None,
        f"★ is our advice. Lines and ± give 95% intervals: a line that spans zero could be luck. "
        f"{what_counts(dataset.table)} {left_out}",
        Details(ABOUT, methods.reset_index, f"{code}print(scores.methods.score.to_dict())"),
        more=lambda: [method_table(scores_in_words(shown)), TABLE_NOTE],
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
    scores = methods["score"].combine(methods["high"], _give_or_take)
    beaten = methods["beats"].map(percent, na_action="ignore").fillna("")
    return pd.DataFrame({"Score": scores, "People beaten": beaten}).set_axis(methods["label"].tolist())


def _give_or_take(value: float, high: float) -> str:
    return score(value, PLACES) + (f" ±\u00a0{score(high - value, PLACES)}" if np.isfinite(high) else "")


VIEW = View("On a data set", "Which wins on a real record?", scene, controls, data=True)
