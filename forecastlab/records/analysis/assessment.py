"""What the pages show of one track record, small enough to cache."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core import calibration
from forecastlab.core.calibration.decomposition import Decomposition
from forecastlab.core.checks import Floats
from forecastlab.core.experiments import Spread
from forecastlab.core.intervals import SIGNIFICANCE
from forecastlab.records.analysis.track_records import TrackRecord, Verdict

ISOTONIC_STEPS = 1000
REPLAYS = 2000
TELLING_FORECAST = 0.85
"""Far enough from 50% for a fault to show, and from 100% for there to be room."""


class Drawing(NamedTuple):
    curve: str = "uniform"
    """Or "quantile", or "isotonic"."""
    bins: int = 10
    seed: int = 0


class Assessment(NamedTuple):
    curve: pd.DataFrame
    shares: Floats
    verdict: Verdict

    @property
    def telling_row(self) -> int:
        """The point of the curve to quote: not a thin one, and picked without a look at the outcomes."""
        distance = np.abs(self.curve["forecast"].to_numpy() - TELLING_FORECAST)
        if "count" in self.curve:
            count = self.curve["count"].to_numpy()
            distance += count < min(5, count.max())
        return int(distance.argmin())


def assess(record: TrackRecord, drawing: Drawing) -> Assessment:
    p, y, question = record.p, record.y, record.question
    if drawing.curve == "isotonic":
        curve = _thinned(calibration.isotonic_curve(p, y, seed=drawing.seed, question=question))
    else:
        curve = calibration.calibration_curve(p, y, drawing.bins, drawing.curve, question=question)
    return Assessment(curve, calibration.forecast_shares(p), record.verdict(drawing.seed))


def rows_behind(record: TrackRecord, drawing: Drawing, row: int) -> pd.DataFrame:
    """The forecasts of one point of a binned curve."""
    in_bin = calibration.bin_numbers(record.p, drawing.bins, drawing.curve) == row
    return record.rows[in_bin].sort_values("probability", kind="stable")


class Luck(NamedTuple):
    """A score, against those that the forecaster's own probabilities predict."""

    actual: float
    subjective: float
    p_value: float
    predicted: Spread
    usual: tuple[float, float]
    wrong_certainties: pd.DataFrame

    @classmethod
    def of(cls, record: TrackRecord, rule: str, seed: int) -> "Luck":
        test = record.gap_test(rule, REPLAYS, seed)
        low, high = np.quantile(test.predicted, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2])
        predicted = Spread.of(test.predicted, test.subjective)
        return cls(test.actual, test.subjective, test.p_value, predicted, (low, high), record.wrong_certainties)

    @property
    def explains_the_gap(self) -> bool:
        return self.p_value >= SIGNIFICANCE


class Split(NamedTuple):
    parts: Decomposition
    forecasts: int
    wrong_certainties: pd.DataFrame

    @classmethod
    def of(cls, record: TrackRecord, rule: str) -> "Split":
        return cls(calibration.decompose(record.p, record.y, rule), len(record.rows), record.wrong_certainties)


def _thinned(curve: pd.DataFrame) -> pd.DataFrame:
    """The rows on either side of each small step along the axis."""
    forecast = curve["forecast"].to_numpy()
    rows = np.searchsorted(forecast, np.linspace(forecast[0], forecast[-1], ISOTONIC_STEPS))
    return curve.iloc[np.unique([rows, np.maximum(rows - 1, 0)])]
