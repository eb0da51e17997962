"""Which dates belong to the forecast, and which to the question."""

import numpy as np

from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.corrections import ABOUT, named
from forecastlab.records.reading.build.timeline import TIME_ROLES
from forecastlab.records.reading.sheets.times import date_orders, parse_times
from forecastlab.records.reading.suggest.draft import Draft, Guesses, hinted, proposed, settled

_MOST_TRIED = 10


def plain_dates(draft: Draft) -> Guesses:
    """In either sheet. They go first, because numbers under such a heading are no forecasts."""
    for each in (draft, *draft.others):
        for role in TIME_ROLES[1:]:
            yield settled(role, [name for name in each.headed(role) if _could_be_times(each, name)])


def time(draft: Draft) -> Guesses:
    """The only column of dates, or else one that differs among someone's forecasts of a question."""
    key, has_ends = draft.of("question", "forecaster", "option"), bool(named(draft.reading, "deadline", "resolved"))
    plain = [name for name in draft.headed("time") if _could_be_times(draft, name) and draft[name].kind != "empty"]
    others = [name for name in draft.of_kind("date")[:_MOST_TRIED] if hinted("time", [name]) or not _hinted_role(name)]
    names = [*dict.fromkeys([*plain, *hinted("time", others), *others])]
    if draft.reading.layout == "question-columns" or (len(names) == 1 and plain):
        yield settled("time", names)
        return
    is_updated = bool(draft.of("question") and draft.repeats(key))
    varying = [name for name in names if is_updated and draft.varies(name, key)]
    if is_updated and not varying:  # a round, or a date in digits
        rounds = [name for name in draft.of_kind("number")[:_MOST_TRIED] if draft[name].is_whole]
        varying = [name for name in rounds if draft[name].share_distinct <= 0.5 and not draft.repeats([*key, name])]
    if found := varying or names:
        is_sure = found[0] in names and not varying[1:] and (not has_ends or plain == found[:1])
        doubt = f"{quoted(found[0])} is taken for the time of each forecast."
        doubt += " Higher numbers count as later, which is wrong for a countdown." * (found[0] not in names)
        yield proposed("time", [*found, ""], doubt, unless=is_sure)
    # In a diary the date is all that names a question, and it is the forecast's time as well.
    yield settled("time", [name for name in draft.of("question") if draft[name].kind == "date" and not has_ends])


def other_dates(draft: Draft) -> Guesses:
    """Where forecasts have times, another date may end them, which only the user can confirm."""
    question, time = draft.of("question"), draft.of("time")
    for each in (draft, *draft.others) if time else ():
        for name in each.of_kind("date")[:_MOST_TRIED]:
            could_close = (
                each is draft and question and draft.varies(time[0], question) and not draft.varies(name, question)
            )
            if role := _hinted_role(name) or ("deadline" if could_close and not each.is_plain("time", name) else ""):
                yield proposed(role, [name, ""], f"{quoted(name)} is taken for the {ABOUT[role]['label'].lower()}.")


def date_order(draft: Draft) -> Guesses:
    """It is asked if two orders fit, unless all the dates are one day or only put a form's entries in order."""
    columns = [each.sheet[name] for each in (draft, *draft.others) for name in each.of(*TIME_ROLES)]
    orders, matters = date_orders(columns), False
    if orders[1:]:
        one, other = (np.concatenate([parse_times(column, order)[0] for column in columns]) for order in orders)
        one, other = one[~np.isnat(one)], other[~np.isnat(one)]
        only_orders = draft.reading.layout == "question-columns" and len(columns) == 1
        same = one.argsort(kind="stable") == other.argsort(kind="stable") if only_orders else one == other
        matters = np.unique(one.astype("M8[D]")).size > 1 and not same.all()
    doubt = f"Dates such as 01/02/2024 under {all_quoted(named(draft.reading, *TIME_ROLES))} can be read two ways."
    yield proposed("date_order", orders, doubt, unless=not matters)


def _hinted_role(name: str) -> str:
    return next((role for role in ("until", "resolved", "deadline", "opens") if hinted(role, [name])), "")


def _could_be_times(draft: Draft, name: str) -> bool:
    look = draft[name]
    if look.kind == "yes/no":  # days 0 and 1
        return look.scale == "fraction" and draft.sample.plain[name] in ("time", "opens")
    return look.kind in ("date", "empty") or (look.kind == "number" and (look.is_whole or not look.scale))
