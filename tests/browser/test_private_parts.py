"""A library needs its own private parts, so these tests take one away by giving it another name in our source."""

import asyncio
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

from forecastlab.server import internals
from forecastlab.ui.room.news import RENEW_SECONDS
from tests.benchmarks.visitors import Visitor
from tests.browser.harness import PHONE, Server
from tests.browser.rooms import answer, join, open_room, shows, start_reveal
from tests.browser.test_data_control import SECRET, upload
from tests.browser.test_player import on_screen, wait_until_settled

ON_THE_RUNTIME = "unclaimed_upload_bytes close_abandoned_visits download_bytes drop_old_downloads fragment_waker"
LOST_WITHOUT = {
    "static": "_shell _chart_script",
    "index": "_shell",
    "PlotlyChart": "_chart_script",
    "get_instance": ON_THE_RUNTIME,
    "get_script_run_ctx": "release_upload went_back_or_forward fragment_waker",
    "get_stats": "unclaimed_upload_bytes download_bytes",
    "set_option": "limit_uploads",
    "MultiPartParser": "keep_uploads_in_memory",
    "spool_max_size": "keep_uploads_in_memory",
    "uploaded_file_mgr": "release_upload unclaimed_upload_bytes close_abandoned_visits",
    "remove_file": "release_upload",
    "_session_mgr": "close_abandoned_visits fragment_waker",
    "list_sessions": "close_abandoned_visits",
    "file_storage": "close_abandoned_visits",
    "MediaFileMetadata": "keep_downloads_until_fetched",
    "media_file_mgr": "download_bytes drop_old_downloads",
    "_storage": "download_bytes",
    "remove_orphaned_files": "drop_old_downloads",
    "is_history_navigation": "went_back_or_forward",
    "ClientState": "fragment_waker",
    "ThreadState": "fragment_waker",
    "get_active_session_info": "fragment_waker",
    "_event_loop": "fragment_waker",
    "request_rerun": "fragment_waker",
    "_client_state": "fragment_waker",
    "is_auto_rerun": "fragment_waker",
    "_scriptrunner": "fragment_waker",
}
TRY_EACH = """
import inspect, json, pathlib
import streamlit as st

@st.fragment
def lost_with(file):
    module = {"__name__": file.stem, "__file__": %r}
    exec(file.read_text(encoding="utf-8"), module)
    for function in list(module.values()):
        if hasattr(function, "__wrapped__"):
            kinds = [each.annotation for each in inspect.signature(function).parameters.values()]
            function(*({int: 1, str: "absent"}[kind] for kind in kinds))
    return sorted(module["_lost"])

st.text(json.dumps({file.stem: lost_with(file) for file in pathlib.Path(__file__).parent.glob("*.txt")}))
"""
SERVE_WITHOUT = """
import os, pathlib, sys
from forecastlab import cli
from forecastlab.server import internals

exec(pathlib.Path(sys.argv[1]).read_text(encoding="utf-8"), vars(internals))
cli.main(["--no-browser", "--port", os.environ["PORT"]])
"""
SERVE_WITHOUT_IN_SCRIPTS = """
import os, sys
from forecastlab import cli
from forecastlab.ui import assets

read, part = assets.asset, sys.argv[1]
assets.asset = lambda *path: read(*path).replace(part, part + "_renamed")
cli.main(["--no-browser", "--port", os.environ["PORT"]])
"""


def without(*parts):
    source = Path(internals.__file__).read_text(encoding="utf-8")
    for part in parts:
        source = re.sub(rf"\b{part}\b", f"{part}_renamed", source)
    return source


def test_each_missing_part_costs_only_the_niceties_that_need_it(tmp_path):
    async def lost(server):
        visitor = Visitor(server, "")
        await visitor.open()
        await visitor.close()
        return json.loads(visitor.drawn("text")[0].body)

    for part in LOST_WITHOUT:
        (tmp_path / f"{part}.txt").write_text(without(part), encoding="utf-8")
    (tmp_path / "nothing.txt").write_text(without(), encoding="utf-8")
    (script := tmp_path / "try_each.py").write_text(TRY_EACH % internals.__file__)
    with Server(script=script) as server, ThreadPoolExecutor(1) as apart:  # Playwright may hold this thread's loop
        found = apart.submit(asyncio.run, lost(server)).result()
    assert found == {"nothing": []} | {part: sorted(names.split()) for part, names in LOST_WITHOUT.items()}


def test_with_all_of_them_missing_charts_uploads_downloads_and_rooms_still_work(visit, tmp_path):
    (source := tmp_path / "internals.txt").write_text(without(*LOST_WITHOUT), encoding="utf-8")
    with Server([sys.executable, "-c", SERVE_WITHOUT, source]) as server:
        laptop = visit(f"{server.url}/your_forecasts")
        upload(laptop, SECRET)
        shows(laptop, "18 forecasts by 3 forecasters")
        laptop.click("Luck or skill", role="tab")
        expect(laptop.page.locator(".js-plotly-plot").first).to_be_visible()
        with laptop.page.expect_download() as download:
            laptop.page.get_by_role("button", name="report").first.click()
        assert b"Secretive" in download.value.path().read_bytes()

        link, phone = open_room(laptop, server.url, 3), visit(f"{server.url}/workshop", PHONE)
        join(phone, link, "Red")
        answer(phone, {1: 70})
        start_reveal(laptop)
        expect(phone.page.locator(".finding")).to_be_visible(timeout=1000 * RENEW_SECONDS / 2)
        assert server.log().count("goes on without fragment_waker") == 1
        assert "Traceback" not in server.log()


@pytest.mark.parametrize("part", ["window.Plotly", ".nsewdrag"])
def test_without_a_part_of_plotly_a_handle_still_works_on_release(visit, part):
    with Server([sys.executable, "-c", SERVE_WITHOUT_IN_SCRIPTS, part]) as server:
        tab = visit(f"{server.url}/tournament?view=Who+wins%3F")
        at_rest, slider = on_screen(tab), tab.page.locator(".slider:has(button) input")
        with tab.rerun():
            slider.focus()
        with tab.rerun():
            slider.press("Home")
        wait_until_settled(tab)
        moved = on_screen(tab)
        assert moved != at_rest
        assert moved == on_screen(tab.open(f"{server.url}/tournament?view=Who+wins%3F&played=1"))
