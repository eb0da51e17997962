"""Working out a sheet's layout and what each column holds. Where there are two readings, this asks."""

from collections.abc import Iterable
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from forecastlab.checks import InputError
from forecastlab.corrections import LAYOUTS, AmbiguityError, Corrections, listed, quoted
from forecastlab.reading import cells, vocabulary
from forecastlab.reading.sheet import Sheet

_COLUMN_SETTINGS = [setting.name for setting in fields(Corrections) if setting.metadata["column"]]
_MOST_CANDIDATES = 10
_OUTCOME_WORDS = (*vocabulary.YES, *vocabulary.NO, *vocabulary.VOID, *vocabulary.UNRESOLVED, "1.0", "0.0")


class Columns:
    """The columns of a sheet, handed out to their roles one at a time. `plan` holds the roles given so far."""

    def __init__(self, sheet: Sheet, told: Corrections) -> None:
        self.sheet, self.plan = sheet, told
        self._plain = {name: vocabulary.plain(name) for name in sheet.names}
        for role in _COLUMN_SETTINGS:
            if isinstance(value := getattr(told, role), tuple):
                self.assign(**{role: tuple(sheet.require(name) for name in value if name) or ("",)})
            elif value:
                self.assign(**{role: sheet.require(value)})

    def assign(self, **roles: Any) -> None:
        self.plan = replace(self.plan, **roles)

    def of(self, role: str) -> list[str]:
        value = getattr(self.plan, role)
        return [name for name in (value if isinstance(value, tuple) else [value]) if name]

    @property
    def free(self) -> list[str]:
        taken = {name for role in _COLUMN_SETTINGS for name in self.of(role)}
        return [name for name in self.sheet.names if name not in taken]

    def named(self, kind: str) -> list[str]:
        """The free columns with a usual name for that kind of content, the most usual first."""
        usual = vocabulary.COLUMN_NAMES[kind]
        found = [name for name in self.free if self._plain[name] in usual]
        return sorted(found, key=lambda name: usual.index(self._plain[name]))[:_MOST_CANDIDATES]

    def find_details(self, roles: Iterable[str]) -> None:
        for role in roles:
            if getattr(self.plan, role) is None:
                # A bare "Resolved" holds yes and no as often as dates.
                names = (name for name in self.named(role) if self._plain[name] != "resolved" or self._has_dates(name))
                self.assign(**{role: next(names, None)})

    def _has_dates(self, name: str) -> bool:
        return bool(cells.matches(self.sheet[name], r"\d{4}|\d/\d+/\d").any())

    def only(self, role: str, candidates: list[str]) -> str | None:
        different = [
            name for name in candidates[1:] if not self.sheet.cells[name].equals(self.sheet.cells[candidates[0]])
        ]
        if different:
            raise AmbiguityError(f"More than one column could be the {role}. Which is it?", role, candidates)
        return candidates[0] if candidates else None

    @property
    def numeric(self) -> list[str]:
        """The free columns that could hold forecasts."""
        return [name for name in self.free if name in self._kinds["numeric"]]

    @property
    def partly_numeric(self) -> list[str]:
        return [name for name in self.free if name in self._kinds["partly numeric"]]

    @property
    def yes_or_no(self) -> list[str]:
        return [name for name in self.free if name in self._kinds["yes or no"]]

    @property
    def textual(self) -> list[str]:
        return [name for name in self.free if name in self._kinds["filled"] and name not in self._kinds["numeric"]]

    def distinct_share(self, names: list[str]) -> float:
        filled = (text := cells.joined([self.sheet[name] for name in names]))[text != ""]
        return filled.nunique() / len(filled) if len(filled) else 1.0

    def _is_bookkeeping(self, name: str) -> bool:
        """True of "Age" and "#", and of "Ann score" beside "Ann"."""
        words = vocabulary.words_in(name)
        rests = (words.removeprefix(f"{score} ").removesuffix(f" {score}") for score in vocabulary.SCORES)
        scores_another = any(rest != words and rest in self._titles for rest in rests)
        return scores_another or name == "#" or self._plain[name] in vocabulary.NOT_FORECASTS

    @cached_property
    def _titles(self) -> set[str]:
        return set(map(vocabulary.words_in, self.sheet.names))

    @cached_property
    def _kinds(self) -> dict[str, set[str]]:
        names = self.free
        codes, values = cells.distinct(self.sheet.stacked(names))
        codes = codes.reshape(len(names), len(self.sheet.rows))
        number, empty = cells.numbers(values), cells.is_empty(values, self.plan.missing)
        filled = (~empty)[codes].sum(axis=1)
        in_range = ((number >= -1) & (number <= 100) & ~empty)[codes].sum(axis=1)
        words = cells.is_among(values, _OUTCOME_WORDS)[codes].sum(axis=1)
        # A column that counts 1, 2, 3 numbers the rows, if it comes first or goes on for long.
        steps = np.diff(number[codes[:, :11]])
        counted, is_first = (steps == 1).sum(axis=1), np.array(names, object) == self.sheet.names[0]
        counter = (number[codes[:, 0]] <= 1) & (
            (counted == 10) | (is_first & (counted > 1) & (counted == (~np.isnan(steps)).sum(axis=1)))
        )
        bookkeeping = counter | np.array([*map(self._is_bookkeeping, names)], bool)
        kinds = {
            "filled": filled > 0,
            "numeric": (filled > 0) & (in_range >= filled / 2) & ~bookkeeping,
            "partly numeric": (in_range > 0) & (in_range < filled / 2) & ~bookkeeping,
            "yes or no": (filled > 0) & (words >= filled * 0.9),
        }
        return {kind: {name for name, has in zip(names, flags, strict=True) if has} for kind, flags in kinds.items()}


