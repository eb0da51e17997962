"""From a file to a forecast table."""

import io
from typing import Any

import pandas as pd

from forecastlab.records.table import ForecastTable


def read_forecasts(source: Any, outcomes: Any = None, **corrections: Any) -> ForecastTable:
    """Read a long CSV with the columns forecaster, question, probability and outcome."""
    if not isinstance(source, pd.DataFrame):
        file = io.BytesIO(source) if isinstance(source, bytes) else source
        source = pd.read_csv(file, dtype=str, keep_default_na=False)
    extras = {name: source[name] for name in ("group", "question_text") if name in source}
    outcome = pd.to_numeric(source["outcome"], errors="coerce")
    return ForecastTable.from_columns(
        source["forecaster"], source["question"], source["probability"], outcome, **extras
    )
