"""The forecast table, which every reader produces and every analysis takes."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import Any, Self

import numpy as np
import pandas as pd

from forecastlab.core import checks
from forecastlab.core.checks import InputError, Ints, Mask
from forecastlab.core.codes import changes, codes_of, compact, sorting_order
from forecastlab.core.wording import quoted
from forecastlab.records.corrections import Corrections
from forecastlab.records.updates import NEVER, Updates, milliseconds

NO_TIME = np.datetime64("NaT", "ms")
OFFERED = "options offered"
"""The history's column for how many options a forecast could choose among, where that changed through time."""
UNRESOLVED, NOT_DUE = "unresolved", "not yet due"
"""The reasons why a forecast that is still open is set aside."""


@dataclass(frozen=True, eq=False, repr=False)
class ForecastTable:
    """Questions, and every forecast made of them. Treat its frames as read-only: they are shared.

    Make one with `read_forecasts` or `ForecastTable.from_columns`.

    Attributes
    ----------
    history : DataFrame
        Every update: `forecaster`, `question`, `probability` and `outcome` (NaN while open); `option`, `time` and
        `until` (its withdrawal) where the source has them; and the source's other columns. Each person's updates of a
        question lie together, earliest first. The index is the order of the source.
    asked : DataFrame
        A row a question: its number of `options` (1 for yes or no), whether they are `exclusive`, whether their order
        is known (`ordered`), and when it `opens`, `closes` and was `resolved`.
    forecasts, open_forecasts : DataFrame
        Each person's latest forecast of each resolved question, and of each open one.
    forecasters, questions : list of str
        The names in `forecasts`.
    benchmarks : frozenset of str
        Forecasters who are scored for comparison, but neither ranked nor part of any crowd.
    set_aside : DataFrame
        Every source row (in a wide layout, every filled cell) that is not scored: its `row` number, the `reason`, and
        what it held.
    set_aside_counts : dict
        How many there are for each reason.
    notes, warnings : tuple of str
        Plain sentences on how the source was read, and those of them that nobody should miss.
    understood : Corrections
        How the source was read, in the terms that correct it.
    now : datetime64
        The record's own date. Never today's, so that a file always gives the same result.
    at : str
        Which forecasts count when a function is not told: "average" where the record allows it, or else "latest".

    Examples
    --------
    >>> import forecastlab as fl
    >>> table = fl.read_forecasts(b"Question,A,B,Result\\nRain?,80,55,yes\\nSnow?,10,30,")
    >>> table
    <ForecastTable forecasts=2, forecasters=2, questions=1, set_aside={'unresolved': 2}>
    >>> table.open_forecasts["probability"].tolist()
    [0.1, 0.3]
    """

    history: pd.DataFrame
    asked: pd.DataFrame
    benchmarks: frozenset[str] = frozenset()
    set_aside: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["row", "reason"]))
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    understood: Corrections = field(default_factory=Corrections)
    now: np.datetime64 = NO_TIME
    at: str = "latest"

    @classmethod
    def from_columns(cls, forecaster: Any, question: Any, probability: Any, outcome: Any, **extras: Any) -> Self:
        """A table of yes/no forecasts from clean columns of one length. Nothing is guessed or set aside.

        For updates or options, give `read_forecasts` a DataFrame.

        Parameters
        ----------
        forecaster, question : array-like
            Names, which become text. Each pair may come once.
        probability : array-like
            The chance of yes, from 0 to 1.
        outcome : array-like
            1 for yes, 0 for no, or NaN while the question is open.
        **extras : array-like
            Other columns, such as `group`, for `breakdown`. Numbers stay numbers.

        Returns
        -------
        ForecastTable

        Examples
        --------
        >>> import forecastlab as fl
        >>> fl.ForecastTable.from_columns(["A", "B", "A"], ["rain", "rain", "snow"], [0.9, 0.6, 0.2], [1, 1, 0])
        <ForecastTable forecasts=3, forecasters=2, questions=2, set_aside={}>
        """
        numbers = {
            "probability": checks.probabilities(probability),
            "outcome": checks.numbers(outcome, "Outcomes"),
        }
        columns = {"forecaster": forecaster, "question": question, **numbers, **extras}
        checks.in_step(forecaster, question, probability, outcome, *extras.values())
        try:
            frame = pd.DataFrame({name: getattr(column, "array", column) for name, column in columns.items()})
        except ValueError as error:
            raise InputError(f"The columns must be flat lists of one length: {error}.") from None
        labels = ["forecaster", "question", *(name for name in extras if _is_label(name, frame[name]))]
        frame = frame.assign(**{name: frame[name].astype("str").astype("category") for name in labels})
        checks.outcomes(frame["outcome"].dropna())
        if (nameless := frame["forecaster"].isna() | frame["question"].isna()).any():
            raise InputError(
                f"Every forecast needs a forecaster and a question; got none at position {nameless.argmax()}."
            )
        history = frame.take(sorting_order(pair_codes(frame)))
        _check_pairs(history)
        return cls(history, yes_or_no_questions(history["question"].cat.categories))

    @cached_property
    def updates(self) -> Updates:
        return Updates.of(self.history, self.asked)

    @cached_property
    def forecasts(self) -> pd.DataFrame:
        """The columns of `history`, with each person's latest forecast of each resolved question. It may be empty."""
        return self.rows_at(self.updates.rows(self.updates.last & self.updates.resolved))

    @cached_property
    def open_forecasts(self) -> pd.DataFrame:
        """The forecasts that now stand on questions with no outcome yet: they can be combined, but not scored."""
        updates = self.updates
        return self.rows_at(
            updates.rows(updates.last & ~updates.resolved & (updates.ended >= self.ends[updates.question]))
        )

    @cached_property
    def end_is_stated(self) -> Mask:
        """For each question, whether the record says when it closes or resolved."""
        return self.asked[["closes", "resolved"]].notna().any(axis=1).to_numpy()

    @cached_property
    def ends(self) -> Ints:
        """When each question stopped taking forecasts, in milliseconds; for one that has not, the record's date."""
        end = np.fmin(self.asked["closes"].to_numpy(), self.asked["resolved"].to_numpy())
        is_open = np.ones(len(end), bool)
        is_open[self.updates.question[self.updates.resolved]] = False
        return milliseconds(np.where(is_open | np.isnat(end), np.fmin(end, self.now), end), NEVER - 1)

    @property
    def forecasters(self) -> list[str]:
        return self.scored_names("forecaster").tolist()

    @property
    def questions(self) -> list[str]:
        return self.scored_names("question").tolist()

    @property
    def in_crowd(self) -> Mask:
        """For each name in `history`: is it in the crowd? All but the benchmarks are, and they if nobody else is."""
        is_benchmark = self.history["forecaster"].cat.categories.isin(self.benchmarks)
        return ~is_benchmark | is_benchmark.all()

    def scored_names(self, column: str) -> pd.Index:
        """The forecasters, or the questions, of `forecasts`, without the cost of making it."""
        names = self.history[column].cat.categories
        return names[compact(getattr(self.updates, column)[self.updates.resolved], len(names))[1]]

    @cached_property
    def has_options(self) -> bool:
        return bool((self.asked["options"] > 1).any())

    @cached_property
    def is_timed(self) -> bool:
        """Whether the record says when any forecast was made."""
        return _has_times(self.history, "time")

    @cached_property
    def varies(self) -> bool:
        """Whether the forecasts that stand on any question change through time."""
        if not self.is_timed:
            return False
        time, question = self.history["time"].to_numpy().view(np.int64), self.history["question"].cat.codes.to_numpy()
        return bool((changes(time) & ~changes(question)).any() or _has_times(self.history, "until"))

    @cached_property
    def has_ends(self) -> bool:
        """Whether the record says when its forecasts were made, and when any of its questions ended."""
        return self.is_timed and bool(self.end_is_stated.any())

    @cached_property
    def changes_through_time(self) -> bool:
        """Whether the moment at which it is scored can make a difference."""
        return not self.updates.last.all() or (self.has_ends and self.varies)

    @property
    def set_aside_counts(self) -> dict[str, int]:
        return {str(reason): int(rows) for reason, rows in self.set_aside["reason"].value_counts().items() if rows}

    def described(self, **details: Any) -> Self:
        """The same forecasts with other notes, benchmarks and the like. What was worked out from them is kept."""
        table = replace(self, **details)
        vars(table).update({name: value for name, value in vars(self).items() if name not in vars(table)})
        return table

    def with_benchmarks(self, names: Iterable[str]) -> Self:
        """The same table with other benchmarks: forecasters who are scored, but neither ranked nor in any crowd.

        Parameters
        ----------
        names : str or iterable of str
            Forecasters in the table. An empty list leaves no benchmarks.

        Returns
        -------
        ForecastTable

        Examples
        --------
        >>> import forecastlab as fl
        >>> table = fl.read_forecasts(b"question,outcome,A,Market\\nrain,yes,0.6,0.9").with_benchmarks("Market")
        >>> fl.leaderboard(table)["status"].tolist()
        ['ranked', 'benchmark']
        """
        chosen = frozenset([names] if isinstance(names, str) else names)
        if unknown := sorted(chosen.difference(self.history["forecaster"].cat.categories), key=str):
            raise InputError(f"A benchmark must be a forecaster in the table; got {quoted(str(unknown[0]))}.")
        return self.described(benchmarks=chosen)

    def rows_at(self, rows: Ints) -> pd.DataFrame:
        """These rows of `history`, in the source's order, with no unused categories."""
        frame = self.history.take(rows[sorting_order(self.history.index.to_numpy()[rows])])
        return without_unused(frame.reset_index(drop=True))

    def _counts(self) -> dict[str, int]:
        rows = int(self.updates.options[self.updates.last & self.updates.resolved].sum())
        return {"forecasts": rows} | {f"{each}s": len(self.scored_names(each)) for each in ("forecaster", "question")}

    def __repr__(self) -> str:
        counts = ", ".join(f"{name}={count}" for name, count in self._counts().items())
        return f"<ForecastTable {counts}, set_aside={self.set_aside_counts}>"

    def _repr_html_(self) -> str:
        counts = [f"{name}: {count:,}" for name, count in self._counts().items()]
        counts += [f"set aside, {reason}: {count:,}" for reason, count in self.set_aside_counts.items()]
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        first = self.history.iloc[self.history.index.argsort()[:5]].to_html(index=False, max_cols=12, notebook=True)
        return f"<p><strong>ForecastTable</strong> {escape(' · '.join(counts))}</p><ul>{notes}</ul>{first}"


