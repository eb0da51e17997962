"""Deciding which entries are scored. Every other entry gets the reason why not."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pandas as pd

from forecastlab.checks import Floats, InputError
from forecastlab.corrections import AmbiguityError, Corrections, quoted
from forecastlab.reading import cells, times, vocabulary
from forecastlab.reading.outcomes import VOID, one_per_question, read_outcomes
from forecastlab.table import has_repeats, pair_codes

UNRESOLVED, NOT_DUE = "unresolved", "not yet due"


class Ledger:
    """The reason for each entry, where it has one, and the notes and settings that explain those reasons."""

    def __init__(self, reasons: pd.Series, plan: Corrections) -> None:
        self.plan = plan
        self.notes: list[str] = []
        self._names = list(reasons.cat.categories)
        self._codes = reasons.cat.codes.to_numpy().copy()

    @property
    def counted(self) -> cells.Flags:
        return self._codes < 0

    @property
    def reasons(self) -> pd.Series:
        return pd.Series(pd.Categorical.from_codes(self._codes, pd.Index(self._names)))

    def because(self, *reasons: str) -> cells.Flags:
        return np.isin(self._codes, [code for code, name in enumerate(self._names) if name in reasons], kind="sort")

    def set_aside(self, which: cells.Flags, reason: str) -> bool:
        """An entry keeps the first reason it is given. True if any entry got this one."""
        which = which & self.counted
        self._codes[which] = len(self._names)
        self._names.append(reason)
        return bool(which.any())


def _unnamed(labels: pd.Series, *words: str) -> cells.Flags:
    nameless = np.flatnonzero(labels.cat.categories.isin(["", *words]))
    return np.isin(labels.cat.codes.to_numpy(), [-1, *nameless], kind="sort")


def account(entries: pd.DataFrame, probability: Floats, plan: Corrections) -> tuple[Ledger, Floats]:
    """The ledger, and each entry's outcome."""
    ledger = Ledger(entries["reason"], plan)
    outcome = _outcomes(entries, ledger)
    ledger.set_aside(np.isnan(probability), "no forecast")
    # NA is a name like any other, unless the user says that it stands for nobody.
    nobody = [word for word in plan.missing or () if word.lower() in vocabulary.EMPTY]
    ledger.set_aside(_unnamed(entries["forecaster"], *nobody), "no forecaster")
    ledger.set_aside(_unnamed(entries["question"]), "no question")

    pair = pair_codes(entries)
    if "resolved" in entries or "deadline" in entries or has_repeats(pair):
        ledger = _with_times(entries, pair, probability, outcome, ledger)
    ledger.set_aside(outcome == VOID, "void")
    ledger.set_aside(np.isnan(outcome), UNRESOLVED)
    return ledger, outcome


def _outcomes(entries: pd.DataFrame, ledger: Ledger) -> Floats:
    question, outcome = entries["question"], np.broadcast_to(np.nan, len(entries))
    if "outcome" in entries:
        live = ledger.counted & ~_unnamed(question)
        rows = entries.get("outcome_row", entries["row"]).to_numpy()
        stated = read_outcomes(entries["outcome"], live, rows, ledger.plan)
        outcome = one_per_question(question, stated, rows)[question.cat.codes.to_numpy()]
        if (borrowed := live & np.isnan(stated) & ~np.isnan(outcome)).any():
            ledger.notes.append(
                f"Rows with no outcome, from row {rows[borrowed][0]}, take it from another row of the same question."
            )
    if "answer" not in entries:
        return outcome
    answer = entries["answer"].to_numpy()
    if (clash := np.abs(answer - outcome) > 0).any():
        entry = entries[clash].iloc[0]
        raise InputError(
            f"The question {quoted(entry['question'])} has one outcome in row {entry.get('outcome_row', entry['row'])} "
            "and another among the outcomes given apart."
        )
    return np.where(np.isnan(answer), outcome, answer)


def _with_times(
    entries: pd.DataFrame, pair: np.ndarray, probability: Floats, outcome: Floats, ledger: Ledger
) -> Ledger:
    """Where dates can be read in two orders, both are tried: the user is asked only if it matters."""
    orders = [ledger.plan.date_order] if ledger.plan.date_order else _date_orders(entries)
    readings = []
    for order in orders or [""]:
        reading = deepcopy(ledger)
        reading.plan = replace(ledger.plan, date_order=order if len(orders) == 1 else None)
        _apply_times(entries, pair, probability, outcome, reading, order)
        readings.append(reading)
    if not readings[0].reasons.equals(readings[-1].reasons):
        question = "Dates such as 01/02/2024 can be read two ways, which changes the forecasts that count. Which is it?"
        raise AmbiguityError(question, "date_order", orders)
    return readings[0]


