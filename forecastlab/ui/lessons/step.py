"""What a lesson is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import plotly.graph_objects as go

from forecastlab.ui.settings import Number, Values


class Scale(NamedTuple):
    """What can be guessed. A guess of `low` stands for `low × unit` on the chart."""

    low: int | float
    high: int | float
    step: int | float
    format: str
    unit: float = 1

    def control(self, key: str) -> Number[Any]:
        middle = self.low + self.step * round((self.high - self.low) / self.step / 2)
        return Number(key, "Your guess", middle, None, self.low, self.high, self.step, self.format)

    def words(self, on_chart: float) -> str:
        value = on_chart / self.unit
        return self.format % (round(value) if isinstance(self.step, int) else value)


PERCENT = Scale(0, 100, 1, "%d%%", unit=0.01)


@dataclass(frozen=True)
class Step:
    question: str
    background: str
    scale: Scale
    answer: float
    """In the chart's units."""
    explanation: str
    figure: go.Figure
    axis: Literal["x", "y"]
    """The axis along which the answer is read."""
    view: str
    settings: Values
    """With `view`, where the full page shows the same result."""
    answer_at: float | None = None
    """The x of an answer read along y, where the chart has many points to choose from."""


class Lesson(NamedTuple):
    title: str
    summary: str
    steps: Sequence[Callable[[], Step]]
