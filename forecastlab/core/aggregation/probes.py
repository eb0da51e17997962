"""What the methods do with one crowd: their working, and how they answer a change to it."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from forecastlab.core import checks
from forecastlab.core.aggregation.formulas import Crowd
from forecastlab.core.aggregation.methods import AGGREGATORS, TRIM, aggregate, checked_quantile, checked_trim
from forecastlab.core.checks import Floats

SWEEP = np.linspace(0, 1, 101)
MOST_AT_ONCE = 1_000_000
"""About the most forecasts that a sweep holds."""
CONSISTENT = 1e-9
EXAMPLE_CROWDS = {
    "An outlier": (2, 60, 65, 68, 70, 72, 75, 80, 85, 90),
    "Two camps": (10, 12, 15, 20, 70, 75, 78, 80, 85, 88),
    "Some certain": (0, 0, 0, 0, 0, 0, 0, 70, 80, 90),
    "One certain": (0, 90, 90, 90),
    "All agree": (70,) * 10,
}
"""Crowds on which the methods part ways, in percent."""


def show_working(x: ArrayLike, method: str, p: float = TRIM, q: float | None = None) -> pd.DataFrame:
    """What a method does with each forecast of one crowd.

    Parameters
    ----------
    x : array_like
        One crowd's forecasts, from 0 to 1. NaN or None is a skip.
    method : str
        A key of `AGGREGATORS`, such as "median" or "neyman".
    p : float, default 0.1
        The share that the trimming methods drop, from 0 to 0.5.
    q : float, optional
        From 0 to 1: replace 0s and 1s by aggutils' rule, which uses 0.05. See `replace_certainties`.

    Returns
    -------
    DataFrame
        A row a forecast, lowest first: the `forecast`, the value `used` for it once 0s and 1s are replaced, and whether
        it is `kept`.

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.show_working([0.9, 0.1, 0.5], "trimmed_mean", p=0.3)
       forecast  used   kept
    0       0.1   0.1  False
    1       0.5   0.5   True
    2       0.9   0.9  False
    """
    crowd = np.sort(_one_crowd(x))
    working = AGGREGATORS[checks.one_of(method, "method", AGGREGATORS)].formula(
        Crowd(crowd, checked_trim(p), checked_quantile(q))
    )
    kept = np.zeros(len(crowd), dtype=bool)
    kept[working.start : working.stop] = True
    return pd.DataFrame({"forecast": crowd, "used": working.used, "kept": kept})


def sweep_member(x: ArrayLike, member: int, p: float = TRIM, q: float | None = None) -> pd.DataFrame:
    """Every aggregate as one member's forecast moves from 0 to 1, and the others stay put.

    Parameters
    ----------
    x : array_like
        One crowd's forecasts, from 0 to 1. NaN or None is a skip.
    member : int
        The position in x of the one who moves, from 0.
    p : float, default 0.1
        The share that the trimming methods drop, from 0 to 0.5.
    q : float, optional
        From 0 to 1: replace 0s and 1s by aggutils' rule, which uses 0.05. See `replace_certainties`.

    Returns
    -------
    DataFrame
        A row for each `forecast` of theirs, 0, 0.01, …, 1, and a column a method.

    Examples
    --------
    >>> import forecastlab as fl
    >>> sweep = fl.sweep_member([0.6, 0.7, 0.8], member=0)
    >>> sweep.loc[0, ["mean", "median", "neyman"]].round(2).to_dict()
    {'mean': 0.5, 'median': 0.7, 'neyman': 0.1}
    """
    _one_crowd(x)
    crowd = checks.numbers(x, "Forecasts").ravel()  # with its skips, which count among the members
    member, parts = checks.count(member, "member", 0, len(crowd) - 1), []
    for said in np.array_split(SWEEP, min(SWEEP.size * crowd.size // MOST_AT_ONCE + 1, SWEEP.size)):
        crowds = np.tile(crowd, (said.size, 1))
        crowds[:, member] = said
        parts.append(pd.DataFrame(aggregate(crowds, p, q), index=pd.Index(said, name="forecast")))
    return pd.concat(parts)


def swap_yes_and_no(x: ArrayLike, p: float = TRIM, q: float | None = None) -> pd.DataFrame:
    """Whether each method's chances of yes and of no, from the same views, sum to 1.

    Parameters
    ----------
    x : array_like
        One crowd's forecasts, from 0 to 1. NaN or None is a skip.
    p : float, default 0.1
        The share that the trimming methods drop, from 0 to 0.5.
    q : float, optional
        From 0 to 1: replace 0s and 1s by aggutils' rule, which uses 0.05. See `replace_certainties`.

    Returns
    -------
    DataFrame
        A row a method: its aggregate of x (`yes`) and of 1 − x (`no`), their `total`, and whether that is 1
        (`consistent`).

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.swap_yes_and_no([0.1, 0.9]).query("not consistent")["total"].round(2).to_dict()
    {'geo_mean': 0.6}
    """
    crowd = _one_crowd(x)
    sides = pd.DataFrame({"yes": aggregate(crowd, p, q), "no": aggregate(1 - crowd, p, q)})
    total = sides["yes"] + sides["no"]
    return sides.assign(total=total, consistent=(total - 1).abs() < CONSISTENT)


def _one_crowd(x: ArrayLike) -> Floats:
    forecasts = checks.probabilities(x, allow_missing=True)
    crowd = forecasts[~np.isnan(forecasts)]
    if forecasts.ndim > 1 or not crowd.size:
        raise checks.InputError(f"A crowd is a flat list with at least one forecast; got shape {forecasts.shape}.")
    return crowd
