"""What the hand can move in a scene. The picture follows, as the same scene is made for each stop."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from forecastlab.scenes.given import Given
from forecastlab.scenes.settings import Number, Values
from forecastlab.scenes.style import SUBJECTIVE

Place = tuple[float, float]
"""On the chart, in the units of its annotations."""


@dataclass(frozen=True)
class Handle:
    """A knob on the chart if it has a `place`, and otherwise a slider under it."""

    label: str
    stops: Sequence[Any]
    """In rising order. Each costs a frame, and a frame should take about a millisecond."""
    now: Any
    sets: Callable[[Any], Values]
    words: Callable[[Any], str]
    place: Callable[[Any], Place] | None = None
    """Where the knob is at each stop. It moves along x, or along y if x never changes."""
    colour: str = SUBJECTIVE
    seconds: float = 0
    """How long Play takes to run through the stops of a slider that is played."""
    again: Values | None = None
    """What "Play again" sets, such as another seed."""
    tapped: Values | None = None
    """What a tap on the knob sets, or the Delete key."""

    @classmethod
    def of(cls, setting: Number[Any], given: Given, stops: Iterable[Any] | None = None, **how: Any) -> "Handle":
        """The handle of a number. It stops at each of the setting's steps, unless told where."""
        stops = setting.steps if stops is None else stops
        return cls(setting.label, sorted(stops), given[setting], lambda stop: {setting: stop}, setting.words, **how)

    @property
    def all_stops(self) -> list[Any]:
        """A link can ask for a value between two stops."""
        return sorted({*self.stops, self.now})


class Taps(NamedTuple):
    """Places on the chart that can be tapped. The nearest is taken, and `sets` is given its position in the list."""

    places: Sequence[Place]
    sets: Callable[[int], Values]
