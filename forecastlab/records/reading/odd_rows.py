"""Rows that hold no forecasts: a header pasted in again, a ruled line, totals at the foot, and a row of outcomes."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from forecastlab.core.checks import Ints
from forecastlab.records.reading import cells, vocabulary
from forecastlab.records.reading.cells import Column
from forecastlab.records.reading.ledger import Ledger
from forecastlab.records.reading.sheet import Sheet
from forecastlab.records.reading.verdicts import verdicts_of

FOOTER_ROWS = 5
_LABEL_COLUMNS = 6
_ENDS = 30
"""A row of outcomes stands within this many rows of the top or the foot, or in a short sheet."""
_SHORT = 5000


def mark(sheet: Sheet, rows: Ledger) -> None:
    first, last = sheet.names[0], sheet.names[-1]
    if sheet[last].is_text and (again := np.flatnonzero(pc.equal(sheet[last].cells, last))).size:
        rows.set_aside(again[sheet[first].take(again).text.isin([first, ""])], "repeated header")
    if all(set(cell) <= set(":-") and "-" in cell for cell in sheet.row(0).values()):
        rows.set_aside(np.array([0]), "ruled line")
    rows.set_aside(_summary_rows(sheet), "summary row")


def _summary_rows(sheet: Sheet) -> Ints:
    """Rows at the foot with a label such as Total, and values to match."""
    found: list[int] = []
    for position in range(max(len(sheet.rows) - FOOTER_ROWS, 1), len(sheet.rows)):
        name = next((name for name in sheet.names if sheet[name][position]), sheet.names[0])
        word = vocabulary.plain(sheet[name][position])
        is_benchmark = word in vocabulary.AGGREGATES and vocabulary.plain(name) in vocabulary.USUAL_NAMES["forecaster"]
        is_labelled = word in vocabulary.SUMMARY_ROWS and not is_benchmark
        if is_labelled and _is_summary(sheet, position, word, min(found, default=position)):
            found.append(position)
    return np.array(found, np.intp)


def labelled_answer_rows(sheet: Sheet) -> Ints:
    """Positions with a label such as Answers where a name or a time should be, and mostly outcomes beside it."""
    count = len(sheet.rows)
    places = np.arange(count) if count <= _SHORT else np.r_[:_ENDS, count - _ENDS : count]
    text = [name for name in sheet.names[:_LABEL_COLUMNS] if sheet[name].is_text]
    codes, values = Column.stacked([sheet[name].take(places) for name in text]).coded
    labelled = cells.is_among(values.str.strip(" :*_#()[]"), vocabulary.ANSWER_ROWS)[codes]
    places = places[labelled.reshape(len(text), places.size).any(axis=0)]
    few = places if places.size <= FOOTER_ROWS else []
    return np.array([place for place in few if _holds_outcomes(sheet, place)], np.intp)


def _holds_outcomes(sheet: Sheet, position: int) -> bool:
    row = pd.Series(list(sheet.row(position).values()), dtype="str")
    is_verdict, is_number = ~np.isnan(verdicts_of(row)), ~np.isnan(cells.numbers(row))
    return bool(is_verdict.sum() > 2 * (is_number & ~is_verdict).sum() or not is_number.any())


def _is_summary(sheet: Sheet, position: int, word: str, data_end: int) -> bool:
    row = pd.Series(list(sheet.row(position).values()), dtype="str")
    number, stated = cells.numbers(row), ~np.isnan(verdicts_of(row))
    numeric = np.flatnonzero(~np.isnan(number))[:_LABEL_COLUMNS]
    above = [sheet[sheet.names[index]].numbers[:data_end] for index in numeric]
    totals = np.array([np.nansum(values) for values in above])
    means = totals / np.array([max(np.count_nonzero(~np.isnan(values)), 1) for values in above])
    matching = np.isclose(number[numeric], totals if word in vocabulary.SUMS else means, rtol=0.02)
    adds_up = (matching & ~stated[numeric]).sum() >= max((~stated[numeric]).sum() / 2, 1)
    return bool(adds_up or not numeric.size or (number > 100).any() or not (stated.any() or word in vocabulary.SUMS))
