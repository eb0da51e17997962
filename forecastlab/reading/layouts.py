"""Turning each layout into entries: one row a forecast, still as text."""

import numpy as np
import pandas as pd

from forecastlab.checks import InputError
from forecastlab.corrections import AmbiguityError
from forecastlab.reading import cells, limits, vocabulary
from forecastlab.reading.columns import Columns, answer_rows

_SOLE_FORECASTER = "You"
_FOOTER_ROWS = 5


def entries_of(columns: Columns, *, outcomes_apart: bool) -> pd.DataFrame:
    """`row`, `forecaster`, `question`, `probability`, any `reason` to set it aside, and what else the sheet has."""
    rows = _row_facts(columns)
    if columns.plan.layout == "long":
        limits.check_forecasts(len(rows))
        return rows.assign(probability=columns.sheet[columns.of("probability")[0]])
    if columns.plan.layout == "forecaster-columns":
        return _spread(columns, rows, "forecaster")
    answers = _take_answers(columns, rows)
    entries = _spread(columns, rows, "question")
    if answers is not None:
        entries["outcome"] = answers.reindex(entries["column"].cat.categories).array.take(entries["column"].cat.codes)
        entries["outcome_row"] = columns.plan.answer_row
    elif columns.plan.answer_row is None and not outcomes_apart:
        _ask_about_unlabelled_answers(entries)
    return entries


def _row_facts(columns: Columns) -> pd.DataFrame:
    sheet, layout = columns.sheet, columns.plan.layout
    facts = pd.DataFrame({"row": sheet.rows, "reason": _reasons(columns)}, copy=False)
    people, questions = ([sheet[name] for name in columns.of(role)] for role in ("forecaster", "question"))
    if layout == "question-columns":
        # A form need not ask for a name.
        named = cells.identities(people).astype("str") if people else pd.Series("", facts.index, dtype="str")
        facts["forecaster"] = cells.labels(named.mask(cells.is_among(named, ("", "anonymous")), _row_names(facts)))
    else:
        sole = pd.Categorical.from_codes(np.zeros(len(facts), int), pd.Index([_SOLE_FORECASTER]))
        facts["forecaster"] = cells.identities(people) if people else sole
        facts["question"] = cells.identities(questions) if questions else _one_each(_row_names(facts))
        for name in columns.named("text")[:1]:
            facts["question_text"] = cells.labels(sheet[name])
    for role in ("outcome", "time", "resolved", "deadline", "side", "group"):
        for name in columns.of(role):
            # Categories, because a wide layout repeats each of these for every column.
            facts[role] = sheet[name] if layout == "long" and role != "group" else cells.labels(sheet[name])
    return facts


def _one_each(names: pd.Series) -> pd.Series:
    return pd.Series(pd.Categorical.from_codes(np.arange(len(names)), pd.Index(names), validate=False))


def _row_names(facts: pd.DataFrame) -> pd.Series:
    return "Row " + facts["row"].astype("int64[pyarrow]").astype("str")


def _reasons(columns: Columns) -> pd.Series:
    """Marks the rows that are no data: a header pasted in again, and totals at the foot."""
    sheet = columns.sheet
    if sheet.excluded is not None:
        return sheet.excluded
    codes = np.full(len(sheet.rows), -1, np.int8)
    first, last = sheet.names[0], sheet.names[-1]
    if len(again := np.flatnonzero(sheet[last] == last)):
        codes[again[sheet[first].take(again).isin([first, ""])]] = 0
    for position in range(max(len(codes) - _FOOTER_ROWS, 1), len(codes)):
        filled = {name: cell for name, cell in sheet.row(position).items() if cell}
        name, label = next(iter(filled.items()))
        word = vocabulary.plain(label)
        is_benchmark = word in vocabulary.AGGREGATES and name in columns.of("forecaster")
        is_forecast = all(filled.keys() & columns.of(role) for role in ("forecaster", "question", "probability"))
        if word in vocabulary.SUMMARY_ROWS and not (is_benchmark or is_forecast):
            codes[position] = 1
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(["repeated header", "summary row", "answer row"])))


def _take_answers(columns: Columns, rows: pd.DataFrame) -> pd.Series | None:
    """The answer row's cells by column name. That row is marked in `rows`."""
    if columns.plan.answer_row is None:
        found = answer_rows(columns)
        if len(found) > 1:
            raise AmbiguityError(
                "Several rows could hold the outcomes. Which does?", "answer_row", list(map(str, found))
            )
        columns.assign(answer_row=next(iter(found), None))
    if not columns.plan.answer_row:
        return None
    is_answer = (rows["row"] == columns.plan.answer_row).to_numpy()
    if not is_answer.any():
        raise InputError(f"The answer row must be a row of the table; got row {columns.plan.answer_row}.")
    rows.loc[is_answer, "reason"] = "answer row"
    return pd.Series(columns.sheet.row(int(is_answer.argmax())), dtype="str").astype("category")


def _ask_about_unlabelled_answers(entries: pd.DataFrame) -> None:
    decided = cells.by_value(entries["probability"], lambda text: cells.is_among(text, vocabulary.YES + vocabulary.NO))
    by_row = pd.Series(decided).groupby(entries["row"]).agg(["all", "size"])
    if 0 < len(rows := by_row.index[by_row["all"] & (by_row["size"] > 1)]) <= 5:
        question = f"Row {rows[-1]} has only yes and no. Which row holds the outcomes? If none does, choose 0."
        raise AmbiguityError(question, "answer_row", [*map(str, rows), "0"])


def _spread(columns: Columns, rows: pd.DataFrame, role: str) -> pd.DataFrame:
    """An entry for each filled cell, and one for each row that has none or is set aside as a whole."""
    names = columns.numeric
    codes, values = cells.distinct(columns.sheet.stacked(names))
    codes = codes.reshape(len(names), len(rows)).T
    filled = ~cells.is_empty(values, columns.plan.missing)[codes] & rows["reason"].isna().to_numpy()[:, None]
    limits.check_forecasts(int(filled.sum()))
    unfilled = np.count_nonzero(filled, axis=1) == 0
    filled[unfilled, 0] = True
    row, column = np.nonzero(filled)

    entries = rows.take(row).reset_index(drop=True)
    entries["column"] = pd.Categorical.from_codes(column, pd.Index(names))
    entries[role] = cells.labels(pd.Series(names, dtype="str")).array.take(column)
    entries["probability"] = values.take(codes[row, column]).reset_index(drop=True).mask(unfilled[row], "")
    entries.loc[unfilled[row], role] = np.nan
    return entries
