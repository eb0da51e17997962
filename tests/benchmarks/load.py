"""Many visitors on one server process. Name a part (burst, crowd, soak, views, examples) to run it alone.

Every rerun has a seed or a crowd that the server has not met, so none finds its result in a cache.
"""

import asyncio
import random
import statistics
import sys
import time
from itertools import chain, count, cycle
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

import psutil

from forecastlab.core.aggregation.probes import EXAMPLE_CROWDS
from forecastlab.scenes.dataset import DATA
from forecastlab.scenes.your_forecasts.tabs import VIEWS
from forecastlab.server.dashboard_folder import DASHBOARD
from forecastlab.ui.navigation import DATA_VIEWS
from tests.benchmarks.timing import report
from tests.benchmarks.visitors import Visitor, percentile_95, together
from tests.browser.harness import Server
from tests.pages.harness import story_views

PAGES = ["subjective_scores", "calibration", "aggregators", "tournament"]
OPENING_VIEWS = [(page, "") for page in PAGES]
PLAYS_TEN_THOUSAND = ("tournament", "Who wins?")
EVERY_VIEW = story_views() + [("your_forecasts", view.title) for view in VIEWS]
BASELINES = Path(__file__).with_name("baselines")
CROWD_SIZE = len(EXAMPLE_CROWDS["An outlier"])
LONGEST_MOVE = 0.4
ON_DATA = {"forecasters": "From a data set", "source": "From a data set"}
_numbers = count(1)


async def new_settings(visitor):
    """Rerun with as much work as the default settings take, but work that nobody has asked for before."""
    number = next(_numbers)
    crowd = " ".join(map(str, random.Random(number).choices(range(1, 100), k=CROWD_SIZE)))
    own = {"crowd": crowd} if visitor.page == "aggregators" else {"seed": number}
    visitor.query = urlencode(dict(parse_qsl(visitor.query)) | own)
    return await visitor.rerun()


async def move_slider(visitor):
    return await visitor.set_slider(visitor.sliders()[0], next(_numbers) % 100)


async def arrive(server, views, number):
    places = zip(range(number), cycle(views))
    visitors = [Visitor(server, page, urlencode({"view": view} if view else {}), n) for n, (page, view) in places]
    await together(visitor.open() for visitor in visitors)
    return visitors


