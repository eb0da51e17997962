"""Reading the forecasts of a file as probabilities, on one scale."""

import numpy as np

from forecastlab.core.checks import Floats, Mask
from forecastlab.core.codes import sums
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.corrections import AmbiguityError, CellError
from forecastlab.records.reading import cells, option_columns, vocabulary
from forecastlab.records.reading.entries import Entries
from forecastlab.records.reading.profile import ROUNDING

_UNITS = {"fraction": 1, "ten": 10, "percent": 100, "mixed": 100}
_CLEAR_EVIDENCE = np.log(30)
"""The outcomes are that many times as likely on one scale as on any other."""


def read_probabilities(entries: Entries, outcome: Floats) -> Floats:
    """NaN where there is none, or the entry is set aside. The scale is settled, with a warning if it could surprise."""
    roles, written = entries.roles, entries.written
    value = np.where(entries.ledger.counted, written.numbers, np.nan)
    signed = np.zeros(len(value), bool)
    if not written.is_plain_numbers:
        signed = cells.matches(written.coded.values, cells.PERCENT_SIGN)[written.coded.codes] & ~np.isnan(value)
    if (unread := np.isnan(value) & entries.ledger.counted).any():
        raise _bad_cell(entries, unread, "is not a probability. Write a number such as 0.7 or 70%.")

    impossible = (value < -ROUNDING) | (value > 100 + ROUNDING)
    scale = roles.understood.scale or _find_scale(entries, np.where(impossible, np.nan, value), signed, outcome)
    roles.settle(scale=scale)
    if scale == "odds":
        if (too_low := value < 1).any():
            raise _bad_cell(entries, too_low, "is below 1, which decimal odds never are.")
        return 1 / value
    if impossible.any():
        raise _bad_cell(entries, impossible, "is not a probability from 0% to 100%.")
    unit = np.where(signed, 100, _UNITS[scale]) if signed.any() else _UNITS[scale]
    if scale == "mixed":
        is_fraction = _in_fractions(entries, value, signed)[entries.forecaster.codes] | (value < 1)
        unit = np.where(is_fraction & ~signed, 1, unit)
    if (above := value > unit * (1 + ROUNDING)).any():
        entry = int(above.argmax())
        raise CellError(
            f"{entries.pointing_to(entry)} is above {_UNITS[scale]}, but the forecasts are read as "
            f"{'fractions' if scale == 'fraction' else 'chances'} from 0 to {_UNITS[scale]}. Correct it, or set the "
            "scale to percent if they all are.",
            entries.address(entry),
        )
    if scale == "percent" and (small := (value > 0) & (value < 1) & ~signed).any():
        roles.warnings.append(
            f"{entries.pointing_to(int(small.argmax()))} and any others below 1 are read as less than 1%, like the "
            "rest of the file."
        )
    # Rounded so that 57% and 0.57 are the same float, and fall in the same bin.
    return (value if scale == "fraction" and not signed.any() else (value / unit).round(15)).clip(0, 1)


def mark_the_empty(entries: Entries) -> Mask:
    """Set aside the entries with no forecast. Gives those that withdraw an earlier one."""
    written, missing = entries.written, entries.roles.understood.missing
    withdraws = np.zeros(len(entries), bool)
    if missing or not written.is_plain_numbers:
        withdraws = written.among(vocabulary.WITHDRAWN) & entries.ledger.counted
        entries.ledger.set_aside(withdraws, "a withdrawal")
    if missing or np.isnan(written.numbers).any():
        entries.ledger.set_aside(written.empty(missing), "no forecast")
    return withdraws


def _bad_cell(entries: Entries, wrong: Mask, fault: str) -> AmbiguityError:
    entry, known = int(wrong.argmax()), entries.roles.understood.missing or ()
    cell = entries.written[entry]
    question = f"{entries.pointing_to(entry)} {fault} What was meant, or is it no forecast?"
    return AmbiguityError(question, "missing", [(*known, cell) if known else cell], entries.address(entry))


