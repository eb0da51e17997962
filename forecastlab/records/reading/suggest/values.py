"""How to take the values of the columns that the reading names. No other column is looked at."""

import numpy as np

from forecastlab.core.wording import all_quoted
from forecastlab.records.corrections import forecast_names
from forecastlab.records.reading.build.entries import entries_of
from forecastlab.records.reading.build.option_names import sets_in
from forecastlab.records.reading.build.probabilities import ROUNDING, in_fractions, set_aside_the_empty, written_numbers
from forecastlab.records.reading.suggest.draft import Draft, Guesses, hinted, proposed, settled
from forecastlab.records.reading.suggest.options import USUAL_MARGIN


def scale(draft: Draft) -> Guesses:
    """Percent if there is a % sign or the values plainly run past 10, and otherwise fractions."""
    names = forecast_names(draft.reading)
    says_percent, says_odds = draft.sheet.in_percent.issuperset(names), all("odds" in name.lower() for name in names)
    plain = None if names[1:] or says_percent else draft.sheet[names[0]].plain_numbers
    if not draft.is_open("scale") or (plain is not None and not (plain > 1).any()):
        yield settled("scale", ["fraction"])
        return
    set_aside_the_empty(entries := entries_of(draft.sheet, draft.reading))
    value, signed = written_numbers(entries)
    bare = np.where(signed | entries.is_bookmakers | (value < 0) | (value > 100 + ROUNDING), np.nan, value)
    large, small, has_sign = bare > 1 + ROUNDING, (bare > 0) & (bare < 1), says_percent or signed.any()
    stray, has_decimals = small & ~in_fractions(entries, value, signed), (bare[large] % 1 > 0).sum() > large.sum() / 5
    if has_sign and small.any() and not large.any():
        doubt = f"{entries.pointing_to(int(small.argmax()))} is below 1 and has no % sign, though its column does."
        yield proposed("scale", ["fraction", "percent"], doubt)
    elif says_percent or (has_sign and not small.any()):
        yield settled("scale", ["percent"])
    elif large.sum() < max(stray.sum(), 1) or (large.sum() == 1 and small.sum() > 1):
        yield settled("scale", ["fraction"])  # and any larger value is named as a typo
    elif not (bare < 1).any() and np.nanmedian(bare) < 10 and (has_decimals or says_odds):
        implied = sum(1 / np.maximum(draft[name].numbers, 1) for name in sets_in(draft.of("option_columns"))[0])
        is_sure = says_odds or (np.abs(implied - 1) < USUAL_MARGIN).mean() > 0.5
        yield proposed("scale", ["odds", "percent", "ten"], "The forecasts look like decimal odds.", unless=is_sure)
    elif np.nanmax(bare) <= 10:
        doubt = f"The forecasts run only from {np.nanmin(bare):g} to {np.nanmax(bare):g}."
        yield proposed("scale", ["ten", "percent"], doubt)
    elif stray.any() and not has_decimals:
        doubt = f"{entries.pointing_to(int(stray.argmax()))} is below 1, among whole percentages."
        yield proposed("scale", ["mixed", "percent"], doubt)._replace(cell=entries.address(int(stray.argmax())))
    yield settled("scale", ["mixed" if small.any() and not stray.any() else "percent"])


def outcome_of(draft: Draft) -> Guesses:
    """Under a heading such as Correct, people who answered one question may each have their own outcome."""
    outcome, question = hinted("was right", draft.of("outcome")), draft.of("question")
    if outcome and question and not draft.of("option", "option_columns", "side") and draft.varies(outcome[0], question):
        yield settled("outcome_of", ["forecast"])


def namesakes(draft: Draft) -> Guesses:
    """Two spellings of a name are one person, but if both answered one question they may be two."""
    people, question = draft.of("forecaster"), draft.of("question")
    if len(people) == 1 and (question or draft.reading.layout == "question-columns"):
        column = draft.sheet[people[0]]
        if len(column.identities.categories) < len(column.labels.categories):
            spelling = column.labels[draft.sample.usable]
            _, first, pair = np.unique(draft.groups([*people, *question]), return_index=True, return_inverse=True)
            for row in np.flatnonzero(spelling.codes[first[pair]] != spelling.codes)[:1]:
                both = all_quoted([str(spelling[first[pair[row]]]), str(spelling[row])])
                doubt = f"Both of {both} answered a question. They are taken for one person, unless kept apart."
                yield proposed("repeats", ["last", "apart"], doubt)
