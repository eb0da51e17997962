"""What the pages show of one track record, small enough to cache."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.calibration.curves import bin_numbers, calibration_curve, isotonic_curve
from forecastlab.core.calibration.verdict import NO_EVIDENCE, Verdict
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.intervals import SIGNIFICANCE
from forecastlab.records.analysis.track_records import TrackRecord

ISOTONIC_STEPS = 200
REPLAYS = 2000
GAP_LEVEL = SIGNIFICANCE / 2
"""The gap is one of the calibration verdict's two tests, and has the same share of its level."""
TELLING_FORECAST = 0.85
"""Far enough from 50% for a fault to show, and from 100% for there to be room."""


class Drawing(NamedTuple):
    curve: str = "uniform"
    """Or "quantile", or "isotonic"."""
    bins: int = 10
    seed: int = 0

    def of(self, p: Floats, y: Floats, question: Ints | None = None) -> pd.DataFrame:
        if self.curve == "isotonic":
            return _thinned(isotonic_curve(p, y, seed=self.seed, question=question))
        return calibration_curve(p, y, self.bins, self.curve, question=question)


class Assessment(NamedTuple):
    curve: pd.DataFrame
    verdict: Verdict

    @property
    def telling_row(self) -> int:
        """The point of the curve to quote: not a thin one and, where there is a fault, one that shows it well."""
        said, happened = self.curve["forecast"].to_numpy(), self.curve["observed"].to_numpy()
        count = self.curve["count"].to_numpy() if "count" in self.curve else np.ones(said.size)
        distance = np.abs(said - TELLING_FORECAST) + (count < min(5, count.max()))
        if self.verdict.verdict != NO_EVIDENCE:
            inward = np.sign(0.5 - said)
            ways = {"overconfident": inward, "underconfident": -inward, "leans yes": -1, "leans no": 1}
            stray = (happened - said) * ways.get(self.verdict.verdict, np.sign(happened - said)) * np.sqrt(count)
            distance += 2 * (stray < stray.max() / 2)
        return int(distance.argmin())


def assess(record: TrackRecord, drawing: Drawing) -> Assessment:
    return Assessment(drawing.of(record.p, record.y, record.question), record.calibration)


def rows_behind(record: TrackRecord, drawing: Drawing, row: int) -> pd.DataFrame:
    """The forecasts of one point of a binned curve."""
    in_bin = bin_numbers(record.p, drawing.bins, drawing.curve) == row
    return record.rows[in_bin].sort_values("probability", kind="stable")


class Luck(NamedTuple):
    """A score, against those that the forecaster's own probabilities predict."""

    actual: float
    subjective: float
    usual: tuple[float, float]
    wrong_certainties: pd.DataFrame
    explains_the_gap: bool
    """Always, if the calibration verdict finds no fault."""

    @classmethod
    def of(cls, record: TrackRecord, rule: str, seed: int) -> "Luck":
        actual, subjective, predicted, p_value = record.gap_test(rule, REPLAYS, seed)
        low, high = np.quantile(predicted, [GAP_LEVEL / 2, 1 - GAP_LEVEL / 2])
        explains = p_value >= GAP_LEVEL or record.calibration.verdict == NO_EVIDENCE
        return cls(actual, subjective, (low, high), record.wrong_certainties, explains)


def _thinned(curve: pd.DataFrame) -> pd.DataFrame:
    """The rows on either side of each small step along the axis, so that any length costs the browser the same."""
    forecast = curve["forecast"].to_numpy()
    rows = np.searchsorted(forecast, np.linspace(forecast[0], forecast[-1], ISOTONIC_STEPS))
    return curve.iloc[np.unique([rows, np.maximum(rows - 1, 0)])]
