"""The static site's export and its first chart over a 10 Mbit/s line, and what a link's preview costs the server."""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import psutil

from forecastlab.export.site import export_site
from forecastlab.scenes.stories import STORIES, views_of
from tests.benchmarks.first_visit import HAS_CHART, OFFERS, Line, visit
from tests.benchmarks.load import BASELINES
from tests.benchmarks.timing import report
from tests.browser.harness import Server, Tab, chromium, fetch

HAS_SKETCH = "() => document.querySelector('.chart > img')?.naturalWidth || window.Plotly"
PAGES = ["index.html", "subjective-scores-one-forecast.html", "tournament-who-wins.html"]
HEAVY = "contestants=1000&questions=1000&forecasts=100000&members=200&seed="


def first_chart(browser, folder, page):
    """Seconds to its sketch and to Plotly's drawing of it, from a host that compresses nothing."""
    (folder / "_stcore").mkdir(exist_ok=True)
    (folder / "_stcore" / "health").touch()
    serve = ["sh", "-c", 'exec "$0" -m http.server --bind 127.0.0.1 $PORT', sys.executable]
    with Server(serve, cwd=folder) as host:
        tab, line, start = Tab(browser), Line(SimpleNamespace(port=host.port)), time.perf_counter()
        tab.page.goto(f"{line.url}/{page}", wait_until="commit")
        waits = [tab.page.wait_for_function(each) and time.perf_counter() - start for each in (HAS_SKETCH, HAS_CHART)]
        tab.close()
    return waits


def previews(browser):
    """The server's own time for each view's preview and for a visit to it, each with a seed of its own."""
    with Server() as server:
        process, tab = psutil.Process(server.process.pid), Tab(browser).open(server.url)
        links = [(page, f"view={quote(view.title)}&") for page in STORIES for view in views_of(page)]

        def cost(work, *arguments):
            before = sum(process.cpu_times()[:2])
            work(*arguments)
            return 1000 * (sum(process.cpu_times()[:2]) - before)

        fetch(f"{server.url}/home.jpg")
        for name, rest in (("a new seed", "seed=1"), ("the largest settings", f"{HEAVY}2")):
            costs = {query: cost(fetch, f"{server.url}/{page}.jpg?{query}{rest}") for page, query in links}
            worst = max(costs, key=costs.get)
            print(
                f"A preview with {name}: mean {statistics.mean(costs.values()):.0f} ms, {costs[worst]:.0f} at {worst}"
            )
        pictures = [cost(fetch, f"{server.url}/{page}.jpg?{query}seed=3") for page, query in links[:9]]
        visits = [cost(tab.open, f"{server.url}/{page}?{query}seed=4") for page, query in links[:9]]
    detail = f"{statistics.mean(pictures):.0f} ms against {statistics.mean(visits):.0f} ms"
    report(
        "A preview's picture, against a visit to the same quick view", sum(pictures) / sum(visits), detail, at_most=1
    )


def main():
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        start, own = time.perf_counter(), time.process_time()
        size = export_site(folder := Path(name))
        report(
            "The export",
            time.perf_counter() - start,
            f"{time.process_time() - own:.0f} s of CPU",
            at_most=120,
            unit="s",
        )
        report("Its size", size / 1e6, at_most=30, unit="MB")
        baseline = {"script": BASELINES / "three_histograms.py"}
        plain = statistics.median(visit(browser, "", OFFERS["https or localhost"], **baseline)[1] for _ in range(3))
        for page in PAGES:
            runs = [first_chart(browser, folder, page) for _ in range(3)]
            sketched, drawn = map(statistics.median, zip(*runs, strict=True))
            report(
                f"{page}: a sketch of the chart", plain / sketched, f"{sketched:.2f} s against {plain:.1f}", at_least=3
            )
            report(f"{page}: the chart itself", plain / drawn, f"{drawn:.2f} s against {plain:.1f}", at_least=3)
        previews(browser)


if __name__ == "__main__":
    main()