def understand(sheet: Sheet, told: Corrections, *, outcomes_apart: bool) -> Columns:
    columns = Columns(sheet, replace(told, header_row=sheet.header_row))
    wide = told.layout not in (None, "long")
    if told.probability is None and not wide:
        _find_probability(columns)
    if told.layout != "question-columns":
        _find_identity(columns, "question")
        if told.outcome is None:
            columns.assign(outcome=columns.only("outcome", columns.named("outcome")))
    if told.layout != "forecaster-columns":
        _ask_if_name_holds_forecasts(columns)
        _find_identity(columns, "forecaster")
    columns.find_details(["time", "resolved", "deadline", "group"])
    columns.assign(layout=told.layout or _find_layout(columns))

    if columns.plan.layout == "long":
        _complete_long(columns, outcomes_apart)
    elif columns.plan.layout == "forecaster-columns" and columns.plan.question is None:
        titles = (
            name
            for name in (*columns.textual[:_MOST_CANDIDATES], *columns.of("time"))
            if columns.distinct_share([name]) == 1
        )
        columns.assign(question=next(titles, None))
    needs_outcome = columns.plan.outcome is None and not outcomes_apart and columns.plan.layout != "question-columns"
    if needs_outcome and columns.yes_or_no:
        raise AmbiguityError("Which column says what happened?", "outcome", [*columns.yes_or_no, ""])
    if columns.plan.layout != "long":
        _require_numbers(columns)
    return columns


def _find_probability(columns: Columns) -> None:
    named = columns.named("probability")
    if len(named) > 1:
        # In a personal log, "prediction" is often the claim in words, beside a "confidence".
        words = [name for name in named if name in columns.textual]
        named = [name for name in named if name not in words] or named
        picks = [name for name in words if name in columns.yes_or_no]
        if picks and columns.plan.side is None:
            raise AmbiguityError(
                f"Is the probability the confidence in the side picked under {quoted(picks[0])}? If it is always "
                "the chance of yes, choose none.",
                "side",
                [*picks, ""],
            )
        if columns.plan.question is None and not columns.named("question"):
            columns.assign(question=next((name for name in words if name not in picks + named), None))
    columns.assign(probability=columns.only("probability", named))


