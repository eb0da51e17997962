"""Fatebook and Metaculus exports. Each is a long table whose columns are known."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from forecastlab.checks import InputError
from forecastlab.corrections import Corrections
from forecastlab.reading import cells, limits
from forecastlab.reading.sheet import Grid, Sheet

_AGGREGATION_METHODS = ("recency_weighted", "unweighted", "single_aggregation", "metaculus_prediction")
_EXCLUSIONS = ("question not in the export", "not a yes/no question")
_QUESTION_FACTS = ("Question Title", "Question Type", "Resolution", "Resolution Known Time", "Scheduled Close Time")


@dataclass(frozen=True)
class Export:
    sheet: Sheet
    known: Corrections = field(default_factory=Corrections)
    warnings: tuple[str, ...] = ()
    benchmarks: frozenset[str] = frozenset()


def is_fatebook(sheet: Sheet) -> bool:
    return all(map(sheet.find, ("Question title", "Forecast created by", "Forecast (scale = 0-1)")))


def is_metaculus(sheet: Sheet) -> bool:
    return all(map(sheet.find, ("Question ID", "Probability Yes", "Start Time", "Forecaster Count")))


def fatebook(sheet: Sheet) -> Export:
    # There are no ids, and titles repeat.
    question = [
        name for name in ("Question title", "Multiple choice option", "Question created at") if sheet.find(name)
    ]
    known = Corrections(
        layout="long",
        scale="fraction",
        repeats="last",
        forecaster=("Forecast created by",),
        question=tuple(question),
        probability="Forecast (scale = 0-1)",
        outcome=sheet.find("Question resolution") or "Resolution",
        time="Forecast created at",
        resolved=sheet.find("Question resolved at") or "Resolved at",
        deadline="Question resolve by",
    )
    note = (
        "This is a Fatebook export. Fatebook's own Brier score is twice the one here and is averaged over the "
        "time a question was open, so the two will differ."
    )
    return Export(sheet, known, (note,))


def metaculus(forecasts: Sheet, question_data: Grid | None) -> Export:
    if question_data is None:
        raise InputError(
            "This is the forecast_data.csv of a Metaculus export. Give the whole ZIP, or add question_data.csv as "
            "the outcomes."
        )
    questions = Sheet.from_grid(question_data)
    facts = pd.DataFrame({name: questions[questions.require(name)] for name in ("Question ID", *_QUESTION_FACTS)})
    facts.index = pd.Index(cells.comparable(facts.pop("Question ID")))
    facts = facts[~facts.index.duplicated()]
    asked = cells.comparable(forecasts[forecasts.require("Question ID")])
    # The join repeats the title and dates for each forecast, so it is allowed some times the size of a file.
    limits.check_bytes(facts.apply(lambda column: column.str.len()).sum(axis=1).reindex(asked).sum() // 4)
    facts = facts.reindex(asked).reset_index(drop=True)
    kind = facts["Question Type"].str.lower()
    excluded = np.select([kind.isna(), kind != "binary"], [0, 1], -1)

    who = forecasts.find("Forecaster (Anonymized)") or forecasts.require("Forecaster Username")
    ids = forecasts.find("Forecaster ID")
    aggregate = forecasts[ids] == "" if ids else forecasts[who].isin(_AGGREGATION_METHODS)
    known = Corrections(
        layout="long",
        scale="fraction",
        repeats="last",
        forecaster=(who,),
        question=("Question Title", "Question ID"),
        probability="Probability Yes",
        outcome="Resolution",
        time="Start Time",
        resolved="Resolution Known Time",
        deadline="Scheduled Close Time",
    )
    sheet = replace(
        forecasts.with_columns({name: facts[name].fillna("") for name in _QUESTION_FACTS}),
        excluded=pd.Series(pd.Categorical.from_codes(excluded, pd.Index(_EXCLUSIONS))),
        notes=(),
    )
    note = "This is a Metaculus export. The site averages its scores over time, so they will differ from these."
    return Export(sheet, known, (note,), frozenset(forecasts[who][aggregate].unique()))
