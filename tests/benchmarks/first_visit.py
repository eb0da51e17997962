"""A first visit over a 10 Mbit/s line, to a server that has just started: the wait for a chart, and the bytes moved."""

import asyncio
import statistics
import threading
import time

from forecastlab.scenes.pages import PAGES
from tests.benchmarks.load import BASELINES
from tests.benchmarks.timing import report
from tests.browser.harness import Server, Tab, chromium

BYTES_A_SECOND = 10e6 / 8
ROUND_TRIP_SECONDS = 0.02
CHART = ".js-plotly-plot .cartesianlayer .trace"
WITHOUT_CHART = {"workshop": "h1", "your_forecasts": "[data-testid=stDataFrame] canvas"}
OFFERS = {"https or localhost": "gzip, deflate, br, zstd", "plain http": "gzip, deflate"}


class Line:
    """A relay on loopback, whose connections share one slow line. It counts every byte, headers included."""

    def __init__(self, server):
        self.far_port, self.moved, self.free_at = server.port, 0, {"up": 0, "down": 0}
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        listener = asyncio.run_coroutine_threadsafe(asyncio.start_server(self._join, "127.0.0.1", 0), loop).result()
        self.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"

    async def _join(self, from_browser, to_browser):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.far_port)
        both = self._carry(from_browser, to_server, "up"), self._carry(from_server, to_browser, "down")
        await asyncio.gather(*both, return_exceptions=True)

    async def _carry(self, source, sink, way):
        loop = asyncio.get_running_loop()
        while data := await source.read(16_384):
            self.moved += len(data)
            sent = self.free_at[way] = max(self.free_at[way], loop.time()) + len(data) / BYTES_A_SECOND
            loop.call_at(sent + ROUND_TRIP_SECONDS / 2, sink.write, data)
            await asyncio.sleep(sent - loop.time() - 0.005)
        loop.call_later(ROUND_TRIP_SECONDS, sink.close)


def visit(browser, page, encodings, **server):
    """Seconds for the server to start, seconds to the first chart, and megabytes once all is quiet."""
    tab, launch = Tab(browser, extra_http_headers={"Accept-Encoding": encodings}), time.perf_counter()
    with Server(**server) as running:
        line, start = Line(running), time.perf_counter()
        tab.page.goto(f"{line.url}/{page}", wait_until="commit")
        tab.page.wait_for_function("part => document.querySelector(part)", arg=WITHOUT_CHART.get(page, CHART))
        seconds = time.perf_counter() - start
        moved = None
        while moved != line.moved:
            moved = line.moved
            tab.page.wait_for_timeout(700)
        tab.close()
    return start - launch, seconds, moved / 1e6


def main():
    with chromium() as browser:
        baseline = {"script": BASELINES / "three_histograms.py"}
        runs = [visit(browser, "", OFFERS["https or localhost"], **baseline) for _ in range(3)]
        ready, plain, megabytes = map(statistics.median, zip(*runs, strict=True))
        print(f"The plain page: ready in {ready:.1f} s, a chart after {plain:.1f} s, {megabytes:.2f} MB")
        for connection, encodings in OFFERS.items():
            for page in PAGES:
                ready, seconds, megabytes = visit(browser, page.replace("home", ""), encodings)
                detail = f"ready in {ready:.1f} s, drawn after {seconds:.1f} s, {megabytes:.2f} MB"
                report(f"{page} over {connection}", plain / seconds, detail, at_least=2)


if __name__ == "__main__":
    main()
