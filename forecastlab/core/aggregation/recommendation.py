"""Every method's score against the plain mean over many questions, and the one method to use on new ones."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.fitted import (
    BEST_MEMBER,
    BY_RECORD,
    FITTED,
    TUNED_BOLDNESS,
    TUNED_TRIM,
    WEIGHTED,
    Fit,
    Folds,
    by_part,
)
from forecastlab.core.aggregation.formulas import TIE
from forecastlab.core.aggregation.methods import AGGREGATORS
from forecastlab.core.aggregation.panels import Panels
from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import sums
from forecastlab.core.fitting import FOLDS, deal
from forecastlab.core.intervals import standard_error, t_margin
from forecastlab.core.options import Options, variance_between_equals
from forecastlab.core.printing import brief
from forecastlab.core.scores import Rule

LABELS = {name: method.label for name, method in AGGREGATORS.items()} | {
    TUNED_TRIM: "Tuned trim",
    TUNED_BOLDNESS: "Tuned boldness",
    WEIGHTED: "Weighted by record",
    BEST_MEMBER: "Best member so far",
}
NEW = FOLDS
"""The part of a question that no fit has seen."""


@dataclass(frozen=True, eq=False)
class Judge:
    forecasts: dict[str, Floats]
    """Each method's forecast of every panel or, with no `panels`, of every yes/no question."""
    y: Floats
    scoring: Rule
    panels: Panels | None = None

    def table(self) -> pd.DataFrame:
        """A `row` for each method, after its `label`."""
        rows = [{"label": LABELS[method], **self.row(each)} for method, each in self.forecasts.items()]
        return pd.DataFrame(rows, index=pd.Index(list(self.forecasts), name="method"))

    def row(self, forecasts: Floats) -> dict[str, Any]:
        """`score`, `low` and `high` are the mean and its 95% t interval over questions.

        `difference`, `difference_low` and `difference_high` are the same for the score minus the plain mean's,
        question by question, but allowing for the number of methods tried (Bonferroni). `verdict` is "better" or
        "worse" than the mean where that leaves out 0, or "unclear". An interval is NaN where there is one question,
        or an infinite score.
        """
        with np.errstate(invalid="ignore", divide="ignore"):
            scores = self._scores(forecasts)
            differences, freedom = scores - self._plain, scores.size - 1
            score, difference = float(scores.mean()), float(differences.mean())
            variance = self._options.variance_between_equals(self.scoring, forecasts, self.forecasts["mean"])
            error = self._error(differences, variance)
            margin = float(t_margin(self._error(scores, self._plain_variance), freedom))
        luck = float(t_margin(error, freedom, comparisons=len(self.forecasts) - 1))
        return {
            "score": score,
            "low": float(np.maximum(score - margin, 0)),
            "high": score + margin,
            "difference": difference,
            "difference_low": difference - luck,
            "difference_high": difference + luck,
            "verdict": "better" if difference < -luck - TIE else "worse" if difference > luck + TIE else "unclear",
        }

    def _error(self, values: Floats, least_variance: Floats) -> float:
        """Until an upset comes the values hardly vary, so the standard error has a floor that allows for one."""
        floor = np.sqrt(self._by_question(least_variance).sum()) / values.size
        return float(np.maximum(standard_error(values), np.nan_to_num(floor, posinf=np.nan)))

    def _scores(self, forecasts: Floats) -> Floats:
        return self._by_question(self._options.actual(self.scoring, forecasts, self.y))

    def _by_question(self, values: Floats) -> Floats:
        return self.panels.by_question(values) if self.panels else values

    @cached_property
    def _plain(self) -> Floats:
        return self._scores(self.forecasts["mean"])

    @cached_property
    def _plain_variance(self) -> Floats:
        """Of the plain mean's score, if it gave the true chances."""
        forecast, _, chance, score = self._options.possible(self.scoring, self.forecasts["mean"])
        return variance_between_equals(forecast, chance, chance, np.where(chance > 0, score, 0))

    @cached_property
    def _options(self) -> Options:
        return self.panels.options if self.panels else Options(np.ones(len(self.y), np.intp))


@dataclass(frozen=True, eq=False)
class Choices:
    """For each part of the questions, and last for new ones: the method and the fit that the other parts lead to."""

    part: Ints
    """Of each resolved question."""
    methods: list[str]
    fits: list[Fit]

    def forecast(self, panels: Panels, part: Ints) -> Floats:
        """From the part of each panel."""

        def of_part(number: int, rows: Mask) -> Floats:
            method = self.methods[number]
            return (self.fits[number].forecast(method, panels) if method in FITTED else panels.aggregates[method])[rows]

        return by_part(part[panels.options.forecast], of_part)


