"""CSV downloads in which users' text stays text when a spreadsheet opens it."""

import codecs
import io

import pandas as pd

from forecastlab.records.reading.sheets.cells import is_fragile

TEMPLATE = b"""forecaster,question,probability,outcome
Forecaster A,Will it rain on Monday?,0.8,yes
Forecaster B,Will it rain on Monday?,0.6,yes
Forecaster A,Will the home team win?,0.3,no
Forecaster B,Will the home team win?,0.55,no
Forecaster A,Will the project ship on time?,0.4,
Forecaster B,Will the project ship on time?,0.25,
"""


def to_csv(frame: pd.DataFrame) -> bytes:
    """The frame without its index. Text that a spreadsheet would run or rewrite gets a leading apostrophe."""
    safe = frame.copy(deep=False)
    for name in frame.select_dtypes(["object", "string", "category"]):
        safe[name] = _protect(frame[name].astype("str"))
    header = _protect(pd.Series(frame.columns, dtype="str")).tolist()
    safe.to_csv(file := io.BytesIO(), index=False, header=header, lineterminator="\r\n")
    text = file.getvalue()
    # Without a byte order mark, Excel misreads accents.
    return text if text.isascii() else codecs.BOM_UTF8 + text


def _protect(text: pd.Series) -> pd.Series:
    return text.mask(is_fragile(text), "'" + text)
