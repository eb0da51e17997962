"""The steps from sheets and a reading to the table. Every entry that is not scored gets the reason why not."""

from dataclasses import replace

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, InputError, Mask
from forecastlab.core.codes import compact
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.corrections import COLUMN_ROLES, Corrections, UnstatedError, named
from forecastlab.records.reading import vocabulary
from forecastlab.records.reading.build import outcomes, probabilities
from forecastlab.records.reading.build.entries import Entries, entries_of
from forecastlab.records.reading.build.join import outcomes_apart
from forecastlab.records.reading.build.options import Rows, gather
from forecastlab.records.reading.build.timeline import SUPERSEDED, Timeline, timeline_of
from forecastlab.records.reading.sheets.cells import VOID, Column, Labels
from forecastlab.records.reading.sheets.opening import Sheets
from forecastlab.records.reading.sheets.times import parse_moment
from forecastlab.records.table import NO_TIME, NOT_DUE, OFFERED, UNRESOLVED, ForecastTable, without_unused

MOST_OTHER_COLUMNS = 40
_OWN_NAMES = ("forecaster", "question", "option", "probability", "outcome", "time", "until", "group", "question_text")


def build(sheets: Sheets, reading: Corrections) -> ForecastTable:
    """Raises `UnstatedError` where the sheet needs a setting that the reading lacks."""
    entries = entries_of(sheets.forecasts, reading)
    withdraws = probabilities.set_aside_the_empty(entries)
    apart = outcomes_apart(entries, sheets)
    probability = outcomes.chance_of_yes(entries, probabilities.read_probabilities(entries))
    outcome = outcomes.read_outcomes(entries, apart, probability)
    line = timeline_of(entries, probability, withdraws)
    rows, asked = Rows(line.standing, probability.take(line.standing), outcome.take(line.standing)), line.asked
    if entries.option is not None:
        rows, facts = gather(entries, rows, line.made)
        asked[facts.columns] = facts.set_axis(asked.index)

    now = _now(entries, line, outcome)
    is_void, (waits, as_of) = rows.outcome == VOID, _not_yet_due(entries, asked, rows, now)
    for reason, which in ((NOT_DUE, waits & ~is_void), ("void", is_void), (UNRESOLVED, np.isnan(rows.outcome))):
        if rows.option is not None and which.any():  # a row of a set of options stands for all of its entries
            in_a_set = which & asked["exclusive"].to_numpy()[entries.question.codes[rows.entry]]
            entries.ledger.set_aside(np.isin(line.pair, line.pair[rows.entry[in_a_set]]), reason)
        entries.ledger.set_aside(rows.entry[which], reason)
    rows = rows._replace(outcome=np.where(waits, np.nan, rows.outcome)) if waits.any() else rows
    rows = rows.take(~is_void) if is_void.any() else rows

    history = _history(entries, rows, line)
    used = compact(history["question"].cat.codes.to_numpy(), len(asked))[1]
    table = ForecastTable(without_unused(history), asked[used], now=now)
    if not table.has_ends:
        _mark_superseded(entries, table, rows, line)
    return table.described(
        at="average" if table.has_ends else "latest",
        benchmarks=_benchmarks(entries, table),
        set_aside=_set_aside(entries, probability, outcome),
        understood=replace(reading, as_of=as_of),
        warnings=tuple(entries.warnings),
    )


def _now(entries: Entries, line: Timeline, outcome: Floats) -> np.datetime64:
    """The export's own date, or the latest that the record shows to have passed."""
    if saved := entries.sheet.saved:
        return parse_moment(saved.strip(" ."), "The export's date")
    asked, counted, question = line.asked, entries.ledger.counted, entries.question.codes
    of_question = np.full(len(asked) + 1, np.nan)
    of_question[question if counted.all() else np.where(counted, question, -1)] = outcome
    is_no = (of_question[:-1] == 0) & (asked["options"].to_numpy() == 1)
    latest = [NO_TIME if line.made is None else line.made.view(np.int64).max().view("M8[ms]")]
    return np.fmax.reduce(np.concatenate([latest, asked["resolved"].to_numpy(), asked["closes"].to_numpy()[is_no]]))


def _not_yet_due(entries: Entries, asked: pd.DataFrame, rows: Rows, now: np.datetime64) -> tuple[Mask, str | None]:
    """While any question is open, those not yet due wait, resolved or not. Gives the date that decides it, too."""
    as_of, is_open = entries.reading.as_of, np.isnan(rows.outcome)
    now = parse_moment(as_of, "as_of") if as_of else now
    if asked["closes"].isna().all() or not (as_of or is_open.any()):
        return np.zeros(is_open.size, bool), as_of
    due = asked["closes"].to_numpy().astype("M8[D]")[entries.question.codes[rows.entry]]
    if np.isnat(now):
        if np.isnat(due[~is_open]).all():
            return np.zeros(is_open.size, bool), as_of
        question = "The file has deadlines and open questions, but no other dates. By what date was it saved?"
        raise UnstatedError(question, "as_of", [str(np.fmax.reduce(due[~is_open]))])
    waits = due > (today := now.astype("M8[D]"))
    if (waits & np.isin(rows.outcome, (0, 1))).any():
        entries.warnings.append(
            f"Questions due after {today} are set aside, resolved or not: those that resolve early are mostly "
            "yeses, so scoring them alone would be unfair. Correct the “as of” date to score more or fewer."
        )
    return waits, str(today)


