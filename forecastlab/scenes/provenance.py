"""What a chart needs beside it once it has left its page: the settings that made it, and its credit."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from forecastlab.core.checks import InputError
from forecastlab.core.wording import shortened
from forecastlab.records.findings import Finding
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Picture, Scene, View, every_part
from forecastlab.scenes.settings import Choice, Number, Setting, Value

SOURCES = {
    "subjective_scores": "after nikos (2023), Metaculus Journal",
    "aggregators": "with methods from aggutils (Hickman and Jacobs 2024)",
    "tournament": "after Aldous (2021), “A prediction tournament paradox”",
}


@dataclass(frozen=True)
class Watched(Given):
    """Notes each setting that a scene asks for, by its name in Python, and gives it the value that is `wanted`."""

    wanted: Mapping[str, Any] = field(default_factory=dict)
    asked: dict[str, Setting[Any]] = field(default_factory=dict)

    def __getitem__(self, setting: Setting[Value]) -> Value:
        name = setting.key.removesuffix(self.dataset.key("") if self.dataset else "")
        self.asked[name] = setting
        if name not in self.wanted or setting.key in {**self.link, **self.private}:
            return super().__getitem__(setting)
        value = self.wanted[name]
        try:
            return setting.parse(texts) if (texts := setting.parameters(value)) else setting.default
        except (ValueError, TypeError):
            allowed = (
                f"one of {shortened(repr(list(setting.options)), 200)}"
                if isinstance(setting, Choice)
                else setting.allowed
            )
            raise InputError(f"{name} must be {allowed}; got {value!r}.") from None


def each_chart(make: Callable[[Given], Scene], given: Given) -> list[Callable[[Given], Scene]]:
    """A view's first chart and each further one, as scenes. One with no finding before it is headed by its `alt`."""

    def alone(said: Finding, picture: Picture) -> Callable[[Given], Scene]:
        return lambda there: replace(
            make(there), set_up="", finding=said, figure=picture.figure, caption="", handles=(), more=tuple
        )

    scene = make(given)
    charts = [make] if scene.figure else []
    for before, part in pairwise([None, *every_part(scene.more())]):
        if isinstance(part, Picture):
            charts.append(
                alone(before if isinstance(before, Finding) else Finding(part.alt.removeprefix("Chart: ")), part)
            )
    return charts


def small_print(make: Callable[[Given], Scene], given: Given, page: str) -> dict[str, Any]:
    """The settings in words, changed ones first, and the credit. Each handle says its own, so those are left out."""
    scene = make(watched := Watched(given.link, given.dataset, given.private, given.reject))
    moved = {setting.key for handle in scene.handles for setting in handle.sets(handle.now)}
    still = [each for each in watched.asked.values() if each.key not in moved and given[each] is not False]
    still.sort(key=lambda each: given[each] == each.default)
    credit = ", ".join(filter(None, ["Chart: forecastlab", SOURCES.get(page)])) + "."
    if data := given.dataset:
        makers = re.search(r"Data: \[(.*?)\]\(\S*\)(.*)", data.description)
        credit += f" Data: “{shortened(data.title, 60)}”" + (f", {makers[1]}{makers[2]}" if makers else ".")
    elif page != "workshop":  # where they are people's own
        credit += " The numbers are worked out or simulated."
    return {
        "settings": [f"{each.label.rstrip('?')}: {_in_words(each, given[each])}" for each in still],
        "credit": credit,
    }


def _in_words(setting: Setting[Any], value: Any) -> str:
    if isinstance(setting, Number):
        return setting.words(value)
    if isinstance(setting, Choice):
        value = (setting.shown or setting.options)[value]
    return "yes" if value is True else shortened(", ".join(value) if isinstance(value, list) else value, 60)


def drawing_code(view: View, given: Given) -> str:
    """Python that draws the view's chart, to follow the lines that give its numbers."""
    scene = view.scene(watched := Watched(given.link, given.dataset, given.private, given.reject))
    # A menu that `replaces` another takes its default from that one, so it is always spelled out.
    needed = {name: each for name, each in watched.asked.items() if each.replaces or each.parameters(given[each])}
    changed = [f"{name}={given[each]!r}" for name, each in needed.items()]
    if not each_chart(view.scene, given):
        return ""
    call = ", ".join([repr(view.title), *["table"] * bool(given.dataset), *changed])
    reading = [given.data.code()] if given.dataset and "table = " not in getattr(scene.details, "code", "") else []
    return "\n".join(["from forecastlab import plots", *reading, f"plots.view({call}).show()"])
