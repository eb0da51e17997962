"""Many visitors on one server process. Name a part (burst, crowd, soak, views) to run it alone.

No two visitors share their settings, and none goes back to earlier ones, so no rerun finds its result in a cache.
"""

import asyncio
import random
import statistics
import sys
import time
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode

import psutil

from forecastlab.core.aggregation.probes import EXAMPLE_CROWDS
from forecastlab.scenes.dataset import DATA
from forecastlab.scenes.your_forecasts.tabs import VIEWS
from forecastlab.ui.navigation import DATA_VIEWS
from tests.benchmarks.timing import report
from tests.benchmarks.visitors import Visitor, percentile_95, together
from tests.browser.harness import Server
from tests.pages.harness import story_views

PAGES = ["subjective_scores", "calibration", "aggregators", "tournament"]
BASELINES = Path(__file__).with_name("baselines")
CROWD_SIZE = len(EXAMPLE_CROWDS["An outlier"])
LONGEST_MOVE = 0.4
ON_DATA = {"forecasters": "From a data set", "source": "From a data set"}


def own_settings(page, number):
    """A link to as much work as the default settings, but other work for each number."""
    if page == "subjective_scores":
        return urlencode({"truth": 1 + number % 99})
    if page == "aggregators":
        return urlencode({"crowd": " ".join(map(str, random.Random(number).choices(range(1, 100), k=CROWD_SIZE)))})
    return urlencode({"seed": 1 + number})


async def arrive(server, pages, number):
    visitors = [Visitor(server, page, own_settings(page, n), n) for n, page in zip(range(number), cycle(pages))]
    await together(visitor.open() for visitor in visitors)
    return visitors


def processor_seconds(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


async def rush(server, visitors, rounds):
    """Reruns a second, and the server's processor time for one in milliseconds."""
    start, used, reruns = time.perf_counter(), processor_seconds(server), rounds * len(visitors)
    for _ in range(rounds):
        await together(visitor.move_slider() for visitor in visitors)
    return reruns / (time.perf_counter() - start), 1000 * (processor_seconds(server) - used) / reruns


async def burst():
    """30 visitors moving a slider at once: the median of five fresh servers, timed in turn with the plain page."""
    runs = {page: [] for page in PAGES}
    with Server(script=BASELINES / "three_histograms.py") as plain_server:
        plain = await arrive(plain_server, [""], 30)
        for _ in range(5):
            with Server() as server:
                for page, found in runs.items():
                    theirs, visitors = await rush(plain_server, plain, 1), await arrive(server, [page], 30)
                    found.append((*await rush(server, visitors, 5), *theirs))
                    await together(visitor.close() for visitor in visitors)
    for page, found in runs.items():
        ratios = sorted(ours / theirs for ours, _, theirs, _ in found)
        detail = "from {:.1f} to {:.1f}; {:.0f} reruns a second ({:.1f} ms of processor) against {:.1f} ({:.0f} ms)"
        detail = detail.format(ratios[0], ratios[-1], *map(statistics.median, zip(*found, strict=True)))
        report(f"30 at once: {page}", statistics.median(ratios), detail, at_least=12)


async def crowd():
    """100 visitors across the pages, each moving one of the first two sliders about every 5 s."""

    def act(visitor):
        return visitor.move_slider(among=2)

    with Server() as server:
        alone = []
        for visitor in await arrive(server, PAGES, 3 * len(PAGES)):
            alone += await visitor.now_and_then(act, 8, pause=0.1)
    with Server() as server:
        visitors = await arrive(server, PAGES, 100)
        waits = [wait for each in await together(visitor.now_and_then(act, 8) for visitor in visitors) for wait in each]
    median, slow = statistics.median(alone), percentile_95(waits)
    detail = f"{1000 * slow:.0f} ms against {1000 * median:.0f} ms; median {1000 * statistics.median(waits):.0f} ms"
    report("100 visitors: 95th percentile wait over a lone median", slow / median, detail, at_most=5)


async def soak():
    """10,000 reruns. Every one has new settings, so caches keep turning over."""

    async def act(visitor):
        visitor.query = own_settings(visitor.page, visitor.random.randrange(999_999))
        return await visitor.move_slider(among=2)

    with Server() as server:
        visitors, megabytes = await arrive(server, PAGES, 20), []
        for _ in range(10):
            await together(visitor.now_and_then(act, 50, pause=0) for visitor in visitors)
            megabytes.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
    detail = "MB after each 1,000: " + " ".join(f"{each:.0f}" for each in megabytes)
    report("Memory after 10,000 reruns over that after 5,000", megabytes[-1] / megabytes[4], detail, at_most=1.05)


async def slowest_move(server, page, link):
    """Of opening a view, and moving each of its sliders one step and back."""
    visitor = Visitor(server, page, urlencode(link))
    waits = [await visitor.open()]
    for slider in visitor.sliders():
        start = slider.default[0]
        for value in (start + slider.step if start < slider.max else start - slider.step, start):
            waits.append(await visitor.set_slider(slider, value))
    await visitor.close()
    return max(waits)


async def views():
    """One move of every view, each with a seed of its own: at its default settings, and on the costliest example."""
    found = story_views() + [("your_forecasts", view.title) for view in VIEWS]
    with Server() as server:
        for seed, (page, view) in enumerate(found, 1):
            link = {"view": view, "seed": seed}
            wait = await slowest_move(server, page, link)
            detail = f"{1000 * wait:4.0f} ms"
            if page in DATA_VIEWS:
                examples = DATA.options.values()
                waits = {name: await slowest_move(server, page, link | ON_DATA | {"data": name}) for name in examples}
                detail += f"; {1000 * max(waits.values()):5.0f} ms on {max(waits, key=waits.get)}"
            report(f"{page}: {view}, over {LONGEST_MOVE} s", wait / LONGEST_MOVE, detail, at_most=1)


def main():
    parts = {part.__name__: part for part in (burst, crowd, soak, views)}
    for name in sys.argv[1:] or parts:
        asyncio.run(parts[name]())


if __name__ == "__main__":
    main()
