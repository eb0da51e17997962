"""Aggregate many questions' crowds from long data (one entry a forecast), and score the methods against each other."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit, logit, stdtrit

from forecastlab import checks
from forecastlab.aggregation.certainties import checked_quantile
from forecastlab.aggregation.layout import Crowds
from forecastlab.aggregation.methods import AGGREGATORS, MOST_TRIM, TIE, TRIM, checked_trim
from forecastlab.checks import Floats, Ints
from forecastlab.labels import label_codes, question_outcomes
from forecastlab.scores import Rule, scoring_rule

TRIMS = np.linspace(0, MOST_TRIM, 11).round(2)
FACTORS = np.linspace(0.5, 3, 26).round(1)
FOLDS = 10
"""Tuning holds out each of this many parts of the questions in turn, so it needs at least as many questions."""

LABELS = {name: method.label for name, method in AGGREGATORS.items()} | {
    "tuned_trim": "Tuned trim",
    "tuned_extremizing": "Tuned extremizing",
}


@dataclass(frozen=True, eq=False)
class MethodScores:
    methods: pd.DataFrame
    """Indexed by method: the columns of `score_table`, and `beats`, the share of individuals whom the method
    outscores on the questions they answered."""
    tuned: dict[str, float]
    """The trim and the factor that score best on all the questions, for use on new ones. Empty with too few."""
    questions: int
    forecasters: int
    largest_crowd: int
    individual_score: float
    """The score of a member picked at random for each question."""


def aggregate_by_question(
    question: ArrayLike, probability: ArrayLike, *, p: float = TRIM, q: float | None = None
) -> pd.DataFrame:
    """A row for each question present (codes or labels), in order: its number of `forecasts`, and a column a method.

    >>> aggregate_by_question([7, 3, 7], [0.2, 0.9, 0.6])["mean"].to_dict()
    {3: 0.9, 7: 0.4}
    """
    forecasts = checks.probabilities(probability)
    codes, labels = label_codes(question, "question", forecasts)
    crowds = Crowds.from_long(codes, forecasts)
    columns = {"forecasts": crowds.sizes, **_aggregates(crowds, p, q)}
    return pd.DataFrame(columns, index=labels.rename("question"))


def compare_aggregators(
    probability: ArrayLike,
    outcome: ArrayLike,
    question: ArrayLike,
    forecaster: ArrayLike,
    *,
    rule: str = "brier",
    p: float = TRIM,
    q: float | None = None,
    seed: int = 0,
) -> MethodScores:
    """Score every method on one entry a forecast. Each question counts once, however many answered it.

    With enough questions a tuned trim and a tuned extremizing factor join in. Each question is then forecast with the
    setting that did best on other questions; `seed` deals the questions into their parts.
    """
    forecasts, happened = checks.track_record(probability, outcome)
    scoring, generator = scoring_rule(rule), checks.generator(seed)
    asked, y = question_outcomes(question, happened)
    member, members = label_codes(forecaster, "forecaster", forecasts)
    crowds = Crowds.from_long(asked, forecasts)
    aggregates = _aggregates(crowds, p, q)

    tuned = {}
    if len(y) >= FOLDS:
        fold = generator.permutation(len(y)) % FOLDS
        log_odds = logit(aggregates["geo_mean_of_odds"])
        candidates: dict[str, tuple[Floats, Callable[[float], Floats]]] = {
            "tuned_trim": (TRIMS, lambda trim: AGGREGATORS["trimmed_mean"].of(crowds, trim)),
            "tuned_extremizing": (FACTORS, lambda factor: expit(factor * log_odds)),
        }
        for name, (settings, forecast_with) in candidates.items():
            aggregates[name], tuned[name] = _held_out(settings, forecast_with, y, fold, scoring)

    own_scores = scoring.actual(forecasts, happened)
    own_totals = np.bincount(member, own_scores)
    totals = (np.bincount(member, scoring.actual(values, y)[asked]) for values in aggregates.values())
    beats = [np.mean(total < own_totals * (1 - TIE) - TIE) for total in totals]
    individual = float(np.mean(np.bincount(asked, own_scores) / crowds.sizes))
    methods = score_table(aggregates, y, scoring).assign(beats=beats)
    return MethodScores(methods, tuned, len(y), len(members), int(crowds.sizes.max()), individual)


def score_table(aggregates: dict[str, Floats], y: Floats, scoring: Rule) -> pd.DataFrame:
    """From each method's forecast of every question, a row a method.

    `score`, `low`, `high` are the mean and its 95% t interval over questions; `difference`, `difference_low`,
    `difference_high` the same for the score minus the plain mean's, question by question. `verdict` is "better" or
    "worse" than the mean, or "unclear", and allows for the number of methods tried (Bonferroni).
    An interval is NaN where there is one question, or an infinite score.
    """
    reach, strict_reach = stdtrit(len(y) - 1, [0.975, 1 - 0.025 / (len(aggregates) - 1)])
    plain, plain_otherwise = (scoring.actual(aggregates["mean"], outcome) for outcome in (y, 1 - y))
    rows = []
    for name, forecasts in aggregates.items():
        with np.errstate(invalid="ignore", divide="ignore"):
            scores = scoring.actual(forecasts, y)
            gaps, gaps_otherwise = scores - plain, scoring.actual(forecasts, 1 - y) - plain_otherwise
            (score, error), (difference, difference_error) = _mean_and_error(scores), _mean_and_error(gaps)
            # A bolder method gains a little on every question until the first surprise, so the observed spread can be
            # far too small. Between equally good methods, a gap's variance is minus the product of its two values.
            luck = np.fmax(difference_error, np.sqrt(abs(gaps @ gaps_otherwise)) / len(y))
        clear = abs(difference) > strict_reach * luck + TIE
        rows.append(
            {
                "label": LABELS[name],
                "score": score,
                "low": np.maximum(score - reach * error, 0),
                "high": score + reach * error,
                "difference": difference,
                "difference_low": difference - reach * difference_error,
                "difference_high": difference + reach * difference_error,
                "verdict": "unclear" if not clear else "better" if difference < 0 else "worse",
            }
        )
    return pd.DataFrame(rows, index=pd.Index(list(aggregates), name="method"))


def _mean_and_error(values: Floats) -> tuple[float, float]:
    n, mean = len(values), values.mean()
    deviations = values - mean
    return mean, np.sqrt(deviations @ deviations / (n * (n - 1)))


def _held_out(
    settings: Floats, forecast_with: Callable[[float], Floats], y: Floats, fold: Ints, scoring: Rule
) -> tuple[Floats, float]:
    """Each question's forecast under the setting that did best outside its fold, and the best setting overall."""
    totals = np.array([np.bincount(fold, scoring.actual(forecast_with(setting), y)) for setting in settings.tolist()])
    # Summed afresh, since an infinite total cannot be subtracted.
    choices = np.array([np.delete(totals, part, axis=1).sum(axis=1).argmin() for part in range(FOLDS)])
    held_out = np.empty(len(y))
    for choice in np.unique(choices):
        np.copyto(held_out, forecast_with(float(settings[choice])), where=choices[fold] == choice)
    return held_out, float(settings[totals.sum(axis=1).argmin()])


def _aggregates(crowds: Crowds, p: float, q: float | None) -> dict[str, Floats]:
    p, q = checked_trim(p), checked_quantile(q)
    return {name: method.of(crowds, p, q) for name, method in AGGREGATORS.items()}
