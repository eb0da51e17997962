"""Who made each forecast, and which question and option it is about."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from forecastlab.records.reading import cells, forecast_columns, option_rows
from forecastlab.records.reading.groupings import (
    MOST_LABELS,
    count_groups,
    date_columns,
    groups,
    is_key,
    label_columns,
    one_value_each,
    repeats,
    sampled_groups,
    splits,
)
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.vocabulary import hints_at

BEYOND_CHANCE, SUSPICIOUS = 1e-3, 0.2
"""Chances that rows share their outcomes by luck: low enough to take them for one question, and to ask."""
_FEWEST_QUESTIONS, _MOST_TITLES = 5, 200_000
_WHICH_QUESTION = "Which column says what question a forecast is about"
Key = tuple[str, ...]


def by_name(roles: Roles) -> None:
    """A usual name, over values that can be labels; with any id that tells namesakes apart."""
    for role in ("question", "forecaster"):
        if roles.is_open(role) and roles.understood.layout != f"{role}-columns":
            names = [name for name in roles.named(role) if _says_who(roles, name)]
            names = [name for name in names if role == "question" or not _holds_forecasts(roles, name)]
            title = [roles.the_only(role, names, f"Which column is the {role}")] if names else []
            ids = [name for name in roles.named(f"{role} id") if _says_who(roles, name)]
            roles.assign(role, *[*title, *ids][:2])
    for role in ("group", "option", "question_text"):
        if roles.is_open(role) and (role != "question_text" or roles.of("question")):
            fitting = [name for name in roles.named(role) if roles.profile.is_label(name)]
            # "choice" is as often the side picked, which takes only one row.
            keys = [*roles.of("question"), *roles.of("forecaster")]
            roles.assign(role, *[name for name in fitting if roles.plain(name) != "choice" or repeats(roles, keys)][:1])


def in_a_form(roles: Roles) -> None:
    """The column in which nearly everyone wrote something short and different."""
    profile, known = roles.profile, roles.of("forecaster")
    if roles.corrections.forecaster or (known and roles.has_usual_name("forecaster", known[0])):
        return
    text = [name for name in roles.free if profile.is_text(name) and profile.share_distinct(name) > 0.4]
    text = [name for name in text if _says_who(roles, name) and not roles.plain(name).endswith(("score", "feedback"))]
    if hinted := [name for name in text if hints_at("forecaster", name)]:
        roles.assign("forecaster", hinted[0], *known[:1])
    elif not known:
        text = [name for name in text if profile.share_filled(name) > 0.8]
        short = [name for name in text if np.mean([len(value) for value in profile.distinct(name)]) < 30]
        if short:
            roles.assign("forecaster", roles.the_only("forecaster", short, "Which column says who made the forecasts"))


def by_outcomes_apart(roles: Roles, apart: list[Roles], keys: pd.Series) -> None:
    """The question is whatever the outcomes are listed by."""
    if not roles.is_open("question") or keys.empty:
        return None
    labels = label_columns(roles)
    for other in apart:
        shared = [name for name in labels if other.sheet.find(name)]
        if shared and not repeats(other, [other.sheet.require(name) for name in shared]):
            return roles.assign("question", *shared)
    found = {name: cells.comparable(roles.profile.distinct(name)).isin(keys).sum() for name in labels}
    if found and max(found.values()):
        roles.assign("question", max(found, key=found.__getitem__))
    return None


def by_values(roles: Roles, *, must_name_questions: bool) -> None:
    _name_as_title(roles)
    probability = None if roles.of("option_columns") else forecast_columns.likeliest(roles)
    option_rows.find(roles, probability)
    if roles.is_open("question") and must_name_questions:
        raise roles.which("question", [*label_columns(roles), ""], _WHICH_QUESTION)
    known = roles.of("question"), roles.of("forecaster")
    if roles.is_open("question"):
        _find_question(roles)
    if roles.is_open("forecaster") and roles.understood.layout != "forecaster-columns":
        _find_forecaster(roles)
    if known != (roles.of("question"), roles.of("forecaster")):
        option_rows.find(roles, probability)
    people = roles.of("forecaster")
    if roles.is_open("question") and people and len(roles.profile.distinct(people[0])) > 1:
        labels = label_columns(roles)
        if len(labels) == 1 and roles.profile.is_text(labels[0]) and not repeats(roles, labels):
            roles.assign("question", *labels)
        elif labels:
            raise roles.which("question", [*labels, ""], _WHICH_QUESTION)
        else:
            roles.warnings.append("No column names the questions, so no two forecasters can be compared.")
    if not roles.corrections.group and set(roles.of("group")) & set(roles.of("question")):
        roles.settle(group="")


def find_title(roles: Roles) -> None:
    """Where each row is a question of its own, any column in which every row differs gives it a name."""
    profile = roles.profile
    if not roles.is_open("question") or len(roles.sheet.rows) > _MOST_TITLES:
        return None
    labels = [name for name in roles.free if profile.is_label(name) and not profile.is_verdict(name)]
    labels = [name for name in labels if not profile.is_number(name) or hints_at("id", name)]
    titles = roles.named("question_text")
    labels.sort(key=lambda name: (name not in titles, not profile.is_text(name), profile.is_number(name)))
    for name in labels[:MOST_LABELS]:
        if profile.share_filled(name) == 1 and not repeats(roles, [name]):
            return roles.assign("question", name)
    if roles.is_open("question_text"):
        wordings = [name for name in labels if profile.is_text(name) and profile.share_distinct(name) > 0.5]
        roles.assign("question_text", *wordings[:1])
    return None


def _says_who(roles: Roles, name: str) -> bool:
    profile = roles.profile
    is_event = roles.plain(name) == "event" and profile.is_verdict(name)
    nobody = all(value.lower() == "anonymous" for value in profile.distinct(name)[:2])
    only_na = profile.is_empty(name) and any(roles.sheet[name][row] for row in profile.positions[:5])
    return only_na or (profile.is_label(name) and not (nobody or is_event))


def _holds_forecasts(roles: Roles, name: str) -> bool:
    """With one row a question, whole numbers under "Model" are its forecasts rather than its name."""
    profile = roles.profile
    is_settled = roles.understood.layout or roles.one("probability")
    if is_settled or not profile.could_be_forecasts(name) or profile.is_small(name):
        return False
    others = [other for other in forecast_columns.candidates(roles) if other != name]
    if any(hints_at("probability", other) or hints_at("forecast", other) for other in others):
        return False
    if questions := roles.of("question"):
        return not repeats(roles, questions)
    return len(others) > 1 and any(profile.is_verdict(other) and hints_at("outcome", other) for other in roles.free)


def _name_as_title(roles: Roles) -> None:
    """A "name" that differs in every row, among differing outcomes, names the case and not who forecast it."""
    people, outcome = roles.of("forecaster"), roles.one("outcome")
    if len(people) == 1 and outcome and roles.is_open("question") and not roles.corrections.forecaster:
        varied = len(roles.profile.distinct(outcome)) > 1 and roles.profile.positions.size > 2
        if varied and not repeats(roles, people):
            roles.assign("forecaster")
            roles.assign("question", *people)


def _luck_of_one_outcome(roles: Roles, key: Key, outcomes: list[str]) -> float | None:
    """The chance that the rows of every group would share their outcome, where one is stated. None if they do not."""
    stated = roles.profile.labels(outcomes[0]) >= 0
    if not one_value_each(sampled_groups(roles, key)[stated], sampled_groups(roles, outcomes)[stated]):
        return None
    stated = ~roles.sheet[outcomes[0]].empty()[roles.rows.counted]
    group, outcome = groups(roles, key)[stated], groups(roles, outcomes)[stated]
    if not one_value_each(group, outcome):
        return None
    shares = np.sort(np.bincount(outcome))[-100:] / max(outcome.size, 1)
    sizes = zip(*np.unique(np.bincount(group), return_counts=True), strict=True)
    return float(np.prod([(shares**size).sum() ** count for size, count in sizes if size > 1]))


def _possible_questions(roles: Roles, several_people: bool) -> dict[Key, float]:
    """The single columns, or else the pairs, whose rows share their outcome; with how easily luck would do that."""
    outcomes = [] if roles.one("option") else [*roles.of("outcome"), *roles.option_outcomes]
    labels, topics = label_columns(roles), [] if roles.corrections.group else roles.of("group")

    def sharing(keys: Iterable[Key]) -> dict[Key, float]:
        lucks = {key: _luck_of_one_outcome(roles, key, outcomes) if outcomes else 1.0 for key in keys}
        return {key: luck for key, luck in lucks.items() if luck is not None and repeats(roles, key)}

    def fitting(lucks: dict[Key, float]) -> dict[Key, float]:
        return {key: luck for key, luck in lucks.items() if _rows_differ(roles, key, several_people)}

    singles = sharing(combinations(sorted([*labels, *topics], key=roles.profile.is_date), 1))
    # What goes with one outcome by itself would do so beside any other column.
    partial = [name for name in labels if not (outcomes and (name,) in singles)]
    return fitting(singles) or fitting(sharing(combinations(partial, 2)))


def _rows_differ(roles: Roles, key: Sequence[str], several_people: bool) -> bool:
    """Whether something tells the rows of each supposed question apart."""
    profile, labels, dates = roles.profile, label_columns(roles), date_columns(roles)
    if several_people:
        people, rounds = roles.of("forecaster"), filter(profile.is_number, labels)
        return is_key(roles, [*key, *people, *roles.of("option"), *dates, *rounds]) and splits(roles, key, people)
    if len(key) > 1 and all(profile.is_number(name) and not hints_at("id", name) for name in key):
        return False  # the goals of two teams
    # A handful of words that each go with one outcome is that outcome in other words, unless they are updated.
    could_be_outcome = profile.is_text(key[0]) and not (splits(roles, key, dates) or _is_a_grid(roles, key, labels))
    fewest = 2 if hints_at("id", key[0]) else _FEWEST_QUESTIONS if could_be_outcome else 3
    return count_groups(roles, key) >= fewest and is_key(roles, [*key, *labels, *roles.of("option"), *roles.of("time")])


def _is_a_grid(roles: Roles, key: Sequence[str], others: list[str]) -> bool:
    """Whether the key meets every value of another column just once, as when everyone answers everything."""
    size = roles.rows.counted.sum() / count_groups(roles, key)
    return any(count_groups(roles, [name]) == size and not repeats(roles, [*key, name]) for name in others)


def _without_the_coarser(roles: Roles, found: dict[Key, float], several_people: bool) -> dict[Key, float]:
    """Questions that have a deadline or a kind in common may share their outcome too, and are still several."""
    firm = [key for key in found if several_people or found[key] < BEYOND_CHANCE]
    firm = [key for key in firm if roles.profile.is_text(key[0]) or hints_at("id", key[0])]
    coarse = [key for key in found for finer in firm if splits(roles, key, finer) and not splits(roles, finer, key)]
    return {key: luck for key, luck in found.items() if key not in coarse}


def _other_words(roles: Roles, name: str) -> list[str]:
    """The columns of words, always filled, in which rows that share this column's value differ."""
    profile = roles.profile
    words = [other for other in label_columns(roles) if profile.is_text(other) and profile.share_filled(other) == 1]
    return [other for other in words if splits(roles, [name], [other])]


