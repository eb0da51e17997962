"""The static site's export and its first chart over a 10 Mbit/s line, and what a link's preview costs the server."""

import logging
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import psutil

from forecastlab.scenes.stories import STORIES, views_of
from tests.benchmarks.first_visit import BASELINES, CHART, OFFERS, Line, visit
from tests.benchmarks.timing import report
from tests.browser.harness import Server, Tab, chromium, fetch
from tests.extremes import extremes

HAS_CHART = f"() => document.querySelector('{CHART}')"
HAS_SKETCH = "() => document.querySelector('.chart > img')?.naturalWidth || window.Plotly"
PAGES = ["index.html", "subjective-scores-one-forecast.html", "tournament-who-wins.html"]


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
        costs = {link: cost(fetch, f"{server.url}/{link}") for link in extremes()}
        worst = max(costs, key=costs.get)
        print(f"{len(costs)} extreme previews: mean {statistics.mean(costs.values()):.0f} ms")
        seen = cost(tab.open, f"{server.url}/{worst.replace('.jpg', '')}1")
        print(f"The worst takes {costs[worst]:.0f} ms, and a visit to it {seen:.0f} ms: {worst}")
        pictures = [cost(fetch, f"{server.url}/{page}.jpg?{query}seed=3") for page, query in links[:9]]
        visits = [cost(tab.open, f"{server.url}/{page}?{query}seed=4") for page, query in links[:9]]
    detail = f"{statistics.mean(pictures):.0f} ms against {statistics.mean(visits):.0f} ms"
    report(
        "A preview's picture, against a visit to the same quick view", sum(pictures) / sum(visits), detail, at_most=1
    )


def main():
    logging.disable()  # the line warns of each write to a page that has been closed
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder, start = Path(name), time.perf_counter()
        subprocess.run([sys.executable, "-m", "forecastlab", "export", folder], check=True)
        report("The export", time.perf_counter() - start, at_most=120, unit="s")
        report("Its size", sum(file.stat().st_size for file in folder.iterdir()) / 1e6, at_most=30, unit="MB")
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
