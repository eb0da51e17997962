"""Scoring the methods against each other, over many questions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit, logit, stdtrit

from forecastlab.core.aggregation.formulas import TIE, geo_mean_of_odds, trimmed_mean
from forecastlab.core.aggregation.methods import AGGREGATORS, MOST_TRIM
from forecastlab.core.aggregation.panels import Panels
from forecastlab.core.aggregation.track_record import TrackRecordFit, TrackRecords
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import sums
from forecastlab.core.fitting import FOLDS, deal, held_out
from forecastlab.core.options import Options
from forecastlab.core.printing import brief
from forecastlab.core.scores import Rule

TRIMS = np.linspace(0, MOST_TRIM, 11).round(2)
FACTORS = np.linspace(0.5, 3, 26).round(1)

TRACK_RECORD, RECOMMENDED = "track_record", "recommended"
LABELS = {name: method.label for name, method in AGGREGATORS.items()} | {
    "tuned_trim": "Tuned trim",
    "tuned_extremizing": "Tuned boldness",
    TRACK_RECORD: "Track record",
}


@brief("method", "score", "best_member_score")
@dataclass(frozen=True, eq=False)
class Recommendation:
    """The one way to combine this crowd on new questions."""

    method: str = "mean"
    held_out: Floats | None = None
    """For each panel: its forecast by the method, and the fit, that the other questions would have recommended."""
    fit: TrackRecordFit | None = None
    score: float = np.nan
    best_member_score: float = np.nan
    """Both are held out. The best member is the one with the best record on the other questions."""

    def forecast(self, panels: Panels, aggregates: dict[str, Floats]) -> Floats:
        return self.fit.forecast(panels) if self.fit and self.method == TRACK_RECORD else aggregates[self.method]


@brief("recommended", "individual_score", "questions", "forecasters", "largest_crowd", "methods", "tuned")
@dataclass(frozen=True, eq=False)
class MethodScores:
    methods: pd.DataFrame
    """Indexed by method: the columns of `score_table`, and `beats`, the share of individuals whom the method
    outscores on the questions they answered."""
    tuned: dict[str, float]
    """The trim and the factors that score best on all the questions, for use on new ones. Empty with too few."""
    recommended: Recommendation
    questions: int
    forecasters: int
    largest_crowd: int
    individual_score: float
    """The score of a member picked at random for each question."""


def compare_aggregators(
    panels: Panels, y: Floats, scoring: Rule, trim: float, quantile: float | None, seed: int, *, skips_count: bool
) -> MethodScores:
    """Score every method. Each question counts once, however many answered it and however many options it has.

    With enough questions the fitted methods join in. Each question is then forecast by a fit to other questions;
    `seed` deals the questions into their parts.
    """
    options, aggregates, questions = panels.options, panels.aggregates(trim, quantile), int(panels.question.max()) + 1
    own, size = panels.members_options.actual(scoring, panels.p, y[panels.crowd]), np.bincount(panels.panel)
    typical, part = sums(panels.panel, own) / size, deal(questions, seed)[panels.question]

    tuned: dict[str, float] = {}
    recommended = Recommendation()
    if questions >= FOLDS:
        records = TrackRecords.of(panels, y, part, _less_average(own.clip(*scoring.bounds), panels.panel))
        fitted, tuned, recommended = _fitted(records, aggregates, scoring, quantile)
        aggregates |= fitted
        del records  # its matrices are as large as the record

    def members_totals(scores: Floats, skipped: Floats) -> Floats:
        """From the scores where a member has a forecast, and what a panel without them counts as."""
        if not skips_count:
            return sums(panels.member, scores * weight)[present]
        with np.errstate(invalid="ignore"):
            return sums(panels.member, (scores - skipped[panels.panel]) * weight)[present] + skipped @ panels.weight

    present, weight = np.bincount(panels.member) > 0, panels.weight[panels.panel]
    own_totals = members_totals(own, typical)
    by_method = (options.actual(scoring, forecasts, y) for forecasts in aggregates.values())
    beats = [np.mean(members_totals(each[panels.panel], each) < own_totals * (1 - TIE) - TIE) for each in by_method]
    methods = score_table(aggregates, y, scoring, panels).assign(beats=beats)
    individual = float(panels.by_question(typical).mean())
    return MethodScores(methods, tuned, recommended, questions, own_totals.size, int(size.max()), individual)


def _less_average(scores: Floats, panel: Ints) -> Floats:
    return scores - (sums(panel, scores) / np.bincount(panel))[panel]


def _fitted(
    records: TrackRecords, fixed: dict[str, Floats], scoring: Rule, quantile: float | None
) -> tuple[dict[str, Floats], dict[str, float], Recommendation]:
    """The fitted methods' held-out forecasts, their best settings, and the recommendation."""
    panels, options = records.panels, records.panels.options
    by_record, recommended = _recommend(records, fixed, scoring)
    log_odds = logit(panels.combined(geo_mean_of_odds, quantile=quantile)[0])
    candidates: dict[str, tuple[Floats, Callable[[float], Floats]]] = {
        "tuned_trim": (TRIMS, lambda share: options.rescaled(panels.combined(trimmed_mean, trim=share)[0])),
        "tuned_extremizing": (FACTORS, lambda factor: options.rescaled(expit(factor * log_odds))),
    }
    forecasts, tuned = {}, {}
    for name, (settings, forecast_with) in candidates.items():
        forecasts[name], tuned[name] = _tuned(settings, forecast_with, records, scoring)
    return forecasts | {TRACK_RECORD: by_record}, tuned, recommended


