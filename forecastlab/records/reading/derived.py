"""Columns that follow from others: a complement, a rounded class, an error, or the others' mean."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.vocabulary import hints_at, words_in

MOST_COMPARED, MOST_ROWS = 60, 300
FEWEST_TO_SUSPECT, FEWEST_TO_BE_SURE = 3, 5
"""On fewer rows, two people's forecasts can be related by chance."""
_MOST_LOOKED_AT_AGAIN = 16
OPPOSITE, SCORE = "the opposite of", "a score of"
_FROM_ONE: dict[str, Callable[[Floats, Floats], list[Floats]]] = {
    OPPOSITE: lambda p, y: [1 - p],
    SCORE: lambda p, y: [
        *((p - y) ** 2, 2 * (p - y) ** 2, 1 - (p - y) ** 2, abs(p - y), 1 - abs(p - y)),
        *(p - y, y - p, -np.log(abs(1 - y - p)), -np.log2(abs(1 - y - p))),
    ],
    "worked out from": lambda p, y: [np.fmax(p, 1 - p), abs(2 * p - 1), abs(p - 0.5), p * (1 - p), 1 / p, p / (1 - p)],
}
_FROM_THE_OTHERS: dict[str, Callable[..., Any]] = {
    "mean": np.nanmean,
    "median": np.nanmedian,
    "sum": np.nansum,
    "lowest": np.nanmin,
    "highest": np.nanmax,
    "spread": np.nanstd,
    "sample spread": lambda values, axis: np.nanstd(values, axis=axis, ddof=1),
    "range": lambda values, axis: np.nanmax(values, axis=axis) - np.nanmin(values, axis=axis),
}


def leave_out_derived(roles: Roles, in_order: list[str]) -> dict[str, str]:
    """Leave out those that surely follow from a column earlier in the list. Gives the doubtful ones, with why."""
    doubts: dict[str, str] = {}
    kept: list[str] = []
    for name in in_order:
        how, source, rows = next(_relations(roles, name, kept), ("", "", 0))
        hinted = any(hints_at(kind, name) for kind in ("not a forecast", "probability", "forecast", "picked", "no"))
        hinted |= bool(source) and f" {words_in(source)} " in f" {words_in(name)} "
        # Among several people, one may well say only 0 and 1, and side with another throughout.
        is_telling = how in (SCORE, "worked out from") or (how == "a rounding of" and len(in_order) == 2)
        if name in roles.of("forecast_columns") or rows < (2 if hinted else FEWEST_TO_SUSPECT):
            kept.append(name)
        elif hinted or (rows >= FEWEST_TO_BE_SURE and is_telling):
            roles.left_out[name] = f"{how} “{source}”"
        else:
            doubts[name] = f"is {how} “{source}”"
    # Where yes is rare, an error follows the outcome better than a poor forecast does, and so comes earlier.
    for place, name in enumerate(kept if len(kept) <= _MOST_LOOKED_AT_AGAIN else ()):
        for how, source, rows in _relations(roles, name, kept[place + 1 :]):
            if how == SCORE and rows >= FEWEST_TO_BE_SURE and name not in roles.of("forecast_columns"):
                roles.left_out[name] = f"{how} “{source}”"
    return doubts


def find_summaries(roles: Roles, names: list[str]) -> None:
    """A mean or a median of the other columns is a benchmark. Their sum, spread and so on are left out."""
    profile = roles.profile
    plain = [name for name in names if not (hints_at("average", name) or hints_at("not a forecast", name))]
    suspects = names if len(names) <= MOST_COMPARED else [names[0], *names[-3:]]
    for name in reversed(suspects):
        known = {name, *roles.averages, *roles.left_out}
        others = [other for other in (plain if len(plain) > 1 else names) if other not in known]
        if len(others) < 2:
            continue
        own = profile.numbers(name)[:MOST_ROWS]
        theirs = np.array([profile.numbers(other)[:MOST_ROWS] for other in others])
        rows = ~np.isnan(own) & ((~np.isnan(theirs)).sum(axis=0) > 1)
        own, theirs = own[rows], theirs[:, rows]
        at_an_end = name in (names[0], names[-1]) or len(others) > 2
        enough = 2 if name not in plain else FEWEST_TO_BE_SURE - 1 if at_an_end else np.inf
        slack = _last_place(own) / 2 + 1e-6
        if np.unique(own).size < enough or (abs(theirs - own) <= slack).all(axis=1).any():
            continue
        for summary, function in _FROM_THE_OTHERS.items():
            if np.allclose(own, function(theirs, axis=0), 0, slack):
                if summary in ("mean", "median"):
                    roles.averages.append(name)
                elif name not in roles.of("forecast_columns"):
                    roles.left_out[name] = f"the {summary} of the others"
                break


