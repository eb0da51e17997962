"""The validated forecast table, which every reader produces and every analysis takes."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from forecastlab import checks


@dataclass(frozen=True, eq=False)
class ForecastTable:
    """At most one forecast for each forecaster and question. Treat its frames as read-only: they are shared."""

    forecasts: pd.DataFrame
    """The forecasts to score: `forecaster` and `question` (categories of text, none unused), `probability` and
    `outcome` (floats), and `group` (a category) and `question_text` where the source has them."""
    open_forecasts: pd.DataFrame
    """The same columns for questions with no outcome yet: they can be aggregated, but not scored."""
    benchmarks: frozenset[str] = frozenset()
    """Forecasters who are themselves aggregates: scored, but kept out of any crowd."""
    set_aside: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["row", "reason"]))
    """Every source row that is not scored, with its `row` number and the `reason`."""
    notes: tuple[str, ...] = ()
    """Plain sentences on how the source was read."""

    @classmethod
    def from_columns(cls, forecaster: Any, question: Any, probability: Any, outcome: Any, **extras: Any) -> Self:
        """Build a table from clean columns of one length. An outcome of NaN marks an open question."""
        frame = pd.DataFrame({"forecaster": forecaster, "question": question, **extras}).astype("str")
        frame.insert(2, "probability", checks.probabilities(probability))
        frame.insert(3, "outcome", checks.numbers(outcome, "Outcomes"))
        resolved = ~np.isnan(frame["outcome"].to_numpy())
        checks.outcomes(frame["outcome"][resolved])
        labels = {name: "category" for name in ("forecaster", "question", "group") if name in frame}
        return cls(*(frame[rows].reset_index(drop=True).astype(labels) for rows in (resolved, ~resolved)))

    @property
    def forecasters(self) -> list[str]:
        return self.forecasts["forecaster"].cat.categories.tolist()

    @property
    def questions(self) -> list[str]:
        return self.forecasts["question"].cat.categories.tolist()

    @property
    def set_aside_counts(self) -> dict[str, int]:
        return {str(reason): int(rows) for reason, rows in self.set_aside["reason"].value_counts().items() if rows}
