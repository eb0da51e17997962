"""Scoring the methods against each other, over many questions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit, stdtrit

from forecastlab import checks
from forecastlab.aggregation.methods import AGGREGATORS, MOST_TRIM, TIE
from forecastlab.aggregation.panels import Panels
from forecastlab.checks import Floats, Ints
from forecastlab.codes import sums
from forecastlab.options import Options
from forecastlab.scores import Rule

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


def compare_aggregators(
    panels: Panels, y: Floats, scoring: Rule, trim: float, quantile: float | None, seed: int, *, skips_count: bool
) -> MethodScores:
    """Score every method. Each question counts once, however many answered it and however many options it has.

    With enough questions a tuned trim and a tuned extremizing factor join in. Each question is then forecast with the
    setting that did best on other questions; `seed` deals the questions into their parts.
    """
    options, generator = panels.options, checks.generator(seed)
    aggregates, questions = panels.aggregates(trim, quantile), int(panels.question.max()) + 1

    tuned = {}
    if questions >= FOLDS:
        fold = (generator.permutation(questions) % FOLDS)[panels.question]
        log_odds = logit(AGGREGATORS["geo_mean_of_odds"].of(panels.crowds, trim, quantile))
        candidates: dict[str, tuple[Floats, Callable[[float], Floats]]] = {
            "tuned_trim": (TRIMS, lambda share: options.rescaled(AGGREGATORS["trimmed_mean"].of(panels.crowds, share))),
            "tuned_extremizing": (FACTORS, lambda factor: options.rescaled(expit(factor * log_odds))),
        }
        for name, (settings, forecast_with) in candidates.items():
            aggregates[name], tuned[name] = _held_out(settings, forecast_with, panels, y, fold, scoring)

    own, size = panels.members_options.actual(scoring, panels.p, y[panels.crowd]), np.bincount(panels.panel)
    typical = sums(panels.panel, own) / size

    def members_totals(scores: Floats, skipped: Floats) -> Floats:
        """From the scores where a member has a forecast, and what a panel without them counts as."""
        weight = panels.weight[panels.panel]
        if not skips_count:
            return sums(panels.member, scores * weight)
        with np.errstate(invalid="ignore"):
            return sums(panels.member, (scores - skipped[panels.panel]) * weight) + skipped @ panels.weight

    own_totals = members_totals(own, typical)
    by_method = (options.actual(scoring, forecasts, y) for forecasts in aggregates.values())
    beats = [np.mean(members_totals(each[panels.panel], each) < own_totals * (1 - TIE) - TIE) for each in by_method]
    methods = score_table(aggregates, y, scoring, panels).assign(beats=beats)
    individual = float(panels.by_question(typical).mean())
    return MethodScores(methods, tuned, questions, own_totals.size, int(size.max()), individual)


def score_table(aggregates: dict[str, Floats], y: Floats, scoring: Rule, panels: Panels | None = None) -> pd.DataFrame:
    """From each method's forecast of every panel or, with no `panels`, of every yes/no question: a row a method.

    `score`, `low`, `high` are the mean and its 95% t interval over questions; `difference`, `difference_low`,
    `difference_high` the same for the score minus the plain mean's, question by question. `verdict` is "better" or
    "worse" than the mean, or "unclear", and allows for the number of methods tried (Bonferroni).
    An interval is NaN where there is one question, or an infinite score.
    """
    options = panels.options if panels else Options(np.ones(len(y), np.intp))
    by_question = panels.by_question if panels else np.asarray
    plain = by_question(options.actual(scoring, aggregates["mean"], y))
    reach, strict_reach = stdtrit(len(plain) - 1, [0.975, 1 - 0.025 / (len(aggregates) - 1)])
    rows = []
    for name, forecasts in aggregates.items():
        with np.errstate(invalid="ignore", divide="ignore"):
            scores = by_question(options.actual(scoring, forecasts, y))
            (score, error), (difference, difference_error) = _mean_and_error(scores), _mean_and_error(scores - plain)
            variance = by_question(options.variance_between_equals(scoring, forecasts, aggregates["mean"]))
            luck = np.fmax(difference_error, np.sqrt(variance.sum()) / len(plain))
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
    settings: Floats, forecast_with: Callable[[float], Floats], panels: Panels, y: Floats, fold: Ints, scoring: Rule
) -> tuple[Floats, float]:
    """Each panel's forecast under the setting that did best outside its fold, and the best setting overall."""
    scores = (panels.options.actual(scoring, forecast_with(setting), y) for setting in settings.tolist())
    totals = np.array([np.bincount(fold, each * panels.weight) for each in scores])
    # Summed afresh, since an infinite total cannot be subtracted.
    choices = np.array([np.delete(totals, part, axis=1).sum(axis=1).argmin() for part in range(FOLDS)])
    held_out, chosen = np.empty(len(y)), choices[fold][panels.options.forecast]
    for choice in np.unique(choices):
        np.copyto(held_out, forecast_with(float(settings[choice])), where=chosen == choice)
    return held_out, float(settings[totals.sum(axis=1).argmin()])
