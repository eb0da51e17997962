"""One forecaster's curve, histogram and verdict, small enough to cache."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecastlab import calibration
from forecastlab.analysis.track_records import TrackRecord
from forecastlab.charts.calibration import calibration_chart
from forecastlab.checks import Floats
from forecastlab.findings.track_record import calibration_verdict
from forecastlab.table import ForecastTable
from forecastlab.ui.cache import cached
from forecastlab.ui.settings import SEED, Choice, Number
from forecastlab.ui.whose_forecasts import EVERYONE, SIMULATED, Simulated, record_named

CURVE = Choice(
    "curve",
    "Curve",
    "uniform",
    "Equal width groups forecasts by range, such as 60% to 70%. Equal count puts about as many in each group. "
    "Isotonic needs no groups: it is the best-fitting curve that never falls.",
    {"uniform": "Equal width", "quantile": "Equal count", "isotonic": "Isotonic"},
)
BINS = Number("bins", "Bins", 10, "How many groups the forecasts are sorted into.", 2, 30, 1)
ISOTONIC_STEPS = 1000


class Drawing(NamedTuple):
    curve: str = CURVE.default
    bins: int = BINS.default
    seed: int = SEED.default


class Assessment(NamedTuple):
    curve: pd.DataFrame
    shares: Floats
    verdict: str
    explanation: str


@cached
def assess_simulated(simulated: Simulated, drawing: Drawing) -> Assessment:
    return _assess(SIMULATED, simulated.record(drawing.seed), drawing)


def assess_named(table: ForecastTable, name: str, group: str | None, drawing: Drawing) -> Assessment | None:
    record = record_named(table, name, drawing.seed, group)
    return _assess(name, record, drawing) if len(record.rows) else None


def curves_figure(assessments: Mapping[str, Assessment]) -> go.Figure:
    curves = {name: each.curve for name, each in assessments.items()}
    return calibration_chart(curves, {name: each.shares for name, each in assessments.items()})


def _assess(name: str, record: TrackRecord, drawing: Drawing) -> Assessment:
    p, y, question = record.p, record.y, record.question
    if drawing.curve == "isotonic":
        curve = _thinned(calibration.isotonic_curve(p, y, seed=drawing.seed, question=question))
    else:
        curve = calibration.calibration_curve(p, y, drawing.bins, drawing.curve, question=question)
    subject = "The pooled group" if name == EVERYONE else name
    return Assessment(
        curve, calibration.forecast_shares(p), *calibration_verdict(subject, record.verdict(drawing.seed))
    )


def _thinned(curve: pd.DataFrame) -> pd.DataFrame:
    """The rows on either side of each small step along the axis."""
    forecast = curve["forecast"].to_numpy()
    rows = np.searchsorted(forecast, np.linspace(forecast[0], forecast[-1], ISOTONIC_STEPS))
    return curve.iloc[np.unique([rows, np.maximum(rows - 1, 0)])]
