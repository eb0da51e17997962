"""From a source to a table: open its sheets, suggest a reading, build what that states, and check the result."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import replace
from typing import Any, NamedTuple

import pyarrow as pa

from forecastlab.core import checks
from forecastlab.core.checks import InputError
from forecastlab.records.corrections import (
    ABOUT,
    COLUMN_ROLES,
    ROLES_APART,
    AmbiguityError,
    Corrections,
    Doubt,
    UnstatedError,
    changed,
    forecast_names,
    given,
    is_whole,
    named,
)
from forecastlab.records.reading import platforms, read_back, recipe, vocabulary
from forecastlab.records.reading.build.tabulation import build
from forecastlab.records.reading.sheets.opening import Sheets, open_sheets
from forecastlab.records.reading.sheets.sheet import Sheet
from forecastlab.records.reading.sheets.sources import Source
from forecastlab.records.reading.suggest import checks as result_checks
from forecastlab.records.reading.suggest.draft import Draft
from forecastlab.records.reading.suggest.proposal import suggest
from forecastlab.records.table import ForecastTable

_LONG = 50_000


class Attempt(NamedTuple):
    """As much as could be made of a source. Unless it has no doubts, its table is only that of a proposal."""

    sheets: Sheets | None
    reading: Corrections
    doubts: list[Doubt]
    result: ForecastTable | InputError

    @property
    def proposal(self) -> Corrections:
        return recipe.in_brief(self.reading, self.sheets.forecasts) if self.sheets else self.reading

    def stopped_by(self, error: InputError) -> "Attempt":
        error.__context__ = None  # its frames would keep the half-read file alive
        return self._replace(result=error.with_traceback(None))

    def table(self, call: str) -> ForecastTable:
        """Or the question, which ends in the `call` that accepts the proposal."""
        if self.doubts:
            raise AmbiguityError(read_back.question(self.doubts, self.result, call), self.doubts, self.proposal)
        if isinstance(self.result, InputError):
            raise self.result
        return self.result


def read_forecasts(source: Source, outcomes: Any = None, **corrections: Any) -> ForecastTable:
    """Read forecasts from a file or a data frame. Where its reading is not plain, propose one.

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
        Any field of `Corrections`, such as ``scale="percent"`` or ``probability="chance"``. What is stated is
        obeyed, and the reader proposes the rest.

    Returns
    -------
    ForecastTable
        Its `forecasts` are scored, `set_aside` lists every other row with the reason, `notes` say how the source was
        read, and `understood` says the same as `Corrections`.

    Raises
    ------
    AmbiguityError
        If the source has no one plain reading. It shows the reading proposed, and the call that accepts it.
    InputError
        If the source cannot be read, or is past a limit: 100 MB and 2,000,000 forecasts.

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
    tried = attempt(source, outcomes, Corrections(**corrections))
    given_as = {"source": source} | ({} if outcomes is None else {"outcomes": outcomes})
    sources = [
        repr(os.fspath(each)) if isinstance(each, str | os.PathLike) else name for name, each in given_as.items()
    ]
    return tried.table(recipe.as_python(sources, tried.proposal))


def attempt(source: Source, outcomes: Any, said: Corrections) -> Attempt:
    tried = Attempt(None, said, [], InputError())
    try:
        sheets, doubts = open_sheets(source, outcomes, said)
        sheets, known = platforms.recognised(sheets)
        tried = tried._replace(sheets=sheets)
        stated = replace(known, **given(said))
        stated = _with_exact_names(sheets, changed(stated, {"sheet": doubts[0].options[0]}) if doubts else stated)
        with _converting_ahead(sheets.forecasts) as pool:
            for draft in suggest(sheets, stated):
                tried = tried._replace(reading=draft.reading)  # what there is to show, if the next step refuses
            tried = tried._replace(doubts=[*doubts, *draft.doubts])
            search = pool.submit(copy_context().run, result_checks.slips, draft)  # on another core, meanwhile
            tried, mistyped = _built(sheets, tried), search.result()
        if mistyped and not is_whole(stated):
            retyped = attempt(source, outcomes, changed(said, {"cell": mistyped[0].options[0]}))
            return retyped._replace(doubts=[*mistyped, *retyped.doubts])
        return tried if isinstance(tried.result, InputError) else _checked(tried, tried.result, draft, stated, mistyped)
    except InputError as error:
        return tried.stopped_by(error)


