"""Gathering the rows of a question's options into whole forecasts, each with every option and a sum of 1."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import changes, places_within, sorting_order, sums
from forecastlab.core.options import SUM_TOLERANCE, sums_to_one
from forecastlab.core.wording import quoted
from forecastlab.records.corrections import AmbiguityError
from forecastlab.records.reading import cells, limits, option_columns, vocabulary
from forecastlab.records.reading.entries import Entries
from forecastlab.records.reading.ledger import Ledger
from forecastlab.records.reading.option_names import is_draw, labels_of
from forecastlab.records.reading.outcomes import picks_are_labels
from forecastlab.records.reading.verdicts import VOID


class Rows(NamedTuple):
    """The rows of the history to be, each from one entry."""

    entry: Ints
    probability: Floats
    outcome: Floats
    option: Ints | None = None

    def take(self, which: Mask | Ints) -> "Rows":
        return Rows(*(None if column is None else column[which] for column in self))  # type: ignore[arg-type]


class _Listed(NamedTuple):
    """The options of all questions, in the order of the questions and then in their own."""

    question: Ints
    option: Ints
    of_entry: Ints
    ordered: Mask
    """For each question."""


def gather(entries: Entries, rows: Rows, made: Ints, ledger: Ledger, *, mixed: bool) -> tuple[Rows, pd.DataFrame]:
    """From at most one row for each person, option and time. Gives each question's options too, as `asked` has them.

    `mixed` says that the file is known to have both options that exclude each other and options that do not.
    """
    assert entries.option is not None
    questions = len(entries.question.categories)
    question, who = (labels.codes[rows.entry].astype(np.intp) for labels in (entries.question, entries.forecaster))
    time = made[rows.entry]
    order = sorting_order(question, who, time, rows.entry)
    rows, question, who, time = rows.take(order), question[order], who[order], time[order]
    opens = changes(question, who, time)[: question.size]
    listed = _listed(entries, question, entries.option.codes[rows.entry].astype(np.intp), np.cumsum(opens) - 1)
    size = np.bincount(listed.question, minlength=questions)
    first = np.cumsum(size) - size

    # Every forecast gets a cell for every option of its question.
    of_forecast, author = question[opens], np.cumsum(changes(question, who), dtype=np.intp)[opens]
    width = size[of_forecast]
    limits.check_forecasts(int(width.sum()) // 2)
    forecast, place = np.repeat(np.arange(width.size), width), places_within(width)
    source = np.full(forecast.size, -1)
    starts = (np.cumsum(width) - width)[np.cumsum(opens) - 1]
    source[starts + listed.of_entry - first[question]] = np.arange(question.size)
    source, total = _completed(source, forecast, place, author[forecast], np.append(rows.probability, 0))
    whole = sums_to_one(total)
    if entries.roles.understood.scale == "odds":
        is_complete = sums(forecast, source < 0) == 0
        whole = is_complete & (total >= 1 - SUM_TOLERANCE) & (total <= 1 + option_columns.MOST_MARGIN)

    outcome = np.full(listed.question.size, np.nan)
    outcome[listed.of_entry] = rows.outcome
    exclusive = _exclusive(entries, listed, outcome, of_forecast, author, whole, mixed)
    outcome = _settled(entries, listed, outcome, exclusive, mixed)

    in_a_set = (exclusive & (size > 1))[of_forecast]
    kept = (in_a_set & whole)[forecast]
    own_row = np.flatnonzero(opens)[forecast[kept]]
    option = first[of_forecast[forecast[kept]]] + place[kept]
    probability = np.append(rows.probability, 0)[source[kept]] / total[forecast[kept]]
    sets = Rows(rows.entry[own_row], probability, outcome[option], listed.option[option])
    loose = np.flatnonzero(~(exclusive & (size > 1))[question])
    loose = loose[sorting_order(listed.of_entry[loose])]
    own_option = listed.of_entry[loose]
    singles = Rows(rows.entry[loose], rows.probability[loose], outcome[own_option], listed.option[own_option])

    used = np.zeros(question.size + 1, bool)
    used[source[kept]] = used[loose] = True
    ledger.set_aside(rows.entry[~used[:-1]], "options do not sum to 1")
    joined = Rows(*(np.concatenate(parts) for parts in zip(sets, singles, strict=True)))  # type: ignore[arg-type]
    facts = {
        "options": np.maximum(size, 1),
        "exclusive": exclusive,
        "ordered": listed.ordered | ~exclusive | (size < 3),
    }
    return joined.take(sorting_order(entries.question.codes[joined.entry])), pd.DataFrame(facts)


def _completed(source: Ints, forecast: Ints, place: Ints, author: Ints, values: Floats) -> tuple[Ints, Floats]:
    """An option left out of an update keeps its last value or has none: whichever brings the sum nearer to 1."""
    own_total = sums(forecast, values[source])
    if (source >= 0).all():
        return source, own_total
    order = sorting_order(author, place)
    is_fresh = (source[order] >= 0) | changes(author[order], place[order])
    latest = np.maximum.accumulate(np.where(is_fresh, np.arange(order.size), 0))
    carried = np.empty_like(source)
    carried[order] = source[order][latest]
    carried_total = sums(forecast, values[carried])
    carries = np.abs(carried_total - 1) < np.abs(own_total - 1)
    return np.where(carries[forecast], carried, source), np.where(carries, carried_total, own_total)


def _exclusive(
    entries: Entries, listed: _Listed, outcome: Floats, of_forecast: Ints, author: Ints, whole: Mask, mixed: bool
) -> Mask:
    """Options exclude each other if at most one happened and most people's forecasts of them sum to 1."""
    questions = listed.ordered.size
    several = np.bincount(listed.question, minlength=questions) > 1
    if picks_are_labels(entries):
        return ~several
    yeses = sums(listed.question, outcome == 1, questions)
    heads = np.flatnonzero(changes(author)[: author.size])
    people = of_forecast[heads]
    ever_whole = sums(people, np.logical_or.reduceat(whole, heads), questions)
    adds_up = 2 * ever_whole >= np.bincount(people, minlength=questions)
    like_the_rest = not mixed and several.any() and adds_up[several].mean() >= 0.5
    named = entries.roles.of("option_columns") or not _says_yes_or_no(entries)
    return ~several | ((yeses <= 1) & (adds_up | like_the_rest & (yeses == 1) | bool(named)))


