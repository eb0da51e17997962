"""A scene with enough of its frames for saved.js to play it with no server, as one file or as a page of the site."""

import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from forecastlab.core.checks import InputError
from forecastlab.scenes import frames, markup
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.pages import PAGES
from forecastlab.scenes.provenance import small_print
from forecastlab.scenes.scene import Scene

MOST_BYTES = 2_000_000
"""Of the reels in which a start's other handles have been moved."""
REPLAYS = 3
TEMPLATES = Environment(loader=PackageLoader("forecastlab", "."), autoescape=True, undefined=StrictUndefined)
TEMPLATES.globals |= {"markup": markup, "as_json": frames.as_json, "pages": PAGES}


@dataclass
class Recording:
    """A start is a set of settings to begin from. It has reels for each handle, with the others in several places."""

    make: Callable[[Given], Scene]
    page: str
    seconds: float = math.inf
    """To spend on the reels of a start. A handle whose reel takes longer is left out."""
    starts: list[dict[str, Any]] = field(default_factory=list)
    reels: dict[str, str] = field(default_factory=dict)

    def add(self, given: Given, most_bytes: int = MOST_BYTES, replays: int = 0, **facts: Any) -> int:
        """Gives the start's number. "Play again" goes round it and its `replays`."""
        scene, number, deadline = self.make(given), len(self.starts), time.thread_time() + self.seconds
        reels = [self._reels(index, [given], scene, deadline) for index in range(len(scene.handles))]
        for index, own in ((index, own) for index, own in enumerate(reels) if own):
            most = most_bytes // len(reels) // len(self.reels[own[0]["reel"]])
            own += self._reels(index, _others_moved(scene.handles, index, given, most), scene, deadline)
        more = TEMPLATES.get_template("export/parts.html").render(scene=scene)
        start = frames.frame(scene, given) | small_print(self.make, given, self.page) | {"more": more, "reels": reels}
        self.starts.append(start | {"at": [each.now for each in scene.handles], "again": number} | facts)
        if replays and (again := next((each.again for each in scene.handles if each.again), None)):
            first = facts.get("again", number)
            self.starts[number]["again"] = self.add(given | again, MOST_BYTES // 4, replays - 1, again=first)
        return number

    def _reels(self, index: int, places: Iterable[Given], first: Scene, deadline: float) -> list[dict[str, Any]]:
        """Those of one handle that can be made in time, where the scene still has the `first` one's handles."""
        found = []
        for given in itertools.takewhile(lambda _: time.thread_time() < deadline, places):
            with suppress(InputError):
                if len(handles := (scene := self.make(given)).handles) == len(first.handles):
                    described = frames.at_rest(scene, given)["handles"][index] | {"at": [each.now for each in handles]}
                    seconds, name = deadline - time.thread_time(), described["reel"]
                    if reel := self.reels.get(name) or frames.reel(self.make, handles[index], given, seconds):
                        self.reels[name] = reel
                        found.append(described)
        return found

    def script(self) -> str:
        """No text in it can close the tag that holds it."""
        return f"play({frames.as_json({'starts': self.starts, 'reels': self.reels})})".replace("<", "\\u003c")


def _others_moved(handles: Sequence[Handle], index: int, given: Given, most: int) -> Iterator[Given]:
    """On the finest grid that has no more than `most` places. A handle that is played stays where it is."""
    others = [each for each in handles if each is not handles[index] and not each.seconds]
    for stride in (1, 2, 5, 10, 20, 50) if others else ():
        grid = [each.all_stops[each.all_stops.index(each.now) % stride :: stride] for each in others]
        if math.prod(map(len, grid)) <= most:
            for stops in itertools.product(*grid):
                moved = [each.sets(stop) for each, stop in zip(others, stops, strict=True)]
                yield given | {setting: value for each in moved for setting, value in each.items()}
            return


@cache
def plotly_script() -> str:
    """Packed to two fifths of its size, as a file is never compressed on its way and a static host may not be."""
    from plotly.offline import get_plotlyjs

    return f'loadPlotly("{frames.packed(get_plotlyjs(), level=6)}")'


def saved_view(make: Callable[[Given], Scene], given: Given, page: str, seconds: float) -> str:
    """One HTML file. Recording its frames takes no more than about these `seconds`."""
    recording = Recording(make, page, seconds / (REPLAYS + 1))
    recording.add(given, replays=REPLAYS)
    scripts = [plotly_script(), recording.script()]
    scene = make(given)
    return TEMPLATES.get_template("export/view.html").render(title=scene.finding.headline, scene=scene, inline=scripts)