def _find_scale(entries: Entries, value: Floats, signed: Mask, outcome: Floats) -> str:
    sheet = entries.roles.sheet
    bare = np.where(signed, np.nan, value) if signed.any() else value
    above_one, between = bare > 1 + ROUNDING, (bare > 0) & (bare < 1)
    says_percent = sheet.in_percent.issuperset(entries.names)
    if not above_one.any():
        if signed.any() and between.any():
            opening = entries.pointing_to(int(between.argmax()))
            question = f"{opening} has no % sign, though other forecasts do. On which scale are those without one?"
            raise AmbiguityError(question, "scale", ["fraction", "percent"])
        if says_percent and not signed.any() and (sheet.from_workbook or between.sum() > 4):
            # A workbook keeps a cell that shows 70% as 0.7.
            question = f"{quoted(entries.names[0])} says percent, but no forecast is above 1. On which scale are they?"
            raise AmbiguityError(question, "scale", ["fraction", "percent"])
        return "percent" if signed.any() or says_percent else "fraction"
    if says_percent or (signed.any() and not between.any()):
        return "percent"
    for_odds = 0 if between.any() or (bare == 0).any() else _evidence_of_odds(entries, bare, outcome)
    if for_odds > _CLEAR_EVIDENCE:
        return "odds"
    if np.nanmax(bare) <= 10 and not signed.any() and above_one.sum() >= between.sum():
        whole = not (bare % 1 > 0).any()
        question = (
            f"The forecasts run only from {np.nanmin(bare):g} to {np.nanmax(bare):g}. Are they chances out of 10, "
            f"{'' if whole else 'decimal odds, '}or percentages?"
        )
        raise AmbiguityError(question, "scale", ["ten", "percent"] if whole else ["odds", "ten", "percent"])
    if for_odds > 0:
        question = "Most forecasts are below 10, yet many came true. Are they decimal odds, or percentages?"
        raise AmbiguityError(question, "scale", ["odds", "percent"])
    return _percent_or_fraction(entries, value, signed, above_one, between)


def _percent_or_fraction(entries: Entries, value: Floats, signed: Mask, above_one: Mask, between: Mask) -> str:
    who = entries.forecaster.codes
    in_fractions = _in_fractions(entries, value, signed)
    theirs = in_fractions[who]
    # In the rest of the file, either the large values or the small ones are strays.
    large, stray = above_one.sum(), between & ~theirs
    if large < stray.sum() or (large == 1 and between.sum() > 1):
        return "fraction"
    finely_written = (value[above_one] % 1 > 0).mean() > 0.2
    if stray.any() and not finely_written:
        opening = entries.pointing_to(int(stray.argmax()))
        question = f"{opening} is below 1, among percentages. Is it a fraction of 1 (mixed), or less than 1% (percent)?"
        raise AmbiguityError(question, "scale", ["mixed", "percent"], entries.address(int(stray.argmax())))
    if stray.any() or not (between & theirs).any():
        return "percent"
    names = entries.forecaster.categories[in_fractions[:-1]].tolist()
    entries.roles.warnings.append(f"Read as fractions of 1, among the others' percentages: {all_quoted(names)}.")
    return "mixed"


def _in_fractions(entries: Entries, value: Floats, signed: Mask) -> Mask:
    """For each forecaster, and last for nobody: whether theirs plainly are, with several below 1 and none above."""
    nobody = len(entries.forecaster.categories)
    who = np.where(entries.forecaster.codes < 0, nobody, entries.forecaster.codes)
    below, above = (value > 0) & (value < 1), (value > 1 + ROUNDING) | signed
    return (sums(who, below, nobody + 1) > 1) & (sums(who, above, nobody + 1) == 0)


def _evidence_of_odds(entries: Entries, value: Floats, outcome: Floats) -> float:
    """Long odds go with things that do not happen, where high percentages go with things that do."""
    roles = entries.roles
    if all("odds" in name.lower() for name in entries.names) and np.nanmedian(value) < 10:
        return np.inf
    if roles.of("option_columns"):
        return np.inf if option_columns.are_odds(roles, option_columns.sets_in(roles, entries.names)[0]) else 0
    known = np.isin(outcome, (0, 1)) & ~np.isnan(value)
    if not (value % 1 > 0).any() or np.nanmedian(value) > 10:
        return 0

    def log_likelihood(p: Floats) -> float:
        return float(np.log(np.abs(1 - outcome[known] - p[known].clip(0.01, 0.99))).sum())

    others = [value / 100, value / 10] if np.nanmax(value) <= 10 else [value / 100]
    return log_likelihood(1 / value) - max(map(log_likelihood, others))
