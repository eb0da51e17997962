"""A row for each option, under any column names: found as rows that share one whole chance."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from forecastlab.core.codes import sums
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.reading.groupings import (
    count_groups,
    date_columns,
    groups,
    is_key,
    label_columns,
    one_value_each,
    sampled_groups,
    splits,
)
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.vocabulary import YES

FEWEST_SETS = 5
"""With fewer groups of rows that sum to 1, it could be chance."""
_SLACK = 0.051


def find(roles: Roles, probability: str | None) -> None:
    """The questions may turn out to be options themselves, of larger questions that other columns name."""
    questions, named = roles.of("question"), roles.of("option")
    settled = not roles.is_open("option") and (questions or not named)
    if not probability or settled or roles.one("side") or roles.understood.layout == "forecaster-columns":
        return
    labels = [name for name in label_columns(roles, dates=False) if name != probability]
    keys = [questions] if questions else []
    if not roles.corrections.question:
        parts = [*questions, *labels, *roles.of("group")]
        keys += [list(key) for size in (1, 2) for key in combinations(parts, size) if list(key) != questions]
    for key in keys:
        options = named or [name for name in (*questions, *labels) if name not in key]
        sets = _whole_chances(roles, probability, key) if options else 0
        if not (sets and (options := _naming_the_options(roles, key, options))):
            continue
        if sets < FEWEST_SETS and key != questions and not named:
            question = (
                f"For each {all_quoted(key)}, the values of {quoted(probability)} add up to 100%. If those rows are "
                "the options of one question, which column names them"
            )
            raise roles.which("option", [*options, ""], question)
        roles.assign("question", *(key if key == questions else _one_outcome_each(roles, key, options[0], labels)))
        roles.assign("option", options[0])
        return


def _one_outcome_each(roles: Roles, key: list[str], option: str, labels: list[str]) -> list[str]:
    """The key with any column that it takes to give an option one outcome, and without any that only says whose
    forecast it is: one under whose values the same options come again with the same outcomes."""
    if not (outcome := roles.of("outcome")):
        return key

    named = ~roles.sheet[option].empty()[roles.rows.counted]

    def is_enough(names: list[str]) -> bool:
        return one_value_each(groups(roles, [*names, option])[named], groups(roles, outcome)[named])

    if not is_enough(key):
        further = [name for name in (*labels, *date_columns(roles)) if name != option and is_enough([*key, name])]
        key = [*key, *sorted(further, key=lambda name: count_groups(roles, [name]))[:1]]
    for name in key:
        rest = [other for other in key if other != name]
        options_recur = count_groups(roles, [*rest, option]) < 0.7 * count_groups(roles, [*key, option])
        if rest and options_recur and is_enough(rest):
            return rest
    return key


def lists_options(roles: Roles, name: str, probability: str) -> bool:
    """Before it is known which other columns name the question and the forecaster."""
    others = [other for other in label_columns(roles, dates=False) if other != name]
    keys = [[*roles.of("question"), *more] for size in (0, 1, 2) for more in combinations(others, size)]
    return any(key and _whole_chances(roles, probability, key) and splits(roles, key, [name]) for key in keys)


def _forecast_key(roles: Roles, question: Sequence[str]) -> list[str]:
    return [*question, *roles.of("forecaster"), *date_columns(roles)]


def _whole_chances(roles: Roles, probability: str, question: Sequence[str]) -> int:
    """How many groups of rows with one question, author and time sum to 1, if most do."""
    profile, key = roles.profile, _forecast_key(roles, question)
    sampled = sampled_groups(roles, key)
    totals = sums(sampled, np.nan_to_num(profile.chances(probability)))
    if (totals[np.bincount(sampled) > 1] > 1 + _SLACK).sum() > 0.2 * (np.bincount(sampled) > 1).sum():
        return 0
    chances = np.nan_to_num(roles.sheet[probability].numbers[roles.rows.counted])
    forecast = groups(roles, key)
    sizes = np.bincount(forecast)
    whole = (abs(sums(forecast, chances) / (100 if profile.is_large(probability) else 1) - 1) < _SLACK) & (sizes > 1)
    return int(whole.sum()) if whole.sum() >= 0.8 * (sizes > 1).sum() and sizes[whole].sum() >= forecast.size / 2 else 0


def _naming_the_options(roles: Roles, question: Sequence[str], candidates: list[str]) -> list[str]:
    """Those that tell a forecast's rows apart, where just one of those rows happened."""
    profile, outcome, key = roles.profile, roles.one("outcome"), _forecast_key(roles, question)
    candidates = [name for name in candidates if is_key(roles, [*key, name])]
    candidates.sort(key=lambda name: -count_groups(roles, [*key, name]))
    if outcome and profile.is_verdict(outcome):
        yeses = sums(groups(roles, key), roles.sheet[outcome].among(YES)[roles.rows.counted])
        return candidates if (yeses > 1).mean() < 0.1 and (yeses == 1).mean() > 0.4 else []
    if outcome:
        return [name for name in candidates if np.isin(profile.labels(outcome), profile.labels(name)).mean() > 0.4]
    return candidates
