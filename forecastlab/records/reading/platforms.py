"""Exports from Fatebook, Metaculus and the Good Judgment Project. Each is a long table whose reading is known."""

import ast
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from forecastlab.core.checks import Floats, InputError, Ints
from forecastlab.core.wording import quoted
from forecastlab.records.corrections import Corrections
from forecastlab.records.reading import limits
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.sheets.cells import Column
from forecastlab.records.reading.sheets.opening import LISTED_QUESTION, Sheets
from forecastlab.records.reading.sheets.sheet import Sheet
from forecastlab.records.reading.sheets.times import LAST_MOMENT, Times, parse_times
from forecastlab.records.table import OFFERED

_AGGREGATES = ["recency_weighted", "unweighted", "single_aggregation", "metaculus_prediction", "geometric_mean"]
_AGGREGATES += ["metaculus_pros", "medalists", "silver_medalists", "gold_medalists", "joined_before_date"]
_OF_OTHER_QUESTION_TYPES = ("Percentile", "Bound", "Resolution", "CDF", "Category", "Median")
_WITHDRAWAL = "4"
_CLOSES = "Last moment to forecast"


def recognised(sheets: Sheets) -> tuple[Sheets, Corrections]:
    """An export, with the columns that must be worked out for it, and its reading. Other sheets stay as they are."""
    sheet = sheets.forecasts
    questions = next((each for each in sheets.outcomes[:1] if LISTED_QUESTION not in each.columns), None)
    if _has(sheet, "Question title", "Forecast created by", "Forecast (scale = 0-1)"):
        sheet, known = _fatebook(sheet)
    elif _has(sheet, "Question ID", "Probability Yes", "Start Time", "Forecaster Count"):
        if questions is None:
            raise InputError(
                "This is the forecast_data.csv of a Metaculus export. Give the whole ZIP, or add question_data.csv as "
                "the outcomes."
            )
        sheet, known = _metaculus(sheet, questions)
    elif _has(sheet, "ifp_id", "user_id", "answer_option", "value"):
        if questions and _has(questions, "date_to_close", "date_closed"):
            # A few scheduled closes are wrong, and lie before the real end.
            closes = np.fmax(*(_times(questions, name, ending=True) for name in ("date_to_close", "date_closed")))
            questions = questions.with_columns({_CLOSES: _column(closes)})
            sheets = sheets._replace(outcomes=[questions, *sheets.outcomes[1:]])
        sheet, known = _good_judgment(sheet, questions)
    else:
        return sheets, Corrections()
    return sheets._replace(forecasts=sheet), Corrections(layout="long", scale="fraction", repeats="last", **known)


def _has(sheet: Sheet, *names: str) -> bool:
    return len(sheet.names) < 200 and all(map(sheet.find, names))


def _found(sheet: Sheet | None, *names: str) -> str:
    """The first of these columns that the sheet has, or "" for none."""
    return next(filter(None, map(sheet.find, names)), "") if sheet else ""


def _times(sheet: Sheet, name: str, *, ending: bool = False) -> Times:
    return parse_times(sheet[sheet.require(name)], "month-first", ending=ending)[0]


def _column(values: np.ndarray) -> Column:
    return Column(pa.chunked_array([pa.array(values, from_pandas=True)]))


def _fatebook(sheet: Sheet) -> tuple[Sheet, dict[str, Any]]:
    resolved = _found(sheet, "Question resolved at", "Resolved at")
    if sheet.find("Question resolve by"):
        # That is the midnight which starts the due day, and forecasts are taken until the question resolves.
        ends = [_times(sheet, name) for name in ("Forecast created at", resolved) if name]
        closes = np.fmax.reduce([_times(sheet, "Question resolve by") + LAST_MOMENT, *ends])
        sheet = sheet.with_columns({_CLOSES: _column(closes)})
    known = {
        "forecaster": "Forecast created by",
        "question": [name for name in ("Question title", "Question created at") if sheet.find(name)],  # titles repeat
        "option": _found(sheet, "Multiple choice option"),
        "rest_option": "Other",
        "probability": "Forecast (scale = 0-1)",
        "outcome": _found(sheet, "Question resolution", "Resolution"),
        "time": "Forecast created at",
        "opens": _found(sheet, "Question created at"),
        "resolved": resolved,
        "deadline": _found(sheet, _CLOSES),
    }
    note = (
        "This is a Fatebook export. Fatebook's Brier score runs from 0 to 2. It is twice the one here on a yes/no "
        "question without updates; with updates it differs, as Fatebook averages the probability within each day."
    )
    return replace(sheet, notes=(note,)), known


