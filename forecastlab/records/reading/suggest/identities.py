"""Who made each forecast, and which question and option it is about."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from forecastlab.core.codes import sums
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.suggest.draft import FEWEST_TO_TELL, Draft, Guesses, hinted, proposed, settled
from forecastlab.records.reading.suggest.options import SLACK, USUAL_MARGIN
from forecastlab.records.reading.suggest.outcomes import key_columns, question_keys

_MOST_LABELS, _MOST_IN_A_KEY = 8, 3


def question(draft: Draft) -> Guesses:
    """A plain heading, what the outcomes are listed by, or what several rows share; or else each row is one."""
    if not draft.is_open("question"):
        return
    people, option, plain = (_plainly(draft, role) for role in ("forecaster", "option", "question"))
    labels, are_several = _labels(draft, *people, *option, *plain), bool(people) and draft[people[0]].distinct > 1
    could_split = plain and (labels or not (are_several or option)) and not _is_quiz(draft)
    if could_split and _clash(draft, [*plain, *option]) and not _sum_to_one(draft, [*plain, *people]):
        parts = [name for name in labels if not are_several or draft[name].share_distinct <= 0.5]
        keys = [[*plain, name] for name in parts if not _clash(draft, [*plain, *option, name])]
        doubt = f"Rows with the same {quoted(plain[0])} differ in their outcome, so they are kept apart."
        yield proposed("question", [*keys, *[""] * (not are_several and not option)], doubt)
    if named := _as_the_outcomes_do(draft, plain, labels) or plain:
        yield settled("question", [named])
        return
    keys = [list(key) for size in range(1, _MOST_IN_A_KEY + 1) for key in combinations(labels, size)]
    whole = next((key for key in keys if key != labels and _sum_to_one(draft, [*key, *people])), [])
    # A column that says whose forecast it is leaves the same options with the same outcomes.
    others = {name: [other for other in labels if other != name] for name in whole[1:]}
    whole = [name for name in whole if name not in others or not _is_shared(draft, others[name], [], labels)]
    if shared := whole or next((key for key in keys if _is_shared(draft, key, people, labels)), []):
        doubt = f"Rows with the same {all_quoted(shared)} are taken for one question."
        yield proposed("question", [shared, ""], doubt, unless=are_several and not labels[1:])
    titles = (key for key in keys if not (draft.repeats(key) or any((draft[name].labels < 0).any() for name in key)))
    yield settled("question", [next(titles, "")])


def option(draft: Draft) -> Guesses:
    """A plain heading, or else what tells apart rows that share one whole chance."""
    yield settled("option", plain := _plainly(draft, "option"))
    key = [*draft.of("question"), *_plainly(draft, "forecaster")]
    labels = [name for name in _labels(draft, *key) if draft[name].kind != "date"]
    keys = [key, *([*key, who] for who in labels)] if labels and draft.of("question") and not plain else []
    if key := next((key for key in keys if _sum_to_one(draft, key)), []):
        winners = [*question_keys(draft), *(each for name in draft.of("outcome") for each in draft.values(name))]
        names = [name for name in labels if draft.varies(name, key)]
        names.sort(key=lambda name: -cells.comparable(draft.values(name)).isin(cells.comparable(winners)).sum())
        doubt = f"Rows that sum to 100% are taken for a question's options, named under {all_quoted(names[:1])}."
        yield proposed("option", [*names, ""], doubt, unless=not names)


def forecaster(draft: Draft) -> Guesses:
    """A plain heading, with any other column that tells a question's rows apart and recurs among the questions."""
    if draft.reading.layout == "forecaster-columns":
        return
    people, event = _plainly(draft, "forecaster"), draft.of("question", "option")
    # Where nobody shares a question, a name may as well be that of its subject.
    is_vague = people and draft.sample.plain[people[0]] in ("name", "player", "who") and draft[people[0]].distinct > 1
    if is_vague and not (event and draft.repeats(event)):
        doubt = f"{quoted(people[0])} is not taken for the forecaster, as no question is shared."
        yield proposed("forecaster", ["", people], doubt)
    labels = [name for name in _labels(draft, *people) if event and draft[name].kind != "date"]
    labels = [name for name in labels if draft[name].share_distinct <= 0.7 and draft.varies(name, [*event, *people])]
    # Beside a named forecaster's dated updates, any other column could be a remark on them.
    are_updates = labels and people and not draft.repeats([*event, *people, *_dates(draft)])
    found = hinted("forecaster", labels) + hinted("id", labels) * (not people)
    found += [name for name in labels if draft[name].kind == "text" and not are_updates]
    doubt = f"A question has rows for several values of {all_quoted(found[:1])}, which is taken to say whose they are."
    yield proposed("forecaster", [*([*people, name] for name in found), people or ""], doubt, unless=not found)


