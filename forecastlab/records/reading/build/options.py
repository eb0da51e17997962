"""Gathering the rows of a question's options into whole forecasts, each with every option and a sum of 1."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import changes, places_within, sorting_order, sums
from forecastlab.core.options import SUM_TOLERANCE, sums_to_one
from forecastlab.core.wording import quoted
from forecastlab.records.corrections import UnstatedError, named
from forecastlab.records.reading import limits, vocabulary
from forecastlab.records.reading.build.entries import Entries
from forecastlab.records.reading.build.option_names import is_draw, labels_of, natural_place, sets_in
from forecastlab.records.reading.build.outcomes import picks_are_labels
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.sheets.cells import VOID
from forecastlab.records.reading.sheets.times import Times
from forecastlab.records.updates import milliseconds

MOST_MARGIN = 0.5
"""How far past 1 the chances that a bookmaker's odds imply may sum."""
_LEAST_REST = 0.011
"""Less than this is left of 100% by rounding alone."""


class Rows(NamedTuple):
    """The rows of the history to be, each from one entry."""

    entry: Ints
    probability: Floats
    outcome: Floats
    option: Ints | None = None

    def take(self, which: Mask | Ints) -> "Rows":
        return Rows(*(None if column is None else column[which] for column in self))  # type: ignore[arg-type]

    def followed_by(self, other: "Rows") -> "Rows":
        return Rows(*map(np.concatenate, zip(self, other, strict=True)))  # type: ignore[arg-type]


