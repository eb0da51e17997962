"""Metaculus writes all the chances of a multiple-choice forecast as a list in one cell. This gives each a row."""

import ast

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, InputError, Ints
from forecastlab.core.wording import quoted
from forecastlab.records.reading import cells, limits
from forecastlab.records.reading.cells import Column
from forecastlab.records.reading.sheet import Sheet


def with_a_row_an_option(forecasts: Sheet, questions: Sheet, question: Ints) -> tuple[Sheet, Ints]:
    """The new sheet, and where each of its rows came from.

    `question` is each forecast's position among the questions, or -1 unless it is a multiple-choice one.
    """
    sizes, choices = np.ones(question.size, np.intp), []
    for place, rows in pd.Series(question).groupby(question).indices.items():
        if place != -1:
            names, chances = _options(forecasts.take(np.asarray(rows)), questions.row(int(question[rows[0]])))
            choices.append((rows, names, chances))
            sizes[rows] = len(names)
    limits.check_forecasts(int(sizes.sum()))
    source = np.repeat(np.arange(question.size), sizes)
    if not choices:
        return forecasts, source
    yes = forecasts.require("Probability Yes")
    written, options = forecasts[yes].text.to_numpy(object)[source], np.full(source.size, "", object)
    for rows, names, chances in choices:
        target = np.searchsorted(source, rows)[:, None] + np.arange(len(names))
        written[target], options[target] = chances.astype(str), names
    return forecasts.take(source).with_columns({"Option": Column.of(options), yes: Column.of(written)}), source


def _options(forecasts: Sheet, question: dict[str, str]) -> tuple[list[str], Floats]:
    """One question's options, and a row of their chances for each forecast.

    An option that was not on offer for the whole time is pooled with the last, which catches all the rest.
    """
    titles = ("MC Options (All)", "MC Options (Current)", "MC Options")
    names = _list_of_names(next(filter(None, map(question.get, titles)), ""))
    lists = forecasts[forecasts.require("Probability Yes Per Category")].text
    if (wrong := (lists.str.count(",") != len(names) - 1) & (lists != "")).any():
        raise InputError(f"Row {forecasts.rows[wrong.argmax()]} must have a chance for each of {len(names)} options.")
    split = lists.str.strip("[] ").str.split(",", expand=True).reindex(columns=range(len(names))).astype("str")
    chances = np.column_stack([cells.numbers(column.fillna("").str.strip()) for _, column in split.items()])
    pooled = np.append(np.isnan(chances[(lists != "").to_numpy(), :-1]).any(axis=0), False)
    chances[:, -1] += np.nansum(chances[:, pooled], axis=1)
    if question.get("Resolution") in np.array(names)[pooled].tolist():
        names[-1] = question["Resolution"]  # the pool is what happened
    return np.array(names)[~pooled].tolist(), chances[:, ~pooled]


def _list_of_names(text: str) -> list[str]:
    try:
        first, *others = (str(name).strip() for name in ast.literal_eval(text[:100_000]))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise InputError(f"A question's options must be a list; got {quoted(text)}.") from None
    return [first, *others]