def namesakes(draft: Draft) -> Guesses:
    """Two spellings of a name are one person, but if both answered one question they may be two."""
    people, question = draft.of("forecaster"), draft.of("question")
    if len(people) == 1 and (question or draft.reading.layout == "question-columns"):
        column = draft.sheet[people[0]]
        if len(column.identities.categories) < len(column.labels.categories):
            spelling = column.labels[draft.sample.usable]
            _, first, pair = np.unique(draft.groups([*people, *question]), return_index=True, return_inverse=True)
            for row in np.flatnonzero(spelling.codes[first[pair]] != spelling.codes)[:1]:
                both = all_quoted([str(spelling[first[pair[row]]]), str(spelling[row])])
                doubt = f"Both of {both} answered a question. They are taken for one person, unless kept apart."
                yield proposed("repeats", ["last", "apart"], doubt)


def descriptions(draft: Draft) -> Guesses:
    """These change no score."""
    yield settled("group", _fitting(draft, "group"))
    for each in (draft, *draft.others):
        yield settled("question_text", _fitting(each, "question_text"))
    yield settled("question_text", draft.headed("question"))


def _plainly(draft: Draft, role: str) -> list[str]:
    """As stated, or by a plain heading; with any id that tells namesakes apart."""
    if not draft.is_open(role) or (role == "forecaster" and draft.reading.layout == "forecaster-columns"):
        return draft.of(role)
    return [*_fitting(draft, role)[:1], *(_fitting(draft, f"{role} id") if role != "option" else [])][:2]


def _fitting(draft: Draft, role: str) -> list[str]:
    """Under a plain heading, NA may be someone's name, and 0 and 1 the numbers of two questions."""
    names = [name for name in draft.headed(role) if draft[name].is_whole or draft[name].kind != "number"]
    return [name for name in names if draft[name].kind != "empty" or not draft.sheet[name].equals("").all()]


def _labels(draft: Draft, *taken: str) -> list[str]:
    """The free columns that could tell rows apart, words and ids first. Other small numbers measure something."""
    numbering = {name for kind in ("id", "period", "forecaster") for name in hinted(kind, draft.free)}
    names = [name for name in draft.free if draft[name].is_label and (name in numbering or not draft[name].scale)]
    names = [name for name in names if name not in (*taken, *draft.headed("time")[: bool(taken)])]
    names.sort(key=lambda name: (draft[name].kind != "text" and not hinted("id", [name]), -draft[name].distinct))
    return names[:_MOST_LABELS]


def _dates(draft: Draft) -> list[str]:
    return [*draft.of("time"), *draft.of_kind("date")][:_MOST_LABELS]


def _is_quiz(draft: Draft) -> bool:
    return bool(hinted("was right", draft.of("outcome")))


def _clash(draft: Draft, key: Sequence[str]) -> bool:
    """Whether rows that are alike in these columns differ in what happened."""
    return any(draft.varies(name, key) for name in draft.of("outcome", "option_outcomes")[:1])


def _as_the_outcomes_do(draft: Draft, plain: list[str], labels: list[str]) -> list[str]:
    """The columns that a sheet of outcomes has too, or else the one in which most of its keys are found."""
    for other in draft.others:
        shared = {own: name for name in key_columns(other) if (own := draft.sheet.find(name)) and own in draft.free}
        if shared and (not plain or (plain[0] in shared and other.repeats([shared[plain[0]]]))):
            return [name for name in shared if name not in draft.headed("option")]
    names = [*labels, *draft.free[:1]] if draft.others and not plain else []
    found = {name: cells.comparable(draft.sheet[name].coded.values).isin(question_keys(draft)).sum() for name in names}
    return [max(found, key=found.__getitem__)] if any(found.values()) else []


def _is_shared(draft: Draft, key: list[str], people: list[str], labels: list[str]) -> bool:
    """Whether rows alike in these columns are one question: several people's forecasts of it, or updates."""
    rows, repeats = int(draft.sample.usable.sum()), draft.repeats(key)
    if not repeats or rows - repeats < 2 or not (_is_quiz(draft) or not _clash(draft, key)):
        return False
    if people and draft[people[0]].distinct > 1:
        return draft.repeats([*key, *people]) < repeats / 2 + 1 or not _clash(draft, key)
    if _clash(draft, key):  # a quiz, if some other column crosses this one as people do
        return any(repeats >= rows / 2 <= draft.repeats([name]) and not draft.repeats([*key, name]) for name in labels)
    # Too many rows agree for luck, and they are not the outcome in other words.
    is_beyond_luck = (repeats >= FEWEST_TO_TELL and rows - repeats > 2) or bool(hinted("id", key))
    return bool(draft.of("outcome")) and repeats >= rows / 5 and is_beyond_luck


def _sum_to_one(draft: Draft, key: list[str]) -> bool:
    """Whether the rows that are alike in these columns and in their dates mostly share one whole chance."""
    if not (names := draft.of("probability", "forecast_columns")):
        return False
    look = draft[names[0]]._replace(numbers=draft.sheet[names[0]].numbers[draft.sample.usable])
    group = draft.groups([*key, *_dates(draft)])
    several, totals = np.bincount(group) > 1, sums(group, np.nan_to_num(look.chances))
    is_whole = several & (totals > 1 - SLACK) & (totals < 1 + (2 * USUAL_MARGIN if look.scale == "odds" else SLACK))
    return bool(is_whole.sum() >= max(0.8 * several.sum(), 2) and is_whole[group].mean() >= 0.5)
