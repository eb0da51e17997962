"""The forecaster or question of each forecast, checked and numbered."""

from typing import Any

import numpy as np
import pandas as pd

from forecastlab.checks import Floats, InputError, Ints


def label_codes(labels: Any, name: str, p: Floats) -> tuple[Ints, pd.Index]:
    """A number for each forecast's label, and the labels in order."""
    if p.ndim != 1 or np.shape(labels) != p.shape:
        raise InputError(f"There must be one {name} for each forecast; got shapes {np.shape(labels)} and {p.shape}.")
    codes, distinct = pd.Series(labels).factorize(sort=True)
    if (codes < 0).any():
        raise InputError(f"Every forecast needs a {name}; got none at position {codes.argmin()}.")
    return codes, pd.Index(distinct)


def question_outcomes(question: Any, y: Floats) -> tuple[Ints, Floats]:
    """A number for each forecast's question, and the one outcome of each question."""
    codes, names = label_codes(question, "question", y)
    outcomes = np.empty(len(names))
    outcomes[codes] = y
    if (clashes := outcomes[codes] != y).any():
        name = names.tolist()[codes[clashes.argmax()]]
        raise InputError(f"A question has one outcome; got both 0 and 1 for {name!r}.")
    return codes, outcomes
