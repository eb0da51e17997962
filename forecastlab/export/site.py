"""The lab as a folder of plain files, which link to each other by name and so work from anywhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from forecastlab.core.checks import InputError
from forecastlab.export.saved import MOST_BYTES, REPLAYS, TEMPLATES, Recording, plotly_script
from forecastlab.export.sketch import sketch
from forecastlab.export.worksheets import LESSONS, worksheet
from forecastlab.records.examples.simulated import SIMULATED
from forecastlab.records.findings import Finding
from forecastlab.scenes.dataset import DATA, example
from forecastlab.scenes.given import Given
from forecastlab.scenes.pages import PAGES
from forecastlab.scenes.scene import Presets, Scene, ToTry, View, every_part
from forecastlab.scenes.settings import Choice, Source
from forecastlab.scenes.stories import STORIES, views_of
from forecastlab.scenes.tours import TOURS
from forecastlab.scenes.tours.previews import previews
from forecastlab.scenes.tours.step import REVEALED, Step

RECORD = "forecastlab-site.txt"
"""Lists the files of an export, which are all that the next one may replace."""
MOST_OPTIONS = 8
Files = Iterator[tuple[str, str | bytes]]


def export_site(folder: Path, live: str = "", address: str = "") -> int:
    """Gives its size in bytes. `live` is a server for what needs one, and `address` is where the site will be."""
    for url in filter(None, (live, address)):
        if not re.fullmatch(r"https?://[^\s?#]+", url):
            raise InputError(f"An address must start with http:// or https:// and have no ? or #; got {url!r}.")
    there = {path.name for path in folder.iterdir()} if folder.exists() else set()
    if there and RECORD not in there:
        raise InputError(f"{folder} holds files that forecastlab did not make. Name a new or an empty folder.")
    ours = there & set((folder / RECORD).read_text("utf-8").splitlines()) if there else set()
    site = _Site(*(url and url.rstrip("/") + "/" for url in (live, address)))
    files = {name: each.encode() if isinstance(each, str) else each for name, each in site.files()}
    if foreign := (there - ours) & set(files):
        raise InputError(f"{folder / min(foreign)} was not made by forecastlab, and would be replaced. Move it away.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in ours:
        (folder / name).unlink()
    (folder / RECORD).write_text("\n".join([RECORD, *files]), "utf-8")
    return sum((folder / name).write_bytes(content) for name, content in files.items())


def _file(*words: object) -> str:
    return "-".join(re.findall("[a-z0-9]+", str(words).lower())) + ".html"


@dataclass(frozen=True)
class _Site:
    live: str
    address: str

    def files(self) -> Files:
        yield "plotly.js", plotly_script()
        home = {"cards": previews(), "tours": TOURS, "lessons": LESSONS, "file": _file}
        yield "index.html", self._page("home", Finding("forecastlab", PAGES["home"].question), "tournament.jpg", **home)
        for name, (sentence, figure) in previews().items():
            yield f"{name}.jpg", sketch(Scene("", Finding(sentence), figure))
            for view in views_of(name):
                yield from self._view(name, view)
            yield from self._tour(name)
        for name, (kind, is_key) in product(LESSONS, {"worksheet": False, "key": True}.items()):
            yield _file(kind, name), worksheet(name, is_key=is_key, in_site=True)

    def _page(self, template: str, said: Finding, poster: str, **more: Any) -> str:
        site = {name: _file(name, views_of(name)[0].title) for name in STORIES}
        site |= {name: self.live + name for name in PAGES if self.live and name not in ("home", *STORIES)}
        more |= {"title": said.headline, "description": said.explanation, "picture": self.address + poster}
        return TEMPLATES.get_template(f"export/{template}.html").render(more, site=site, poster=poster, live=self.live)

    def _recorded(self, file: str, recording: Recording, given: Given, **more: Any) -> Files:
        scene, poster, script = recording.make(given), file.replace(".html", ".jpg"), file.replace(".html", ".js")
        yield file, self._page("view", scene.finding, poster, scene=scene, file=file, frames=script, **more)
        yield poster, sketch(scene)
        yield script, recording.script()

    def _view(self, name: str, view: View) -> Files:
        given = Given({"view": [view.title]}, example(DATA.default) if view.data is True else None)
        recording, choices = Recording(view.scene, name), dict[str, dict[str, int]]()
        recording.add(given, replays=REPLAYS)
        for group, label, there in _alternatives(view, given):
            is_first = (there.query, there.dataset) == (given.query, given.dataset)
            choices.setdefault(group, {})[label] = 0 if is_first else recording.add(there, MOST_BYTES // 4)
        onward = {"Take the tour": _file("tour", name, 1)}
        onward |= {"Change any setting in the live lab": f"{self.live}{name}?{given.query}"} if self.live else {}
        labels = {group[0].title: tab for tab, group in STORIES[name].items() if len(group) == 1}
        tabs = {labels.get(each.title, each.title): _file(name, each.title) for each in views_of(name)}
        how = {"heading": PAGES[name].title, "tabs": tabs, "choices": choices, "onward": onward}
        yield from self._recorded(_file(name, view.title), recording, given, **how)

    def _tour(self, name: str) -> Files:
        title, _, steps = TOURS[name][:3]
        for number, work_out in enumerate(steps, 1):
            recording = Recording(partial(_guess_kept, work_out()), name)
            recording.add(Given())
            choices = {"": {"Reveal": recording.add(Given({REVEALED: ["yes"]}), isAnswer=True)}}
            onward = {"Next step": _file("tour", name, number + 1)}
            onward = onward if number < len(steps) else {"Finish": _file(name, views_of(name)[0].title)}
            how = {"heading": f"{title} ({number} of {len(steps)})", "choices": choices, "onward": onward}
            yield from self._recorded(_file("tour", name, number), recording, Given(), kind="tour", **how)


def _guess_kept(step: Step, given: Given) -> Scene:
    """The answer keeps the guess's handle, so that it is recorded for every guess, and is followed by the moral."""
    asked = step.scene(replace(given, link={**given.link, REVEALED: []}), "guess")
    moral = [Finding(step.moral)] * bool(given.texts(REVEALED))
    return replace(step.scene(given, "guess"), handles=asked.handles, more=lambda: moral)


def _alternatives(view: View, given: Given) -> Iterator[tuple[str, str, Given]]:
    """The group, label and settings of each thing to try, preset, short choice in view and simulated example."""
    controls = view.controls(given) if callable(view.controls) else view.controls
    for part in every_part([*controls, *view.scene(given).more()]):
        if isinstance(part, ToTry | Presets):
            yield from ((getattr(part, "label", ""), label, given | values) for label, values in part.options.items())
        elif isinstance(part, Choice) and part in controls and len(part.options) <= MOST_OPTIONS:
            yield from (
                (part.label, label, given | {part: value}) for value, label in (part.shown or part.options).items()
            )
    for key in SIMULATED if view.data else ():
        there = given | {DATA: key} | ({view.data: "data"} if isinstance(view.data, Source) else {})
        yield "On a simulated data set", DATA.options[key], replace(there, dataset=example(key))
