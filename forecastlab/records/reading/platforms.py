"""Exports from Fatebook, Metaculus and the Good Judgment Project. Each is a long table whose columns are known."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from forecastlab.core.checks import InputError
from forecastlab.records.corrections import Corrections
from forecastlab.records.reading import cells, limits
from forecastlab.records.reading.cells import Column
from forecastlab.records.reading.ledger import Ledger
from forecastlab.records.reading.option_lists import with_a_row_an_option
from forecastlab.records.reading.sheet import Sheet

_AGGREGATES = ("recency_weighted", "unweighted", "single_aggregation", "metaculus_prediction", "geometric_mean")
_OF_OTHER_QUESTION_TYPES = ("Percentile", "Bound", "Resolution", "CDF", "Category", "Median")
_WITHDRAWAL = "4"


@dataclass(frozen=True)
class Export:
    sheet: Sheet
    known: Corrections = field(default_factory=Corrections)
    note: str = ""
    rows: Ledger | None = None
    mixed_options: bool = False
    """Whether some questions' options exclude each other and some do not, with nothing to say which."""


def recognised(sheet: Sheet, questions: Sheet | None) -> Export:
    """What is known of the sheet, if it is one of these exports. `questions` is the sheet that came with it."""
    if _has(sheet, "Question title", "Forecast created by", "Forecast (scale = 0-1)"):
        return _fatebook(sheet)
    if _has(sheet, "Question ID", "Probability Yes", "Start Time", "Forecaster Count"):
        if questions is None:
            raise InputError(
                "This is the forecast_data.csv of a Metaculus export. Give the whole ZIP, or add question_data.csv as "
                "the outcomes."
            )
        return _metaculus(sheet, questions)
    if _has(sheet, "ifp_id", "user_id", "answer_option", "value"):
        return _good_judgment(sheet, questions)
    return Export(sheet)


def _has(sheet: Sheet, *names: str) -> bool:
    return len(sheet.names) < 200 and all(map(sheet.find, names))


def _found(sheet: Sheet | None, *names: str) -> str:
    """The first of these columns that the sheet has, or "" for none."""
    return next(filter(None, map(sheet.find, names)), "") if sheet else ""


def _long(**columns: object) -> Corrections:
    none = dict.fromkeys(("side", "count", "status", "until", "group", "question_text"), "")
    return Corrections(**{"layout": "long", "scale": "fraction", "repeats": "last", **none, **columns})  # type: ignore[arg-type]


def _fatebook(sheet: Sheet) -> Export:
    known = _long(
        forecaster="Forecast created by",
        question=[name for name in ("Question title", "Question created at") if sheet.find(name)],  # titles repeat
        option=_found(sheet, "Multiple choice option"),
        probability="Forecast (scale = 0-1)",
        outcome=_found(sheet, "Question resolution", "Resolution"),
        time="Forecast created at",
        opens=_found(sheet, "Question created at"),
        resolved=_found(sheet, "Question resolved at", "Resolved at"),
        deadline=_found(sheet, "Question resolve by"),
    )
    note = "This is a Fatebook export. On a yes/no question, Fatebook's own Brier score is twice the one here."
    return Export(sheet, known, note, mixed_options=True)


def _good_judgment(sheet: Sheet, questions: Sheet | None) -> Export:
    value = sheet.require("value")
    if kind := sheet.find("fcast_type"):
        sheet = sheet.with_columns({value: sheet[value].text.mask(sheet[kind].among([_WITHDRAWAL]), "withdrawn")})
    known = _long(
        forecaster="user_id",
        question="ifp_id",
        option="answer_option",
        probability=value,
        time=_found(sheet, "timestamp", "fcast_date"),
        outcome=_found(questions, "outcome") or None,
        opens=_found(questions, "date_start"),
        deadline=_found(questions, "date_to_close", "date_suspend"),
        resolved=_found(questions, "date_closed"),
        question_text=_found(questions, "q_text"),
        status=_found(sheet, "q_status") or _found(questions, "q_status"),
        date_order="month-first",
    )
    return Export(sheet, known, "This is Good Judgment's layout. Their own Brier score is twice the one here.")


def _metaculus(forecasts: Sheet, questions: Sheet) -> Export:
    ids = cells.comparable(questions[questions.require("Question ID")].text)
    codes, asked = forecasts[forecasts.require("Question ID")].coded
    places = pd.Series(ids.index, ids)[~ids.duplicated().to_numpy()]
    place = places.reindex(cells.comparable(asked), fill_value=-1).to_numpy()[codes]
    kinds = questions[questions.require("Question Type")]
    is_binary, is_choice = (np.append(kinds.among([kind]), False)[place] for kind in ("binary", "multiple_choice"))
    sheet, source = with_a_row_an_option(forecasts, questions, np.where(is_choice, place, -1))
    place = place[source]

    titles = np.append(questions[questions.require("Question Title")].text.to_numpy(object), "")
    # The join repeats the title for each forecast, so it is allowed some times the size of a file.
    limits.check_bytes(int(np.array([*map(len, titles)])[place].sum()) // 4, unpacked=True)
    sheet = sheet.with_columns({"Question Title": Column.of(titles).take(place % len(titles))})
    rows = Ledger(source.size)
    rows.set_aside(place < 0, "question not in the export")
    rows.set_aside(~(is_binary | is_choice)[source], "not a yes/no or multiple-choice question")

    who = forecasts.find("Forecaster (Anonymized)") or forecasts.require("Forecaster Username")
    user_id = forecasts.find("Forecaster ID")
    is_aggregate = forecasts[user_id].empty() if user_id else forecasts[who].among(_AGGREGATES)
    known = _long(
        forecaster=who,
        question=("Question Title", "Question ID"),
        option=_found(sheet, "Option"),
        probability="Probability Yes",
        outcome="Resolution",
        time="Start Time",
        until=_found(forecasts, "End Time"),
        opens=_found(questions, "Open Time"),
        resolved="Resolution Known Time",
        deadline="Scheduled Close Time",
        benchmark=forecasts[who].labels[is_aggregate].unique().tolist(),
        ignore=[name for name in sheet.names if name.endswith(_OF_OTHER_QUESTION_TYPES)],
    )
    return Export(replace(sheet, notes=()), known, "This is a Metaculus export. Question weights are not used.", rows)
