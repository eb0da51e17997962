"""What a tour is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from forecastlab.records.findings import Finding
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle, Place
from forecastlab.scenes.scene import Scene
from forecastlab.scenes.settings import Number
from forecastlab.scenes.style import GUESS, Figure
from forecastlab.scenes.tours.guess_marks import knob_across, with_guesses

REVEALED = "revealed"
MOST_STOPS = 100


class Scale(NamedTuple):
    """What can be guessed. A guess of `low` stands for `low × unit` on the chart."""

    low: Any
    high: Any
    step: Any
    """With `low` and `high`, all whole numbers or all floats."""
    format: str
    unit: float = 1

    @property
    def middle(self) -> Any:
        return round(self.low + self.step * round((self.high - self.low) / self.step / 2), 10)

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
    moral: str
    """The sentence to take away."""
    before: Figure
    """The situation, with nothing that gives the answer away."""
    after: Figure
    axis: Literal["x", "y"]
    """Along which both pictures show a guess."""
    link: Mapping[str, str]
    """The parameters at which the tour's page shows the same result."""
    answer_at: float | None = None
    """The x of an answer read along y, where the chart has many points to choose from."""

    def picture(self, revealed: bool, guess: float | None = None, class_guesses: Sequence[float] = ()) -> Figure:
        """A fresh figure, with one's own guess and a whole class's marked on it. Both are in the chart's units."""
        span = self.scale.low * self.scale.unit, self.scale.high * self.scale.unit
        ringed = (self.answer_at, self.answer) if revealed and self.answer_at is not None else None
        own = None if guess is None else (guess, f"Your guess: {self.scale.words(guess)}", 0 if revealed else 0.6)
        return with_guesses(self.after if revealed else self.before, self.axis, span, own, class_guesses, ringed)

    def scene(self, given: Given, key: str) -> Scene:
        """The guess is the setting with this key."""
        scale, revealed = self.scale, bool(given.texts(REVEALED))
        setting = Number(key, "Your guess", scale.middle, None, scale.low, scale.high, scale.step, scale.format)
        guess = given[setting] * scale.unit
        figure = self.picture(revealed, guess)
        if revealed:
            return Scene(self.question, self.reveal(guess), figure)

        def place(stop: float) -> Place:
            return (stop * scale.unit, across) if self.axis == "x" else (across, stop * scale.unit)

        across = knob_across(figure, self.axis) if self.answer_at is None else self.answer_at
        stops = setting.steps[:: max(1, len(setting.steps) // MOST_STOPS)]
        handle = Handle.of(setting, given, stops, place=place, colour=GUESS)
        return Scene("", Finding(self.question, self.background), figure, handles=[handle])

    def reveal(self, guess: float | None = None) -> Finding:
        guessed = "" if guess is None else f"You guessed {self.scale.words(guess)}. "
        return Finding(f"The answer: {self.scale.words(self.answer)}.", guessed + self.explanation)


class Tour(NamedTuple):
    title: str
    summary: str
    steps: Sequence[Callable[[], Step]]
    """Each works its step out, which can take a second."""
