"""The steps in their order. A guess fills a matter that is still open, and never overrules what is settled."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from forecastlab.core.checks import InputError
from forecastlab.records.corrections import COLUMN_ROLES, Corrections, Doubt, changed, forecast_names, is_whole
from forecastlab.records.reading.build.entries import Ledger
from forecastlab.records.reading.sheets.opening import Sheets
from forecastlab.records.reading.suggest import dates, forecasts, forms, identities, options, outcomes, rewrites, values
from forecastlab.records.reading.suggest.draft import Draft, Guesses, Sample

_OF_A_FORM = (forms.answer_row, dates.plain_dates, dates.time, forms.forecaster, forms.questions)
_OF_A_TABLE = (dates.plain_dates, options.option_columns, outcomes.outcome, forecasts.forecasts)
_OF_ITS_ROWS = (identities.question, identities.option, identities.forecaster, dates.time)
_OF_EITHER = (outcomes.columns_apart, dates.other_dates, rewrites.side, rewrites.count, rewrites.status)
_OF_THE_VALUES = (values.outcome_of, values.namesakes, rewrites.still_open, dates.date_order, values.scale)


class Proposal(NamedTuple):
    draft: Draft
    doubts: tuple[Doubt, ...] = ()
    refusal: InputError | None = None
    """Why the reading could not be finished."""

    def after(self, *steps: Callable[[Draft], Guesses]) -> "Proposal":
        draft, doubts = self.draft, list(self.doubts)
        for step in () if self.refusal else steps:
            reading, sample = draft.reading, draft.sample
            try:
                for guess in step(draft):
                    if guess.options and getattr(reading, guess.correction) is None:
                        reading = changed(reading, {guess.correction: guess.options[0]})
                        doubts += [guess] if guess.question else []
            except InputError as error:
                return Proposal(draft, (), error)
            if (reading.skip_rows, reading.answer_row) != (draft.reading.skip_rows, draft.reading.answer_row):
                sample = replace(sample, usable=Ledger.of_rows(sample.sheet, reading).counted)
            draft = Draft(sample, reading, draft.apart)
        return Proposal(draft, tuple(doubts), self.refusal)


def suggest(sheets: Sheets, said: Corrections) -> Proposal:
    """A whole reading that agrees with what was said. If that is whole itself, only an outcome may be added."""
    sheet, reading = sheets.forecasts, replace(said, header_row=sheets.forecasts.header_row)
    apart = [Sample(each, Ledger.of_rows(each, Corrections()).counted) for each in sheets.outcomes]
    so_far = Proposal(Draft(Sample(sheet, Ledger.of_rows(sheet, said).counted, said.missing), reading, apart))
    so_far = so_far.after(rewrites.totals, forms.layout)
    is_form = so_far.draft.reading.layout == "question-columns"
    if is_whole(said):
        so_far = so_far.after(forms.answer_row if is_form else outcomes.outcome, outcomes.columns_apart)
    else:
        so_far = so_far.after(*(_OF_A_FORM if is_form else (*_OF_A_TABLE, *_OF_ITS_ROWS)), *_OF_EITHER)
        so_far = so_far.after(identities.descriptions)
    return so_far.after(_no_other_columns, *_OF_THE_VALUES)


def _no_other_columns(draft: Draft) -> Guesses:
    if not forecast_names(draft.reading):
        raise forecasts.no_probabilities(draft)
    return (Doubt("", role, ("",)) for role in COLUMN_ROLES)
