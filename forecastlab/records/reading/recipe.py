"""The Python and the command that read a file again in the same way."""

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from forecastlab.records.corrections import Corrections, given, named
from forecastlab.records.reading.sheets.sheet import Sheet

_MOST_SPELLED_OUT = 12


def in_brief(reading: Corrections, sheet: Sheet) -> Corrections:
    """A whole reading, without what goes without saying. Many neighbouring columns are given by their letters."""
    needed = {"long": ("forecaster", "question"), "forecaster-columns": ("question",)}.get(reading.layout or "")
    needed = (*(needed or ("forecaster",)), *["outcome"] * (needed is not None), "benchmark", "still_open", "skip_rows")
    said = {
        name: value for name, value in given(reading).items() if named(reading, name) or value == 0 or name in needed
    }
    if reading.header_row == 1:
        del said["header_row"]
    names = named(reading, "forecast_columns")
    if len(names) > _MOST_SPELLED_OUT:
        span = f"{sheet.letters(names[0])}:{sheet.letters(names[-1])}"
        said["forecast_columns"] = span if len(span) > 2 and sheet.spanned(span) == names else names
    return Corrections(**said)


def as_python(sources: Sequence[str], corrections: Corrections) -> str:
    """`sources` are Python too.

    >>> as_python(["'club.csv'"], Corrections(missing=[-1, 99], ignore="Age"))
    "fl.read_forecasts('club.csv', ignore='Age', missing=['-1', '99'])"
    """
    keywords = [
        f"{name}={(value[0] if len(value) == 1 else list(value)) if isinstance(value, tuple) else value!r}"
        for name, value in given(corrections).items()
    ]
    return f"fl.read_forecasts({', '.join([*sources, *keywords])})"


def as_command(files: Sequence[str], options: Mapping[str, Any], *, windows: bool = False) -> str:
    """For a POSIX shell, PowerShell and cmd alike. Only a word with a sign such as $ needs the shell's own quotes.

    >>> print(as_command(["our club.csv"], {"forecaster": "", "missing": ("-1", "no idea"), "header_row": 3}))
    forecastlab score "our club.csv" --forecaster= --missing=-1 "--missing=no idea" --header-row=3
    """
    words = [f"./{file}" if file.startswith("-") else file for file in files]
    for name, value in options.items():
        values = value if isinstance(value, tuple) else [] if value is None else [value]
        words += [f"--{name.replace('_', '-')}" + f"={each}" * (each is not True) for each in values]
    return " ".join(["forecastlab score", *(_quoted(word, windows) for word in words)])


def _quoted(word: str, windows: bool) -> str:
    if re.fullmatch(r"[\w./:=+-]+", word):
        return word
    if not re.search(r"""["“”$`!\n]|%.*%|\\(\\|$)""", word):
        return f'"{word}"'
    return "'" + re.sub("(['‘’])", r"\1\1", word) + "'" if windows else shlex.quote(word)
