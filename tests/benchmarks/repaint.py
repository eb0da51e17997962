"""In a real browser: from a key press on a slider to the new chart, playing, and the time to open every tab."""

import statistics
import time

from forecastlab.scenes.pages import PAGES
from tests.benchmarks.load import BASELINES
from tests.benchmarks.load import PAGES as OPENING_VIEWS
from tests.benchmarks.timing import report
from tests.browser.harness import Server, Tab, chromium
from tests.browser.test_player import REELS

WATCH = """() => {
  const picture = () => [...document.querySelectorAll('.js-plotly-plot')].map(chart =>
    chart.calcdata && chart.querySelector('.main-svg') ? JSON.stringify([chart.data, chart.layout.shapes]) : null);
  const before = picture();
  window.repainted = new Promise(done => addEventListener('keydown', ({timeStamp}) => {
    const check = () => {
      const now = picture();
      const changed = now.length == before.length && now.every(Boolean) && String(now) != String(before);
      requestAnimationFrame(changed ? () => done(performance.now() - timeStamp) : check);
    };
    check();
  }, {once: true, capture: true}));
}"""

TIME_FRAMES = """() => {
  const redraw = forecastlab.redraw;
  window.frameTimes = [];
  forecastlab.redraw = (...frame) => {
    const start = performance.now();
    redraw(...frame);
    requestAnimationFrame(() => frameTimes.push(performance.now() - start));
  };
}"""


def slider_to_repaint(tab):
    """The median milliseconds, each step to a value that the server has not yet seen."""
    waits = []
    for _ in range(7):
        tab.page.evaluate(WATCH)
        with tab.rerun() as page:
            page.get_by_test_id("stSlider").get_by_role("slider").first.press("ArrowRight")
            waits.append(page.evaluate("window.repainted"))
        tab.page.wait_for_timeout(300)
    return statistics.median(waits)


def play_through(tab):
    """Seconds until the frames arrive; frames drawn; the server's runs meanwhile; milliseconds a frame."""
    start = time.perf_counter()
    with tab.rerun() as page:
        page.locator(".player button").focus()
    wait = time.perf_counter() - start
    page.evaluate(TIME_FRAMES)
    runs = tab.runs
    page.keyboard.press("Enter")
    page.wait_for_function("window.frameTimes.length >= document.querySelector('.player input').max")
    runs, times = tab.runs - runs, page.evaluate("window.frameTimes")
    return wait, len(times), runs, statistics.median(times)


def main():
    with chromium() as browser:
        with Server(script=BASELINES / "one_chart.py", STREAMLIT_BROWSER_GATHER_USAGE_STATS="false") as server:
            tab = Tab(browser).open(server.url)
            plain = slider_to_repaint(tab)
            tab.close()
        with Server() as server:
            tab = Tab(browser)
            for page in OPENING_VIEWS:
                wait = slider_to_repaint(tab.open(f"{server.url}/{page}"))
                report(f"Slider to repaint: {page}", wait / plain, f"{wait:.0f} ms against {plain:.0f} ms", at_most=2)
            for path, key in REELS.items():
                wait, frames, runs, frame = play_through(tab.open(f"{server.url}/{path}"))
                about = (
                    f"{frames} frames of {frame:.0f} ms, {frame / plain:.2f} of a plain repaint; ready in {wait:.1f} s"
                )
                report(f"Server runs between frames: {key}", runs, about, at_most=0)
            for name, page in list(PAGES.items())[1:]:
                for view in tab.open(f"{server.url}/{name}").page.get_by_role("tab").all_inner_texts()[1:]:
                    start = time.perf_counter()
                    with tab.rerun():
                        tab.page.get_by_role("tab", name=view, exact=True).click()
                    print(f"{page.title + ': ' + view:<66}{1000 * (time.perf_counter() - start):>9,.0f} ms")


if __name__ == "__main__":
    main()
