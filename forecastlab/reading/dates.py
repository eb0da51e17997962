"""Which dates belong to the forecast, and which to the question."""

import numpy as np

from forecastlab.reading import cells
from forecastlab.reading.roles import Roles
from forecastlab.reading.times import Times, date_orders, parse_times
from forecastlab.reading.vocabulary import USUAL_NAMES, hints_at

OF_THE_QUESTION = ("deadline", "resolved", "opens")
_UNIX_SECONDS = (9e8, 4e9)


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
            if hints_at(role, name) and (role == "until" or not _varies(roles, name)):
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
        guessed = (
            (name := roles.one(role)) and not getattr(roles.corrections, role) and not roles.has_usual_name(role, name)
        )
        if name and guessed and _share_before(roles, time, name) < 0.5:
            roles.assign(role)
    for name in _dates(roles):
        if roles.is_open("until") and hints_at("deadline", name) and _varies(roles, name):
            roles.assign("until", name)
    end_unknown = roles.is_open("deadline") and not roles.one("resolved")
    ends = [name for name in _dates(roles) if end_unknown and _share_before(roles, time, name) > 0.9]
    if (ends := [name for name in ends if not _varies(roles, name)]) and _varies(roles, time):
        question = "Forecasts are averaged over a question's life if its end is known. Which column holds the end"
        raise roles.which("deadline", [*ends, ""], question)


def _find_time(roles: Roles, in_a_form: bool) -> None:
    usual, ends = USUAL_NAMES["time"], [*roles.of("deadline"), *roles.of("resolved")]
    dates = _dates(roles)

    def promise(name: str) -> tuple[bool, bool, int, bool]:
        late = any(_share_before(roles, name, end) < 0.5 for end in ends)
        place = usual.index(roles.plain(name)) if roles.plain(name) in usual else len(usual)
        return not (in_a_form or _varies(roles, name)), late, place, not hints_at("time", name)

    ranked = sorted(dates, key=promise) if len(dates) > 1 else dates
    if not ranked or not (
        in_a_form or roles.has_usual_name("time", ranked[0]) or hints_at("time", ranked[0]) or _varies(roles, ranked[0])
    ):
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
    counts = profile.is_number(name) and not (np.nanmax(profile.numbers(name)) <= 1 and not profile.is_whole(name))
    return profile.is_date(name) or (
        counts and not (profile.is_verdict(name) and roles.plain(name) not in ("time", "opens"))
    )


def _is_unix_time(roles: Roles, name: str) -> bool:
    if not roles.profile.is_number(name) or not any(word in name.lower() for word in ("time", "date", "_at", "_ts")):
        return False
    middle = np.nanmedian(roles.profile.numbers(name))
    return any(_UNIX_SECONDS[0] < middle / unit < _UNIX_SECONDS[1] for unit in (1, 1000))


def _varies(roles: Roles, name: str) -> bool:
    """Whether the rows of one question differ in it, empty cells aside."""
    questions = [each for each in roles.of("question") if each != name]
    if not questions:
        return False
    profile = roles.profile
    filled = profile.filled[profile.index[name]]
    sampled = np.stack([profile.labels(each)[filled] for each in (*questions, name)])
    if np.unique(sampled, axis=1).shape[1] > np.unique(sampled[:-1], axis=1).shape[1]:
        return True
    if profile.positions.size == len(roles.sheet.rows):
        return False
    filled = ~roles.sheet[name].empty()
    question, value = (
        cells.combinations([roles.sheet[each] for each in questions])[filled],
        roles.sheet[name].coded.codes[filled],
    )
    one = np.zeros(question.max(initial=0) + 1, value.dtype)
    one[question] = value
    return bool((one[question] != value).any())


def _sampled(roles: Roles, name: str, *, ending: bool = False) -> Times:
    column = roles.sheet[name].take(roles.profile.positions)
    orders = date_orders([column])
    return parse_times(column, roles.understood.date_order or next(iter(orders), None), ending=ending)[0]


def _share_before(roles: Roles, name: str, end: str) -> float:
    times, ends = _sampled(roles, name), _sampled(roles, end, ending=True)
    known = ~(np.isnat(times) | np.isnat(ends))
    return float((times <= ends)[known].mean()) if known.any() else 1.0


def _order_differs(roles: Roles, first: str, second: str) -> bool:
    """Whether the two would put someone's forecasts of a question in different orders."""
    keys = [roles.profile.labels(name) for role in ("question", "forecaster", "option") for name in roles.of(role)]
    one, other = _sampled(roles, first), _sampled(roles, second)
    order = np.lexsort((other, one, *keys))
    same = np.all([key[order][1:] == key[order][:-1] for key in keys], axis=0)
    return bool((same & (other[order][1:] < other[order][:-1])).any())