def _says_yes_or_no(entries: Entries) -> bool:
    outcome = entries.roles.one("outcome")
    return not outcome or entries.roles.profile.is_verdict(outcome) or entries.roles.profile.is_empty(outcome)


def _settled(entries: Entries, listed: _Listed, outcome: Floats, exclusive: Mask, mixed: bool) -> Floats:
    """Each option's outcome, once its question's other options are taken into account. May end their exclusion."""
    question, questions = listed.question, exclusive.size
    size = np.bincount(question, minlength=questions)
    yeses, noes, voids = (sums(question, outcome == value, questions) for value in (1, 0, VOID))
    none = (size > 1) & (noes == size) & (exclusive | mixed)
    answer = entries.roles.understood.none_happened
    if none.any() and answer is None:
        name = quoted(entries.question.categories[int(none.argmax())])
        doubt = f"Every option of {name} is marked no. Was such a question voided, or did something else happen?"
        raise AmbiguityError(doubt, "none_happened", ["void", "other"])
    if answer == "other":
        exclusive &= ~none
    of_set = np.select([(voids > 0) | none, yeses == 0], [VOID, np.nan], 1)[question]
    outcome = np.where((exclusive & (size > 1))[question], np.where(of_set == 1, outcome == 1, of_set), outcome)
    return np.where(none[question] & (answer == "void"), VOID, outcome)


def _listed(entries: Entries, question: Ints, option: Ints, forecast: Ints) -> _Listed:
    """Options go in the order that the user gave, or that their names have, or that the file keeps to."""
    assert entries.option is not None
    roles, names = entries.roles, pd.Series([*entries.option.categories, ""], dtype="str")
    pairs, of_entry = np.unique(question * len(names) + option % len(names), return_inverse=True)
    listed_question, listed_option = np.divmod(pairs, len(names))
    questions = len(entries.question.categories)

    def everywhere(holds: Mask) -> Mask:
        return sums(listed_question, ~holds, questions) == 0

    given = roles.understood.option_order
    if columns := roles.of("option_columns"):
        given = given or tuple(labels_of(option_columns.sets_in(roles, columns)[0]))
    in_order = pd.Index(cells.comparable(given or ()).unique())
    by_user = in_order.get_indexer(pd.Index(cells.comparable(names)))[listed_option]
    by_name = np.array([_natural_place(name) for name in names])[listed_option]

    # In the file, the fullest forecast of a question shows the order, and every other must keep to it.
    within, fullest = places_within(np.bincount(forecast)), np.argsort(np.bincount(forecast)[forecast], kind="stable")
    by_file = np.zeros(pairs.size)
    by_file[of_entry[fullest]] = within[fullest]
    breaks = (np.diff(by_file[of_entry]) <= 0) & (np.diff(forecast) == 0)
    kept_to = (sums(question[1:], breaks, questions) == 0) & (breaks.sum() <= 0.1 * (np.diff(forecast) == 0).sum())

    size = np.bincount(listed_question, minlength=questions)
    drawn = np.array([is_draw(name) for name in names])[listed_option]
    is_match = (size == 3) & (sums(listed_question, drawn, questions) == 1)
    alphabetical = places_within(size)
    sides = np.cumsum(~drawn) - 1
    by_match = np.where(drawn, 1, 2 * (sides - np.maximum.accumulate(np.where(alphabetical == 0, sides + drawn, 0))))
    choices = [everywhere(by_user >= 0), is_match, everywhere(~np.isnan(by_name)), kept_to & (size > 2)]
    place = np.select([each[listed_question] for each in choices], [by_user, by_match, by_name, by_file], alphabetical)
    order = np.lexsort((listed_option, place, listed_question))
    codes = np.where(listed_option == len(names) - 1, -1, listed_option)
    return _Listed(listed_question[order], codes[order], np.argsort(order)[of_entry], np.any(choices, axis=0))


def _natural_place(name: str) -> float:
    """Where a name that is yes or no, a letter, a number or a range of numbers comes; NaN for any other."""
    name = name.strip().lower()
    if name in ("yes", "no", "true", "false"):
        return float(name in vocabulary.NO)
    if re.fullmatch(r"[a-z]", name):
        return ord(name)
    below, above = r"(<|≤|under|below|less than|fewer than|up to)", r"(>|≥|\+|over|above|more than|or more)"
    numbers = re.findall(r"(?<![\d.%])-?\d+(?:\.\d+)?", name)
    if not numbers or re.search(r"[^\W\d]{2}|\d,\d", re.sub(rf"{below}|{above}|or less|or fewer|\bto\b", "", name)):
        return np.nan
    nudge = 1e-6 * (bool(re.search(above, name)) - bool(re.search(rf"{below}|or less|or fewer", name)))
    return float(np.mean([*map(float, numbers)])) + nudge
