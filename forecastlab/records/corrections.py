"""What a user can tell the reader about a file. The page, `read_forecasts` and the command line all take these."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from forecastlab.core import checks
from forecastlab.core.checks import InputError
from forecastlab.core.wording import all_quoted, quoted

LAYOUTS = {
    "long": "one row a forecast",
    "forecaster-columns": "a column per forecaster",
    "question-columns": "a column per question",
}
SCALES = {
    "percent": "percentages, so 1 is 1%",
    "fraction": "fractions from 0 to 1",
    "mixed": "percentages, but fractions where they are below 1",
    "ten": "chances out of 10",
    "odds": "decimal odds, so 4 is 25%",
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
    """A field whose metadata feeds the page's menus and the command's options."""
    metadata = {"label": label, "help": help, "type": type, "choices": tuple(choices)}
    return field(default=None, metadata=metadata | {"multiple": multiple, "column": column})


def _column(label: str, help: str) -> Any:
    return _setting(label, help, column=True)


def _columns(label: str, help: str) -> Any:
    return _setting(label, help, column=True, multiple=True)


@dataclass(frozen=True)
class Corrections:
    """What you can tell the reader about a source. `read_forecasts` takes each as a keyword.

    The default of each is None, which leaves the matter to the reader. For a column, "" says that there is none.

    Parameters
    ----------
    layout : {"long", "forecaster-columns", "question-columns"}
        A row for each forecast, or a column for each forecaster or question.
    scale : {"percent", "fraction", "mixed", "ten", "odds"}
        Whether 70% is written 70, 0.7, either of those, 7, or 1.43 (decimal odds).
    forecaster, question : str or list of str
        The columns that say who forecast, and that tell the questions apart.
    probability, outcome : str
        The column of forecasts in the long layout, and the column that says what happened.
    forecast_columns : list of str
        The columns of forecasts in the other two layouts.
    option : str
        The column that says which option a row is about.
    option_columns : list of str
        Or a column for each option, in their order.
    time, until : str
        The columns that say when a forecast was made, and when it was withdrawn.
    opens, deadline, resolved : str
        The columns that say when a question opened, was due to close, and was resolved.
    side : str
        The column with the side that the probability is confidence in: yes, no or a label.
    status, count : str
        The columns that say whether a question is still open, and how many forecasts a row stands for.
    group, question_text : str
        A column that sorts the forecasts into groups, and one that spells a question out beside its id.
    ignore : str or list of str
        Columns to leave out; "" says that no other need be.
    benchmark : str or list of str
        Forecasters to score for comparison only, outside the ranks and the crowd.
    yes : str
        The outcome that means yes, where outcomes are coded such as 1 and 2.
    draws : {"no", "void"}
        What a draw is on a yes/no question.
    none_happened : {"void", "other"}
        Whether a question with a no on every option was voided, or went another way.
    option_order : list of str
        The options from first to last, for the ranked score.
    missing : str or list of str
        Values that stand for an empty cell, such as -1.
    cell, mark : mapping, or list of str
        Retyped cells, as ``{"C7": 95}`` or ``["C7=95"]``; and outcomes, as ``{"Rain?": "yes"}``.
    repeats : {"last", "first", "apart"}
        Which row counts when no time orders someone's two forecasts of a question; or that they are two people's.
    date_order : {"day-first", "month-first"}
        Whether 01/02/2024 is in February or in January.
    as_of : str
        Score the questions due by this date (YYYY-MM-DD), in place of the record's own date.
    encoding : str
        How a text file is encoded, such as "cp1250".
    sheet : str
        The sheet of a workbook, or the file in a ZIP, that holds the forecasts.
    header_row, answer_row : int
        The row that names the columns, and the row of outcomes under a column per question. Rows count from 1; 0
        says that there is none.

    Examples
    --------
    A table's `understood` holds what was said together with what the reader decided.

    >>> import forecastlab as fl
    >>> table = fl.read_forecasts(b"question,chance,outcome\\nRain?,8,yes\\nSnow?,3,no", scale="ten")
    >>> table.forecasts["probability"].tolist()
    [0.8, 0.3]
    >>> table.understood.scale, table.understood.probability
    ('ten', 'chance')
    """

    layout: str | None = _setting(
        "Layout", "One row a forecast (long), a column per forecaster, or a column per question.", choices=LAYOUTS
    )
    scale: str | None = _setting(
        "Scale",
        "Whether 70% is written 70 (percent), 0.7 (fraction), 7 (ten), 1.43 (decimal odds), or 70 and 0.7 (mixed).",
        choices=SCALES,
    )
    forecaster: tuple[str, ...] | None = _columns("Forecaster", "The column, or columns, that say who forecast.")
    question: tuple[str, ...] | None = _columns("Question", "The column, or columns, that tell the questions apart.")
    probability: str | None = _column("Probability", "The column of forecasts, in the long layout.")
    outcome: str | None = _column("Outcome", "The column that says what happened, in either file.")
    forecast_columns: tuple[str, ...] | None = _columns(
        "Forecasts", "Columns that hold forecasts, in a layout with a column per forecaster or question."
    )
    option: str | None = _column("Option", "The column that says which option a row is about.")
    option_columns: tuple[str, ...] | None = _columns("An option's chance", "A column for each option, in their order.")
    time: str | None = _column("Forecast time", "The column that says when a forecast was made.")
    until: str | None = _column("Withdrawal time", "The column that says when a forecast stopped standing.")
    opens: str | None = _column("Opening time", "The column that says when a question opened.")
    deadline: str | None = _column("Deadline", "The column that says when a question was due to close.")
    resolved: str | None = _column("Resolution time", "The column that says when the outcome was known.")
    side: str | None = _column("Side picked", "The side that the probability is confidence in: yes, no or a label.")
    status: str | None = _column("Open or settled", "The column that says whether a question is still open.")
    count: str | None = _column("Count", "The column that says how many forecasts a row stands for.")
    group: str | None = _column("Group", "A column that sorts the forecasts into groups.")
    question_text: str | None = _column("Question's wording", "The column that spells a question out, beside its id.")
    ignore: tuple[str, ...] | None = _columns("Not used", 'Columns to leave out; "" says that no other need be.')
    benchmark: tuple[str, ...] | None = _setting(
        "Benchmarks", "Forecasters to score for comparison only, outside the ranks and the crowd.", multiple=True
    )
    yes: str | None = _setting("Value for yes", "The outcome that means yes, where outcomes are coded such as 1 and 2.")
    draws: str | None = _setting(
        "A draw is", "Whether a draw is a no or voids a yes/no question.", choices=("no", "void")
    )
    none_happened: str | None = _setting(
        "No option happened",
        "Whether a question with a no on every option was voided, or went another way.",
        choices=("void", "other"),
    )
    option_order: tuple[str, ...] | None = _setting(
        "Order of options", "The options from first to last, for the ranked score.", multiple=True
    )
    missing: tuple[str, ...] | None = _setting(
        "Values for missing", "Values that stand for an empty cell, such as -1.", multiple=True
    )
    cell: tuple[str, ...] | None = _setting(
        "Retyped cells", "A cell and the value meant, such as C7=95.", multiple=True
    )
    mark: tuple[str, ...] | None = _setting(
        "Marked outcomes", "A question and its outcome, such as Rain?=yes.", multiple=True
    )
    repeats: str | None = _setting(
        "Repeated forecasts",
        "Which row counts when no time orders someone's two forecasts of a question; or that such rows come from "
        "different people (apart).",
        choices=("last", "first", "apart"),
    )
    date_order: str | None = _setting(
        "Date order", "Whether 01/02/2024 is in February or in January.", choices=("day-first", "month-first")
    )
    as_of: str | None = _setting(
        "Due as of", "Score the questions due by this date (YYYY-MM-DD). By default, the record's own date."
    )
    encoding: str | None = _setting("Encoding", "How a text file is encoded, such as cp1250, if accents look wrong.")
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
    if isinstance(value, Mapping):
        value = [f"{key}={each}" for key, each in value.items()]
    if setting.metadata["multiple"]:
        return tuple(map(str, value if isinstance(value, list | tuple | set) else [value])) or None
    if setting.metadata["choices"]:
        return checks.one_of(value, setting.name, setting.metadata["choices"])
    if setting.metadata["type"] is int:
        return checks.count(int(value) if str(value).isdecimal() else value, setting.name, low=0)
    return str(value)


COLUMN_ROLES = [setting.name for setting in fields(Corrections) if setting.metadata["column"]]
ABOUT = {setting.name: setting.metadata for setting in fields(Corrections)}


def given(corrections: Corrections) -> dict[str, Any]:
    return {name: value for name, value in vars(corrections).items() if value is not None}


def revised(corrections: Corrections, **answers: Any) -> Corrections:
    """With these answers, and without earlier ones that held only for another layout or another sheet."""
    if "sheet" in answers:
        corrections = Corrections(encoding=corrections.encoding)
    if "layout" in answers:
        corrections = replace(
            corrections, probability=None, forecast_columns=None, option_columns=None, answer_row=None
        )
    return replace(corrections, **answers)


def pairs(values: Sequence[str] | None, name: str, *, last: bool = False) -> dict[str, str]:
    """Values such as C7=95 as a mapping. With `last`, the key may itself hold an equals sign."""
    split = [value.rpartition("=") if last else value.partition("=") for value in values or ()]
    for value, (key, sign, _) in zip(values or (), split, strict=True):
        if not (key and sign):
            raise InputError(f"Each {name} needs an equals sign between its two parts; got {quoted(value)}.")
    return {key.strip(): value.strip() for key, _, value in split}


Answer = str | tuple[str, ...]


class AmbiguityError(InputError):
    """The source can be read in more than one way, and one correction settles it. It is an `InputError`.

    Parameters
    ----------
    question : str
        What is unclear, in plain words.
    correction : str
        The keyword of `read_forecasts` that answers it.
    options : sequence of str or of tuples of str
        The values that it may take; a tuple is several columns together. Default empty, for an answer such as a date.
    cell : str, optional
        The one cell at fault, such as "C7", if retyping it would settle the matter too. Default None.

    Notes
    -----
    Each parameter is also an attribute, so that a program can put the question to its user.

    Examples
    --------
    >>> import forecastlab as fl
    >>> cells = b"name,event,p,result\\nA,Rain,80,2\\nA,Snow,30,1"
    >>> try:
    ...     fl.read_forecasts(cells)
    ... except fl.AmbiguityError as error:
    ...     print(error.correction, error.options)
    yes ('1', '2')
    >>> fl.read_forecasts(cells, yes="2").forecasts["outcome"].tolist()
    [1.0, 0.0]
    """

    def __init__(self, question: str, correction: str, options: Sequence[Answer] = (), cell: str | None = None) -> None:
        super().__init__(question, correction, tuple(options), cell)
        self.question, self.correction, self.options, self.cell = question, correction, tuple(options), cell

    def __str__(self) -> str:
        single = [option for option in self.options if isinstance(option, str)]
        ways = [f"{'one of ' if len(single) > 1 else ''}{all_quoted(single, 20)}"] if single else []
        ways += [f"all of {all_quoted(option, 20)}" for option in self.options if isinstance(option, tuple)]
        choice = f" to {', or to '.join(ways)}" if ways else ""
        retype = f" Or retype the cell with cell (--cell {self.cell}=VALUE)." if self.cell else ""
        return f"{self.question} Set {self.correction} (--{self.correction.replace('_', '-')}){choice}.{retype}"


class CellError(InputError):
    """One `cell`, such as C7, must be retyped."""

    def __init__(self, message: str, cell: str | None) -> None:
        super().__init__(message, cell)
        self.cell = cell

    def __str__(self) -> str:
        return self.args[0]
