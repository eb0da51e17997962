"""The command, as installed outside the checkout."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import psutil
import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser.harness import Server

ROOT = Path(__file__).parents[2]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--quiet"]


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), *OFFLINE], check=True)


def from_a_wheel(folder):
    pip("wheel", ROOT, "--wheel-dir", folder)
    return next(folder.glob("*.whl"))


def from_git(_):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    return f"git+{ROOT.as_uri()}"


def assert_is_the_themed_app(tab):
    colour = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())["theme"]["light"]["backgroundColor"]
    background = tab.page.get_by_test_id("stApp").evaluate("app => getComputedStyle(app).backgroundColor")
    assert background == f"rgb{tuple(bytes.fromhex(colour[1:]))}"
    assert "The typical winner ranks" in tab.text()
    assert tab.page.get_by_role("link", name="Subjective Score Explorer").count()
    (start,) = {raw for raw in tab.received if ForwardMsg.FromString(raw).HasField("new_session")}
    assert not ForwardMsg.FromString(start).new_session.config.gather_usage_stats


@pytest.mark.parametrize("source", [from_a_wheel, from_git])
def test_an_installed_copy_serves_a_deep_link_from_any_folder_on_loopback(browser, visit, tmp_path, source):
    site = tmp_path / "site"
    pip("install", source(tmp_path), "--target", site)
    where = [sys.executable, "-c", "from forecastlab.dashboard_folder import DASHBOARD; print(DASHBOARD)"]
    found = subprocess.check_output(where, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True)
    assert Path(found.strip()).is_relative_to(site)

    with Server([sys.executable, site / "bin" / "forecastlab"], PYTHONPATH=str(site)) as server:
        assert_is_the_themed_app(visit(f"{server.url}/tournament"))
        listening = [each for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"]
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


def test_streamlit_run_serves_the_same_app(browser, visit):
    with Server(script=ROOT / "app.py") as server:
        assert_is_the_themed_app(visit(f"{server.url}/tournament"))