def _good_judgment(sheet: Sheet, questions: Sheet | None) -> tuple[Sheet, dict[str, Any]]:
    value = sheet.require("value")
    if kind := sheet.find("fcast_type"):
        sheet = sheet.with_columns(
            {value: Column.of(sheet[value].text.mask(sheet[kind].among([_WITHDRAWAL]), "withdrawn"))}
        )
    known = {
        "forecaster": "user_id",
        "missing": "NULL",
        "question": "ifp_id",
        "option": "answer_option",
        "probability": value,
        "time": _found(sheet, "timestamp", "fcast_date"),
        "outcome": _found(questions, "outcome") or None,
        "opens": _found(questions, "date_start"),
        "deadline": _found(questions, _CLOSES, "date_to_close", "date_suspend"),
        "resolved": _found(questions, "date_closed"),
        "question_text": _found(questions, "q_text"),
        "status": _found(sheet, "q_status") or _found(questions, "q_status"),
        "date_order": "month-first",
    }
    note = (
        "This is Good Judgment's layout. Their Brier score runs from 0 to 2, and so is about twice the one here, but "
        "they count whole days and score ordered questions by another rule."
    )
    return replace(sheet, notes=(note,)), known


def _metaculus(forecasts: Sheet, questions: Sheet) -> tuple[Sheet, dict[str, Any]]:
    def about(name: str, words: list[str]) -> np.ndarray:
        found = questions.find(name)
        return np.append(questions[found].among(words), False)[place] if found else np.zeros(place.size, bool)

    ids = cells.comparable(questions[questions.require("Question ID")].text)
    codes, asked = forecasts[forecasts.require("Question ID")].coded
    places = pd.Series(ids.index, ids)[~ids.duplicated().to_numpy()]
    place = places.reindex(cells.comparable(asked), fill_value=-1).to_numpy()[codes]
    is_binary, is_choice = about("Question Type", ["binary"]), about("Question Type", ["multiple_choice"])

    who = forecasts[forecasts.find("Forecaster (Anonymized)") or forecasts.require("Forecaster Username")]
    is_benchmark = who.among(_AGGREGATES) | ~forecasts[forecasts.require("Forecaster Count")].empty()
    if user := forecasts.find("Forecaster ID"):
        is_benchmark = forecasts[user].empty()
    if bot := forecasts.find("Is Bot"):  # bots are nobody's peers, unless the question says so
        is_left_out = (is_binary | is_choice) & ~about("Include Bots in Aggregates", ["true"])
        is_benchmark |= forecasts[bot].among(["true"]) & is_left_out

    source, worked_out = _a_row_an_option(forecasts, questions, place, is_choice)
    titles = questions[questions.require("Question Title")].labels.take(place[source], allow_fill=True)
    columns = {
        name: column.take(source)
        for name, column in forecasts.columns.items()
        if not name.endswith(_OF_OTHER_QUESTION_TYPES)
    }
    not_data = {
        "question not in the export": np.flatnonzero(place[source] < 0),
        "not a yes/no or multiple-choice question": np.flatnonzero(~(is_binary | is_choice)[source]),
    }
    note = "This is a Metaculus export. Question weights are not used."
    columns = {"Question Title": cells.column_of(titles)} | columns | worked_out
    known = {
        "forecaster": _found(forecasts, "Forecaster (Anonymized)", "Forecaster Username"),
        "question": ("Question Title", "Question ID"),
        "option": "Option" if is_choice.any() else "",
        "probability": "Probability Yes",
        "outcome": "Resolution",
        "time": "Start Time",
        "until": _found(forecasts, "End Time"),
        "opens": _found(questions, "Open Time"),
        "resolved": "Resolution Known Time",
        "deadline": "Scheduled Close Time",
        "benchmark": who.identities[is_benchmark].unique().tolist() or "",
    }
    return replace(forecasts, columns=columns, rows=forecasts.rows[source], not_data=not_data, notes=(note,)), known