def is_the_others_average(history: pd.DataFrame, name: str) -> bool:
    """Whether a forecaster such as "Class mean" is that, to the nearest percent. "Above Average" may be a team."""
    by_question, is_own = history.set_index("question")["probability"], (history["forecaster"] == name).to_numpy()
    averages = by_question[~is_own].groupby(level=0, observed=True).agg(["mean", "median"])
    misses = averages.sub(by_question[is_own].groupby(level=0, observed=True).last(), axis=0).abs()
    return bool((misses.max() < 0.0051).any())


def has_an_opposite(roles: Roles, name: str) -> bool:
    profile = roles.profile
    totals = profile.number[:, :MOST_ROWS] + profile.numbers(name)[:MOST_ROWS]
    whole = np.isclose(totals, 100 if profile.is_large(name) else 1, rtol=0.011)
    return bool((whole.mean(axis=1) > 0.5).any())


def follows_a_threshold(classes: Floats, chances: Floats) -> bool:
    """Whether yes is given just where the chance is high, as a classifier's label is."""
    high, low = chances[classes == 1], chances[classes == 0]
    high, low = high[~np.isnan(high)], low[~np.isnan(low)]
    return bool(high.size and low.size and low.max() <= high.min() and low.min() < 0.5)


def tracks(values: Floats, target: Floats, strictness: float = 2) -> bool:
    """Whether they rise and fall together by more than this many standard errors."""
    both = ~np.isnan(values + target)
    if both.sum() < FEWEST_TO_SUSPECT or not (np.ptp(values[both]) and np.ptp(target[both])):
        return False
    standard_error = max(both.sum(), FEWEST_TO_BE_SURE) ** -0.5  # or no correlation on four rows could pass
    return bool(np.corrcoef(values[both], target[both])[0, 1] > strictness * standard_error)


def _relations(roles: Roles, name: str, sources: list[str]) -> Iterator[tuple[str, str, int]]:
    """How the column follows from a source, the source, and on how many rows that shows."""
    profile = roles.profile
    own, y = profile.numbers(name)[:MOST_ROWS], profile.outcomes(roles.one("outcome"))[:MOST_ROWS]
    unit = 100 if profile.is_large(name) and not profile.is_small(name) else 1
    rounding = min(_last_place(own / unit), 0.01) / 2
    for source in sources:
        p = profile.chances(source)[:MOST_ROWS]
        if profile.is_verdict(name) and not (profile.is_large(name) or profile.is_verdict(source)):
            classes = profile.outcomes(name)[:MOST_ROWS]
            if follows_a_threshold(classes, p) or _rows_alike(classes, (abs(p - y) < 0.5) + 0 * y, 0):
                yield "a rounding of", source, int((~np.isnan(classes + p)).sum())
        elif profile.is_large(name) != profile.is_large(source) and (rows := _rows_alike(own / unit, p, 0.0051)):
            yield "the same as", source, rows
        with np.errstate(all="ignore"):
            for how, formulas in _FROM_ONE.items():
                for expected in formulas(p, y):
                    slack = rounding + 0.0011 * np.maximum(expected, 1) ** 2
                    if (rows := _rows_alike(own / unit, expected, slack)) and (abs(expected - p) > 0.02).sum() > 1:
                        yield how, source, rows


def _rows_alike(values: Floats, expected: Floats, slack: Floats | float) -> int:
    """How many rows there are to compare, if all agree. Rows that only repeat another show nothing more."""
    both = ~np.isnan(values) & np.isfinite(expected)
    return np.unique(values[both]).size if (abs(values - expected) <= slack)[both].all() else 0


def _last_place(values: Floats) -> float:
    """The size of the last digit that the values are written to."""
    known = values[~np.isnan(values)]
    return next((10.0**-places for places in range(6) if np.allclose(known, known.round(places), 0, 1e-9)), 1e-6)
