"""The command and the Python that read a file again with the same corrections."""

import shlex
from collections.abc import Sequence

from forecastlab.records.corrections import Corrections, given


def as_command(files: Sequence[str], corrections: Corrections) -> str:
    """
    >>> as_command(["our club.csv"], Corrections(missing=[-1, 99], header_row=3))
    "forecastlab score 'our club.csv' --missing=-1 --missing=99 --header-row=3"
    """
    options = [
        f"--{name.replace('_', '-')}={shlex.quote(str(each))}"
        for name, value in given(corrections).items()
        for each in (value if isinstance(value, tuple) else [value])
    ]
    paths = (shlex.quote(f"./{file}" if file.startswith("-") else file) for file in files)
    return " ".join(["forecastlab score", *paths, *options])


def as_python(files: Sequence[str], corrections: Corrections) -> str:
    """
    >>> as_python(["club.csv"], Corrections(missing=[-1, 99], ignore="Age"))
    "fl.read_forecasts('club.csv', ignore='Age', missing=['-1', '99'])"
    """
    keywords = [
        f"{name}={(value[0] if len(value) == 1 else list(value)) if isinstance(value, tuple) else value!r}"
        for name, value in given(corrections).items()
    ]
    return f"fl.read_forecasts({', '.join([*map(repr, files), *keywords])})"