def place_among(names: pd.Index, name: str) -> int:
    # A scan is far quicker than the hash table that `get_loc` would build.
    if not (isinstance(name, str) and (found := names == name).any()):
        raise InputError(f"The name must be that of a forecaster in the table; got {name!r}.")
    return int(found.argmax())


def yes_or_no_questions(names: pd.Index) -> pd.DataFrame:
    """`ForecastTable.asked` for questions with no options and no dates."""
    never = np.full(len(names), NO_TIME)
    facts = {"options": 1, "exclusive": True, "ordered": True, "opens": never, "closes": never, "resolved": never}
    return pd.DataFrame(facts, names.rename("question"))


def pair_codes(frame: pd.DataFrame) -> Ints:
    """A number for each pairing of question and forecaster, which sorts by question first."""
    return codes_of(frame["question"]) * len(frame["forecaster"].cat.categories) + codes_of(frame["forecaster"])


def without_unused(frame: pd.DataFrame) -> pd.DataFrame:
    """Far quicker than `remove_unused_categories`, which sorts the codes."""
    for name, column in frame.items():
        if isinstance(column.array, pd.Categorical):
            codes, used = compact(column.array.codes, len(column.array.categories))
            if not used.all():
                frame[name] = pd.Categorical.from_codes(codes, column.array.categories[used], validate=False)
    return frame


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """A dict a row, with NaN for a gap. Several times quicker than `to_dict("records")`."""
    names, columns = list(frame), [column.to_numpy(object, na_value=np.nan).tolist() for _, column in frame.items()]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _has_times(history: pd.DataFrame, name: str) -> bool:
    return name in history and history[name].dtype == "M8[ms]" and bool(history[name].notna().any())


def _is_label(name: str, column: pd.Series) -> bool:
    return name in ("group", "question_text") or column.dtype.kind not in "biufM"


def _check_pairs(history: pd.DataFrame) -> None:
    question = codes_of(history["question"])
    if not (first := changes(question, codes_of(history["forecaster"]))).all():
        again = history.iloc[int(first.argmin())]
        raise InputError(
            f"A forecaster has one forecast a question; {quoted(again['forecaster'])} has more for "
            f"{quoted(again['question'])}. For updates or options, give read_forecasts a DataFrame."
        )
    if (clash := changes(history["outcome"].fillna(-1).to_numpy()) & ~changes(question)).any():
        name = history["question"].iloc[int(clash.argmax())]
        raise InputError(f"A question has one outcome in all its rows; {quoted(name)} has more.")
