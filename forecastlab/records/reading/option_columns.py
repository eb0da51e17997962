"""A column for each option: found as neighbouring columns that sum to 1, of which the outcome names one."""

from collections.abc import Sequence

import numpy as np

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import places_within
from forecastlab.core.options import SUM_TOLERANCE, sums_to_one
from forecastlab.records.corrections import AmbiguityError
from forecastlab.records.reading import forecast_columns, vocabulary
from forecastlab.records.reading.option_names import labels_of, options_named
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.vocabulary import hints_at

MOST_MARGIN = 0.5
"""How far past 1 the chances that a bookmaker's odds imply may sum."""
_USUAL_MARGIN = 0.25
_MOST_TRIED, _MOST_ROWS, _MOST_RUNS = 40, 200, 2000


def find(roles: Roles) -> bool:
    """Whether the sheet has such columns. If so, they and their outcome get their roles."""
    said, understood = roles.of("option_columns"), roles.understood
    otherwise = understood.probability or understood.option or understood.forecast_columns
    if not said and (otherwise or not roles.is_open("option_columns") or understood.layout == "forecaster-columns"):
        return False
    sets = sets_in(roles, said) if said else _sets_that_sum_to_one(roles)
    outcomes = roles.free if roles.is_open("outcome") else roles.of("outcome")
    outcomes = [name for name in outcomes if roles.profile.is_label(name)][:_MOST_TRIED]
    for names in sets[:_MOST_TRIED]:
        naming = [name for name in outcomes if name not in names and _names_an_option(roles, name, names)]
        one_hot = _one_hot(roles, names) if len(names) > 2 or said else []
        if naming or one_hot or said or _are_plainly_options(roles, names):
            alike = [each for each in sets if labels_of(each) == labels_of(names)]
            _take(roles, sets if said else sorted(alike, key=lambda each: roles.profile.index[each[0]]))
            _take_outcome(roles, naming, one_hot)
            return True
    return False


def are_in_sight(roles: Roles) -> bool:
    return any(_are_plainly_options(roles, names) for names in _sets_that_sum_to_one(roles))


