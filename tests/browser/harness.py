"""A real server on loopback, and a real browser to visit it."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect, sync_playwright
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
SMALL_PHONE = {"width": 390, "height": 750}
_BUILDS = ("chromium-headless-shell", "chromium", "chromium-browser")  # the first opens pages a third faster
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BUILDS)), None)
DRAWN = """() => {
  const running = document.querySelector('[data-testid=stApp]')?.dataset.testScriptState !== 'notRunning';
  const waiting = document.querySelector('[data-stale=true], [data-testid=stSkeleton]');
  const charts = [...document.querySelectorAll('[data-testid=stPlotlyChart]')].filter(chart => chart.offsetParent);
  const scene = charts.find(chart => chart.closest('.st-key-scene'));
  const fits = !scene || Math.abs(scene.querySelector('.main-svg')?.clientHeight - scene.clientHeight) < 2;
  return !running && !waiting && fits && charts.every(chart => chart.querySelector('.js-plotly-plot')?.calcdata);
}"""

expect.set_options(timeout=30_000)


def require(program, name):
    """Skip without the program, except in CI, which installs it."""
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {name}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def fetch(url, method="GET", **headers):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(url, headers=headers, method=method), timeout=30) as answer:
        return SimpleNamespace(headers=answer.headers, body=answer.read())


def with_open_files(most, command):
    """The command, started with room for only so many open files."""
    return ["sh", "-c", f'ulimit -Sn {most} && exec "$@"', "sh", *command]


def wait_until_served(url, process):
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            return fetch(url)
        time.sleep(0.1)
    raise RuntimeError(f"nothing answered at {url}")


class Server:
    """`forecastlab`, or `streamlit run script`, in a folder of its own that also holds its rooms and its log."""

    def __init__(self, command=None, *, script=None, python=sys.executable, cwd=None, **environment):
        """A command of your own finds its port in PORT."""
        self._folder = tempfile.TemporaryDirectory()
        self.folder = Path(self._folder.name)
        self.port, self.cwd = free_port(), cwd or self.folder
        arguments = ["streamlit", "run", script] if script else ["forecastlab", "--no-browser", f"--port={self.port}"]
        self.command = command or [python, "-m", *arguments]
        self.environment = {
            **os.environ,
            **dict.fromkeys(["PORT", "STREAMLIT_SERVER_PORT"], str(self.port)),
            **({"STREAMLIT_SERVER_ADDRESS": "127.0.0.1", "STREAMLIT_SERVER_HEADLESS": "true"} if script else {}),
            "FORECASTLAB_ROOMS": str(self.folder / "rooms.sqlite"),
            "FORECASTLAB_DATA": str(Path(__file__).parents[3] / "shared" / "data" / "public"),
            **environment,
        }
        self.url = f"http://127.0.0.1:{self.port}/{environment.get('STREAMLIT_SERVER_BASE_URL_PATH', '')}".rstrip("/")

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command, cwd=self.cwd, env=self.environment, stdout=log, stderr=log)
        wait_until_served(f"{self.url}/_stcore/health", self.process)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def log(self):
        return (self.folder / "log").read_text()

    def __enter__(self):
        return self.start()

    def __exit__(self, *failure):
        self.kill()
        print(self.log() if "Traceback" in self.log() else "", end="")
        self._folder.cleanup()


@contextmanager
def chromium():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


class Tab:
    """One visitor, with their own cookies and storage. `page` is Playwright's; `received` is every server message."""

    def __init__(self, browser, viewport=LAPTOP, **context):
        self.received, self.runs = [], 0
        self.use(browser.new_context(viewport=viewport, **context).new_page())

    def use(self, page):
        self.page = page
        self.page.set_default_timeout(60_000)
        self.page.on("websocket", lambda connection: connection.on("framereceived", self._receive))

    def _receive(self, payload):
        self.received.append(payload)
        message = ForwardMsg.FromString(payload)
        if message.HasField("script_finished") and message.script_finished != message.FINISHED_EARLY_FOR_RERUN:
            self.runs += 1

    @contextmanager
    def rerun(self):
        """Wrap an action that reruns the page, and wait until the result is drawn."""
        before, deadline = self.runs, time.monotonic() + 90
        yield self.page
        while self.runs == before:
            assert time.monotonic() < deadline, "the page did not rerun"
            self.page.wait_for_timeout(10)
        for _ in range(2):  # it must still hold after a paint
            self.page.wait_for_function(DRAWN)
            self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert "Something went wrong" not in self.text()

    def open(self, url):
        with self.rerun() as page:
            page.goto(url)
        return self

    def click(self, name, role="button"):
        with self.rerun() as page:
            (page.get_by_role(role, name=name) if role else page.get_by_text(name)).first.click()

    def parameters(self):
        return dict(parse_qsl(self.page.evaluate("location.search").lstrip("?")))

    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def findings(self):
        return self.page.locator(".finding").all_inner_texts()

    def screenshot(self, path):
        """The whole page, which scrolls inside the window."""
        size = self.page.viewport_size
        height = self.page.get_by_test_id("stMain").evaluate("main => main.scrollHeight")
        self.page.set_viewport_size({"width": size["width"], "height": max(size["height"], height)})
        self.page.wait_for_timeout(500)
        self.page.screenshot(path=path)
        self.page.set_viewport_size(size)

    def forget(self, server):
        """Become a new visitor to this server, but for its scripts: compiling those is half the cost of a visit."""
        context = self.page.context
        for other in context.pages:
            if other is not self.page:
                other.close()
        self.page.mouse.move(0, 0)
        self.page.goto(f"{server.url}/_stcore/health")
        self.page.evaluate("localStorage.clear(), sessionStorage.clear()")
        context.clear_cookies()
        context.new_cdp_session(self.page).send("Page.resetNavigationHistory")
        self.received, self.runs = [], 0

    def close(self):
        self.page.context.close()
