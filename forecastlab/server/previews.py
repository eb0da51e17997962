"""The words and picture that a chat shows for a link. They come from the link alone, never from anyone's own data."""

from contextlib import suppress
from dataclasses import replace

from forecastlab.core.checks import InputError
from forecastlab.records.examples.simulated import SIMULATED
from forecastlab.records.findings import Finding
from forecastlab.scenes.dataset import DATA, example
from forecastlab.scenes.given import Given
from forecastlab.scenes.pages import PAGES
from forecastlab.scenes.scene import Scene, View
from forecastlab.scenes.settings import KEYS, Source
from forecastlab.scenes.stories import STORIES, UNNAMED, views_of
from forecastlab.scenes.tours import TOURS
from forecastlab.scenes.tours.previews import previews
from forecastlab.scenes.work import cached
from forecastlab.server.cache import quick_work_only

ABOUT = "Experiments with probability forecasts that you can play, with no statistics and no account."
ROOM = Finding("Join a room", "Make your own forecasts, then see how everyone did.")
pictures = cached(previews)


def preview(page: str, link: dict[str, list[str]]) -> Scene:
    """The view's own, if it is quick or was worked out for a visitor. Otherwise its question and its page's picture."""
    given, said = Given(link), Finding(PAGES[page].question, ABOUT)
    if "room" in link:
        said = ROOM
    elif tour := TOURS.get("".join(given.texts("lesson")) or page * ("step" in link)):
        said = Finding(tour.title, tour.summary)
    elif page in STORIES:
        title = "".join(given.texts("view")[-1:])
        first = UNNAMED[page] if page in UNNAMED and link.keys() & (KEYS - {DATA.key}) else views_of(page)[0]
        view = next((each for each in views_of(page) if title in (each.title, *each.holds)), first)
        said = Finding(view.question, ABOUT)
        with suppress(Exception), quick_work_only():  # the page must still load, and will say what is wrong
            if (scene := _scene(view, given)).figure:
                return scene
    return Scene("", said, pictures().get(page, pictures()["calibration"])[1])


def _scene(view: View, given: Given) -> Scene:
    wants_data = view.data
    if isinstance(source := view.data, Source):
        is_implied = source.implied_by and any(key.startswith((DATA.key, *source.implied_by)) for key in given.link)
        wants_data = given[replace(source, default="data") if is_implied else source] == "data"
    if wants_data and (given[DATA] not in SIMULATED or any(key.startswith("benchmarks") for key in given.link)):
        raise InputError("Only a simulated example, as it comes, is sure to be quick.")
    return view.scene(replace(given, dataset=example(given[DATA]) if wants_data else None))
