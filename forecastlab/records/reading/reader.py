"""From a file to a forecast table, in one pass forward."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from forecastlab.core import checks
from forecastlab.core.checks import InputError
from forecastlab.core.wording import quoted, score
from forecastlab.records.corrections import ABOUT, AmbiguityError, Corrections, given, pairs
from forecastlab.records.reading import (
    accounting,
    apart,
    cells,
    lookalikes,
    notes,
    outcomes,
    platforms,
    scale,
    vocabulary,
)
from forecastlab.records.reading.derived import is_the_others_average
from forecastlab.records.reading.entries import entries_of
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.sheet import Grid, Sheet
from forecastlab.records.reading.sources import METACULUS_FILES, Source, open_source
from forecastlab.records.reading.understanding import understand
from forecastlab.records.table import ForecastTable

_FEWEST_TO_JUDGE, _MOST_AVERAGES, _LONG = 5, 3, 50_000
_SHEETS_OF_OUTCOMES = (*vocabulary.ANSWER_ROWS, "ifps")
_WORST_PLAUSIBLE = 0.36
"""A Brier score. Even pure guesses, spread evenly from 0 to 1, score a third."""


def read_forecasts(source: Source, outcomes: Any = None, **corrections: Any) -> ForecastTable:
    """Read forecasts from a file or a data frame, working out its layout and what each column is.

    Parameters
    ----------
    source : path, bytes or DataFrame
        CSV, TSV, a workbook (xlsx, xls, ods), JSON records, Parquet, a Markdown table, a ZIP or gzip of a CSV, or an
        export from Fatebook, Metaculus or the Good Judgment Project; or any data frame with an Arrow interface. It may
        have a row for each forecast, or a column for each forecaster, question or option.
    outcomes : path, bytes, DataFrame, mapping or list, optional
        What happened, if the source does not say: a second table, a mapping from question to outcome, or a list in
        the order of the questions. Default None.
    **corrections
        Any field of `Corrections`, such as ``scale="percent"`` or ``probability="chance"``. By default the reader
        decides each matter from the values.

    Returns
    -------
    ForecastTable
        Its `forecasts` are scored, `set_aside` lists every other row with the reason, `notes` say how the source was
        read, and `understood` says the same as `Corrections`.

    Raises
    ------
    AmbiguityError
        If the source can be read in two ways. It names the correction that settles the matter.
    InputError
        If the source cannot be read, or is past a limit: 100 MB and 2,000,000 forecasts, or less where memory is
        short (see docs/files.md).

    Examples
    --------
    >>> import forecastlab as fl
    >>> table = fl.read_forecasts(b"Question,Ann,Bo,Result\\nRain?,80,55,yes\\nSnow?,10,,no\\nHail?,5,20,")
    >>> table.forecasters, table.understood.scale, table.set_aside_counts
    (['Ann', 'Bo'], 'percent', {'unresolved': 2})
    >>> table.forecasts["probability"].tolist()
    [0.8, 0.55, 0.1]
    """
    for name in corrections:
        checks.one_of(name, "A correction", ABOUT)
    return Reading(source, outcomes, Corrections(**corrections)).table()


class Reading:
    """`sheet` and `roles` hold as much as was understood, even if the table then cannot be made."""

    def __init__(self, source: Source, outcomes: Any, corrections: Corrections) -> None:
        self.source, self.outcomes, self.corrections = source, outcomes, corrections
        self.sheet: Sheet | None = None
        self.roles: Roles | None = None

    def table(self) -> ForecastTable:
        sheet, grids = _open_sheet(self.source, self.corrections)
        self.sheet = sheet
        in_order = list(self.outcomes) if isinstance(self.outcomes, list | tuple | np.ndarray) else None
        with apart.in_the_outcomes():
            grids += _open_outcomes(None if in_order is not None else self.outcomes, self.corrections)
            sheets = [apart.sheet_of_outcomes(grid, sheet) for grid in grids]
        export = platforms.recognised(sheet, next(iter(sheets), None))
        own, others = apart.split_corrections(replace(export.known, **given(self.corrections)), export.sheet, sheets)
        roles = self.roles = Roles(export.sheet, own, export.rows)
        if in_order is not None and roles.is_open("outcome"):
            roles.assign("outcome", "")
        understand(roles, others, apart.question_keys(others))

        with _converting_ahead(roles):
            entries, joins = entries_of(roles), [export.note] if export.note else []
            if outcomes.picks_are_labels(entries) and roles.of("forecaster") and (side := entries.lookup("side")):
                # People who picked differently forecast different things.
                entries.option = side.column.labels[entries.position]
            withdraws = scale.mark_the_empty(entries)
            accounting.mark_the_nameless(entries)
            with apart.in_the_outcomes():
                others += [] if in_order is None else [apart.in_question_order(in_order, entries)]
                lookups = [apart.join(entries, each, joins) for each in others]
            outcome = outcomes.read_outcomes(entries, lookups)
        probability = outcomes.chance_of_yes(entries, scale.read_probabilities(entries, outcome))
        values = accounting.Values(probability, outcome, withdraws)
        table = accounting.tabulate(entries, values, mixed_options=export.mixed_options)
        table = _with_benchmarks(table, roles, entries.forecaster.categories)
        _check_sense(table, roles)
        warnings = [*roles.warnings, *table.warnings]
        for role in filter(roles.of, ("forecaster", "question")):
            warnings += lookalikes.warning_about(role, table.history[role].cat.categories)
        said = [*notes.how_it_was_read(roles, table), *export.sheet.notes, *joins, *warnings]
        return table.described(notes=tuple(said), warnings=tuple(warnings))


def _open_sheet(source: Source, corrections: Corrections) -> tuple[Sheet, list[Grid]]:
    """The sheet of forecasts, and any sheet of outcomes that came in the same file."""
    grids, retyped = open_source(source, corrections.encoding), pairs(corrections.cell, "retyped cell")
    if set(grids) == set(METACULUS_FILES):
        return Sheet.from_grid(grids[METACULUS_FILES[0]].retyped(retyped)), [grids[METACULUS_FILES[1]]]
    tables = _tables(grids)
    of_outcomes = [name for name in tables if vocabulary.plain(name.removesuffix(".csv")) in _SHEETS_OF_OUTCOMES]
    candidates = [name for name in tables if name not in of_outcomes] or of_outcomes
    if len(candidates) > 1:
        known = {name: max(map(vocabulary.known_names, grids[name].top(10))) for name in candidates}
        headed = [name for name in candidates if known[name] > 1] or [name for name in candidates if known[name]]
        if len(headed) != 1 and not corrections.sheet:
            raise AmbiguityError("The file has several sheets. Which holds the forecasts?", "sheet", candidates)
        candidates = headed or candidates
    if not candidates:
        raise InputError("The file is empty.")
    chosen = checks.one_of(corrections.sheet, "The sheet", grids) if corrections.sheet else candidates[0]
    sheet = Sheet.from_grid(grids[chosen].retyped(retyped), corrections.header_row)
    if len(grids) > 1:
        sheet = replace(sheet, notes=(f"The forecasts come from the sheet {quoted(chosen)}.", *sheet.notes))
    return sheet, [grids[name] for name in of_outcomes if name != chosen and corrections.outcome != ""][:1]


def _tables(grids: dict[str, Grid]) -> list[str]:
    """The sheets that hold more than loose notes, or else the first."""
    if len(grids) == 1:
        return list(grids)
    tables = [name for name, grid in grids.items() if sum(sum(map(bool, row)) > 1 for row in grid.top()) > 1]
    return tables or list(grids)[:1]


def _open_outcomes(source: Any, corrections: Corrections) -> list[Grid]:
    marks = pairs(corrections.mark, "marked outcome", last=True)
    grids = [apart.listed_outcomes(marks.items())] if marks else []
    if isinstance(source, Mapping | pd.Series):
        return [apart.listed_outcomes(source.items()), *grids] if len(source) else grids
    if source is None:
        return grids
    opened = open_source(source, corrections.encoding)
    if len(tables := _tables(opened)) != 1:
        raise InputError(f"The file must hold one table; got {len(tables)}.")
    return [opened[tables[0]], *grids]


@contextmanager
def _converting_ahead(roles: Roles) -> Iterator[None]:
    """Arrow lets other threads run. Long columns of names and numbers are ready on entry, and times on exit."""

    def start(needs: dict[str, str]) -> list[Future]:
        jobs = [(roles.sheet[name], need) for role, need in needs.items() for name in roles.of(role)]
        return [pool.submit(getattr, column, need) for column, need in jobs if len(column) > _LONG and column.is_text]

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        named = dict.fromkeys(("outcome", "forecaster", "question", "option"), "coded")
        first = start(named | {"probability": "is_plain_numbers"})
        start({"time": "iso_times"} | dict.fromkeys(("deadline", "resolved", "opens"), "coded"))
        wait(first)
        yield


def _with_benchmarks(table: ForecastTable, roles: Roles, names: pd.Index) -> ForecastTable:
    """Those that the user names, or else the averages."""
    chosen = [name for name in roles.understood.benchmark or () if name]
    if unknown := [name for name in chosen if name not in names]:
        raise InputError(f"A benchmark must be a forecaster in the file; got {quoted(unknown[0])}.")
    if roles.understood.benchmark is None:
        names = names[cells.matches(pd.Series(names), f"(?i)(?:{'|'.join(vocabulary.AGGREGATES)})$")]
        chosen = [*names[cells.is_among(pd.Series(names), vocabulary.AGGREGATES)], *roles.averages]
        suspects = names[cells.matches(pd.Series(names), r"(?i)\s(avg|average|mean|median)$")].difference(chosen)
        chosen += [name for name in suspects[:_MOST_AVERAGES] if is_the_others_average(table.history, name)]
    people = table.history["forecaster"].cat.categories
    present = frozenset(people[people.isin(chosen)] if chosen else ())
    understood = replace(table.understood, benchmark=roles.understood.benchmark or tuple(sorted(present)))
    return table.described(benchmarks=present, understood=understood)


def _check_sense(table: ForecastTable, roles: Roles) -> None:
    """Forecasts far worse than always saying 50% suggest a wrong column or a wrong side."""
    sample = table.history.iloc[:: len(table.history) // 20_000 + 1]
    misses = ((sample["probability"] - sample["outcome"]) ** 2).dropna().to_numpy()
    if table.has_options or len(misses) < _FEWEST_TO_JUDGE or roles.corrections.yes:
        return
    standard_error = misses.std(ddof=1) / misses.size**0.5
    if misses.mean() - 1.5 * standard_error <= _WORST_PLAUSIBLE:
        return
    doubt = f"Read this way, the forecasts score {score(misses.mean())}, far worse than the 0.25 of always saying 50%."
    outcome, probability = roles.one("outcome"), roles.one("probability")
    is_plain = all(roles.has_usual_name(role, name) for role in ("outcome", "probability") for name in roles.of(role))
    is_said = roles.corrections.outcome and roles.corrections.probability
    if outcome and roles.profile.is_verdict(outcome) and not (is_plain or is_said):
        sides = [each for each in roles.profile.distinct(outcome) if each.lower() in (*vocabulary.YES, *vocabulary.NO)]
        what = f"does {quoted(probability)}" if probability else "do they"
        raise AmbiguityError(f"{doubt} Which outcome under {quoted(outcome)} {what} give the chance of?", "yes", sides)
    roles.warnings.append(f"{doubt} Check that they are the chance of yes, and that the outcome is the right column.")