def gather(entries: Entries, rows: Rows, made: Times | None) -> tuple[Rows, pd.DataFrame]:
    """From at most one row for each person, option and time. Gives each question's options too, as `asked` has them."""
    assert entries.option is not None
    reading, questions, rest = entries.reading, len(entries.question.categories), entries.reading.rest_option
    question, who = (labels.codes[rows.entry].astype(np.intp) for labels in (entries.question, entries.forecaster))
    time = np.zeros(question.size, np.intp) if made is None else milliseconds(made[rows.entry], 0)
    order = sorting_order(question, who, time, rows.entry)
    rows, question, who, time = rows.take(order), question[order], who[order], time[order]
    opens = changes(question, who, time)[: question.size]
    listed_question, listed_option, listed, ordered = _listed(entries, question, rows.entry)
    size = np.bincount(listed_question, minlength=questions)
    first = np.cumsum(size) - size

    # Every forecast gets a cell for every option of its question.
    of_forecast, author = question[opens], np.cumsum(changes(question, who), dtype=np.intp)[opens]
    own_entry, width, values = rows.entry[opens], size[of_forecast], np.append(rows.probability, 0)
    limits.check_forecasts(int(width.sum()) // 2)
    forecast, place = np.repeat(np.arange(width.size), width), places_within(width)
    source = np.full(forecast.size, -1)
    source[(np.cumsum(width) - width)[np.cumsum(opens) - 1] + listed - first[question]] = np.arange(question.size)
    source, total = _completed(source, forecast, place, author[forecast], values, always=bool(rest))
    with_margin = (sums(forecast, source < 0) == 0) & (total >= 1 - SUM_TOLERANCE) & (total <= 1 + MOST_MARGIN)
    is_odds = entries.is_bookmakers[own_entry] | (reading.scale == "odds")
    whole = np.where(is_odds, with_margin, sums_to_one(np.maximum(total, 1) if rest else total))

    # Options exclude each other if at most one happened, and most people's forecasts of them add up.
    outcome = np.full(listed_question.size, np.nan)
    outcome[listed] = rows.outcome
    yeses, noes, voids = (sums(listed_question, outcome == value, questions) for value in (1, 0, VOID))
    heads = np.flatnonzero(changes(author)[: author.size])
    add_up = whole[np.roll(heads, -1) - 1] if rest else np.logical_or.reduceat(whole, heads)
    adds_up = 2 * sums(of_forecast[heads], add_up, questions) >= np.bincount(of_forecast[heads], minlength=questions)
    like_the_rest = not rest and 2 * adds_up[size > 1].sum() >= (size > 1).sum()
    exclusive = (size > 1) & (yeses <= 1) & (adds_up | like_the_rest & (yeses == 1) | _names_a_winner(entries))
    exclusive &= not (picks_are_labels(entries) or reading.outcome_of == "forecast")

    none = (size > 1) & (noes == size) & (exclusive | bool(rest))
    if none.any() and reading.none_happened is None:
        name = quoted(entries.question.categories[int(none.argmax())])
        doubt = f"Every option of {name} is marked no. Was such a question voided, or did something else happen?"
        raise UnstatedError(doubt, "none_happened", ["void", "other"])
    void, other = (none & (reading.none_happened == answer) for answer in ("void", "other"))
    exclusive &= ~other | bool(rest)
    of_set = np.select([(voids > 0) | void, (yeses == 0) & ~other], [VOID, np.nan], 1)
    in_set = np.where(of_set[listed_question] == 1, outcome == 1, of_set[listed_question])
    outcome = np.where((exclusive | void)[listed_question], in_set, outcome)

    is_set = exclusive[of_forecast] & whole
    has_rest = exclusive & bool(rest) & (other | (sums(of_forecast, is_set & (total < 1 - _LEAST_REST), questions) > 0))
    left = np.where(has_rest[of_forecast], (1 - total).clip(0).round(15), 0)
    kept = is_set[forecast]
    option, of_row = first[of_forecast[forecast[kept]]] + place[kept], forecast[kept]
    sets = Rows(
        own_entry[of_row], values[source[kept]] / (total + left)[of_row], outcome[option], listed_option[option]
    )
    if (extra := np.flatnonzero(is_set & has_rest[of_forecast])).size:
        name = f"{rest} (not listed)" if rest in entries.option.categories else str(rest)
        entries.option = entries.option.add_categories([name])
        happened = np.where(of_set == 1, other, of_set)[of_forecast[extra]]
        rests = Rows(own_entry[extra], left[extra], happened, np.full(extra.size, len(entries.option.categories) - 1))
        sets = sets.followed_by(rests).take(sorting_order(np.append(of_row, extra)))

    loose = np.flatnonzero(~exclusive[question])
    loose = loose[sorting_order(listed[loose])]
    singles = Rows(rows.entry[loose], rows.probability[loose], outcome[listed[loose]], listed_option[listed[loose]])
    used = np.zeros(question.size + 1, bool)
    used[source[kept]] = used[loose] = True
    entries.ledger.set_aside(rows.entry[~used[:-1]], "options do not sum to 1")
    joined, size = sets.followed_by(singles), np.maximum(size + has_rest, 1)
    facts = {"options": size, "exclusive": exclusive | (size == 1), "ordered": ordered | ~exclusive | (size < 3)}
    return joined.take(sorting_order(entries.question.codes[joined.entry])), pd.DataFrame(facts)


def _completed(
    source: Ints, forecast: Ints, place: Ints, author: Ints, values: Floats, *, always: bool
) -> tuple[Ints, Floats]:
    """An option left out of an update keeps its last value: `always`, or if that brings the sum nearer to 1."""
    own_total = sums(forecast, values[source])
    if (source >= 0).all():
        return source, own_total
    order = sorting_order(author, place)
    is_fresh = (source[order] >= 0) | changes(author[order], place[order])
    latest = np.maximum.accumulate(np.where(is_fresh, np.arange(order.size), 0))
    carried = np.empty_like(source)
    carried[order] = source[order][latest]
    carried_total = sums(forecast, values[carried])
    carries = (np.abs(carried_total - 1) < np.abs(own_total - 1)) | always
    return np.where(carries[forecast], carried, source), np.where(carries, carried_total, own_total)


def _names_a_winner(entries: Entries) -> bool:
    if named(entries.reading, "option_columns"):
        return True
    outcome = entries.lookup("outcome")
    return bool(outcome and 2 * np.isnan(outcome.column.verdicts[~outcome.column.empty()]).sum() > len(outcome.column))


def _listed(entries: Entries, question: Ints, entry: Ints) -> tuple[Ints, Ints, Ints, Mask]:
    """The question and the option of each that is listed; each entry's place among them; and whose order is known.

    Options go in the order that the reading gives or that their names have, and otherwise as first seen.
    """
    assert entries.option is not None
    names, questions = pd.Series([*entries.option.categories, ""], dtype="str"), len(entries.question.categories)
    pairs, of_entry = np.unique(
        question * len(names) + entries.option.codes[entry].astype(np.intp) % len(names), return_inverse=True
    )
    listed_question, listed_option = np.divmod(pairs, len(names))

    def among(order: list[str] | tuple[str, ...]) -> Floats:
        places = pd.Index(cells.comparable(order).unique()).get_indexer(pd.Index(cells.comparable(names)))
        return np.where(places < 0, np.nan, places)[listed_option]

    seen = np.full(pairs.size, len(entries))
    np.minimum.at(seen, of_entry, entry)
    size = np.bincount(listed_question, minlength=questions)
    drawn = np.array([is_draw(name) for name in names])[listed_option]
    is_match = ((size == 3) & (sums(listed_question, drawn, questions) == 1))[listed_question]
    between_the_sides = (sums(listed_question, seen * ~drawn, questions) / 2)[listed_question]
    columns = named(entries.reading, "option_columns")
    orders = [
        among(named(entries.reading, "option_order")),
        among(vocabulary.DEGREES),
        np.where(is_match, np.where(drawn, between_the_sides, seen), np.nan),
        among(labels_of(sets_in(columns)[0]) if columns else []),
        np.array([natural_place(name) for name in names])[listed_option],
    ]
    known = [sums(listed_question, np.isnan(order), questions) == 0 for order in orders]
    place = np.select([each[listed_question] for each in known], orders, seen)
    order = np.lexsort((listed_option, place, listed_question))
    codes = np.where(listed_option == len(names) - 1, -1, listed_option)
    return listed_question[order], codes[order], np.argsort(order)[of_entry], np.any(known, axis=0)