def sets_in(roles: Roles, names: list[str]) -> list[list[str]]:
    """Columns known to be options, split into one set for each forecaster."""
    for size in (size for size in range(2, min(len(names) // 2, _MOST_TRIED) + 1) if len(names) % size == 0):
        sets = [names[start : start + size] for start in range(0, len(names), size)]
        if len({tuple(labels_of(each)) for each in sets}) == 1:
            return sets
    return [names]


def are_odds(roles: Roles, names: list[str]) -> bool:
    """Whether the set's numbers come nearer to a whole chance as decimal odds than as percentages."""
    numbers = np.nan_to_num([roles.profile.numbers(name) for name in names])
    numbers = numbers[:, (numbers >= 1).all(axis=0)]
    as_odds, as_percent = (1 / numbers).sum(axis=0), numbers.sum(axis=0) / 100
    return bool(numbers.size and abs(np.median(as_odds) - 1) < abs(np.median(as_percent) - 1))


def teams_of(roles: Roles, names: Sequence[str]) -> dict[int, str]:
    """For options such as home, the column that says who that is in each row."""
    text = [name for name in roles.sheet.names if roles.profile.is_text(name) and name != roles.one("outcome")]
    teams = {place: forecast_columns.sharing_a_stem(text, label) for place, label in enumerate(labels_of(names))}
    return {place: team for place, team in teams.items() if team}


def _sets_that_sum_to_one(roles: Roles) -> list[list[str]]:
    """Runs of neighbouring columns that sum to 1 in most rows: as fractions, as percentages or as odds.

    They may overlap. The closest to 1 come first, and of those the longest.
    """
    names = [name for name in roles.free if roles.profile.is_number(name) and not roles.profile.is_verdict(name)]
    if len(names) < 2:
        return []
    values = np.array([roles.profile.numbers(name)[:_MOST_ROWS] for name in names])
    filled = ~np.isnan(values)
    # A value that a reading cannot have counts as 9, which no run survives.
    readings = [np.where(values >= 0, values / unit, 9).clip(max=9) * filled for unit in (1, 100)]
    readings.append(np.where(values > 1, 1 / np.maximum(values, 1), 9) * filled)
    totals = [np.vstack([np.zeros(values.shape[1]), np.cumsum(each, axis=0)]) for each in readings]
    counts = np.maximum(filled.sum(axis=1), 1)
    typical = [np.append(0, np.cumsum(each.clip(max=1).sum(axis=1) / counts)) for each in readings]
    starts = np.flatnonzero(filled[:-1].any(axis=1))
    best: dict[int, tuple[float, float, int]] = {}
    for total, mean, is_odds in zip(totals, typical, (False, False, True), strict=True):
        start, stop = _likely_runs(mean, starts if total is totals[0] or (values > 1).any() else starts[:0])
        for first, last, share, closeness in zip(start, stop, *_fit(total, start, stop, filled, is_odds), strict=True):
            if share > 0.6 and (values[first:last] != values[first]).any():
                best[first] = max(best.get(first, (0, 0, 0)), (share, closeness, -last if is_odds else last))
    ranked = sorted(best.items(), key=lambda run: (-run[1][0], -round(run[1][1], 3), run[0] - abs(run[1][2]), run[0]))
    return [names[first : abs(last)] for first, (*_, last) in ranked]


def _likely_runs(typical_total: Floats, starts: Ints) -> tuple[Ints, Ints]:
    """Where runs start and stop whose columns' typical values come to about 1."""
    low, high = (np.searchsorted(typical_total, typical_total[starts] + reach) for reach in (0.75, 1 + _USUAL_MARGIN))
    low = np.maximum(low, starts + 2)
    stops = (np.minimum(high + 1, len(typical_total)) - low).clip(0)
    start, stop = np.repeat(starts, stops), np.repeat(low, stops) + places_within(stops)
    nearest = np.argsort(abs(typical_total[stop] - typical_total[start] - 1), kind="stable")[:_MOST_RUNS]
    return start[nearest], stop[nearest]


def _fit(total: Floats, start: Ints, stop: Ints, filled: Mask, is_odds: bool) -> tuple[Floats, Floats]:
    """For each run, the share of rows that come to a whole chance, and how closely they do: more is better in both."""
    totals, rows = total[stop] - total[start], filled[start]
    whole = (totals > 1 - SUM_TOLERANCE / 2) & (totals < 1 + _USUAL_MARGIN) if is_odds else sums_to_one(totals)
    miss = np.full(totals.shape, 0.06) if is_odds else abs(totals - 1).clip(max=SUM_TOLERANCE)
    return whole.mean(axis=1, where=rows).round(1), -miss.mean(axis=1, where=rows).round(6)


def _names_an_option(roles: Roles, outcome: str, names: list[str]) -> bool:
    profile = roles.profile
    values = [value for value in profile.distinct(outcome) if value.lower() not in vocabulary.UNRESOLVED]
    if not values or (profile.is_verdict(outcome) and len(names) == 2):
        return False
    is_hinted = hints_at("outcome", outcome) or outcome == roles.one("outcome")
    if len(values) < 2 and not is_hinted:
        return False
    by_place = profile.is_number(outcome) and not all(label.isdecimal() for label in labels_of(names))
    if np.mean(np.array(options_named(values, names)) >= 0) > 0.7 and (is_hinted or not by_place):
        return not (by_place and profile.is_verdict(outcome)) or _are_plainly_options(roles, names)
    own = profile.labels(outcome)
    teams = [profile.labels(team) == own for team in teams_of(roles, names).values() if team != outcome]
    return is_hinted and bool(teams) and np.any(teams, axis=0)[own >= 0].mean() > 0.5


def _one_hot(roles: Roles, names: list[str]) -> list[str]:
    verdicts = [name for name in roles.free if roles.profile.is_verdict(name)][: 4 * len(names)]
    own = [next((each for each in verdicts if each.startswith(name)), None) for name in names]
    if not all(own):
        own = [forecast_columns.sharing_a_stem(verdicts, label) for label in labels_of(names)]
    return [name for name in own if name] if all(own) and len(set(own)) == len(names) else []


def _are_plainly_options(roles: Roles, names: list[str]) -> bool:
    """Whatever the outcome: most of the sheet's forecasts, with sums too close to 1 for chance."""
    totals = np.sum([roles.profile.numbers(name) for name in names], axis=0)
    totals = totals[~np.isnan(totals)]
    if len(names) < 3 or len(roles.profile.distinct(names[0])) < 3 or not totals.size:
        return False
    exact = max((abs(totals / unit - 1) < 0.021).mean() for unit in (1, 100)) >= 0.75
    are_most = 2 * len(names) > len(forecast_columns.candidates(roles))
    return are_most and (exact or (are_odds(roles, names) and totals.size >= 5))


def _take(roles: Roles, sets: list[list[str]]) -> None:
    if len(sets) > 1 and roles.of("forecaster"):
        shown = roles.profile.all_shown([names[0] for names in sets])
        question = f"Several sets of columns give each option a chance, from {shown}. Which is to be scored?"
        raise AmbiguityError(question, "option_columns", [tuple(names) for names in sets])
    roles.assign("option_columns", *(name for names in sets for name in names))
    roles.settle(layout="long")


def _take_outcome(roles: Roles, naming: list[str], one_hot: list[str]) -> None:
    profile, names = roles.profile, sets_in(roles, roles.of("option_columns"))[0]
    favourite = np.nan_to_num([profile.numbers(name) for name in names]).argmax(axis=0)
    for wanted in (
        lambda name: not hints_at("picked", name),
        lambda name: roles.has_usual_name("outcome", name),
        lambda name: hints_at("outcome", name),
        lambda name: not _tell_the_same(favourite, profile.labels(name)),  # a model's own pick
    ):
        naming = [*filter(wanted, naming)] or naming
    if naming and not (one_hot and hints_at("picked", naming[0])):
        different = [name for name in naming if not _tell_the_same(profile.labels(name), profile.labels(naming[0]))]
        if different or (hints_at("picked", naming[0]) and roles.is_open("outcome")):
            raise roles.which("outcome", [*naming, ""], "Which column says what happened (the outcome)")
        roles.assign("outcome", naming[0])
    elif one_hot:
        roles.option_outcomes = one_hot
    elif roles.is_open("outcome") and (named := roles.named("outcome")):
        roles.assign("outcome", named[0])


def _tell_the_same(one: np.ndarray, other: np.ndarray) -> bool:
    pairs = np.unique(np.stack([one, other]), axis=1)
    return np.unique(pairs[0]).size == pairs.shape[1] == np.unique(pairs[1]).size
