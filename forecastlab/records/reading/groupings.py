"""How a sheet's rows fall into groups by the values of some of its columns."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecastlab.core.checks import Ints
from forecastlab.records.reading import cells, forecast_columns
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.vocabulary import hints_at

MOST_LABELS = 10
_STRAYS = 0.05
"""The share of rows that may repeat a key, as a slip, without its ceasing to be one."""


def label_columns(roles: Roles, *, dates: bool = True) -> list[str]:
    """The free columns that could tell rows apart. Small whole numbers could be forecasts, unless others are."""
    profile, numeric = roles.profile, set(forecast_columns.candidates(roles))
    forecasts_known = bool(roles.one("probability") or roles.of("option_columns"))
    forecasts_known |= any(hints_at("probability", name) or not profile.is_whole(name) for name in numeric)

    def fits(name: str) -> bool:
        if not profile.is_label(name) or profile.is_verdict(name) or (profile.is_date(name) and not dates):
            return False
        says_forecast = hints_at("probability", name) or hints_at("forecast", name)
        return name not in numeric or hints_at("id", name) or (forecasts_known and not says_forecast)

    names = [name for name in roles.free if fits(name) and name not in roles.score_columns]
    return sorted(names, key=lambda name: (not hints_at("id", name), not profile.is_text(name)))[:MOST_LABELS]


def date_columns(roles: Roles) -> list[str]:
    return [*roles.of("time"), *(name for name in roles.free if roles.profile.is_date(name))][:MOST_LABELS]


def groups(roles: Roles, names: Sequence[str]) -> Ints:
    """The group of each row that counts."""
    counted = roles.rows.counted
    if not names:
        return np.zeros(counted.sum(), np.intp)
    return cells.combinations([roles.sheet[name] for name in names])[counted]


def sampled_groups(roles: Roles, names: Sequence[str]) -> Ints:
    """The same for the profile's rows alone, to rule a key out cheaply."""
    codes = np.zeros(roles.profile.positions.size, np.intp)
    for name in names:
        codes = pd.factorize(codes * (roles.profile.values.size + 1) + roles.profile.labels(name))[0]
    return codes


def count_groups(roles: Roles, names: Sequence[str]) -> int:
    return int(np.count_nonzero(np.bincount(groups(roles, names))))


def repeats(roles: Roles, names: Sequence[str]) -> bool:
    return count_groups(roles, names) < roles.rows.counted.sum()


def is_key(roles: Roles, names: Sequence[str]) -> bool:
    return count_groups(roles, names) > (1 - _STRAYS) * roles.rows.counted.sum()


def splits(roles: Roles, names: Sequence[str], by: Sequence[str]) -> bool:
    """Whether rows that are alike in the first columns differ in the second."""
    return count_groups(roles, [*names, *by]) > count_groups(roles, names)


def varies_in_a_question(roles: Roles, name: str) -> bool:
    """Whether the rows of one question differ in it, empty cells aside."""
    profile, questions = roles.profile, [each for each in roles.of("question") if each != name]
    if not questions:
        return False
    filled = profile.labels(name) >= 0
    if not one_value_each(sampled_groups(roles, questions)[filled], profile.labels(name)[filled]):
        return True
    if profile.positions.size == len(roles.sheet.rows):
        return False
    filled, question = ~roles.sheet[name].empty(), cells.combinations([roles.sheet[each] for each in questions])
    return not one_value_each(question[filled], roles.sheet[name].coded.codes[filled])


def one_value_each(group: Ints, value: np.ndarray) -> bool:
    of_group = np.zeros(group.max(initial=0) + 1, value.dtype)
    of_group[group] = value
    return bool((of_group[group] == value).all())
