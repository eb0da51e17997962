"""One visit in Firefox and one in WebKit. Playwright drives only its own builds of those, so this speaks WebDriver."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress

import pytest

from tests.browser.harness import free_port, require

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
WEBKIT = shutil.which("xvfb-run") and shutil.which("WebKitWebDriver")
FIREFOX_OFFLINE = {
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
}


def eventually(attempt):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := attempt():
                return result
        time.sleep(0.1)
    raise TimeoutError


@contextmanager
def running(command, **environment):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | environment, start_new_session=True, **quiet) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def firefox(folder):
    """Marionette takes WebDriver's commands over a socket, each after its length."""
    require(FIREFOX, "Firefox")
    port = free_port()
    preferences = FIREFOX_OFFLINE | {"marionette.port": port}
    (folder / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});' for k, v in preferences.items()))
    names = {"url": "Navigate", "execute/sync": "ExecuteScript", "actions": "PerformActions", "": "NewSession"}
    with (
        running([FIREFOX, "--headless", "--marionette", "--profile", folder], HOME=str(folder)),
        eventually(lambda: socket.create_connection(("127.0.0.1", port))) as connection,
        connection.makefile("rb") as answers,
    ):

        def read():
            return json.loads(answers.read(int(b"".join(iter(lambda: answers.read(1), b":")))))

        def send(command, **body):
            message = json.dumps([0, 1, f"WebDriver:{names[command]}", body]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            *_, error, result = read()
            assert not error
            return result.get("value")

        read()
        send("")
        yield send


@contextmanager
def webkit(folder):
    require(WEBKIT, "WebKitWebDriver and xvfb-run")
    port, direct = free_port(), urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def post(path, **body):
        with direct.open(f"http://127.0.0.1:{port}/{path}", json.dumps(body).encode(), timeout=120) as answer:
            return json.load(answer)["value"]

    # Its sandbox needs rights that a container lacks.
    settings = {"HOME": str(folder), "WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS": "1", "no_proxy": "127.0.0.1"}
    with running(["xvfb-run", "-a", "-s", "-screen 0 1366x900x24", WEBKIT, f"--port={port}"], **settings):
        session = eventually(lambda: post("session", capabilities={}))["sessionId"]
        post(f"session/{session}/window/rect", width=1300, height=860)
        yield lambda command, **body: post(f"session/{session}/{command}", **body)


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_play_drag_and_change_page(server, engine, tmp_path):
    def js(expression):
        return send(
            "execute/sync", script=f"const $ = (css) => document.querySelector(css); return {expression}", args=[]
        )

    def press(css, *moves):
        def at_rest():
            before = js(where := f"$('{css}')?.getBoundingClientRect().toJSON()")
            time.sleep(1)
            return before == js(where) and before

        box = eventually(at_rest)
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        start, *path = ({"type": "pointerMove", "x": x + move, "y": y, "duration": 20} for move in (0, *moves))
        path = path or [{"type": "pause", "duration": 1500}]  # a slow press, during which the frames arrive
        actions = [start, {"type": "pointerDown", "button": 0}, *path, {"type": "pointerUp", "button": 0}]
        send("actions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def says(words):
        return eventually(lambda: js(f"!$('[data-covered]') && $('.finding')?.innerText.includes('{words}')"))

    with engine(tmp_path) as send:
        send("url", url=f"{server.url}/subjective_scores")
        eventually(lambda: js("Math.abs($('.main-svg')?.clientHeight - $('.stPlotlyChart')?.clientHeight) < 2"))
        press(".knob[data-placed]", *[-20, -200] * 60)  # far more moves than WebKit allows changes of address
        forecast = js("$('.knob').getAttribute('aria-valuenow')")
        assert int(forecast) < 80
        says(f"Saying {forecast}%")
        assert js("location.search") == f"?forecast={forecast}"

        press(".slider button")
        eventually(lambda: js("$('.frame-words').innerText.includes('Day ') && !!$('.frame-picture .scatterlayer')"))
        js("[...document.querySelectorAll('a')].find((link) => link.pathname.endsWith('/tournament')).click()")
        says("You come")
