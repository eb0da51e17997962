"""From a file to a forecast table."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from forecastlab import checks
from forecastlab.checks import Floats, InputError
from forecastlab.records import accounting, cells, layouts, platforms, vocabulary
from forecastlab.records.answers import ANSWER_ROLES, join_answers, typed_outcomes
from forecastlab.records.columns import Columns, understand
from forecastlab.records.corrections import LAYOUTS, AmbiguityError, Corrections, listed, quoted
from forecastlab.records.outcomes import VOID, read_outcomes
from forecastlab.records.scale import read_probabilities
from forecastlab.records.sheet import Grid, Sheet
from forecastlab.records.sources import METACULUS_FILES, Source, open_source
from forecastlab.records.table import ForecastTable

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
    if outcomes is not None:
        with _in_outcomes():
            answers = _open_answers(outcomes) or answers
    export = platforms.Export(sheet)
    if platforms.is_fatebook(sheet):
        export = platforms.fatebook(sheet)
    elif platforms.is_metaculus(sheet):
        export, answers = platforms.metaculus(sheet, answers), None
    told = replace(export.known, **{name: value for name, value in asdict(told).items() if value is not None})

    columns = understand(export.sheet, _without_answer_columns(told, answers), outcomes_apart=answers is not None)
    entries, notes = layouts.entries_of(columns), []
    if answers is not None:
        with _in_outcomes():
            found, notes = join_answers(entries, columns, answers, told)
        entries = entries.assign(**{name: found[name] for name in found.columns if name not in entries})
    probability, scale, scale_notes = read_probabilities(entries, columns)
    if "side" in entries:
        probability = _chance_of_yes(entries, probability)
    ledger, outcome = accounting.account(entries, probability, replace(columns.plan, scale=scale))

    table = _tabulate(entries, probability, outcome, ledger)
    benchmarks, name_notes = _review_names(table, export.benchmarks)
    notes = [*_describe(columns, scale), *export.sheet.notes, *notes, *scale_notes, *ledger.notes, *name_notes]
    return replace(table, benchmarks=benchmarks, notes=tuple(notes))


def open_sheet(source: Source, told: Corrections) -> tuple[Sheet, Grid | None]:
    """The sheet of forecasts, and any sheet of outcomes that came in the same file."""
    grids = open_source(source)
    if set(grids) == set(METACULUS_FILES):
        return Sheet.from_grid(grids[METACULUS_FILES[0]]), grids[METACULUS_FILES[1]]
    tables = [name for name, grid in grids.items() if sum(sum(map(bool, row)) > 1 for row in grid.top) > 1]
    tables = tables or list(grids)[:1]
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
    return sheet, next((grids[name] for name in answers if name != chosen and told.outcome != ""), None)


@contextmanager
def _in_outcomes() -> Iterator[None]:
    try:
        yield
    except AmbiguityError:
        raise
    except InputError as error:
        raise InputError(f"In the outcomes: {error}") from None


def _open_answers(outcomes: Outcomes) -> Grid | None:
    if isinstance(outcomes, Mapping | pd.Series):
        return typed_outcomes(outcomes) if len(outcomes) else None
    grids = open_source(outcomes)
    if len(grids) != 1:
        raise InputError(f"The file must have one sheet; got {len(grids)}.")
    return next(iter(grids.values()))


def _without_answer_columns(told: Corrections, answers: Grid | None) -> Corrections:
    """A correction that names a column of the outcomes is not meant for the sheet of forecasts."""
    names = {cell.casefold() for row in (answers.top if answers else []) for cell in row if cell}
    return replace(told, **{role: None for role in ANSWER_ROLES if (getattr(told, role) or "").casefold() in names})


def _chance_of_yes(entries: pd.DataFrame, confidence: Floats) -> Floats:
    stated = ~np.isnan(confidence)
    side = np.ones(len(entries))
    side[stated] = read_outcomes(entries["side"][stated], entries["row"].to_numpy()[stated], Corrections())
    if (neither := (side != 0) & (side != 1)).any():
        entry = entries[neither].iloc[0]
        raise InputError(f"Row {entry['row']}: the side picked must be yes or no; got {quoted(entry['side'])}.")
    return np.where(side == 1, confidence, (1 - confidence).round(15))


def _tabulate(entries: pd.DataFrame, probability: Floats, outcome: Floats, ledger: accounting.Ledger) -> ForecastTable:
    reasons, counted = ledger.reasons, ledger.counted
    waiting = reasons.isin([accounting.UNRESOLVED, accounting.NOT_DUE]).to_numpy() & (outcome != VOID)
    frame = entries[["forecaster", "question"]].assign(
        probability=probability,
        outcome=np.where(counted, outcome, np.nan),
        **{name: entries[name] for name in ("group", "question_text") if name in entries},
    )
    shown = [name for name in ("row", "reason", "forecaster", "question", "probability", "outcome") if name in entries]
    set_aside = entries[shown].assign(reason=reasons)[~counted].reset_index(drop=True)
    return ForecastTable.from_frame(frame[counted | waiting], set_aside=set_aside, understood=ledger.plan)


def _review_names(table: ForecastTable, known_benchmarks: frozenset[str]) -> tuple[frozenset[str], list[str]]:
    """The forecasters who are aggregates, and notes on those and on names that look like slips."""
    notes = []
    names = {}
    for role in ("forecaster", "question"):
        both = table.forecasts[role].cat.categories.union(table.open_forecasts[role].cat.categories)
        names[role] = labels = pd.Series(both, dtype="str")
        if alike := labels[cells.comparable(labels).duplicated(keep=False)].tolist():
            notes.append(f"These {role}s differ only in letter case or spacing, and are kept apart: {listed(alike)}.")
    people = names["forecaster"]
    aggregates = people[people.isin(known_benchmarks) | cells.is_among(people, vocabulary.AGGREGATES)].tolist()
    if aggregates:
        notes.append(f"Scored as benchmarks, and kept out of any crowd: {listed(aggregates)}.")
    return frozenset(aggregates), notes


def _describe(columns: Columns, scale: str) -> list[str]:
    plan = columns.plan
    written = "percentages, so 1 is 1%" if scale == "percent" else "fractions from 0 to 1"
    notes = [f"Read as {LAYOUTS[plan.layout or 'long']}, with the forecasts as {written}."]
    roles = [
        f"{setting.metadata['label'].lower()} from {listed(columns.of(setting.name))}"
        for setting in fields(plan)
        if setting.metadata["column"] and setting.name != "ignore" and columns.of(setting.name)
    ]
    roles += [f"outcomes from row {plan.answer_row}"] * bool(plan.answer_row)
    if roles:
        notes.append(f"Took {'; '.join(roles)}.")
    used = set(columns.named("text")[:1])
    if plan.layout != "long":
        used |= set(columns.numeric)
        kind = "forecasters" if plan.layout == "forecaster-columns" else "questions"
        notes.append(f"Columns read as {kind}, where an empty cell is a skip: {listed(columns.numeric, 12)}.")
    if unused := [name for name in (*columns.free, *columns.of("ignore")) if name not in used]:
        notes.append(f"Columns not used: {listed(unused)}.")
    return notes
