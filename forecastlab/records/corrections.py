"""What a user can tell the reader about a file. The page, `read_forecasts` and the command line all take these."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from inspect import cleandoc
from itertools import starmap
from typing import Any, NamedTuple

from forecastlab.core import checks
from forecastlab.core.checks import InputError
from forecastlab.core.wording import quoted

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
_OF_FORECASTS = ("probability", "forecast_columns", "option_columns")


def _setting(
    label: str,
    help: str,
    *,
    type: type = str,
    choices: Iterable[str] = (),
    multiple: bool = False,
    column: bool = False,
) -> Any:
    """A field whose metadata feeds the page's menus, the command's options and the docstring."""
    metadata = {"label": label, "help": help, "type": type, "choices": tuple(choices)}
    return field(default=None, metadata=metadata | {"multiple": multiple, "column": column})


def _column(label: str, help: str) -> Any:
    return _setting(label, help, column=True)


def _columns(label: str, help: str) -> Any:
    return _setting(label, help, column=True, multiple=True)


@dataclass(frozen=True)
class Corrections:
    """What you can tell the reader about a source. `read_forecasts` takes each as a keyword.

    The default of each is None, which leaves the matter to the reader. For a column, "" says that there is none, and
    letters such as "C:K" name several. Once the layout, the columns of forecasts, and those of the forecaster and the
    question are stated, the reading is taken as whole: apart from an unstated outcome, no other column gets a role.
    `cell` and `mark` also take a mapping, such as ``{"C7": 95}``.

    Parameters
    ----------
    Each field below.

    Examples
    --------
    A table's `understood` is its whole reading, which gives the same table again with no question.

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
    option_outcomes: tuple[str, ...] | None = _columns(
        "An option's outcome", "A yes/no column for each option, in the same order, in place of one outcome."
    )
    odds_columns: tuple[str, ...] | None = _columns(
        "A bookmaker's odds", "Decimal odds beside the forecasts, which are scored as a benchmark."
    )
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
    ignore: tuple[str, ...] | None = _columns("Not used", "Columns that the reader should propose for no role.")
    outcomes_key: tuple[str, ...] | None = _setting(
        "Question in the outcomes",
        "The column, or columns, that name the question in a file of outcomes.",
        multiple=True,
    )
    outcomes_column: tuple[str, ...] | None = _setting(
        "Outcome in the outcomes", "The column that says what happened in a file of outcomes.", multiple=True
    )
    benchmark: tuple[str, ...] | None = _setting(
        "Benchmarks", "Forecasters to score for comparison only, outside the ranks and the crowd.", multiple=True
    )
    yes: str | None = _setting("Value for yes", "The outcome that means yes, where outcomes are coded such as 1 and 2.")
    outcome_of: str | None = _setting(
        "An outcome is that of",
        "Whether an outcome belongs to the question; or says if each forecast's own answer was right, as in a quiz; or "
        "if its favourite was, which is no at 50% and below.",
        choices=("question", "forecast", "favourite"),
    )
    still_open: tuple[str, ...] | None = _setting(
        "Status of an open question", "The values of the status column that mark an open question.", multiple=True
    )
    draws: str | None = _setting(
        "A draw is", "Whether a draw is a no or voids a yes/no question.", choices=("no", "void")
    )
    none_happened: str | None = _setting(
        "No option happened",
        "Whether a question with a no on every option was voided, or went another way.",
        choices=("void", "other"),
    )
    rest_option: str | None = _setting(
        "Option for the rest", 'An option, such as "Other", that gets what a forecast leaves of 100%.'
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
    skip_rows: tuple[str, ...] | None = _setting("Rows to skip", "Rows to leave out, such as totals.", multiple=True)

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
ROLES_APART = ("outcomes_key", "outcomes_column", "opens", "deadline", "resolved", "question_text", "status")
"""The roles that a column of a file of outcomes can have."""
ABOUT = {setting.name: setting.metadata for setting in fields(Corrections)}


def _as_parameter(name: str, about: Mapping[str, Any]) -> str:
    kind = " or ".join(map(repr, about["choices"])) or about["type"].__name__ + " or list of them" * about["multiple"]
    return f"{name} : {kind}\n    {about['help']}\n"


Corrections.__doc__ = cleandoc(str(Corrections.__doc__)).replace(
    "Each field below.\n", "".join(starmap(_as_parameter, ABOUT.items()))
)


def given(corrections: Corrections) -> dict[str, Any]:
    return {name: value for name, value in vars(corrections).items() if value is not None}


def named(corrections: Corrections, *roles: str) -> list[str]:
    """The columns, or other values, that these settings hold."""
    values = (getattr(corrections, role) for role in roles)
    return [name for value in values for name in (value if isinstance(value, tuple) else [value]) if name]


def is_whole(said: Corrections) -> bool:
    """Whether it states the layout, the forecasts, and who forecast what."""
    who = said.forecaster is not None or said.layout == "forecaster-columns"
    what = said.question is not None or said.layout == "question-columns"
    return bool(said.layout and who and what and forecast_names(said))


def forecast_names(reading: Corrections) -> list[str]:
    if reading.layout == "long":
        return named(reading, "option_columns") or named(reading, "probability")
    return named(reading, "forecast_columns", "probability") or named(reading, "option_columns")


def changed(reading: Corrections, changes: Mapping[str, Any]) -> Corrections:
    return replace(reading, **changes)


def revised(said: Corrections, **answers: Any) -> Corrections:
    """With these answers, and without earlier ones that held only for another layout or another sheet."""
    if "sheet" in answers:
        said = Corrections(encoding=said.encoding)
    if "layout" in answers or "header_row" in answers:
        said = replace(said, **dict.fromkeys([*COLUMN_ROLES, "layout", "answer_row"]))
    return replace(said, **answers)


def with_role(
    said: Corrections, reading: Corrections, columns: Sequence[str], name: str, role: str, *, of_outcomes: bool = False
) -> Corrections:
    """What was said, with all the roles of the reading, but for one of a sheet's columns, which gets this role."""
    held = {each: named(reading, each) for each in (*COLUMN_ROLES, *ROLES_APART) if getattr(reading, each) is not None}
    layout = reading.layout
    if role in _OF_FORECASTS:  # one layout's columns take the place of another's
        beside = held.get("probability", []) if role == "forecast_columns" else []
        held |= {each: [] for each in _OF_FORECASTS} | {role: [*beside, *held.get(role, [])]}
        layout = "long" if role != "forecast_columns" else "forecaster-columns" if layout in (None, "long") else layout
    own_roles = ROLES_APART if of_outcomes else COLUMN_ROLES  # the other sheet may have a column of the same name
    kept = {each: [own for own in held[each] if own != name or each not in own_roles] for each in held}
    if role != "ignore" or not is_whole(reading):
        together = {name, *kept.get(role, [])} if ABOUT[role]["multiple"] and role != "outcomes_column" else {name}
        kept[role] = [*(together - set(columns)), *filter(together.__contains__, columns)]
    roles: dict[str, Any] = {each: own if own[1:] else "".join(own) for each, own in kept.items()}
    return replace(said, layout=layout, **roles)


def pairs(values: Sequence[str] | None, name: str, *, last: bool = False) -> dict[str, str]:
    """Values such as C7=95 as a mapping. With `last`, the key may itself hold an equals sign."""
    split = [value.rpartition("=") if last else value.partition("=") for value in values or ()]
    for value, (key, sign, _) in zip(values or (), split, strict=True):
        if not (key and sign):
            raise InputError(f"Each {name} needs an equals sign between its two parts; got {quoted(value)}.")
    return {key.strip(): value.strip() for key, _, value in split}


Answer = str | tuple[str, ...]


def as_answer(value: Any) -> Answer:
    """Several values together are a tuple, and one alone is text."""
    if not isinstance(value, list | tuple):
        return str(value)
    return tuple(value) if len(value) > 1 else "".join(value)


class Doubt(NamedTuple):
    """Something that a source leaves open. The first of the `options` for the `correction` is the one proposed."""

    question: str
    correction: str
    options: tuple[Answer, ...]
    cell: str | None = None


class AmbiguityError(InputError):
    """The source can be read in more than one way, so the reader proposes one. It is an `InputError`.

    Attributes
    ----------
    message : str
        The doubts, a few forecasts as the proposal reads them, and the call of `read_forecasts` that accepts it.
    proposal : Corrections
        The whole proposed reading. Give it back to `read_forecasts`, changed or not.
    doubts : tuple
        What is unclear: each has a `question`, a `correction`, `options` and a `cell`, as below.
    question : str
        The first doubt, in plain words.
    correction : str
        The keyword of `read_forecasts` that answers it.
    options : tuple of str or of tuples of str
        Values that it may take, the proposed one first; a tuple is several values together.
    cell : str or None
        The one cell at fault, such as "C7", if retyping it would settle the matter too.

    Examples
    --------
    >>> import forecastlab as fl
    >>> cells = b"name,event,p,result\\nA,Rain,80,2\\nA,Snow,30,1"
    >>> try:
    ...     fl.read_forecasts(cells)
    ... except fl.AmbiguityError as error:
    ...     print(error.correction, error.options)
    ...     proposal = error.proposal
    yes ('2', '1')
    >>> fl.read_forecasts(cells, **vars(proposal)).forecasts["outcome"].tolist()
    [1.0, 0.0]
    """

    def __init__(self, message: str, doubts: Sequence[Doubt], proposal: Corrections) -> None:
        super().__init__(message, doubts, proposal)
        self.message = message
        self.doubts, self.proposal = tuple(doubts), proposal
        self.question, self.correction, self.options, self.cell = doubts[0]

    def __str__(self) -> str:
        return self.message


class UnstatedError(Exception):
    """A reading cannot be carried out without a setting that it lacks."""

    def __init__(self, question: str, correction: str, options: Iterable[Any], cell: str | None = None) -> None:
        self.doubt = Doubt(question, correction, tuple(map(as_answer, options)), cell)


class CellError(InputError):
    """One `cell`, such as C7, must be retyped."""

    def __init__(self, message: str, cell: str | None = None) -> None:
        super().__init__(message)
        self.cell = cell