def _history(entries: Entries, rows: Rows, line: Timeline) -> pd.DataFrame:
    sheet, entry = entries.sheet, rows.entry
    columns: dict[str, object] = {"forecaster": entries.forecaster[entry], "question": entries.question[entry]}
    if rows.option is not None and entries.option is not None:
        columns["option"] = pd.Categorical.from_codes(rows.option, entries.option.categories, validate=False)
    columns |= {"probability": rows.probability, "outcome": rows.outcome}
    columns |= {name: times[entry] for name, times in (("time", line.made), ("until", line.until)) if times is not None}
    for role in ("group", "question_text"):
        if source := entries.lookup(role):
            labels = source.column.identities if role == "group" else source.column.labels
            codes = source.spread(labels.codes, -1)[entry]
            columns[role] = pd.Categorical.from_codes(codes, dtype=labels.dtype, validate=False)
    position = entry if isinstance(entries.position, slice) else entries.position[entry]
    # Other columns come along for breakdowns, and so do those that are only part of a question's name.
    used, parts = set(named(entries.reading, *COLUMN_ROLES)), named(entries.reading, "question")
    others = [name for name in sheet.names if name not in used or (name in parts and parts[1:])]
    for name in others[:MOST_OTHER_COLUMNS]:
        if (values := _other_values(sheet[name], name)) is not None:
            is_ours = name in _OWN_NAMES or (name == OFFERED and name in sheet.places)
            columns[f"{name} (file)" if is_ours else name] = values[position]
    return pd.DataFrame(columns, index=entry, copy=False)


def _other_values(column: Column, name: str) -> "np.ndarray | Labels | None":
    """Numbers if that is what most of its cells are, and None if they are all empty."""
    filled = ~np.isnan(column.numbers) if column.plain_numbers is not None else ~column.empty()
    is_numbers = 2 * (~np.isnan(column.numbers)).sum() >= filled.sum() and not vocabulary.hints_at("id", name)
    return None if not filled.any() else column.numbers if is_numbers else column.identities


def _mark_superseded(entries: Entries, table: ForecastTable, rows: Rows, line: Timeline) -> None:
    """They stay in the history, but do not count unless the first forecasts are asked for."""
    if table.updates.last.all():
        return
    earlier = rows.entry[table.updates.rows(~table.updates.last)]
    if rows.option is not None and (time := entries.lookup("time")):
        moment = line.pair * len(time.coded.values) + time.coded.codes
        earlier = np.flatnonzero(np.isin(moment, moment[earlier]))
    entries.ledger.set_aside(earlier, SUPERSEDED)
    names = entries.forecaster.categories[pd.unique(entries.forecaster.codes[earlier])].tolist()
    namesakes = " If a name is two people's, keep repeats apart." * (entries.reading.layout == "question-columns")
    warning = f"Some forecast a question more than once, and their latest counts: {all_quoted(names)}.{namesakes}"
    entries.warnings.append(warning)


def _benchmarks(entries: Entries, table: ForecastTable) -> frozenset[str]:
    chosen = pd.Index(named(entries.reading, "benchmark"), dtype="str")
    if len(chosen) and len(unknown := chosen[~chosen.isin(entries.forecaster.categories)]):
        raise InputError(f"A benchmark must be a forecaster in the file; got {quoted(unknown[0])}.")
    names = [*chosen, *entries.forecaster[entries.is_bookmakers].dropna().unique()]
    people = table.history["forecaster"].cat.categories
    return frozenset(people[people.isin(names)] if names else ())


def _set_aside(entries: Entries, probability: Floats, outcome: Floats) -> pd.DataFrame:
    ledger, aside = entries.ledger, np.flatnonzero(~entries.ledger.counted)
    labels = {"forecaster": entries.forecaster, "question": entries.question, "option": entries.option}
    why = pd.Categorical.from_codes(ledger.codes[aside], pd.Index(ledger.reasons, dtype="str"))
    held = {name: each[aside] for name, each in labels.items() if each is not None}
    said = {"probability": probability[aside], "outcome": np.where(outcome[aside] == VOID, np.nan, outcome[aside])}
    return pd.DataFrame({"row": entries.rows[aside], "reason": why} | held | said)
