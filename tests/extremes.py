"""Links at the limits of every view."""

import itertools
from urllib.parse import quote

from forecastlab.scenes.dataset import DATA, example
from forecastlab.scenes.provenance import Watched
from forecastlab.scenes.settings import SEED, Number
from forecastlab.scenes.stories import STORIES, views_of


def extremes():
    """The address of each view's picture with one number at an end of its range, and a new seed."""
    seeds = itertools.count(100)
    for page in STORIES:
        for view in views_of(page):
            view.scene(given := Watched(dataset=example(DATA.default) if view.data is True else None))
            for setting in (each for each in given.asked.values() if isinstance(each, Number) and each is not SEED):
                for end in (setting.low, setting.high):
                    yield f"{page}.jpg?view={quote(view.title)}&{setting.key}={end}&seed={next(seeds)}"
