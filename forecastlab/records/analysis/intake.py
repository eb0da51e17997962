"""Where the public table functions take in what they are given: a table, or anything that can be read as one."""

import os
import warnings
from typing import Any, Protocol

import pandas as pd

from forecastlab.core.wording import printable
from forecastlab.records.reading.reader import read_forecasts
from forecastlab.records.table import UNRESOLVED, ForecastTable


class ArrowFrame(Protocol):
    """A data frame of Polars, Arrow or any other library that has the Arrow interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


TableLike = ForecastTable | pd.DataFrame | ArrowFrame | str | os.PathLike[str] | bytes


class ReadingWarning(UserWarning):
    """A function read a DataFrame or file for you, and left something out or has a doubt about it.

    A table from `read_forecasts` never gives this warning: it holds the same news in `warnings` and `set_aside`.

    Examples
    --------
    >>> import warnings
    >>> import forecastlab as fl
    >>> with warnings.catch_warnings(record=True, action="always", category=fl.ReadingWarning) as caught:
    ...     board = fl.leaderboard(b"question,outcome,A,B\\nrain,yes,0.9,0.6\\nsnow,,0.2,0.3")
    >>> print(caught[0].message)
    Set aside: unresolved (2). For the details, call read_forecasts and look at the table that it gives.
    """


def as_table(given: TableLike, *, uses_open: bool = False) -> ForecastTable:
    """Call it straight from a public function, so that a warning points at the user's own line."""
    if isinstance(given, ForecastTable):
        return given
    table = read_forecasts(given)
    lost = [f"{why} ({count:,})" for why, count in table.set_aside_counts.items() if not uses_open or why != UNRESOLVED]
    if news := [*table.warnings, *[f"Set aside: {', '.join(lost)}."] * bool(lost)]:
        more = "For the details, call read_forecasts and look at the table that it gives."
        warnings.warn(printable(" ".join([*news, more])), ReadingWarning, stacklevel=3)
    return table
