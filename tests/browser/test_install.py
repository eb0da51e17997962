"""Each way of installing and starting, in an environment that holds nothing but what the project asks for."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from forecastlab.scenes.pages import PAGES
from forecastlab.server.internals import CHART_SCRIPT
from tests.browser import rooms
from tests.browser.harness import PHONE, Server, fetch

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def environment(installed, tmp_path_factory):
    """The folder of its programs. The tests share its dependencies, and each installs the project afresh."""
    folder = tmp_path_factory.mktemp("environment")
    uv("venv", "--python", sys.executable, folder)
    return folder / ("Scripts" if os.name == "nt" else "bin")


@pytest.fixture
def install(environment, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PATH", f"{environment}{os.pathsep}{os.environ['PATH']}")

    def run(*arguments, cwd=None):
        uv("pip", "install", "--python", environment.parent, "--reinstall-package=forecastlab", *arguments, cwd=cwd)

    return run


@pytest.fixture
def clone(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
    return tmp_path / "clone"


def uv(*arguments, cwd=None):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], cwd=cwd, check=True)


def assert_every_page_works(visit, server):
    tab = visit(f"{server.url}/tournament")  # a deep link first, as a shared one is
    colour = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())["theme"]["light"]["backgroundColor"]
    background = tab.page.get_by_test_id("stApp").evaluate("app => getComputedStyle(app).backgroundColor")
    assert background == f"rgb{tuple(bytes.fromhex(colour[1:]))}"
    assert "Among your rivals, the winner ranks" in tab.text()
    (start,) = {raw for raw in tab.received if ForwardMsg.FromString(raw).HasField("new_session")}
    assert not ForwardMsg.FromString(start).new_session.config.gather_usage_stats
    tab.click("Save this view", None)
    for kind, holds in (("SVG", "Chart: forecastlab"), ("web page", "play(")):
        with tab.page.expect_download() as download:
            tab.page.get_by_role("button", name=kind).click()
        assert holds in download.value.path().read_text("utf-8")
    assert fetch(f"{server.url}/tournament.jpg").headers["Content-Type"] == "image/jpeg"
    for name, page in PAGES.items():
        with tab.rerun():
            tab.page.get_by_test_id("stTopNavLink").filter(has_text=page.title).click()
        expect(tab.page.get_by_role("heading", level=1)).to_have_text("forecastlab" if name == "home" else page.title)
        assert name in ("workshop", "your_forecasts") or tab.page.locator(".js-plotly-plot").count()
    assert fetch(f"{server.url}/{CHART_SCRIPT}", **{"Accept-Encoding": "gzip"}).headers["Content-Encoding"] == "gzip"
    listening = [each for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
    return tab


def test_a_clean_clone_starts_as_on_community_cloud(environment, install, clone, visit):
    install("-r", "requirements.txt", cwd=clone)
    (clone / ".streamlit" / "secrets.toml").write_text("FORECASTLAB_MEMORY = 690")
    forced = {"STREAMLIT_SERVER_RUN_ON_SAVE": "true", "STREAMLIT_CLIENT_SHOW_ERROR_DETAILS": "false"}
    with Server(script="app.py", python=environment / "python", cwd=clone, **forced) as server:
        tab = assert_every_page_works(visit, server)
        assert (
            "15MB"
            in tab.open(f"{server.url}/your_forecasts").page.get_by_test_id("stFileUploader").first.text_content()
        )
        link = rooms.open_room(tab, server.url, 5)
        rooms.join(visit(server.url, viewport=PHONE), link, "A phone")


def test_a_git_url_installs_a_command_that_runs_from_any_folder(environment, install, clone, visit, tmp_path):
    install(f"forecastlab @ git+{clone.as_uri()}")
    shutil.move(clone, tmp_path / "gone")
    with Server(python=environment / "python") as server:
        assert_every_page_works(visit, server)


@pytest.mark.skipif(os.name == "nt", reason="the image is Linux")
def test_the_dockerfiles_steps_build_a_wheel_that_serves_and_reports_its_health(install, visit, tmp_path):
    steps = re.findall(r"^([A-Z]+) (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    last, source, volume = dict(steps), tmp_path / "source", tmp_path / "volume"
    source.mkdir()
    for *copied, into in (words.split() for step, words in steps if step == "COPY"):
        subprocess.run(["cp", "-R", *copied, source / into], cwd=ROOT, check=True)
    uv("build", "--wheel", "--out-dir", tmp_path, source)
    shutil.rmtree(source)
    install(*tmp_path.glob("*.whl"))
    assert last["USER"] not in ("0", "root")

    settings = dict(each.replace(last["VOLUME"], str(volume)).split("=") for each in shlex.split(last["ENV"]))
    assert settings.pop("PORT") == last["EXPOSE"]
    check = json.loads(last["HEALTHCHECK"].partition("CMD")[2])
    with Server(json.loads(last["CMD"]), **settings | {"HOST": "127.0.0.1"}) as server:
        rooms.open_room(assert_every_page_works(visit, server), server.url, 5)
        assert subprocess.run(check, env=server.environment).returncode == 0
        server.process.terminate()  # as a container is stopped
        server.process.wait(10)
        assert subprocess.run(check, env=server.environment, capture_output=True).returncode == 1
    assert (volume / "rooms.sqlite").exists()
    (volume / "forecasts.csv").write_text("question,A,B,outcome\nRain?,90,60,yes\nSnow?,20,30,no")
    subprocess.run(["forecastlab", "score", "forecasts.csv", "--html=report.html"], cwd=volume, check=True)
    assert "0.025" in (volume / "report.html").read_text("utf-8")
