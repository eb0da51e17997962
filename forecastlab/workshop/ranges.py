"""90% ranges: whether they held the truth, and their score.

`ranges` is always a table with the columns forecaster, question, low, high and truth.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from forecastlab.core.calibration.verdict import RunningVerdict, running_verdict
from forecastlab.core.checks import Floats, InputError
from forecastlab.core.scores import interval_score

LEVEL = 0.9
LARGEST = 1e15
NEAR_ZERO = 0.01
"""Doublings are counted from about here, so that zero and negative numbers have a place on the scale."""


class Hits(NamedTuple):
    ranges: int
    held: int
    points: float
    """The mean of `range_points`."""
    below: int
    above: int
    """How many truths lay under their range, and how many over it."""


class HitsChange(NamedTuple):
    """Two rounds, over the people who played both."""

    people: int
    before: Hits
    after: Hits
    shift: float
    """The mean rise in a person's share of hits."""
    p_value: float
    """Of a shift so far either way. It holds only if each person had their own questions."""


def amount(value: float, unit: str = "") -> str:
    """
    >>> amount(5570.0, "km"), amount(2_500_000), amount(2_598_960), amount(-0.25)
    ('5,570 km', '2.5 million', '2,598,960', '-0.25')
    """
    for word, size in (("trillion", 1e12), ("billion", 1e9), ("million", 1e6)):
        if abs(value) >= size and value == float(f"{value:.3g}"):
            return f"{value / size:,g} {word} {unit}".strip()
    return f"{value:,.15g} {unit}".strip()


def checked_range(answer: Any) -> tuple[float, float]:
    """A low and a high, as a browser sent them."""
    is_pair = isinstance(answer, list | tuple) and len(answer) == 2
    if not (is_pair and all(type(end) in (int, float) and abs(end) <= LARGEST for end in answer)):
        raise InputError(f"A range is two numbers, a low and a high, of at most {amount(LARGEST)}.")
    if answer[0] > answer[1]:
        raise InputError(f"Your low, {amount(answer[0])}, is above your high, {amount(answer[1])}.")
    return float(answer[0]), float(answer[1])


def doublings(values: ArrayLike) -> Floats:
    """One scale for every unit: twice as much is 1 more. As it only ever rises, scores on it stay proper."""
    return np.arcsinh(np.asarray(values, float) / NEAR_ZERO) / math.log(2)


def range_points(low: ArrayLike, high: ArrayLike, truth: ArrayLike) -> Floats:
    """A point for each doubling from low to high, and 20 for each by which the truth lies outside.

    >>> range_points(10, 40, [20, 80]).round(3).tolist()
    [2.0, 22.0]
    """
    return interval_score(doublings(low), doublings(high), doublings(truth), LEVEL)


def held(ranges: pd.DataFrame) -> pd.Series:
    return ranges["truth"].between(ranges["low"], ranges["high"])


def hits(ranges: pd.DataFrame) -> Hits:
    low, high, truth = ranges[["low", "high", "truth"]].to_numpy(float).T
    below, above = int((truth < low).sum()), int((truth > high).sum())
    points = float(range_points(low, high, truth).mean())
    return Hits(truth.size, truth.size - below - above, points, below, above)


def range_verdict(is_held: ArrayLike) -> RunningVerdict:
    """On one person's ranges so far: each is a 90% forecast that it holds the truth."""
    return running_verdict(np.full(np.size(is_held), LEVEL), is_held)


def hits_change(before: pd.DataFrame, after: pd.DataFrame) -> HitsChange | None:
    """None if nobody played both. If nothing changed, each person's rise was as likely to be a fall."""
    first, second = (held(ranges).groupby(ranges["forecaster"].to_numpy()).mean() for ranges in (before, after))
    if (rises := (100 * (second - first)).dropna().round().astype(int)).empty:
        return None
    chances = np.ones(1)  # of each total of the rises, in points, were their signs tossed for
    for size in rises.abs():
        chances = (np.pad(chances, (0, 2 * size)) + np.pad(chances, (2 * size, 0))) / 2
    p_value = chances[np.abs(np.arange(chances.size) - chances.size // 2) >= abs(rises.sum())].sum()
    both = (hits(ranges[ranges["forecaster"].isin(rises.index)]) for ranges in (before, after))
    return HitsChange(rises.size, next(both), next(both), float(rises.mean() / 100), float(p_value))


def crowd_ranges(ranges: pd.DataFrame) -> pd.DataFrame:
    """For each question, the median of the lows and the median of the highs."""
    ends = ranges.groupby("question", sort=False)[["low", "high", "truth"]].median()
    return ends.reset_index().assign(forecaster="The crowd")
