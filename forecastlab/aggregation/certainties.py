"""What stands in for a forecast of exactly 0 or 1, which has no log odds."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from forecastlab import checks
from forecastlab.aggregation.layout import Crowds, checked_crowds
from forecastlab.checks import Floats, Ints
from forecastlab.scores import NEAR_CERTAIN

AGGUTILS_QUANTILE = 0.05


def replace_certainties(x: ArrayLike, q: float | None = None) -> Floats:
    """The forecasts in their own order, with each exact 0 and 1 replaced (aggutils' `preprocess`).

    By default a 0 becomes 0.001, or the crowd's smallest positive forecast if that is smaller, and a 1 likewise.
    With `q`, aggutils' rule: each 1 becomes the 1 − q quantile of the other values, then each 0 the q quantile of
    those above 0. A crowd with nothing between 0 and 1 has no such quantile, and gets the default rule.

    >>> replace_certainties([0.4, 0, 0.8, 1]).tolist()
    [0.4, 0.001, 0.8, 0.999]
    >>> replace_certainties([0.4, 0, 0.8], q=0.05).round(2).tolist()
    [0.4, 0.42, 0.8]
    """
    forecasts, q = checked_crowds(x), checked_quantile(q)
    rows = np.atleast_2d(forecasts)
    replaced = rows.copy()
    for places, block in Crowds.from_rows(rows).blocks:
        replaced[places] = _replace(rows[places], *_stand_ins(block, q))
    return replaced.reshape(forecasts.shape)


def checked_quantile(q: float | None) -> float | None:
    return None if q is None else checks.number(q, "The quantile q", 0, 1)


def without_certainties(crowd: Floats, q: float | None) -> Floats:
    """The same replacement for crowds that are checked, and sorted along the last axis."""
    if crowd[..., 0].all() and (crowd[..., -1] < 1).all():
        return crowd
    return _replace(crowd, *_stand_ins(crowd, q))


def _replace(forecasts: Floats, for_zero: Floats, for_one: Floats) -> Floats:
    return np.where(forecasts == 0, for_zero, np.where(forecasts == 1, for_one, forecasts))


def _stand_ins(crowd: Floats, q: float | None) -> tuple[Floats, Floats]:
    """What each crowd's 0s and 1s become."""
    zeros, below_one = _count(crowd == 0), _count(crowd < 1)
    has_doubter = zeros < below_one
    for_zero = np.where(has_doubter, np.minimum(_at(crowd, zeros), NEAR_CERTAIN), NEAR_CERTAIN)
    for_one = np.where(has_doubter, np.maximum(_at(crowd, below_one - 1), 1 - NEAR_CERTAIN), 1 - NEAR_CERTAIN)
    if q is None:
        return for_zero, for_one
    high = _quantile(crowd, 0, below_one, 1 - q)
    lowered = np.sort(np.where(crowd == 1, high, crowd))
    low = _quantile(lowered, _count(lowered == 0), crowd.shape[-1], q)
    # Among many 0s the high quantile is itself 0, so the 1s are replaced a second time.
    return np.where(has_doubter, low, for_zero), np.where(has_doubter, np.where(high == 0, low, high), for_one)


def _quantile(crowd: Floats, start: Ints | int, stop: Ints | int, q: float) -> Floats:
    """The q quantile of each crowd's values from start to stop, by linear interpolation."""
    whole, part = np.divmod(start + q * (np.asarray(stop) - start - 1), 1)
    below, above = _at(crowd, whole.astype(np.intp)), _at(crowd, whole.astype(np.intp) + 1)
    return below + part * (above - below)


def _count(holds: NDArray[np.bool_]) -> Ints:
    return holds.sum(axis=-1, keepdims=True)


def _at(crowd: Floats, place: Ints) -> Floats:
    return np.take_along_axis(crowd, place.clip(0, crowd.shape[-1] - 1), axis=-1)
