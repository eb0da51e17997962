"""Which dates belong to the forecast, and which to the question."""

import numpy as np

from forecastlab.records.reading.groupings import is_key, varies_in_a_question
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.times import Times, date_orders, parse_times
from forecastlab.records.reading.vocabulary import USUAL_NAMES, hints_at

OF_THE_QUESTION = ("deadline", "resolved", "opens")
_UNIX_SECONDS = (9e8, 4e9)
_SMALLEST_DATE_IN_DIGITS = 19000101


def by_name(roles: Roles) -> None:
    """Usual names, first of all because numbers under them are no forecasts. Which is the forecast's time can wait."""
    profile = roles.profile
    for role in (*OF_THE_QUESTION, "until"):
        if roles.is_open(role):
            fitting = [name for name in roles.named(role) if _could_be_times(roles, name) or profile.is_empty(name)]
            roles.assign(role, *fitting[:1])
    if roles.is_open("time") and not any(map(profile.is_date, roles.free)):
        roles.assign("time", *[name for name in roles.named("time") if _could_be_times(roles, name)][:1])


def by_hint(roles: Roles) -> None:
    for role in ("until", *OF_THE_QUESTION):
        for name in _dates(roles) if roles.is_open(role) else ():
            if hints_at(role, name) and (role == "until" or not varies_in_a_question(roles, name)):
                roles.assign(role, name)
                break


def by_values(roles: Roles) -> None:
    """A forecast's time differs among the rows of one question, and comes before the question's end."""
    in_a_form = roles.understood.layout == "question-columns"
    if not in_a_form:
        by_hint(roles)
    if roles.is_open("time"):
        _find_time(roles, in_a_form)
    if in_a_form or not (time := roles.one("time")):
        return
    for role in ("deadline", "resolved"):
        for name in roles.of(role):
            is_guess = not (getattr(roles.corrections, role) or roles.has_usual_name(role, name))
            if is_guess and not _mostly_before(roles, time, name):
                roles.assign(role)
    for name in _dates(roles):
        if roles.is_open("until") and hints_at("deadline", name) and varies_in_a_question(roles, name):
            roles.assign("until", name)
    end_unknown = roles.is_open("deadline") and not roles.one("resolved")
    ends = [name for name in _dates(roles) if end_unknown and _mostly_before(roles, time, name)]
    if (ends := [name for name in ends if not varies_in_a_question(roles, name)]) and varies_in_a_question(roles, time):
        question = "Forecasts count only until a question closes. Which column says when it does"
        raise roles.which("deadline", [*ends, ""], question)


def possible_orders(roles: Roles) -> list[str]:
    """Columns of numbers that could put someone's forecasts in order: a round, or a date in digits, but no row's id."""
    profile, keys = roles.profile, [name for role in ("question", "forecaster", "option") for name in roles.of(role)]

    def fits(name: str) -> bool:
        is_dated = np.nanmin(profile.numbers(name)) >= _SMALLEST_DATE_IN_DIGITS
        return (is_dated or profile.share_distinct(name) <= 0.5) and is_key(roles, [*keys, name])

    return [name for name in roles.free if roles.is_open("time") and profile.is_whole(name) and fits(name)]


def _find_time(roles: Roles, in_a_form: bool) -> None:
    usual, ends = USUAL_NAMES["time"], [*roles.of("deadline"), *roles.of("resolved")]
    dates = _dates(roles)

    def promise(name: str) -> tuple[bool, bool, int, bool]:
        late = not all(_mostly_before(roles, name, end) for end in ends)
        place = usual.index(roles.plain(name)) if roles.plain(name) in usual else len(usual)
        return not (in_a_form or varies_in_a_question(roles, name)), late, place, not hints_at("time", name)

    ranked = sorted(dates, key=promise) if len(dates) > 1 else dates
    if not ranked:
        # In a diary the date is all that names a question, and it is the forecast's time as well.
        titles = [name for name in roles.of("question") if roles.has_usual_name("time", name)]
        roles.settle(time=next(filter(roles.profile.is_date, titles), None))
        return
    is_named = roles.has_usual_name("time", ranked[0]) or hints_at("time", ranked[0])
    if not (in_a_form or is_named or varies_in_a_question(roles, ranked[0])):
        return
    if not in_a_form and len(ranked) > 1:
        rivals = [name for name in ranked[1:] if promise(name)[:2] == (False, False) and not hints_at("deadline", name)]
        if rivals := [name for name in rivals if _order_differs(roles, ranked[0], name)]:
            raise roles.which("time", [ranked[0], *rivals], "Which column says when each forecast was made")
    roles.assign("time", ranked[0])


def _dates(roles: Roles) -> list[str]:
    return [name for name in roles.free if roles.profile.is_date(name) or _is_unix_time(roles, name)]


def _could_be_times(roles: Roles, name: str) -> bool:
    profile = roles.profile
    if not profile.is_number(name):
        return profile.is_date(name)
    are_fractions = np.nanmax(profile.numbers(name)) <= 1 and not profile.is_whole(name)
    return not are_fractions and (not profile.is_verdict(name) or roles.plain(name) in ("time", "opens"))


def _is_unix_time(roles: Roles, name: str) -> bool:
    if not roles.profile.is_number(name) or not any(word in name.lower() for word in ("time", "date", "_at", "_ts")):
        return False
    middle = np.nanmedian(roles.profile.numbers(name))
    return any(_UNIX_SECONDS[0] < middle / unit < _UNIX_SECONDS[1] for unit in (1, 1000))


def _sampled(roles: Roles, name: str, other: str, *, other_ends: bool = False) -> tuple[Times, Times]:
    """Two columns' times, with day and month in the same order."""
    columns = [roles.sheet[each].take(roles.profile.positions) for each in (name, other)]
    order = roles.understood.date_order or next(iter(date_orders(columns)), None)
    return parse_times(columns[0], order)[0], parse_times(columns[1], order, ending=other_ends)[0]


def _mostly_before(roles: Roles, name: str, end: str) -> bool:
    times, ends = _sampled(roles, name, end, other_ends=True)
    return bool((times <= ends).sum() >= (times > ends).sum())


def _order_differs(roles: Roles, first: str, second: str) -> bool:
    """Whether the two would put someone's forecasts of a question in different orders."""
    keys = [roles.profile.labels(name) for role in ("question", "forecaster", "option") for name in roles.of(role)]
    one, other = _sampled(roles, first, second)
    order = np.lexsort((other, one, *keys))
    same = np.all([key[order][1:] == key[order][:-1] for key in keys], axis=0)
    return bool((same & (other[order][1:] < other[order][:-1])).any())
