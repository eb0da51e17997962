"""The validated forecast table, which every reader produces and every analysis takes."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from forecastlab import checks
from forecastlab.checks import InputError
from forecastlab.corrections import Corrections, quoted


@dataclass(frozen=True, eq=False, repr=False)
class ForecastTable:
    """At most one forecast for each forecaster and question. Treat its frames as read-only: they are shared."""

    forecasts: pd.DataFrame
    """The forecasts to score: `forecaster` and `question` (categories of text, none unused), `probability` and
    `outcome` (floats), and `group` and `question_text` (categories) where the source has them. It may be empty."""
    open_forecasts: pd.DataFrame
    """The same columns for questions with no outcome yet: they can be aggregated, but not scored."""
    benchmarks: frozenset[str] = frozenset()
    """Forecasters who are themselves aggregates: scored, but kept out of any crowd."""
    set_aside: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["row", "reason"]))
    """Every source row (in a wide layout, every filled cell) that is not scored: its `row` number, the `reason`,
    and its cells as they were written."""
    notes: tuple[str, ...] = ()
    """Plain sentences on how the source was read."""
    warnings: tuple[str, ...] = ()
    """Those of the notes that a user should see without asking."""
    understood: Corrections = field(default_factory=Corrections)
    """How the source was read, in the terms that correct it."""

    @classmethod
    def from_columns(cls, forecaster: Any, question: Any, probability: Any, outcome: Any, **extras: Any) -> Self:
        """Build a table from clean columns of one length. An outcome of NaN marks an open question."""
        numbers = {
            "probability": checks.numbers(probability, "Forecasts"),
            "outcome": checks.numbers(outcome, "Outcomes"),
        }
        columns = {"forecaster": forecaster, "question": question, **numbers, **extras}
        try:
            frame = pd.DataFrame({name: getattr(column, "array", column) for name, column in columns.items()})
        except ValueError as error:
            raise InputError(f"The columns must be flat lists of one length: {error}.") from None
        labels = {name: frame[name].astype("str").astype("category") for name in columns if name not in numbers}
        frame = frame.assign(**labels)
        checks.probabilities(frame["probability"])
        checks.outcomes(frame["outcome"].dropna())
        _check_pairs(frame)
        return cls.from_checked(frame)

    @classmethod
    def from_checked(cls, frame: pd.DataFrame, **details: Any) -> Self:
        """From a frame that already keeps the rules. The reader checks them itself, so as to name the row."""
        resolved = frame["outcome"].notna().to_numpy()
        return cls(_rows_of(frame, resolved), _rows_of(frame, ~resolved), **details)

    @property
    def forecasters(self) -> list[str]:
        return self.forecasts["forecaster"].cat.categories.tolist()

    @property
    def questions(self) -> list[str]:
        return self.forecasts["question"].cat.categories.tolist()

    @property
    def set_aside_counts(self) -> dict[str, int]:
        return {str(reason): int(rows) for reason, rows in self.set_aside["reason"].value_counts().items() if rows}

    def __repr__(self) -> str:
        counts = (
            f"forecasts={len(self.forecasts)}, forecasters={len(self.forecasters)}, questions={len(self.questions)}"
        )
        return f"<ForecastTable {counts}, set_aside={self.set_aside_counts}>"


def require_table(table: object) -> ForecastTable:
    if not isinstance(table, ForecastTable):
        raise InputError(f"The table must come from read_forecasts; got a {type(table).__name__}.")
    return table


def pair_codes(frame: pd.DataFrame) -> np.ndarray:
    """A number for each pairing of forecaster and question, in the narrowest type, which sorts fastest."""
    forecaster, question = frame["forecaster"].cat, frame["question"].cat
    stride = len(question.categories) + 1
    kind = np.promote_types(np.min_scalar_type(-stride * (len(forecaster.categories) + 1)), np.int32)
    pair = np.multiply(forecaster.codes.to_numpy(), stride, dtype=kind)
    return np.add(pair, question.codes.to_numpy(), out=pair)


def has_repeats(pair: np.ndarray) -> bool:
    in_order = np.sort(pair)
    return bool((in_order[1:] == in_order[:-1]).any())


def _check_pairs(frame: pd.DataFrame) -> None:
    if (nameless := frame["forecaster"].isna() | frame["question"].isna()).any():
        raise InputError(f"Every forecast needs a forecaster and a question; got none at position {nameless.argmax()}.")
    if has_repeats(pair := pair_codes(frame)):
        again = frame.iloc[int(pd.Series(pair).duplicated().argmax())]
        raise InputError(
            f"A forecaster has one forecast a question; {quoted(again['forecaster'])} has more for "
            f"{quoted(again['question'])}."
        )
    question, outcome = frame["question"].cat.codes.to_numpy(), frame["outcome"].to_numpy()
    state = (outcome == 1).view(np.int8) - (outcome == 0).view(np.int8)
    of_question = np.empty(len(frame["question"].cat.categories), np.int8)
    of_question[question] = state
    if (clash := state != of_question[question]).any():
        name = frame["question"].iloc[int(clash.argmax())]
        raise InputError(f"A question has one outcome in all its rows; {quoted(name)} has more.")


def _rows_of(frame: pd.DataFrame, wanted: np.ndarray) -> pd.DataFrame:
    """Numbered afresh, and without unused categories."""
    frame = frame[wanted]
    frame.index = pd.RangeIndex(len(frame))
    for name in frame.select_dtypes("category").columns:
        codes, categories = frame[name].cat.codes.to_numpy(), frame[name].cat.categories
        seen = np.zeros(len(categories) + 1, bool)  # the last place is for code -1
        seen[codes] = True
        if not (used := seen[:-1]).all():
            # Far quicker than `remove_unused_categories`, which sorts the codes.
            renumbered = np.append(np.cumsum(used) - 1, -1)[codes]
            frame[name] = pd.Categorical.from_codes(renumbered, categories[used], validate=False)
    return frame