def _find_identity(columns: Columns, role: str) -> None:
    """A name, with any id that tells namesakes apart."""
    if getattr(columns.plan, role) is None:
        names, ids = (
            [name for name in columns.named(kind) if _says_who(columns, name)] for kind in (role, f"{role} id")
        )
        columns.assign(**{role: [name for name in (columns.only(role, names), *ids) if name][:2]})


def _ask_if_name_holds_forecasts(columns: Columns) -> None:
    """With one row a question, numbers under "Model" may be a model's forecasts rather than its name."""
    plan, questions = columns.plan, columns.of("question")
    if plan.layout or plan.probability or plan.forecaster or not (questions or plan.outcome):
        return
    numbers = [name for name in columns.named("forecaster") if name in columns.numeric]
    if numbers and (not questions or columns.distinct_share(questions) == 1):
        question = f"{quoted(numbers[0])} holds numbers. Do they say who forecast (long), or are they forecasts?"
        raise AmbiguityError(question, "layout", ["forecaster-columns", "long"])


def _says_who(columns: Columns, name: str) -> bool:
    text = columns.sheet[name]
    return not all(part.isin(["", "anonymous"]).all() for part in (text[:1], text))


def _find_layout(columns: Columns) -> str:
    plan, people, questions = columns.plan, columns.of("forecaster"), columns.of("question")
    if plan.probability or (people and (questions or plan.outcome or columns.distinct_share(people) <= 0.5)):
        return "long"
    if questions or plan.outcome:
        if len(columns.numeric) == 1:
            return "long"
        if not questions or columns.distinct_share(questions) > 0.5:
            return "forecaster-columns"
    elif people or plan.answer_row or answer_rows(columns) or _is_form(columns):
        return "question-columns"
    _require_numbers(columns)
    raise AmbiguityError("The column names do not say how the table is laid out. Which is it?", "layout", list(LAYOUTS))


def _is_form(columns: Columns) -> bool:
    stamped = vocabulary.plain(columns.plan.time or "") in ("timestamp", "completion time", "start time")
    return stamped and not set(columns.yes_or_no) & set(columns.numeric)


def answer_rows(columns: Columns) -> list[int]:
    """The rows with a label such as "Answers" where a name or a time should be."""
    labelled = [*columns.of("forecaster"), *columns.of("time"), *columns.textual[:1]]
    marked = cells.by_value(
        columns.sheet.stacked(labelled),
        lambda values: cells.is_among(values.str.strip(" :*_#()[]"), vocabulary.ANSWER_ROWS),
    )
    return columns.sheet.rows[marked.reshape(len(labelled), len(columns.sheet.rows)).any(axis=0)].tolist()


def _complete_long(columns: Columns, outcomes_apart: bool) -> None:
    if not columns.plan.probability:
        _require_numbers(columns)
        if len(columns.numeric) > 1:
            raise AmbiguityError("Which column holds the probabilities?", "probability", columns.numeric)
        columns.assign(probability=columns.numeric[0])
    if columns.plan.question is None:
        columns.assign(question=columns.named("text")[:1])
    people, questions = columns.of("forecaster"), columns.of("question")
    several_people = people and not questions and columns.sheet[people[0]].nunique() > 1
    if columns.plan.question is None and (several_people or outcomes_apart):
        options = [*columns.free, *columns.of("time"), ""]
        raise AmbiguityError("Which column says what question a forecast is about?", "question", options)
    if columns.plan.forecaster is None and questions and columns.distinct_share(questions) < 1:
        unlikely = {*columns.yes_or_no, *columns.named("text")}
        if others := [name for name in columns.free if name not in unlikely]:
            raise AmbiguityError(
                "Some questions have several rows. Which column says who made each forecast?",
                "forecaster",
                [*others, ""],
            )


def _require_numbers(columns: Columns) -> None:
    if not columns.numeric:
        raise InputError(f"No column holds probabilities. The columns are {listed(columns.sheet.names, 20)}.")