def _built(sheets: Sheets, tried: Attempt) -> Attempt:
    """Whatever the reading turns out to lack is proposed too."""
    try:
        return tried._replace(result=build(sheets, tried.reading))
    except InputError as error:
        return tried.stopped_by(error)
    except UnstatedError as lack:
        doubt = lack.doubt
    if doubt in tried.doubts:
        return tried.stopped_by(InputError(doubt.question))
    reading = changed(tried.reading, {doubt.correction: doubt.options[0]})
    return _built(sheets, tried._replace(reading=reading, doubts=[*tried.doubts, doubt]))


def _checked(tried: Attempt, table: ForecastTable, draft: Draft, stated: Corrections, mistyped: list[Doubt]) -> Attempt:
    """Under plain headings or a stated reading, an odd result is the data's own, and gets only a warning."""
    reading, doubts, names = tried.reading, list(tried.doubts), forecast_names(tried.reading)
    guessed = [(role, name) for role in ("probability", "outcome") for name in draft.of(role)]
    is_settled = all(name == getattr(stated, role) or draft.is_plain(role, name) for role, name in guessed)
    is_settled |= is_whole(stated)
    warnings = [*table.warnings, *(doubt.question for doubt in mistyped), *result_checks.unused_columns(draft)]
    odd, lost = result_checks.oddities(table, is_settled=is_settled), result_checks.losses(table)
    if lost and {"no forecaster", "no question"} & set(table.set_aside_counts):  # as when a name heads a block of rows
        is_settled = is_whole(stated) or bool(stated.missing)
    if (odd := odd + lost) and not is_settled:
        role = "outcome" if stated.outcome is None and draft.of("outcome") else "probability"
        doubts.append(Doubt(" ".join(odd), role, (getattr(reading, role) or names[0],)))
    if aside := result_checks.benchmarks(draft, table):
        if is_whole(stated):
            odd.append(aside.question)
        else:
            reading, doubts = changed(reading, {"benchmark": aside.options[0]}), [*doubts, aside]
            table = table.with_benchmarks([*table.benchmarks, *named(reading, "benchmark")])
    table = table.described(understood=replace(reading, as_of=table.understood.as_of), warnings=(*warnings, *odd))
    notes = (*read_back.notes(draft.sheet, table), *table.warnings)
    return tried._replace(reading=reading, doubts=doubts, result=table.described(notes=notes))


def _with_exact_names(sheets: Sheets, said: Corrections) -> Corrections:
    """Columns as their sheets spell them."""

    def exact(role: str, name: str) -> list[str]:
        own = [] if role.startswith("outcomes_") else [sheets.forecasts]
        among = own + (sheets.outcomes if role in ("outcome", *ROLES_APART) or not own else []) or [sheets.forecasts]
        return next((sheet for sheet in among if sheet.find(name)), among[0]).spanned(name)

    roles = [role for role in (*COLUMN_ROLES, *ROLES_APART) if named(said, role)]
    names = {role: [found for name in named(said, role) for found in exact(role, name)] for role in roles}
    return changed(said, {role: each if ABOUT[role]["multiple"] else each[0] for role, each in names.items()})


@contextmanager
def _converting_ahead(sheet: Sheet) -> Iterator[ThreadPoolExecutor]:
    """Arrow lets other threads run, so long columns under plain headings are converted while the rest goes on.

    They come in the order of need, on the cores that this thread leaves free. It takes the forecasters itself, first.
    """
    needs = {"probability": "plain_numbers"} | dict.fromkeys(("question", "option", "outcome"), "coded")
    needs |= {"time": "iso_times"} | dict.fromkeys(("opens", "deadline", "resolved"), "coded")
    with ThreadPoolExecutor(max(pa.cpu_count() - 1, 1)) as pool:
        for role, need in needs.items() if len(sheet.rows) > _LONG else ():
            for name in sheet.names:
                if vocabulary.plain(name) in vocabulary.PLAIN_HEADINGS[role] and sheet[name].is_text:
                    pool.submit(getattr, sheet[name], need)
        yield pool