def _a_row_an_option(
    forecasts: Sheet, questions: Sheet, place: Ints, is_choice: np.ndarray
) -> tuple[Ints, dict[str, Column]]:
    """Metaculus lists a forecast's chances in one cell. Gives the row that each new one comes from, and its columns."""
    yes, lists = forecasts.require("Probability Yes"), forecasts[forecasts.require("Probability Yes Per Category")].text
    # The geometric mean of a yes/no question comes as a list too, with yes last.
    last = cells.numbers(cells.replaced(lists, r"^\[[^,]*, *([^,]*)\]$", r"\1"))
    written = np.where(forecasts[yes].empty(), last, forecasts[yes].numbers)
    sizes, choices, total = np.ones(place.size, np.intp), [], 0
    for question, rows in pd.Series(place).groupby(np.where(is_choice, place, -1)).indices.items():
        if question != -1:
            about = {name: column[int(place[rows[0]])] for name, column in questions.columns.items()}
            choices.append((rows, *_chances(lists.iloc[rows], forecasts.rows[rows], about)))
            sizes[rows] = len(choices[-1][1])
            limits.check_forecasts(total := total + choices[-1][2].size)
    limits.check_forecasts(int(sizes.sum()))
    source = np.repeat(np.arange(place.size), sizes)
    written, every = written[source], [""]
    option, offered = np.zeros(source.size, np.intp), np.full(source.size, np.nan)
    for rows, names, chances, count in choices:
        target = np.searchsorted(source, rows)[:, None] + np.arange(len(names))
        written[target], option[target], offered[target] = chances, len(every) + np.arange(len(names)), count[:, None]
        every += names
    of_options = {"Option": Column(cells.stored_once(option, pa.array(every))), OFFERED: _column(offered)}
    return source, {yes: _column(written)} | (of_options if choices else {})


def _chances(lists: pd.Series, rows: Ints, question: dict[str, str]) -> tuple[list[str], Floats, Floats]:
    """One question's options, a row of their chances for each forecast, and how many were on offer at the time."""
    text = next(filter(None, map(question.get, ("MC Options (All)", "MC Options (Current)", "MC Options"))), "")
    try:
        names = [str(name).strip() for name in ast.literal_eval(text[:100_000])]
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        names = []
    if not names:
        raise InputError(f"A question's options must be a list; got {quoted(text)}.")
    limits.check_forecasts(len(names) * len(lists))
    if (wrong := (lists.str.count(",") != len(names) - 1) & (lists != "")).any():
        raise InputError(f"Row {rows[wrong.argmax()]} must have a chance for each of {len(names)} options.")
    cells_of_lists = lists.mask(lists == "", "," * (len(names) - 1)).str.strip("[] ").str.split(",").explode()
    chances = cells.numbers(cells_of_lists.astype("str").str.strip().reset_index(drop=True)).reshape(len(lists), -1)
    on_offer = ~np.isnan(chances)
    if (winner := question.get("Resolution")) in names[:-1]:
        # Before the winner was on offer it was part of the last option, which catches all the rest.
        early, place = ~on_offer[:, names.index(winner)], names.index(winner)
        chances[early, place], chances[early, -1] = chances[early, -1], 0
    chances[on_offer.any(axis=1, keepdims=True) & np.isnan(chances)] = 0
    return names, chances, on_offer.sum(axis=1) * 1.0