@brief("method", "score", "difference", "difference_low", "difference_high", "verdict")
@dataclass(frozen=True, eq=False)
class Recommendation:
    """The one way to combine this crowd on new questions, and how that advice did on questions it had not seen.

    From `score` to `verdict`, the fields mean what they do in a row of `MethodScores.methods`.
    """

    method: str
    score: float
    low: float
    high: float
    difference: float
    difference_low: float
    difference_high: float
    verdict: str
    best_member_score: float
    """Of whoever has the best record on the other questions. NaN with too few."""
    passed_over: str | None
    """A method that scored lower, if one did, but not by enough to rely on."""
    members_differ: bool
    """Whether their records differ by more than luck would explain. Until they do, going by record is not chosen."""
    choices: Choices = field(repr=False)


@brief("recommended", "individual_score", "questions", "forecasters", "largest_crowd", "methods", "tuned")
@dataclass(frozen=True, eq=False)
class MethodScores:
    methods: pd.DataFrame
    """Indexed by method: the columns of `Judge.table`, and `beats`, the share of individuals whom the method
    outscores on the questions they answered."""
    tuned: dict[str, float]
    """The trim and the factor that score best on all the questions, for use on new ones. Empty with too few."""
    recommended: Recommendation
    questions: int
    forecasters: int
    largest_crowd: int
    individual_score: float
    """The score of a member picked at random for each question. No one forecast costs more than it does in ranking."""


def compare_aggregators(panels: Panels, y: Floats, scoring: Rule, seed: int, *, skips_count: bool) -> MethodScores:
    """Score every method. Each question counts once, however many answered it and however many options it has."""
    forecasts, methods, advice = recommend(panels, y, scoring, seed)
    own = panels.members_scores(scoring, y)
    typical = panels.average(np.minimum(own, scoring.bounds[1]))

    def members_totals(scores: Floats, skipped: Floats) -> Floats:
        """From the scores where a member has a forecast, and what a panel without them counts as."""
        if not skips_count:
            return sums(panels.member, scores * weight)[present]
        with np.errstate(invalid="ignore"):
            return sums(panels.member, (scores - skipped[panels.panel]) * weight)[present] + skipped @ panels.weight

    present, weight = np.bincount(panels.member) > 0, panels.weight[panels.panel]
    own_totals = members_totals(own, typical)
    by_method = (panels.options.actual(scoring, each, y) for each in forecasts.values())
    beats = [np.mean(members_totals(each[panels.panel], each) < own_totals * (1 - TIE) - TIE) for each in by_method]
    return MethodScores(
        methods.assign(beats=beats),
        advice.choices.fits[NEW].tuned if advice.choices.fits else {},
        advice,
        questions=advice.choices.part.size,
        forecasters=own_totals.size,
        largest_crowd=int(np.bincount(panels.panel).max()),
        individual_score=float(panels.by_question(typical).mean()),
    )


def recommend(
    panels: Panels, y: Floats, scoring: Rule, seed: int
) -> tuple[dict[str, Floats], pd.DataFrame, Recommendation]:
    """Each method's held-out forecasts, their scores, and the advice. `seed` deals the questions into their parts."""
    part = deal(int(panels.question.max()) + 1, seed)
    forecasts, picks, fits = panels.aggregates, ["mean"] * (FOLDS + 1), []
    if part.size >= FOLDS:
        folds = Folds(panels, y, scoring, part[panels.question])
        forecasts = forecasts | {method: folds.held_out(method) for method in FITTED}
        picks, fits = _picks(folds, forecasts), [*map(folds.fit, range(FOLDS)), folds.fit()]
    judge = Judge(forecasts, y, scoring, panels)
    methods = judge.table()

    row_part = part[panels.question][panels.options.forecast]
    result = judge.row(by_part(row_part, lambda number, rows: forecasts[picks[number]][rows]))
    if picks[NEW] == "mean" or not result["difference"] < -TIE:
        picks = [safe_choice(methods)] * (FOLDS + 1)
        result = judge.row(forecasts[picks[NEW]])

    scores = methods["score"].round(12)
    advice = Recommendation(
        picks[NEW],
        **result,
        best_member_score=float(methods["score"].get(BEST_MEMBER, np.nan)),
        passed_over=str(scores.idxmin()) if scores.min() < scores[picks[NEW]] else None,
        members_differ=bool(fits) and folds.members_differ(),
        choices=Choices(part, picks, fits),
    )
    return forecasts, methods, advice


def _picks(folds: Folds, forecasts: dict[str, Floats]) -> list[str]:
    """The method with the best held-out score: without each part in turn, and then on all the questions."""
    totals = {method: folds.totals(each) for method, each in forecasts.items()}

    def pick(*without: int) -> str:
        def total(method: str) -> float:
            if without and method in FITTED:  # its held-out forecasts drew on the part now left out
                return round(folds.total_without(method, *without), 12)
            return round(np.delete(totals[method], list(without)).sum(), 12)

        barred = () if folds.members_differ(*without) else BY_RECORD
        return min((method for method in forecasts if method not in barred), key=total)

    return [*map(pick, range(FOLDS)), pick()]


def safe_choice(methods: pd.DataFrame) -> str:
    """The plain mean, unless some method beats it beyond doubt."""
    better = methods["score"][(methods["verdict"] == "better") | (methods["difference"] == -np.inf)]
    return str(better.idxmin()) if len(better) else "mean"
