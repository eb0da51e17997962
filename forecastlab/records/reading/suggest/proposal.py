"""The steps in their order. A guess fills a matter that is still open, and never overrules what is settled."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from forecastlab.records.corrections import COLUMN_ROLES, Corrections, Doubt, changed, forecast_names, is_whole
from forecastlab.records.reading.build.entries import Ledger
from forecastlab.records.reading.sheets.opening import Sheets
from forecastlab.records.reading.suggest import dates, forecasts, forms, identities, options, outcomes, rewrites
from forecastlab.records.reading.suggest.draft import Draft, Guesses, Sample

_OF_A_FORM = (forms.answer_row, dates.plain_dates, dates.time, forms.forecaster, forms.questions)
_OF_A_TABLE = (dates.plain_dates, options.option_columns, outcomes.outcome, forecasts.forecasts)
_OF_ITS_ROWS = (identities.question, identities.option, identities.forecaster, dates.time)
_OF_EITHER = (
    outcomes.columns_apart,
    dates.other_dates,
    rewrites.side,
    outcomes.favourite,
    rewrites.count,
    rewrites.status,
)
_OF_THE_VALUES = (outcomes.outcome_of, identities.namesakes, rewrites.still_open, dates.date_order, forecasts.scale)
"""These look at no column but those that the reading names."""


def suggest(sheets: Sheets, said: Corrections) -> Iterator[Draft]:
    """Ever fuller drafts that agree with what was said. If that is whole itself, only an outcome may be added."""
    sheet, reading = sheets.forecasts, replace(said, header_row=sheets.forecasts.header_row)
    apart = [Sample(each, Ledger.of_rows(each, Corrections()).counted) for each in sheets.outcomes]
    yield (draft := Draft(Sample(sheet, Ledger.of_rows(sheet, said).counted, said.missing), reading, apart))
    yield (draft := _after(_after(draft, rewrites.totals), forms.layout))
    is_form = draft.reading.layout == "question-columns"
    steps = [*(_OF_A_FORM if is_form else (*_OF_A_TABLE, *_OF_ITS_ROWS)), *_OF_EITHER, identities.descriptions]
    if is_whole(said):
        steps = [forms.answer_row if is_form else outcomes.outcome, outcomes.columns_apart]
    for step in (*steps, _no_other_columns, *_OF_THE_VALUES):
        yield (draft := _after(draft, step))


def _after(draft: Draft, step: Callable[[Draft], Guesses]) -> Draft:
    reading, sample, doubts = draft.reading, draft.sample, draft.doubts
    for guess in step(draft):
        if guess.options and getattr(reading, guess.correction) is None:
            reading = changed(reading, {guess.correction: guess.options[0]})
            doubts += (guess,) if guess.question else ()
    if (reading.skip_rows, reading.answer_row) != (draft.reading.skip_rows, draft.reading.answer_row):
        sample = replace(sample, usable=Ledger.of_rows(sample.sheet, reading).counted)
    return Draft(sample, reading, draft.apart, doubts)


def _no_other_columns(draft: Draft) -> Guesses:
    if not forecast_names(draft.reading):
        raise forecasts.no_probabilities(draft)
    return (Doubt("", role, ("",)) for role in COLUMN_ROLES)
