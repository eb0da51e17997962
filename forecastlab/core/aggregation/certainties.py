"""What stands in for a forecast of exactly 0 or 1, which has no log odds."""

import numpy as np
from numpy.typing import ArrayLike

from forecastlab.core import checks
from forecastlab.core.aggregation.layout import blocks_of_rows, checked_crowds
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.scores import NEAR_CERTAIN

AGGUTILS_QUANTILE = 0.05


def replace_certainties(x: ArrayLike, q: float | None = None) -> Floats:
    """The forecasts in their own order, with a stand-in for each exact 0 and 1, which has no log odds.

    Parameters
    ----------
    x : array_like
        One crowd's forecasts, from 0 to 1, or a matrix with a row a question. NaN or None is a skip.
    q : float, optional
        From 0 to 1: follow aggutils' rule, with this quantile, in place of ours.

    Returns
    -------
    ndarray
        Of the same shape, with skips left as NaN.

    Notes
    -----
    By our rule a 0 becomes 0.001, or the crowd's smallest positive forecast if that is smaller, and a 1 likewise.

    By that of aggutils' `preprocess`, each 1 becomes the 1 − q quantile of the other values, and then each 0 the q
    quantile of those above 0. That can reverse a crowd: nine 0s and one 0.9 all become 0.9. A crowd with nothing
    between 0 and 1 has no such quantile, and gets our rule.

    References
    ----------
    Hickman, M. and Jacobs, Z. (2024). aggutils: utilities for aggregating probabilistic forecasts. R package 2.0.0.
    https://github.com/forecastingresearch/aggutils

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.replace_certainties([0.4, 0, 0.8, 1]).tolist()
    [0.4, 0.001, 0.8, 0.999]
    >>> fl.replace_certainties([0.4, 0, 0.8], q=0.05).round(2).tolist()
    [0.4, 0.42, 0.8]
    """
    forecasts, q = checked_crowds(x), checked_quantile(q)
    rows = np.atleast_2d(forecasts)
    replaced = rows.copy()
    for places, block in blocks_of_rows(rows):
        replaced[places] = _replaced(rows[places], block, q)
    return replaced.reshape(forecasts.shape)


def checked_quantile(q: float | None) -> float | None:
    return None if q is None else checks.number(q, "The quantile q", 0, 1)


def without_certainties(crowd: Floats, q: float | None) -> Floats:
    """The same replacement for crowds that are checked, and sorted along the last axis."""
    certain = (crowd.T[0] == 0) | (crowd.T[-1] == 1)
    return _replaced(crowd, crowd, q) if np.count_nonzero(certain) else crowd


def _replaced(forecasts: Floats, crowd: Floats, q: float | None) -> Floats:
    """`crowd` holds the same forecasts, sorted and without their skips."""
    # Adding and subtracting the masks hides the 0s from the minimum, and the 1s from the maximum.
    zeros, ones = crowd == 0, crowd == 1
    for_zero = np.minimum.reduce(crowd + zeros, -1, keepdims=True, initial=NEAR_CERTAIN)
    for_one = np.maximum.reduce(crowd - ones, -1, keepdims=True, initial=1 - NEAR_CERTAIN)
    if q is None:
        return forecasts.clip(for_zero, for_one)
    below_one = (~ones).sum(-1, keepdims=True)
    high = _quantile(crowd, 0, below_one, 1 - q)
    lowered = np.sort(np.where(ones, high, crowd))
    low = _quantile(lowered, (lowered == 0).sum(-1, keepdims=True), crowd.shape[-1], q)
    has_doubter = zeros.sum(-1, keepdims=True) < below_one
    # Among many 0s the high quantile is itself 0, so the 1s are replaced a second time.
    for_zero, for_one = np.where(has_doubter, low, for_zero), np.where(has_doubter, np.where(high, high, low), for_one)
    return np.where(forecasts == 0, for_zero, np.where(forecasts == 1, for_one, forecasts))


def _quantile(crowd: Floats, start: Ints | int, stop: Ints | int, q: float) -> Floats:
    """The q quantile of each crowd's values from start to stop, by linear interpolation."""
    place = start + q * (np.asarray(stop) - start - 1)
    whole = place.astype(np.intp)
    below, above = (np.take_along_axis(crowd, (whole + step).clip(0, crowd.shape[-1] - 1), -1) for step in (0, 1))
    return below + (place - whole) * (above - below)
