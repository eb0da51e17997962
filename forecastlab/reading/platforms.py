"""Exports from Fatebook, Metaculus and the Good Judgment Project. Each is a long table whose columns are known."""

import ast
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from forecastlab.checks import InputError
from forecastlab.corrections import Corrections
from forecastlab.reading import cells, limits
from forecastlab.reading.cells import Column
from forecastlab.reading.ledger import Ledger
from forecastlab.reading.sheet import Sheet
from forecastlab.wording import quoted

_AGGREGATION_METHODS = (
    "recency_weighted",
    "unweighted",
    "single_aggregation",
    "metaculus_prediction",
    "geometric_mean",
)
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
    place = (
        pd.Series(ids.index, ids)[~ids.duplicated().to_numpy()]
        .reindex(cells.comparable(asked), fill_value=-1)
        .to_numpy()[codes]
    )

    def of_question(name: str) -> np.ndarray:
        return np.append(questions[questions.require(name)].text.to_numpy(object), "")

    kind = np.char.lower(of_question("Question Type").astype(str))[place]
    source, options, chances = _with_a_row_an_option(forecasts, questions, place, kind == "multiple_choice")
    titles = of_question("Question Title")
    # The join repeats the title for each forecast, so it is allowed some times the size of a file.
    limits.check_bytes(int(np.array([*map(len, titles)])[place[source]].sum()) // 4, unpacked=True)
    added = {
        "Question Title": Column.of(titles).take(place[source] % len(titles)),
        "Option": options,
        "Probability Yes": chances,
    }
    sheet = forecasts.take(source).with_columns(added)
    rows = Ledger(source.size)
    rows.set_aside(place[source] < 0, "question not in the export")
    rows.set_aside(~np.isin(kind, ["binary", "multiple_choice"])[source], "not a yes/no or multiple-choice question")

    who, ids = (
        forecasts.find("Forecaster (Anonymized)") or forecasts.require("Forecaster Username"),
        forecasts.find("Forecaster ID"),
    )
    is_aggregate = forecasts[ids].empty() if ids else forecasts[who].among(_AGGREGATION_METHODS)
    known = _long(
        forecaster=who,
        question=("Question Title", "Question ID"),
        option="Option" if (kind == "multiple_choice").any() else "",
        probability="Probability Yes",
        outcome="Resolution",
        time="Start Time",
        until=_found(forecasts, "End Time"),
        opens=_found(questions, "Open Time"),
        resolved="Resolution Known Time",
        deadline="Scheduled Close Time",
        benchmark=forecasts[who].labels[is_aggregate].unique().tolist() or None,
        ignore=[
            name
            for name in sheet.names
            if name.endswith(("Percentile", "Bound", "Resolution", "CDF", "Category", "Median"))
        ]
        or None,
    )
    return Export(replace(sheet, notes=()), known, "This is a Metaculus export. Question weights are not used.", rows)


def _with_a_row_an_option(
    forecasts: Sheet, questions: Sheet, place: np.ndarray, is_choice: np.ndarray
) -> tuple[np.ndarray, Column, Column]:
    """Each new row's source row, its option and its chance.

    An option that was not on offer for the whole time is counted under the last, which catches all the rest.
    """
    chances, sizes = forecasts[forecasts.require("Probability Yes")].text.to_numpy(object), np.ones(place.size, np.intp)
    by_question: dict[int, tuple[np.ndarray, list[str], np.ndarray]] = {}
    lists = forecasts[forecasts.require("Probability Yes Per Category")] if is_choice.any() else None
    choices = pd.Series(np.flatnonzero(is_choice))
    for question, rows in choices.groupby(place[is_choice]) if lists else ():
        assert lists is not None
        written = questions[questions.require(_found(questions, "MC Options (All)") or "MC Options")][question]
        names = _list_of_names(written or questions[questions.require("MC Options (Current)")][question])
        split = lists.take(rows.to_numpy()).text.str.strip("[] ").str.split(",", expand=True)
        if split.shape[1] != len(names):
            raise InputError(
                f"Row {forecasts.rows[rows.iloc[0]]} has {split.shape[1]} chances for {len(names)} options."
            )
        values = np.column_stack([cells.numbers(split[column].fillna("").str.strip()) for column in split])
        always = np.append(~np.isnan(values[:, :-1]).any(axis=0), True)
        values[:, -1] += np.nansum(values[:, ~always], axis=1)
        by_question[question] = (
            rows.to_numpy(),
            [name for name, kept in zip(names, always, strict=True) if kept],
            values[:, always],
        )
        sizes[rows] = always.sum()
        if questions[questions.require("Resolution")][question] in (
            name for name, kept in zip(names, always, strict=True) if not kept
        ):
            resolutions = questions["Resolution"].text
            questions.columns["Resolution"] = Column.of(resolutions.mask(resolutions.index == question, names[-1]))
    limits.check_forecasts(int(sizes.sum()))
    source = np.repeat(np.arange(place.size), sizes)
    chances, options = chances[source], np.full(source.size, "", object)
    for rows, names, values in by_question.values():
        target = np.searchsorted(source, rows)[:, None] + np.arange(len(names))
        chances[target], options[target] = values.astype(str), names
    return source, Column.of(options), Column.of(chances)


def _list_of_names(text: str) -> list[str]:
    try:
        return [str(name).strip() for name in ast.literal_eval(text[:100_000])]
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise InputError(f"A question's options must be a list; got {quoted(text)}.") from None
