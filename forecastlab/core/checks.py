"""Validation at the edge of the library, so that the formulas behind it can stay bare."""

import math
from collections.abc import Collection, Iterable
from itertools import combinations
from numbers import Integral, Real
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Kind = TypeVar("Kind")

_TWO_COLUMNS = " If the columns are the chances of no and yes, as from scikit-learn's predict_proba, give p[:, 1]."


class InputError(ValueError):
    """Input that breaks a rule. The message gives the rule and the value, and is fit to show to a user.

    Examples
    --------
    >>> import forecastlab as fl
    >>> try:
    ...     fl.brier_score([0.2, 70], [0, 1])
    ... except fl.InputError as error:
    ...     print(error)
    Forecasts must be probabilities from 0 to 1; got 70 at position 1.
    """


def numbers(values: ArrayLike, name: str) -> Floats:
    """A gap becomes NaN, whether it is None, a null, pandas' NA or a masked entry."""
    try:
        if isinstance(values, pd.DataFrame) and all(dtype.kind in "biuf" for dtype in set(values.dtypes)):
            values = values.to_numpy(np.float64, na_value=np.nan)
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"got {array.dtype}")
        if np.ma.is_masked(values) or array.dtype == object:
            array = np.where(np.ma.getmask(values) | pd.isna(array), np.nan, array)
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be numbers: {str(error).rstrip('.')}.") from None


def require(holds: Mask, values: Floats, rule: str) -> None:
    """Refuse the first value for which the rule does not hold."""
    if not holds.all():
        place = np.argwhere(~holds)[0] if values.ndim else ()
        where = f" at position {', '.join(map(str, place))}" if values.ndim else ""
        raise InputError(f"{rule}; got {values[tuple(place)]:.15g}{where}.")


def probabilities(values: ArrayLike, name: str = "Forecasts", *, allow_missing: bool = False) -> Floats:
    array = numbers(values, name)
    lowest, highest = (np.fmin, np.fmax) if allow_missing else (np.minimum, np.maximum)
    # Two reductions settle the usual case; the masks are built only to name the culprit.
    if not (lowest.reduce(array, None, initial=0) >= 0 and highest.reduce(array, None, initial=1) <= 1):
        holds = ((array >= 0) & (array <= 1)) | (np.isnan(array) & allow_missing)
        require(holds, array, f"{name} must be probabilities from 0 to 1")
    return array


def outcomes(values: ArrayLike) -> Floats:
    array = numbers(values, "Outcomes")
    require((array == 0) | (array == 1), array, "Outcomes must be 0 or 1 (forecasts come first, outcomes second)")
    return array


def matching(first: Floats, second: Floats, names: str) -> None:
    """Two arrays pair up when they have one shape, or when one is a single number."""
    if first.ndim and second.ndim and first.shape != second.shape:
        hint = _TWO_COLUMNS if first.shape == (second.size, 2) else ""
        raise InputError(f"{names} must have the same shape; got {first.shape} and {second.shape}.{hint}")


def in_step(*columns: object) -> None:
    """Values pair up by position, so two Series with the same labels in different orders would pair up wrongly."""
    for first, other in combinations([column.index for column in columns if isinstance(column, pd.Series)], 2):
        if len(first) == len(other) and not first.equals(other) and first.isin(other).all():
            raise InputError(
                "These Series have the same labels in different orders. Align them first, as reindex does."
            )


def forecasts_and_outcomes(p: ArrayLike, y: ArrayLike, labels: object = None) -> tuple[Floats, Floats]:
    """A non-empty list of forecasts and the outcome of each. Any labels for them must be in the same order."""
    in_step(p, y, labels)
    forecasts, happened = np.atleast_1d(probabilities(p)), np.atleast_1d(outcomes(y))
    # In single precision 0.7 is a little less, and would fall in the bin below.
    if hasattr(p, "dtype") and np.asarray(p).dtype == np.float32:
        written = forecasts.round(6)
        forecasts = np.where(written.astype(np.float32) == forecasts, written, forecasts)
    matching(forecasts, happened, "Forecasts and outcomes")
    if forecasts.ndim > 1 or not forecasts.size:
        raise InputError(f"Forecasts must be a flat list of at least one; got shape {forecasts.shape}.")
    return forecasts, happened


def number(value: float, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    if not (isinstance(value, Real) and math.isfinite(value) and low <= value <= high):
        raise InputError(f"{name} must be a finite number{_bounds(low, high)}; got {value!r}.")
    return float(value)


def count(value: int, name: str, low: int = 1, high: float = math.inf) -> int:
    if isinstance(value, bool) or not (isinstance(value, Integral) and low <= value <= high):
        raise InputError(f"{name} must be a whole number{_bounds(low, high)}; got {value!r}.")
    return int(value)


def one_of(value: str, name: str, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise InputError(f"{name} must be one of {', '.join(options)}; got {value!r}.")
    return value


def instance(value: Kind, name: str, kind: type[Kind]) -> Kind:
    if not isinstance(value, kind):
        raise InputError(f"{name} must be a {kind.__name__}; got {type(value).__name__}.")
    return value


def several(values: Iterable[Kind], name: str) -> list[Kind]:
    if not (np.iterable(values) and (listed := list(values))):
        raise InputError(f"{name} must be a list of at least one; got {values!r}.")
    return listed


def generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(count(seed, "seed", low=0))


def _bounds(low: float, high: float) -> str:
    if math.isfinite(high):
        return f" from {low:,} to {high:,}"
    return f" of at least {low:,}" if math.isfinite(low) else ""
