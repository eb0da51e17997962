"""How a result shows itself: a line for each attribute, rounded, with anything long given by its size."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

FEW = 6
"""The most items, columns or keys that are spelled out."""
LONGEST_TEXT = 100

Result = TypeVar("Result", bound=type)


def brief(*attributes: str) -> Callable[[Result], Result]:
    """Make a dataclass or NamedTuple print these attributes, or else the fields that it declares.

    Properties may be named too. It is a decorator, placed above `@dataclass`, as a NamedTuple can have no base class.

    >>> from dataclasses import dataclass
    >>> @brief()
    ... @dataclass
    ... class Spread:
    ...     mean: float
    ...     draws: np.ndarray
    >>> Spread(1 / 3, np.linspace(0, 1, 2000))
    Spread
      mean   0.3333
      draws  2,000 numbers from 0 to 1
    """

    def printable(result: Any) -> Any:
        result._shown = attributes or tuple(result.__annotations__)
        result.__repr__ = _as_text
        return result

    return printable


def _rows(result: Any) -> dict[str, str]:
    return {name: _summary(getattr(result, name)) for name in result._shown}


def _as_text(result: Any) -> str:
    width = max(map(len, result._shown))
    return "\n".join([type(result).__name__, *(f"  {name:{width}}  {text}" for name, text in _rows(result).items())])


def _summary(value: Any) -> str:
    """One line. Text is quoted as Python would, so that a name's line breaks and control codes stay inert."""
    match value:
        case _ if hasattr(value, "_shown"):
            return ", ".join(f"{name}={text}" for name, text in _rows(value).items())
        case np.ndarray(ndim=0) | np.generic():
            return _summary(value.item())
        case bool():
            return str(value)
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.4g}" if abs(value) < 1000 else f"{value:,.0f}"
        case str():
            return repr(value if len(value) <= LONGEST_TEXT else value[:LONGEST_TEXT] + "…")
        case pd.DataFrame():
            return f"table of {len(value):,} row{'s' * (len(value) != 1)}: {_some(list(value.columns))}"
        case Mapping():
            return f"dict of {len(value):,}: {_some(list(value))}"
        case np.ndarray() | pd.Series() | pd.Index():
            return _array(np.asarray(value))
        case list() | tuple():
            return f"[{_some(value)}]"
    return repr(value)


def _some(items: Any) -> str:
    more = f" and {len(items) - FEW:,} more" if len(items) > FEW else ""
    return ", ".join(map(_summary, items[:FEW])) + more


def _array(values: np.ndarray) -> str:
    if values.dtype.kind not in "iuf" or not values.size or (values.ndim == 1 and values.size <= FEW):
        return f"[{_some(values.ravel())}]"
    shape = " × ".join(f"{side:,}" for side in values.shape)
    return f"{shape} numbers from {_summary(np.fmin.reduce(values, None))} to {_summary(np.fmax.reduce(values, None))}"
