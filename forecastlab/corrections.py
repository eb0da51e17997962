"""What a user can tell the reader about a file. The page, `read_forecasts` and the command line all take these."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from forecastlab import checks
from forecastlab.checks import InputError

LAYOUTS = {
    "long": "one row a forecast",
    "forecaster-columns": "a column per forecaster",
    "question-columns": "a column per question",
}


def _setting(
    label: str,
    help: str,
    *,
    type: type = str,
    choices: Iterable[str] = (),
    multiple: bool = False,
    column: bool = False,
) -> Any:
    metadata = {"label": label, "help": help, "type": type, "choices": tuple(choices)}
    return field(default=None, metadata=metadata | {"multiple": multiple, "column": column})


@dataclass(frozen=True)
class Corrections:
    """`None` leaves a matter to the reader. For a column, "" says that the file has no such column.

    Each field's metadata holds its `label`, `help`, `type` and `choices`, whether it takes `multiple` values,
    and whether it names a `column`.
    """

    layout: str | None = _setting(
        "Layout", "One row a forecast (long), a column per forecaster, or a column per question.", choices=LAYOUTS
    )
    scale: str | None = _setting(
        "Scale", "Whether 70% is written 70 (percent) or 0.7 (fraction).", choices=("percent", "fraction")
    )
    forecaster: tuple[str, ...] | None = _setting(
        "Forecaster", "The column, or columns, that say who made a forecast.", multiple=True, column=True
    )
    question: tuple[str, ...] | None = _setting(
        "Question", "The column, or columns, that tell the questions apart.", multiple=True, column=True
    )
    probability: str | None = _setting("Probability", "The column of forecasts, in the long layout.", column=True)
    outcome: str | None = _setting("Outcome", "The column that says what happened, in either file.", column=True)
    time: str | None = _setting("Forecast time", "The column that says when a forecast was made.", column=True)
    resolved: str | None = _setting("Resolution time", "The column that says when the outcome was known.", column=True)
    deadline: str | None = _setting("Deadline", "The column that says when a question is due.", column=True)
    group: str | None = _setting("Group", "A column that sorts the forecasts into groups.", column=True)
    side: str | None = _setting(
        "Side picked", "A yes/no column, where the probability is confidence in the side picked.", column=True
    )
    ignore: tuple[str, ...] | None = _setting("Ignore", "Columns to leave out.", multiple=True, column=True)
    yes: str | None = _setting("Value for yes", "The outcome that means yes, where outcomes are coded such as 1 and 2.")
    missing: tuple[str, ...] | None = _setting(
        "Values for missing", "Values that stand for an empty cell, such as -1.", multiple=True
    )
    repeats: str | None = _setting(
        "Repeated forecasts",
        "Which row counts when someone forecast a question twice and no time tells which came later.",
        choices=("last", "first"),
    )
    date_order: str | None = _setting(
        "Date order", "Whether 01/02/2024 is in February or in January.", choices=("day-first", "month-first")
    )
    as_of: str | None = _setting(
        "Due as of", "Score the questions due by this date (YYYY-MM-DD). By default, the latest time in the file."
    )
    sheet: str | None = _setting("Sheet", "The sheet of a workbook, or the file in a ZIP, that holds the forecasts.")
    header_row: int | None = _setting("Header row", "The row that names the columns; 0 if none does.", type=int)
    answer_row: int | None = _setting(
        "Answer row", "The row that holds the outcomes, with a column per question; 0 if none does.", type=int
    )

    def __post_init__(self) -> None:
        for setting in fields(self):
            object.__setattr__(self, setting.name, _checked(getattr(self, setting.name), setting))


def _checked(value: Any, setting: Any) -> Any:
    if value is None:
        return None
    if setting.metadata["multiple"]:
        return tuple(map(str, value if isinstance(value, list | tuple | set) else [value])) or None
    if setting.metadata["choices"]:
        return checks.one_of(value, setting.name, setting.metadata["choices"])
    if setting.metadata["type"] is int:
        return checks.count(int(value) if str(value).isdecimal() else value, setting.name, low=0)
    return str(value)


class AmbiguityError(InputError):
    """The source can be read in more than one way. Setting `correction`, to one of any `options`, settles it."""

    def __init__(self, question: str, correction: str, options: Sequence[str] = ()) -> None:
        choice = f" to {'one of ' if len(options) > 1 else ''}{listed(options, 20)}" if options else ""
        super().__init__(f"{question} Set {correction} (--{correction.replace('_', '-')}){choice}.")
        self.question, self.correction, self.options = question, correction, tuple(options)


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 80 else f'"{text[:77]}…"'


def listed(texts: Sequence[str], most: int = 6) -> str:
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + rest
