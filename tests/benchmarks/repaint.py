"""In a real browser: how soon the picture follows the pointer, and how soon a handle is live, alone and in a class."""

import asyncio
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks.load import BASELINES
from tests.benchmarks.timing import report
from tests.benchmarks.visitors import Visitor, together
from tests.browser.harness import Server, Tab, chromium
from tests.browser.test_player import Hand

OTHER_SETTINGS = {
    "subjective_scores": "truth={}",
    "calibration": "seed={}",
    "aggregators": "crowd={}, 55, 60, 62, 70, 75, 80",
    "tournament": "view=One tournament&seed={}",
}
"""For each page, a link that no other visitor has opened."""
CLASS = 30
WATCH = """(type) => {
  const picture = () => [...document.querySelectorAll('.js-plotly-plot')]
    .filter((chart) => chart.checkVisibility({ visibilityProperty: true }))
    .map((chart) => chart.calcdata && chart.querySelector('.main-svg') && JSON.stringify([chart.data, chart.layout]));
  const [before, painted] = [picture(), new MessageChannel()];
  window.repainted = new Promise((done) => addEventListener(type, ({ timeStamp }) => {
    window.toldAfter = performance.now() - timeStamp;
    const check = () => {
      const now = picture();
      const changed = now.length == before.length && now.every(Boolean) && String(now) != String(before);
      // A message that is posted as a frame begins is read once that frame has been painted.
      changed ? painted.port2.postMessage(0) : requestAnimationFrame(check);
    };
    painted.port1.onmessage = () => done(performance.now() - timeStamp);
    requestAnimationFrame(check);
  }, { once: true, capture: true }));
}"""


def watch(tab, event):
    """Then wait for part of a frame, as a hand keeps no time with the screen."""
    tab.page.evaluate(WATCH, event)
    time.sleep(random.uniform(0, 1 / 60))


def plain_slider(tab):
    """The median milliseconds, each step to a value that the server has not yet seen."""
    waits = []
    for _ in range(21):
        watch(tab, "keydown")
        with tab.rerun() as page:
            page.get_by_test_id("stSlider").get_by_role("slider").first.press("ArrowRight")
            waits.append(page.evaluate("window.repainted"))
        tab.page.wait_for_timeout(300)
    return statistics.median(waits)


def drag(tab, by):
    """Milliseconds to the first frame, from a move to its frame, and until the page hears of it; the server's runs."""
    hand, waits, unheard = Hand(tab, by), [], []
    watch(tab, "pointerdown")
    with tab.rerun() as page:
        hand.press()
        hand.move(60)
        live = page.evaluate("window.repainted")
    runs = tab.runs
    for pixels in [40, -40] * 12:
        watch(tab, "pointerrawupdate")  # the first that a page hears of a move
        hand.move(pixels)
        waits.append(page.evaluate("window.repainted"))
        unheard.append(page.evaluate("window.toldAfter"))
    runs = tab.runs - runs
    hand.release()
    return live, statistics.median(waits), statistics.median(unheard), runs


async def slowest_of_a_class(server, page, query):
    visitors = [Visitor(server, page, query.format(10 + number)) for number in range(CLASS)]
    await together(visitor.open() for visitor in visitors)
    waits = await together(visitor.reach_for(visitor.handles()[0]) for visitor in visitors)
    assert all(visitor.handles()[0]["frames"] for visitor in visitors)
    await together(visitor.close() for visitor in visitors)
    return max(waits)


def main():
    with chromium() as browser:
        with Server(script=BASELINES / "one_chart.py", STREAMLIT_BROWSER_GATHER_USAGE_STATS="false") as server:
            tab = Tab(browser).open(server.url)
            plain = plain_slider(tab)
            tab.close()
        with Server() as server, ThreadPoolExecutor() as apart:  # Playwright has this thread's event loop
            tab = Tab(browser, has_touch=True)
            for page, query in OTHER_SETTINGS.items():
                for by, first in (("mouse", 50), ("touch", 60)):
                    drags = [drag(tab.open(f"{server.url}/{page}?{query.format(first + n)}"), by) for n in range(3)]
                    live, wait, unheard, runs = (statistics.median(each) for each in zip(*drags, strict=True))
                    detail = f"{wait:.0f} ms against {plain:.0f} ms; the page hears of a move after {unheard:.0f} ms"
                    report(f"{page}, by {by}", plain / wait, detail, at_least=3)
                    report("  server runs between frames", runs, at_most=0, unit="")
                    report("  from the press until live", live / 1000, at_most=0.3, unit=" s")
                slowest = apart.submit(asyncio.run, slowest_of_a_class(server, page, query)).result()
                report(f"  until the last of {CLASS} has their frames", slowest, at_most=2, unit=" s")


if __name__ == "__main__":
    main()