def _date_orders(entries: pd.DataFrame) -> list[str]:
    columns = [cells.distinct(entries[role])[1] for role in ("time", "resolved", "deadline") if role in entries]
    return times.date_orders(pd.concat(columns, ignore_index=True)) if columns else []


def _apply_times(
    entries: pd.DataFrame, pair: np.ndarray, probability: Floats, outcome: Floats, ledger: Ledger, order: str
) -> None:
    rows, question = entries["row"].to_numpy(), entries["question"].cat.codes.to_numpy()

    def read(role: str, which: cells.Flags, *, end_of_day: bool = False) -> times.Times:
        """Only the times that matter are read, so that an odd one elsewhere does no harm."""
        read = np.full(len(entries), np.datetime64("NaT", "us"))
        if role in entries and which.any():
            read[which] = times.parse_times(entries[role][which], rows[which], order, end_of_day=end_of_day)
        return read

    def of_question(role: str) -> times.Times:
        return pd.Series(read(role, ledger.counted, end_of_day=True)).groupby(question).transform("max").to_numpy()

    repeated = ledger.counted & pd.Series(np.where(ledger.counted, pair, -1)).duplicated(keep=False).to_numpy()
    dated = "resolved" in entries or "deadline" in entries
    made = read("time", ledger.counted if dated else repeated)
    resolved, deadline = map(of_question, ("resolved", "deadline")) if dated else (made, None)

    ledger.set_aside(made > resolved, "made after resolution")
    _keep_latest(entries, np.flatnonzero(repeated & ledger.counted), pair, made, probability, ledger)
    if deadline is not None and not np.isnat(deadline).all():
        _keep_due(deadline, np.fmax.reduce(np.fmax(made, resolved)), np.isnan(outcome), ledger)


def _keep_latest(
    entries: pd.DataFrame, among: np.ndarray, pair: np.ndarray, made: times.Times, probability: Floats, ledger: Ledger
) -> None:
    if not len(among):
        return
    # A forecast with no time cannot be placed among the others, so they all tie.
    timed = pd.Series(~np.isnat(made[among])).groupby(pair[among]).transform("all")
    moment = np.where(timed, made[among].astype(np.int64), 0)
    order = np.lexsort((-among if ledger.plan.repeats == "first" else among, moment, pair[among]))
    among, moment = among[order], moment[order]
    last = np.searchsorted(pair[among], pair[among], side="right") - 1
    loser, tied = among != among[last], moment == moment[last]
    same = probability[among] == probability[among[last]]
    if not ledger.plan.repeats and (unclear := np.flatnonzero(loser & tied & ~same)).size:
        one, other = entries.iloc[among[unclear[0]]], entries.iloc[among[last[unclear[0]]]]
        name = one["forecaster"]
        twice = f"{quoted(name)} forecast {quoted(one['question'])} in row {one['row']} and again in row {other['row']}"
        if name.lower() in vocabulary.EMPTY:
            raise AmbiguityError(f"{twice}. Does {quoted(name)} stand for no forecaster?", "missing", [name])
        question = f"{twice}, and no time tells which came later. Which row counts in such cases?"
        raise AmbiguityError(question, "repeats", ["last", "first"])
    ledger.set_aside(np.bincount(among[loser & tied & same], minlength=len(entries)) > 0, "duplicate")
    if ledger.set_aside(np.bincount(among[loser], minlength=len(entries)) > 0, "superseded by an update"):
        rule = "the latest before resolution" if timed.any() else f"the {ledger.plan.repeats} in the file"
        ledger.notes.append(f"Where someone forecast a question more than once, one forecast counts: {rule}.")


def _keep_due(deadline: times.Times, latest: np.datetime64, unresolved: cells.Flags, ledger: Ledger) -> None:
    if ledger.plan.as_of:
        as_of = times.parse_day(ledger.plan.as_of)
    elif not np.isnat(latest):
        as_of = latest.astype("M8[D]")
    elif (unresolved & ledger.counted).any():
        raise AmbiguityError(
            "The file has deadlines and open questions, but no other dates. When was it saved?", "as_of"
        )
    else:
        return
    ledger.plan = replace(ledger.plan, as_of=str(as_of))
    if ledger.set_aside(deadline.astype("M8[D]") > as_of, NOT_DUE):
        ledger.notes.append(
            f"Questions due after {as_of} are set aside, resolved or not: those that resolve early are mostly "
            "yeses, so scoring them alone would be unfair. Correct the “as of” date to score more or fewer."
        )