def _look_like_updates(roles: Roles, name: str) -> bool:
    is_dated = name not in roles.of("group") and splits(roles, [name], date_columns(roles))
    return roles.profile.share_distinct(name) > 0.4 and is_dated and not _other_words(roles, name)


def _find_question(roles: Roles) -> None:
    """Rows of one question share their outcome, and differ in their forecaster or their time."""
    profile, people = roles.profile, roles.of("forecaster")
    several = bool(people) and len(profile.distinct(people[0])) > 1
    if not (found := _without_the_coarser(roles, _possible_questions(roles, several), several)):
        return
    magnitude = {key: round(np.log10(luck + 1e-300)) for key, luck in found.items()}
    key = min(found, key=lambda key: (several and repeats(roles, [*key, *people]), magnitude[key]))
    has_rival = any(splits(roles, other, key) or splits(roles, key, other) for other in found)
    is_single = len(key) == 1 and not several and bool(roles.one("outcome")) and not profile.is_date(key[0])
    is_suspicious = found[key] * max(len(label_columns(roles)), 1) < SUSPICIOUS  # each column had its chance
    # A final score goes with one outcome too, but its rows differ in more than who made the forecast.
    words = _other_words(roles, key[0]) if is_single else []
    only_who = len(words) < 2 and all(profile.share_distinct(name) <= 0.5 for name in words)
    is_firm = only_who and (found[key] < BEYOND_CHANCE or (is_suspicious and _is_a_grid(roles, key, words)))
    if (several and not has_rival) or is_firm or (is_single and hints_at("id", key[0])):
        roles.assign("question", *key)
    elif is_single and (is_suspicious or _look_like_updates(roles, key[0])):
        question = "Rows with one value have one outcome, as updates would. Which column tells the questions apart"
        raise roles.which("question", [*(other[0] for other in found), ""], question)


