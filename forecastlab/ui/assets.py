"""The style sheets, scripts and pictures that ship with the dashboard."""

from importlib.resources import files


def asset(path: str, folder: str = "ui") -> str:
    """The text of a file, by its path within this package."""
    return files(f"forecastlab.{folder}").joinpath(path).read_text(encoding="utf-8")