def processor_seconds(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


async def until_idle(server):
    """A fresh server is still compressing its scripts."""
    used = None
    while used != (used := processor_seconds(server)):
        await asyncio.sleep(0.2)


async def rush(server, visitors, act, rounds):
    """Reruns a second, and the server's processor time for one in milliseconds."""
    start, used, reruns = time.perf_counter(), processor_seconds(server), rounds * len(visitors)
    for _ in range(rounds):
        await together(map(act, visitors))
    return reruns / (time.perf_counter() - start), 1000 * (processor_seconds(server) - used) / reruns


async def rush_on_empty_page(server, like):
    """With as many elements as this visitor was last sent."""
    elements = sum(message.HasField("delta") for message in like.messages)
    visitors = [Visitor(server, "", f"elements={elements}") for _ in range(30)]
    await together(visitor.open() for visitor in visitors)
    rate, milliseconds = await rush(server, visitors, move_slider, 5)
    await together(visitor.close() for visitor in visitors)
    return elements, rate, milliseconds


async def burst():
    """30 visitors rerunning at once: the median of five fresh servers, timed in turn with the plain page."""
    runs = {view: [] for view in [*OPENING_VIEWS, PLAYS_TEN_THOUSAND]}
    with (
        Server(script=BASELINES / "three_histograms.py") as plain_server,
        Server(script=BASELINES / "empty_page.py", cwd=DASHBOARD) as empty_server,  # so, with our configuration
    ):
        plain = await arrive(plain_server, [("", "")], 30)
        for _ in range(5):
            theirs = await rush(plain_server, plain, move_slider, 1)
            with Server() as server:
                await until_idle(server)
                for view, found in runs.items():
                    visitors = await arrive(server, [view], 30)
                    ours = await rush(server, visitors, new_settings, 5)
                    await together(visitor.close() for visitor in visitors)
                    found.append((*ours, *theirs, *await rush_on_empty_page(empty_server, visitors[0])))
    for view, found in runs.items():
        ratios = sorted(ours / theirs for ours, _, theirs, *_ in found)
        detail = (
            "from {:.1f} to {:.1f}; {:.0f} reruns a second ({:.1f} ms of processor) against {:.1f} ({:.0f} ms); "
            "{} empty elements run at {:.0f} ({:.1f} ms)"
        ).format(ratios[0], ratios[-1], *map(statistics.median, zip(*found, strict=True)))
        report(f"30 at once: {' '.join(view)}", statistics.median(ratios), detail, at_least=12)


async def crowd():
    """100 visitors across the pages, each changing a setting about every 5 s."""
    with Server() as server:
        alone = []
        for visitor in await arrive(server, OPENING_VIEWS, 3 * len(PAGES)):
            alone += await visitor.now_and_then(new_settings, 8, pause=0.1)
    with Server() as server:
        visitors = await arrive(server, OPENING_VIEWS, 100)
        waits = list(chain(*await together(visitor.now_and_then(new_settings, 8) for visitor in visitors)))
    median, slow = statistics.median(alone), percentile_95(waits)
    detail = f"{1000 * slow:.0f} ms against {1000 * median:.0f} ms; median {1000 * statistics.median(waits):.0f} ms"
    report("100 visitors: 95th percentile wait over a lone median", slow / median, detail, at_most=5)


async def soak():
    """10,000 reruns. Every one has new settings, so caches keep turning over."""
    with Server() as server:
        visitors, megabytes = await arrive(server, OPENING_VIEWS, 20), []
        for _ in range(10):
            await together(visitor.now_and_then(new_settings, 50, pause=0) for visitor in visitors)
            megabytes.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
    detail = "MB after each 1,000: " + " ".join(f"{each:.0f}" for each in megabytes)
    report("Memory after 10,000 reruns over that after 5,000", megabytes[-1] / megabytes[4], detail, at_most=1.05)


class Wait(NamedTuple):
    seconds: float
    on_processor: float

    def __str__(self):
        return f"{1000 * self.seconds:4.0f} ms ({1000 * self.on_processor:.0f} of processor)"


async def slowest_waits(server, page, link):
    """For a move, which opens the view or takes a slider or a handle one step and back; and for a handle's frames."""

    async def timed(rerun):
        used = processor_seconds(server)
        return Wait(await rerun, processor_seconds(server) - used)

    visitor = Visitor(server, page, urlencode(link))
    moves, reels = [await timed(visitor.open())], []
    for slider in visitor.sliders():
        start = slider.default[0]
        for value in (start + slider.step if start < slider.max else start - slider.step, start):
            moves.append(await timed(visitor.set_slider(slider, value)))
    for index, handle in enumerate(visitor.handles()):
        for stop in (abs(handle["now"] - 1), handle["now"]):
            moves.append(await timed(visitor.release(handle, handle["stops"][stop])))
        reels.append(await timed(visitor.reach_for(visitor.handles()[index])))
    await visitor.close()
    return max(moves), max(reels, default=None)


async def views():
    """Every view at its default settings, each with a seed of its own."""
    with Server() as server:
        await until_idle(server)
        for seed, (page, view) in enumerate(EVERY_VIEW, 1):
            move, reel = await slowest_waits(server, page, {"view": view, "seed": seed})
            detail = f"{move}; a handle's frames {reel}" if reel else str(move)
            report(f"{page}: {view}, over {LONGEST_MOVE} s", move.seconds / LONGEST_MOVE, detail, at_most=1)


async def examples():
    """The slowest move of each view that can show a data set, on its costliest example."""
    with Server() as server:
        for seed, (page, view) in enumerate((each for each in EVERY_VIEW if each[0] in DATA_VIEWS), 1):
            link, names = {"view": view, "seed": seed} | ON_DATA, DATA.options.values()
            moves = {name: (await slowest_waits(server, page, link | {"data": name}))[0] for name in names}
            print(f"{page}: {view}: {max(moves.values())} on {max(moves, key=moves.get)}")


def main():
    parts = {part.__name__: part for part in (burst, crowd, soak, views, examples)}
    for name in sys.argv[1:] or parts:
        asyncio.run(parts[name]())


if __name__ == "__main__":
    main()
