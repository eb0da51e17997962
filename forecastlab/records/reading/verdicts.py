"""The spellings of what happened."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats
from forecastlab.records.reading import cells, vocabulary

VOID = 0.5
"""A question that is not scored. An unresolved one is NaN."""


def spelled(values: pd.Series) -> pd.Series:
    """One spelling for 1, 1.0 and 1,00, and one for Yes and YES."""
    number = pd.Series(cells.numbers(values), values.index, "float64[pyarrow]")
    words = cells.comparable(values).str.strip(".!*\ufe0f")
    return words.mask(number.notna(), number.astype("str").str.removesuffix(".0"))


def verdicts_of(texts: Iterable[str]) -> Floats:
    return verdicts(spelled(pd.Series([*texts], dtype="str")))


def verdicts(spellings: pd.Series) -> Floats:
    """1, 0, `VOID`, or NaN for anything else."""
    kinds = (vocabulary.YES, vocabulary.NO, vocabulary.VOID)
    return np.select([cells.is_among(spellings, words) for words in kinds], [1.0, 0.0, VOID], np.nan)
