"""The entries' numbers as probabilities, on the reading's scale."""

import numpy as np

from forecastlab.core.checks import Floats, InputError, Mask
from forecastlab.core.codes import sums
from forecastlab.core.wording import all_quoted
from forecastlab.records.corrections import CellError, UnstatedError, named
from forecastlab.records.reading import vocabulary
from forecastlab.records.reading.build.entries import Entries
from forecastlab.records.reading.sheets import cells

ROUNDING = 1e-6
MOST_MISSING = 20
"""With more unreadable values than this, the column is likely to hold something else."""
_UNITS = {"fraction": 1, "ten": 10, "percent": 100, "mixed": 100, "odds": np.inf}


def set_aside_the_empty(entries: Entries) -> Mask:
    """Those with no forecast, forecaster or question. Gives the entries that withdraw an earlier forecast."""
    written, missing, ledger = entries.written, named(entries.reading, "missing"), entries.ledger
    withdraws = np.zeros(len(entries), bool)
    if written.plain_numbers is None:
        withdraws = written.among(vocabulary.WITHDRAWN) & ledger.counted
        ledger.set_aside(withdraws, "a withdrawal")
    if missing or np.isnan(written.numbers).any():
        ledger.set_aside(written.empty(missing), "no forecast")
    # NA is a name like any other, unless the reading says that it stands for nobody.
    nobody = [word for word in missing if word.lower() in vocabulary.EMPTY]
    for labels, words, reason in ((entries.forecaster, nobody, "no forecaster"), (entries.question, [], "no question")):
        nameless = np.append(labels.categories.isin(["", *words]), True)
        if nameless[:-1].any() or labels.codes.min(initial=0) < 0:
            ledger.set_aside(nameless[labels.codes], reason)
    if entries.option is not None and "" in entries.option.categories:
        options = entries.option.remove_categories([""])
        entries.option = options if len(options.categories) else None
    return withdraws


def written_numbers(entries: Entries) -> tuple[Floats, Mask]:
    """NaN where there is none or the entry is set aside; and which have a % sign."""
    written = entries.written
    value = np.where(entries.ledger.counted, written.numbers, np.nan)
    if written.plain_numbers is not None:
        return value, np.zeros(len(value), bool)
    return value, cells.matches(written.coded.values, cells.PERCENT_SIGN)[written.coded.codes] & ~np.isnan(value)


def in_fractions(entries: Entries, value: Floats, signed: Mask) -> Mask:
    """For each entry, whether its forecaster plainly writes fractions: several below 1, and none above."""
    who = entries.forecaster.codes.astype(np.intp) + 1
    return ((sums(who, (value > 0) & (value < 1)) > 1) & (sums(who, (value > 1 + ROUNDING) | signed) == 0))[who]


def read_probabilities(entries: Entries) -> Floats:
    """NaN where the entry is set aside."""
    scale, (value, signed) = entries.reading.scale or "fraction", written_numbers(entries)
    is_odds = entries.is_bookmakers | (scale == "odds")
    _require(entries, ~np.isnan(value), "is not a probability. Write a number such as 0.7 or 70%.")
    if scale == "fraction" and not (is_odds.any() or signed.any() or (value < 0).any() or (value > 1).any()):
        return value
    _require(entries, ~is_odds | (value >= 1), "is below 1, which decimal odds never are.")
    _require(entries, is_odds | (abs(value - 50) <= 50 + ROUNDING), "is not a probability from 0% to 100%.")

    unit = np.where(signed, 100, _UNITS[scale]) if signed.any() else _UNITS[scale]
    if scale == "mixed":
        theirs = in_fractions(entries, value, signed)
        unit = np.where((theirs | (value < 1)) & ~signed, 1, unit)
        if names := entries.forecaster[theirs].dropna().unique().tolist():
            entries.warnings.append(f"Read as fractions of 1, among the others' percentages: {all_quoted(names)}.")
    if (above := (value > unit * (1 + ROUNDING)) & ~is_odds).any():
        raise CellError(
            f"{entries.pointing_to(int(above.argmax()))} is above {_UNITS[scale]}, but the forecasts are read as "
            f"{'fractions' if scale == 'fraction' else 'chances'} from 0 to {_UNITS[scale]}. Correct it, or set the "
            "scale to percent if they all are.",
            entries.address(int(above.argmax())),
        )
    if scale == "percent" and (small := (value > 0) & (value < 1) & ~signed).any():
        opening = entries.pointing_to(int(small.argmax()))
        entries.warnings.append(
            f"{opening} and any others below 1 are read as less than 1%, like the rest of the file."
        )
    # Rounded so that 57% and 0.57 are the same float, and fall in the same bin.
    chance = (value if scale == "fraction" and not signed.any() else (value / unit).round(15)).clip(0, 1)
    return np.divide(1, value, out=chance, where=is_odds & (value >= 1)) if is_odds.any() else chance


def _require(entries: Entries, holds: Mask, fault: str) -> None:
    if not (wrong := ~holds & entries.ledger.counted).any():
        return
    entry, values = int(wrong.argmax()), entries.written.take(np.flatnonzero(wrong)).coded.values.tolist()
    message = f"{entries.pointing_to(entry)} {fault}"
    if len(values) > MOST_MISSING or 2 * wrong.sum() > entries.ledger.counted.sum() + 1:
        raise InputError(f"{message} Check the columns of forecasts, and their scale.")
    missing = (*named(entries.reading, "missing"), *values)
    question = f"{message} Retype it, or take {all_quoted(values)} for no forecast."
    raise UnstatedError(question, "missing", [missing], entries.address(entry))
