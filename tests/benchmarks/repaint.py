"""In a real browser: from a key press on a slider to the new chart, and the time to open every view."""

import statistics
import time

from forecastlab.ui.navigation import PAGES
from tests.benchmarks.load import BASELINES
from tests.benchmarks.load import PAGES as OPENING_VIEWS
from tests.benchmarks.timing import report
from tests.browser.harness import Server, Tab, chromium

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


def slider_to_repaint(tab):
    """The median milliseconds, each step to a value that the server has not yet seen."""
    waits = []
    for _ in range(7):
        tab.page.evaluate(WATCH)
        with tab.rerun() as page:
            page.get_by_role("slider").first.press("ArrowRight")
            waits.append(page.evaluate("window.repainted"))
        tab.page.wait_for_timeout(300)
    return statistics.median(waits)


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
                report(f"Slider to repaint: {page}", wait / plain, f"{wait:.0f} ms against {plain:.0f} ms", at_most=3)
            for name, page in list(PAGES.items())[1:]:
                for view in tab.open(f"{server.url}/{name}").page.get_by_role("tab").all_inner_texts()[1:]:
                    start = time.perf_counter()
                    with tab.rerun():
                        tab.page.get_by_role("tab", name=view, exact=True).click()
                    print(f"{page.title + ': ' + view:<66}{1000 * (time.perf_counter() - start):>9,.0f} ms")


if __name__ == "__main__":
    main()