def _recommend(records: TrackRecords, fixed: dict[str, Floats], scoring: Rule) -> tuple[Floats, Recommendation]:
    """Weighting by track record, held out; and the recommendation, which is that unless a fixed method does better."""
    fixed_totals = {name: records.totals(forecasts, scoring) for name, forecasts in fixed.items()}
    places, choices = np.empty((FOLDS, records.panels.members)), []

    def choice(by_record: Floats, without: int | None) -> str:
        totals = fixed_totals | {TRACK_RECORD: records.totals(by_record, scoring)}
        return min(totals, key=lambda name: totals[name][np.arange(FOLDS) != without].sum().round(12))

    def fitted_without(part: int, rows: Ints) -> Floats:
        fit, forecasts = records.fit(part)
        places[part] = fit.place
        choices.append(choice(forecasts, part))
        return forecasts[rows]

    def mean_score(forecasts: Floats) -> float:
        return float(records.totals(forecasts, scoring).sum() / records.panels.weight.sum())

    by_record = held_out(records.parts, fitted_without)
    chosen = held_out(records.parts, lambda part, rows: fixed.get(choices[part], by_record)[rows])
    fit, forecasts = records.fit()
    method = choice(forecasts, None)
    if not mean_score(chosen) < mean_score(fixed["mean"]) - TIE:
        method, chosen = "mean", fixed["mean"]
    return by_record, Recommendation(method, chosen, fit, mean_score(chosen), mean_score(records.best_members(places)))


def score_table(aggregates: dict[str, Floats], y: Floats, scoring: Rule, panels: Panels | None = None) -> pd.DataFrame:
    """From each method's forecast of every panel or, with no `panels`, of every yes/no question: a row a method.

    `score`, `low`, `high` are the mean and its 95% t interval over questions; `difference`, `difference_low`,
    `difference_high` the same for the score minus the plain mean's, question by question, but allowing for the number
    of methods tried (Bonferroni). `verdict` is "better" or "worse" than the mean where that leaves out 0, or "unclear".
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
            luck = np.maximum(difference_error, np.nan_to_num(np.sqrt(variance.sum()), posinf=np.nan) / len(plain))
        clear = abs(difference) > strict_reach * luck + TIE
        rows.append(
            {
                "label": LABELS[name],
                "score": score,
                "low": np.maximum(score - reach * error, 0),
                "high": score + reach * error,
                "difference": difference,
                "difference_low": difference - strict_reach * luck,
                "difference_high": difference + strict_reach * luck,
                "verdict": "unclear" if not clear else "better" if difference < 0 else "worse",
            }
        )
    return pd.DataFrame(rows, index=pd.Index(list(aggregates), name="method"))


def _mean_and_error(values: Floats) -> tuple[float, float]:
    n, mean = len(values), values.mean()
    deviations = values - mean
    return mean, np.sqrt(deviations @ deviations / (n * (n - 1)))


def _tuned(
    settings: Floats, forecast_with: Callable[[float], Floats], records: TrackRecords, scoring: Rule
) -> tuple[Floats, float]:
    """Each panel's forecast under the setting that did best outside its part, and the best setting overall."""
    totals = np.array([records.totals(forecast_with(setting), scoring) for setting in settings.tolist()])

    def best(without: int | None) -> float:
        return float(settings[totals[:, np.arange(FOLDS) != without].sum(axis=1).argmin()])

    remembered = cache(forecast_with)
    return held_out(records.parts, lambda part, rows: remembered(best(part))[rows]), best(None)
