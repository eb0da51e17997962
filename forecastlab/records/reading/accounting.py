"""From entries to the table. Every entry that is not scored gets the reason why not."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import changes, compact, sorting_order
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.corrections import AmbiguityError, CellError
from forecastlab.records.reading import vocabulary
from forecastlab.records.reading.dates import possible_orders
from forecastlab.records.reading.entries import Entries, Lookup
from forecastlab.records.reading.history import history_of
from forecastlab.records.reading.option_sets import Rows, gather
from forecastlab.records.reading.times import Times, date_orders, parse_moment, parse_times
from forecastlab.records.reading.verdicts import VOID
from forecastlab.records.table import NO_TIME, ForecastTable, without_unused, yes_or_no_questions
from forecastlab.records.updates import milliseconds

UNRESOLVED, NOT_DUE, SUPERSEDED = "unresolved", "not yet due", "superseded by an update"
TIME_ROLES = ("time", "until", "opens", "deadline", "resolved")


class Values(NamedTuple):
    """What each entry says."""

    probability: Floats
    outcome: Floats
    withdraws: Mask


def mark_the_nameless(entries: Entries) -> None:
    # NA is a name like any other, unless the user says that it stands for nobody.
    nobody = [word for word in entries.roles.understood.missing or () if word.lower() in vocabulary.EMPTY]
    for labels, words, reason in ((entries.forecaster, nobody, "no forecaster"), (entries.question, [], "no question")):
        nameless = np.append(labels.categories.isin(["", *words]), True)
        if nameless[:-1].any() or labels.codes.min(initial=0) < 0:
            entries.ledger.set_aside(nameless[labels.codes], reason)
    if entries.option is not None and "" in entries.option.categories:
        named = entries.option.remove_categories([""])
        entries.option = named if len(named.categories) else None


def tabulate(entries: Entries, values: Values, *, mixed_options: bool) -> ForecastTable:
    """Where dates can be read in two orders, both are tried: the user is asked only if it matters."""
    said = entries.roles.understood.date_order
    orders = [said] if said else date_orders([each.column for role in TIME_ROLES if (each := entries.lookup(role))])
    tried: list[str | None] = [*orders] or [None]
    tables = [_Accounts(entries, values, order).table(mixed_options) for order in tried]
    if len(tables) == 1:
        return replace(tables[0], understood=replace(tables[0].understood, date_order=next(iter(orders), None)))
    one, other = tables
    same_rows = one.set_aside.equals(other.set_aside) and one.history.index.equals(other.history.index)
    is_averaged = "average" in (one.at, other.at)
    if not same_rows or (is_averaged and not (one.history.equals(other.history) and one.asked.equals(other.asked))):
        question = "Dates such as 01/02/2024 can be read two ways, which changes the forecasts that count. Which is it?"
        raise AmbiguityError(question, "date_order", orders)
    return min(tables, key=lambda table: np.ptp(table.updates.made) if table.updates.made.size else 0)


class _Accounts:
    """One reading of the entries, with the dates in one order."""

    def __init__(self, entries: Entries, values: Values, date_order: str | None) -> None:
        self.entries, self.values, self.date_order = entries, values, date_order
        self.understood, self.ledger = entries.roles.understood, entries.ledger.take(slice(None))
        self.warnings: list[str] = []
        self.question = entries.question.codes.astype(np.intp)
        self.pair = self.question * len(entries.forecaster.categories) + entries.forecaster.codes
        self.asked = yes_or_no_questions(entries.question.categories)

    def table(self, mixed_options: bool) -> ForecastTable:
        entries, ledger = self.entries, self.ledger
        for role, column in (("opens", "opens"), ("deadline", "closes"), ("resolved", "resolved")):
            if source := entries.lookup(role):
                self.asked[column] = self._of_each_question(source, ending=role != "opens")
        made = self._made()
        time = milliseconds(made, 0) if made is not None else np.broadcast_to(np.intp(0), len(entries))
        kept = self._without_ties(time, made)
        rows = Rows(kept, self.values.probability.take(kept), self.values.outcome.take(kept))
        if entries.option is not None:
            rows, facts = gather(entries, rows, time, ledger, mixed=mixed_options)
            self.asked[facts.columns] = facts.set_axis(self.asked.index)

        now = self._now(made)
        is_void, waits = rows.outcome == VOID, self._not_yet_due(rows, now)
        self._set_aside(rows, waits & ~is_void, NOT_DUE)
        self._set_aside(rows, is_void, "void")
        self._set_aside(rows, np.isnan(rows.outcome), UNRESOLVED)
        rows = rows._replace(outcome=np.where(waits, np.nan, rows.outcome)) if waits.any() else rows
        rows = rows.take(~is_void) if is_void.any() else rows

        history = history_of(entries, rows, made, None if made is None else self._until(rows.entry, made))
        used = compact(history["question"].cat.codes.to_numpy(), len(self.asked))[1]
        table = ForecastTable(without_unused(history), self.asked[used], now=now)
        if not table.has_ends:
            self._mark_superseded(table, rows)
        return table.described(
            at="average" if table.has_ends else "latest",
            set_aside=self._set_aside_rows(),
            understood=self.understood,
            warnings=tuple(self.warnings),
        )

    def _times(self, source: Lookup, *, ending: bool, only_repeats: bool = False) -> Times:
        """Only a time that matters must be readable, so that an odd one elsewhere does no harm."""
        times, unread = parse_times(source.column, self.date_order, ending=ending)
        matters = unread.any() and (self._repeated() if only_repeats else self.ledger.counted)
        if (wrong := source.spread(unread, False) & matters).any():
            entry = int(wrong.argmax())
            cell = source.sheet.letters.get(source.name) if source.sheet is self.entries.roles.sheet else None
            raise CellError(
                f"Row {source.row(entry)}: {quoted(source.coded.at(entry))} is not a date. Write it as 2024-03-31 or "
                "2024-03-31 14:05.",
                cell and f"{cell}{source.row(entry)}",
            )
        return source.spread(times, NO_TIME)

    def _of_each_question(self, source: Lookup, *, ending: bool) -> Times:
        """The latest end, or the earliest opening, that any of its rows states."""
        times = self._times(source, ending=ending)
        known = ~np.isnat(times) & (self.question >= 0)
        which = slice(None) if known.all() else known
        pick, start = (np.maximum, np.iinfo(np.int64).min) if ending else (np.minimum, np.iinfo(np.int64).max)
        extreme = np.full(len(self.asked), start)
        pick.at(extreme, self.question[which], times[which].view(np.int64))
        return np.where(extreme == start, NO_TIME, extreme.view("M8[ms]"))

    def _made(self) -> Times | None:
        """When each forecast was made. Those made too late are set aside."""
        if not (source := self.entries.lookup("time")):
            return None
        dated = self.asked[["closes", "resolved"]].notna().any(axis=None)
        made = self._times(source, ending=False, only_repeats=not dated)
        for column, reason in (("resolved", "made after resolution"), ("closes", "made after the close")):
            if (ends := self.asked[column]).notna().any():
                self.ledger.set_aside(made > ends.to_numpy()[self.question], reason)
        if dated and (undated := np.isnat(made) & self.ledger.counted).any():
            row = self.entries.rows[undated.argmax()]
            self.warnings.append(f"Forecasts with no time, from row {row}, stand from the start of their question.")
        return made

    def _repeated(self) -> Mask:
        counted = self.ledger.counted
        return counted & pd.Series(np.where(counted, self._keys, -1)).duplicated(keep=False).to_numpy()

    @property
    def _keys(self) -> Ints:
        option = self.entries.option
        return self.pair if option is None else self.pair * (len(option.categories) + 1) + option.codes

    def _without_ties(self, time: Ints, made: Times | None) -> Ints:
        """The counted entries in order, with one for each person, question, option and time."""
        repeats, p = self.understood.repeats, self.values.probability
        counted, key = self.ledger.counted, self._keys
        if made is not None and (undated := np.isnat(made) & counted).any():
            # A forecast with no time cannot be placed among the others, so they all tie.
            time = np.where(np.isin(key, key[undated]), 0, time)
        if counted.all() and repeats != "first":
            among = sorting_order(key, time)
        else:
            among = np.flatnonzero(counted)[:: -1 if repeats == "first" else 1]
            among = among[sorting_order(key[among], time[among])]
        wins = np.roll(changes(key.take(among), time[among]), -1)
        if wins.all():
            return among
        winner = among[wins][np.cumsum(wins) - wins]
        same = p[among] == p[winner]
        if repeats is None and (unclear := ~wins & ~same).any():
            raise self._which_counts(among[unclear.argmax()], winner[unclear.argmax()])
        self.ledger.set_aside(among[~wins & same], "duplicate")
        if self.ledger.set_aside(among[~wins], SUPERSEDED):
            self.warnings.append(
                f"Where no time orders someone's forecasts of a question, the {repeats} in the file counts."
            )
        return among[wins]

    def _which_counts(self, one: int, other: int) -> AmbiguityError:
        entries = self.entries
        name, asked, rows = str(entries.forecaster[one]), str(entries.question[one]), entries.rows
        twice = f"{quoted(name)} forecast {quoted(asked)} in row {rows[one]} and again in row {rows[other]}"
        if name.lower() in vocabulary.EMPTY:
            return AmbiguityError(f"{twice}. Does {quoted(name)} stand for no forecaster?", "missing", [name])
        if orders := possible_orders(entries.roles):
            return entries.roles.which("time", [*orders, ""], f"{twice}. Which column tells which came later")
        question = f"{twice}, and no time tells which came later. Which row counts in such cases"
        layout = self.understood.layout
        if layout == "question-columns" or (layout == "long" and not entries.roles.of("forecaster")):
            question += ", or are these two people (apart)?"
            return AmbiguityError(question, "repeats", ["last", "first", "apart"])
        return AmbiguityError(f"{question}?", "repeats", ["last", "first"])

    def _now(self, made: Times | None) -> np.datetime64:
        """The export's own date, or the latest that the record shows to have passed."""
        if saved := self.entries.roles.sheet.saved:
            return parse_moment(saved.strip(" ."), "The export's date")
        outcome = np.full(len(self.asked) + 1, np.nan)
        counted = self.ledger.counted
        outcome[self.question if counted.all() else np.where(counted, self.question, -1)] = self.values.outcome
        is_no = (outcome[:-1] == 0) & (self.asked["options"].to_numpy() == 1)
        passed = [[NO_TIME], self.asked["resolved"].to_numpy(), self.asked["closes"].to_numpy()[is_no]]
        latest = [] if made is None or not made.size else [[made.view(np.int64).max().view("M8[ms]")]]
        return np.fmax.reduce(np.concatenate([*passed, *latest]))

    def _not_yet_due(self, rows: Rows, now: np.datetime64) -> Mask:
        """While any question is open, those not yet due wait, resolved or not."""
        closes, as_of = self.asked["closes"].to_numpy(), self.understood.as_of
        if as_of:
            now = parse_moment(as_of, "as_of")
        if np.isnat(closes).all() or not (as_of or np.isnan(rows.outcome).any()):
            return np.zeros(rows.entry.size, bool)
        if np.isnat(now):
            if np.isnan(rows.outcome).all():
                return np.zeros(rows.entry.size, bool)
            raise AmbiguityError(
                "The file has deadlines and open questions, but no other dates. When was it saved?", "as_of"
            )
        today = now.astype("M8[D]")
        self.understood = replace(self.understood, as_of=str(today))
        waits = (closes.astype("M8[D]") > today)[self.question[rows.entry]]
        if (waits & np.isin(rows.outcome, (0, 1))).any():
            self.warnings.append(
                f"Questions due after {today} are set aside, resolved or not: those that resolve early are mostly "
                "yeses, so scoring them alone would be unfair. Correct the “as of” date to score more or fewer."
            )
        return waits

    def _set_aside(self, rows: Rows, which: Mask, reason: str) -> None:
        """A row of a set of options stands for all the entries of its person and question."""
        if not which.any():
            return
        if rows.option is not None:
            in_a_set = which & self.asked["exclusive"].to_numpy()[self.question[rows.entry]]
            self.ledger.set_aside(np.isin(self.pair, self.pair[rows.entry[in_a_set]]), reason)
        self.ledger.set_aside(rows.entry[which], reason)

    def _mark_superseded(self, table: ForecastTable, rows: Rows) -> None:
        """They stay in the history, but do not count unless the first forecasts are asked for."""
        if table.updates.last.all():
            return
        earlier = rows.entry[table.updates.rows(~table.updates.last)]
        if rows.option is not None and (time := self.entries.lookup("time")):
            moment = self.pair * len(time.coded.values) + time.coded.codes
            earlier = np.flatnonzero(np.isin(moment, moment[earlier]))
        self.ledger.set_aside(earlier, SUPERSEDED)
        names = self.entries.forecaster.categories[pd.unique(self.entries.forecaster.codes[earlier])].tolist()
        warning = f"Some forecast a question more than once, and their latest counts: {all_quoted(names)}."
        if self.understood.layout == "question-columns":
            warning += " If a name is two people's, keep repeats apart."
        self.warnings.append(warning)

    def _until(self, entry: Ints, made: Times) -> Times | None:
        source, withdraws = self.entries.lookup("until"), self.values.withdraws & ~np.isnat(made)
        until = self._times(source, ending=True)[entry] if source else None
        if not withdraws.any():
            return until
        time = milliseconds(made, 0)
        forecasts = pd.DataFrame({"pair": self.pair[entry], "time": time[entry]}).sort_values("time", kind="stable")
        withdrawals = pd.DataFrame({"pair": self.pair, "time": time, "until": made})[withdraws].sort_values("time")
        following = pd.merge_asof(forecasts, withdrawals, on="time", by="pair", direction="forward")
        found = following["until"].set_axis(forecasts.index).sort_index().to_numpy("M8[ms]")
        return found if until is None else np.fmin(until, found)

    def _set_aside_rows(self) -> pd.DataFrame:
        entries, aside = self.entries, np.flatnonzero(~self.ledger.counted)
        labels = {"forecaster": entries.forecaster, "question": entries.question, "option": entries.option}
        return pd.DataFrame(
            {
                "row": entries.rows[aside],
                "reason": self.ledger.reasons(aside),
                **{name: each[aside] for name, each in labels.items() if each is not None},
                "probability": self.values.probability[aside],
                "outcome": np.where(self.values.outcome[aside] == VOID, np.nan, self.values.outcome[aside]),
            }
        )
