"""What a view is made of. It says what to show and never how, so that any front end can show it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from forecastlab.records.findings import Finding
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle, Taps
from forecastlab.scenes.settings import Setting, Source, Values
from forecastlab.scenes.style import Figure


class Picture(NamedTuple):
    """A further chart, and what it shows for those who cannot see it."""

    figure: Figure
    alt: str


class Table(NamedTuple):
    """A few rows of our own Markdown, named by the index. Never users' text."""

    frame: pd.DataFrame


class Download(NamedTuple):
    label: str
    frame: Callable[[], pd.DataFrame]
    file_name: str


class ToTry(NamedTuple):
    """Questions, each with the settings that answer it."""

    options: Mapping[str, Values]


class Presets(NamedTuple):
    label: str
    options: Mapping[str, Values]
    help: str | None = None


class Offer(NamedTuple):
    """A button that leads to other settings, and perhaps to the view with this title."""

    label: str
    values: Values
    view: str | None = None


class Row(NamedTuple):
    parts: Sequence["Part"]


class Fold(NamedTuple):
    """Parts that are out of sight until they are asked for."""

    parts: Sequence["Part"] | Callable[[], Sequence["Part"]]
    label: str = "More settings"
    key: str = "more_settings"
    """A link whose `view` is this opens it. So a view that has been folded into another takes its title along."""


Part = str | Finding | Setting[Any] | Picture | Table | Download | ToTry | Presets | Offer | Row | Fold
"""Text is small print, and a setting is its control."""


def every_part(parts: Iterable[Part]) -> Iterator[Part]:
    """With rows and folds opened."""
    for part in parts:
        if isinstance(part, Row | Fold):
            yield from every_part(part.parts() if callable(part.parts) else part.parts)
        else:
            yield part


class Details(NamedTuple):
    method: str
    """In Markdown."""
    data: Callable[[], pd.DataFrame]
    code: str = ""
    """Python that gives the same numbers, after `import forecastlab as fl`."""


@dataclass(frozen=True)
class Scene:
    """All its words are plain text."""

    set_up: str
    finding: Finding
    figure: Figure | None = None
    caption: str = ""
    details: Details | None = None
    handles: Sequence[Handle] = ()
    more: Callable[[], Sequence[Part]] = tuple
    """What follows the picture. It is a function, as a frame of an animation has no use for it."""
    taps: Taps | None = None

    @property
    def alt(self) -> str:
        return f"Chart: {self.finding.headline}"


@dataclass(frozen=True)
class View:
    title: str
    """Its name on the page and in links, which never changes."""
    question: str
    """What it answers."""
    scene: Callable[[Given], Scene]
    """Raises InputError for settings that it cannot show."""
    controls: Sequence[Part] | Callable[[Given], Sequence[Part]] = ()
    data: Source | bool = False
    """Whether it shows the visitor's data set, or the choice that decides."""
    holds: Sequence[str] = ()
    """The titles of views that have become part of this one, whose links lead here."""
