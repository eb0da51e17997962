"""Scoring the methods against the plain mean, over many questions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.fitted import BEST_MEMBER, TUNED_BOLDNESS, TUNED_TRIM, WEIGHTED
from forecastlab.core.aggregation.formulas import TIE
from forecastlab.core.aggregation.methods import AGGREGATORS
from forecastlab.core.aggregation.panels import Panels
from forecastlab.core.checks import Floats
from forecastlab.core.intervals import standard_error, t_margin
from forecastlab.core.options import Options, variance_between_equals
from forecastlab.core.scores import Rule

LABELS = {name: method.label for name, method in AGGREGATORS.items()} | {
    TUNED_TRIM: "Tuned trim",
    TUNED_BOLDNESS: "Tuned boldness",
    WEIGHTED: "Weighted by record",
    BEST_MEMBER: "Best member so far",
}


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
