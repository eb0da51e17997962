"""Read one crowd's forecasts as people type or paste them. Where two readings are possible, ask instead of guessing."""

import re
from typing import NamedTuple

import numpy as np

from forecastlab.core import checks
from forecastlab.core.checks import Floats, InputError
from forecastlab.core.wording import counted

SCALES = {"auto": "Work it out", "percent": "Percentages", "fraction": "Fractions of 1", "odds": "Odds"}
MOST_FORECASTS = 1000
BLANKS = {"", "-", "?", "na", "n/a", "nan", "none", "null", "blank", "skip"}

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?"
_CHANCE = re.compile(rf"-?{_NUMBER}%?")
_ODDS = re.compile(rf"({_NUMBER})(?:[:/]({_NUMBER}))?")


class TypedCrowd(NamedTuple):
    forecasts: Floats
    note: str
    """How the text was read."""


def read_crowd(text: str, scale: str = "auto") -> TypedCrowd:
    """Forecasts between commas, semicolons, spaces or new lines, all on one scale. Blanks are skipped and counted.

    >>> crowd = read_crowd("80, 30%,, 1")
    >>> crowd.forecasts.tolist(), crowd.note
    ([0.8, 0.3, 0.01], 'Read 3 forecasts as percentages, and skipped 1 blank.')
    """
    checks.one_of(scale, "scale", SCALES)
    entries = _entries(text)
    given = [entry for entry in entries if entry not in BLANKS]
    if not given:
        raise InputError("A crowd needs at least one forecast. Type some, such as 20, 35, 80.")
    if len(given) > MOST_FORECASTS:
        raise InputError(f"A typed crowd holds at most {MOST_FORECASTS:,} forecasts; got {len(given):,}.")
    if scale == "auto":
        scale = _scale_of(given)
    forecasts = [_from_odds(entry) if scale == "odds" else _from_chance(entry, scale) for entry in given]
    blanks = len(entries) - len(given)
    skipped = f", and skipped {counted(blanks, 'blank')}" if blanks else ""
    return TypedCrowd(
        np.array(forecasts), f"Read {counted(len(given), 'forecast')} as {SCALES[scale].lower()}{skipped}."
    )


def _entries(text: str) -> list[str]:
    text = " ".join(text.lower().split()).strip("[](){} ")
    text = re.sub(r" ?(?::|\bto\b) ?", ":", text).replace(" %", "%")
    if _has_decimal_commas(text):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    return re.split(r" ?[,;] ?| ", text.rstrip(",;"))


def _has_decimal_commas(text: str) -> bool:
    """Whether 0,7 is one forecast. In 20,35,80, or in 20,80 alone, the commas plainly separate."""
    words = [word.strip(",") for word in re.split("[; ]+", text)]
    joined = [word for word in words if "," in word]
    if not joined or "." in text or not all(re.fullmatch(r"\d+,\d+%?", word) for word in joined):
        return False
    if len(words) == 1 and not text.startswith("0,") and "%" not in text:
        return False
    if len(words) > 1 and (";" in text or all(re.match(r"0,|1,0+$|.*%", word) for word in joined)):
        return True
    raise InputError(
        f"{_quoted(joined[0])} could be one forecast or two. "
        "Write decimals with a point, or put a space after the comma."
    )


def _scale_of(entries: list[str]) -> str:
    ratios = [entry for entry in entries if ":" in entry and _ODDS.fullmatch(entry)]
    if len(ratios) == len(entries):
        return "odds"
    others = [(entry, _number(entry)) for entry in entries if entry not in ratios]
    if ratios:
        raise _two_scales(ratios[0], "odds", others[0][0], "a chance")
    percents = [entry for entry, value in others if entry.endswith("%") or value > 1]
    fractions = [entry for entry, value in others if not entry.endswith("%") and 0 < value < 1]
    if percents and fractions:
        raise _two_scales(percents[0], "a percentage", fractions[0], "a fraction")
    return "percent" if percents else "fraction"


def _two_scales(first: str, first_kind: str, second: str, second_kind: str) -> InputError:
    return InputError(
        f"{_quoted(first)} looks like {first_kind}, but {_quoted(second)} looks like {second_kind}. "
        "Write them all on one scale, or choose the scale in the settings."
    )


def _number(entry: str) -> float:
    if not _CHANCE.fullmatch(entry):
        raise InputError(f"A forecast is a number, such as 70, 70% or 0.7; got {_quoted(entry)}.")
    return float(entry.removesuffix("%"))


def _from_chance(entry: str, scale: str) -> float:
    whole = 100 if scale == "percent" or entry.endswith("%") else 1
    value = _number(entry)
    if not 0 <= value <= whole:
        kind = "percentage" if whole == 100 else "fraction"
        raise InputError(f"A {kind} runs from 0 to {whole}; got {_quoted(entry)}.")
    return abs(value) / whole


def _from_odds(entry: str) -> float:
    match = _ODDS.fullmatch(entry)
    yes, no = (float(match[1]), float(match[2] or 1)) if match else (0, 0)
    if not 0 < yes + no < np.inf:
        raise InputError(f"Odds are written yes to no, such as 3:1, 1:4 or 2.5; got {_quoted(entry)}.")
    return yes / (yes + no)


def _quoted(entry: str) -> str:
    return f"“{entry[:30]}”"
