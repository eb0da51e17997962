"""From a file to a forecast table."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from forecastlab import checks
from forecastlab.checks import Floats, InputError
from forecastlab.corrections import AmbiguityError, Corrections, listed, quoted
from forecastlab.reading import accounting, cells, layouts, platforms, vocabulary
from forecastlab.reading.answers import ANSWER_ROLES, join_answers, typed_outcomes
from forecastlab.reading.columns import understand
from forecastlab.reading.notes import describe, doubts
from forecastlab.reading.outcomes import VOID
from forecastlab.reading.scale import read_probabilities
from forecastlab.reading.sheet import Grid, Sheet
from forecastlab.reading.sources import METACULUS_FILES, Source, open_source
from forecastlab.table import ForecastTable

Outcomes = Source | Mapping[Any, Any] | pd.Series


def read_forecasts(source: Source, outcomes: Outcomes | None = None, **corrections: Any) -> ForecastTable:
    """Read CSV, TSV, xlsx, a Fatebook or Metaculus export, or a DataFrame.

    `outcomes` is a second source of the same kinds, or a mapping from question to outcome. The keywords are the
    fields of `Corrections`. A source that can be read in two ways raises `AmbiguityError`, naming the one to set.

    >>> table = read_forecasts(b"Question,Ann,Bo,Result\\nRain?,80,55,yes\\nSnow?,10,,no\\nHail?,5,20,")
    >>> table.forecasters, table.understood.scale, table.set_aside_counts
    (['Ann', 'Bo'], 'percent', {'unresolved': 2})
    """
    for name in corrections:
        checks.one_of(name, "A correction", [setting.name for setting in fields(Corrections)])
    told = Corrections(**corrections)
    sheet, answers = open_sheet(source, told)
    with _in_outcomes():
        answers += _open_answers(outcomes)
    export = platforms.Export(sheet)
    if platforms.is_fatebook(sheet):
        export = platforms.fatebook(sheet)
    elif platforms.is_metaculus(sheet):
        export = platforms.metaculus(sheet, answers.pop(0) if answers else None)
    told = replace(export.known, **{name: value for name, value in asdict(told).items() if value is not None})

    own = _without_answer_columns(told, export.sheet, answers)
    columns = understand(export.sheet, own, outcomes_apart=bool(answers))
    entries, notes, unmatched = layouts.entries_of(columns, outcomes_apart=bool(answers)), [], []
    for grid in answers:
        with _in_outcomes():
            entries, note, spare = join_answers(entries, columns, grid, told)
        notes.append(note)
        unmatched += spare
    probability, scale, warnings = read_probabilities(entries, columns)
    if "side" in entries:
        probability = _chance_of_yes(entries, probability)
    ledger, outcome = accounting.account(entries, probability, replace(columns.plan, scale=scale))

    table = _tabulate(entries, probability, outcome, ledger)
    benchmarks = _benchmarks(entries, export.benchmarks)
    if benchmarks:
        notes.append(f"Scored as benchmarks, and kept out of any crowd: {listed(benchmarks)}.")
    warnings = [*export.warnings, *unmatched, *ledger.notes, *warnings, *doubts(entries, columns)]
    notes = [*describe(columns, scale), *export.sheet.notes, *notes, *warnings]
    return replace(table, benchmarks=frozenset(benchmarks), notes=tuple(notes), warnings=tuple(warnings))


def open_sheet(source: Source, told: Corrections) -> tuple[Sheet, list[Grid]]:
    """The sheet of forecasts, and any sheet of outcomes that came in the same file."""
    grids = open_source(source)
    if set(grids) == set(METACULUS_FILES):
        return Sheet.from_grid(grids[METACULUS_FILES[0]]), [grids[METACULUS_FILES[1]]]
    tables = _tables(grids)
    answers = [name for name in tables if vocabulary.plain(name.removesuffix(".csv")) in vocabulary.ANSWER_ROWS]
    candidates = [name for name in tables if name not in answers] or answers
    headed = [name for name in candidates if any(map(vocabulary.known_names, grids[name].top[:10]))]
    if told.sheet:
        chosen = checks.one_of(told.sheet, "The sheet", grids)
    elif len(headed or candidates) > 1:
        raise AmbiguityError("The file has several sheets. Which holds the forecasts?", "sheet", candidates)
    elif candidates:
        chosen = (headed or candidates)[0]
    else:
        raise InputError("The file is empty.")
    sheet = Sheet.from_grid(grids[chosen], told.header_row)
    if len(grids) > 1:
        sheet = replace(sheet, notes=(f"The forecasts come from the sheet {quoted(chosen)}.", *sheet.notes))
    return sheet, [grids[name] for name in answers if name != chosen and told.outcome != ""][:1]


def _tables(grids: dict[str, Grid]) -> list[str]:
    """The sheets that hold more than loose notes, or else the first."""
    tables = [name for name, grid in grids.items() if sum(sum(map(bool, row)) > 1 for row in grid.top) > 1]
    return tables or list(grids)[:1]


@contextmanager
def _in_outcomes() -> Iterator[None]:
    try:
        yield
    except AmbiguityError:
        raise
    except InputError as error:
        raise InputError(f"In the outcomes: {error}") from None


def _open_answers(outcomes: Outcomes | None) -> list[Grid]:
    if outcomes is None:
        return []
    if isinstance(outcomes, Mapping | pd.Series):
        return [typed_outcomes(outcomes)] if len(outcomes) else []
    grids = open_source(outcomes)
    if len(tables := _tables(grids)) != 1:
        raise InputError(f"The file must hold one table; got {len(tables)}.")
    return [grids[tables[0]]]


def _without_answer_columns(told: Corrections, sheet: Sheet, answers: list[Grid]) -> Corrections:
    """A correction may name a column of the outcomes rather than of the forecasts."""
    names = {vocabulary.words_in(cell) for grid in answers for row in grid.top[:10] for cell in row if cell}
    columns = {role: name for role in ANSWER_ROLES if (name := getattr(told, role)) and not sheet.find(name)}
    return replace(told, **{role: None for role, name in columns.items() if vocabulary.words_in(name) in names})


def _chance_of_yes(entries: pd.DataFrame, confidence: Floats) -> Floats:
    yes, no = (cells.is_among(entries["side"], words) for words in (vocabulary.YES, vocabulary.NO))
    if (neither := ~(yes | no | np.isnan(confidence))).any():
        entry = entries[neither].iloc[0]
        raise InputError(f"Row {entry['row']}: the side picked must be yes or no; got {quoted(entry['side'])}.")
    return np.where(yes, confidence, (1 - confidence).round(15))


def _tabulate(entries: pd.DataFrame, probability: Floats, outcome: Floats, ledger: accounting.Ledger) -> ForecastTable:
    reasons, counted = ledger.reasons, ledger.counted
    waiting = ledger.because(accounting.UNRESOLVED, accounting.NOT_DUE) & (outcome != VOID)
    numbers = {"probability": probability, "outcome": np.where(counted, outcome, np.nan)}
    details = entries.filter(["group", "question_text"])
    frame = pd.DataFrame({**entries[["forecaster", "question"]], **numbers, **details}, copy=False)
    aside = np.flatnonzero(~counted)
    set_aside = entries.filter(["row", "reason", "forecaster", "question", *numbers]).take(aside)
    set_aside = set_aside.assign(reason=reasons.take(aside)).reset_index(drop=True)
    return ForecastTable.from_checked(frame[counted | waiting], set_aside=set_aside, understood=ledger.plan)


def _benchmarks(entries: pd.DataFrame, known: frozenset[str]) -> list[str]:
    names = pd.Series(entries["forecaster"].cat.categories)
    return names[names.isin(known) | cells.is_among(names, vocabulary.AGGREGATES)].tolist()
