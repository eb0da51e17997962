"""The style sheets, scripts and pictures that ship with the dashboard."""

from importlib.resources import files


def asset(path: str) -> str:
    """The text of a file, by its path within this package."""
    return files("forecastlab.ui").joinpath(path).read_text(encoding="utf-8")