def _find_forecaster(roles: Roles) -> None:
    """Where a question has several rows, a column whose values come again from question to question."""
    profile, labels = roles.profile, label_columns(roles, dates=False)
    event = [*roles.of("question"), *roles.of("option")]
    if not (roles.of("question") and labels and repeats(roles, event)):
        return
    timed = [*event, *date_columns(roles)]
    needed = repeats(roles, timed)
    people = [name for name in labels if splits(roles, event, [name])]
    recurring = [name for name in people if profile.is_text(name) and profile.share_distinct(name) <= 0.5]
    # Numbers that hardly ever come again measure something.
    people = [name for name in people if not profile.is_number(name) or profile.share_distinct(name) < 0.9]
    people = [name for name in people if needed or name in recurring or hints_at("forecaster", name)]
    enough = [name for name in people if is_key(roles, [*timed, name])]
    likely = [name for name in enough or recurring if hints_at("forecaster", name)]
    if len(likely := likely or [name for name in enough if name in recurring and needed]) == 1:
        roles.assign("forecaster", *likely)
    elif people and not _outcomes_clash(roles):
        question = "Some questions have several rows. Which column says who made each forecast"
        raise roles.which("forecaster", [*people, ""], question)


def _outcomes_clash(roles: Roles) -> bool:
    """If so, a question's rows may be several questions, which is asked about first."""
    y = roles.profile.outcomes(roles.one("outcome"))
    question = sampled_groups(roles, [*roles.of("question"), *roles.of("option")])
    return not one_value_each(question[~np.isnan(y)], y[~np.isnan(y)])
