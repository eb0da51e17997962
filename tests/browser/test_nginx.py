"""deploy/nginx.conf for real: two processes under /lab, sharing one room store."""

import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from forecastlab.scenes.pages import PAGES
from forecastlab.server.internals import CHART_SCRIPT
from tests.browser import rooms
from tests.browser.harness import PHONE, Server, fetch, free_port, require, wait_until_served, with_open_files
from tests.browser.test_sharing import shared

NGINX = shutil.which("nginx")
ROOT = Path(__file__).parents[2]
# What matters of Debian's own files: few connections, few open files, and a default site that is not ours.
STOCK = """daemon off; pid pid; worker_processes 1;
events {{
    worker_connections 768;
}}
http {{
    gzip on; {scratch}
    log_format routes '$upstream_addr'; access_log routes.log routes;
    include site.conf;
    server {{ listen 127.0.0.1:{port} default_server; return 404; }}
}}
"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """The address of the site, and its log of which process served each request."""
    require(NGINX, "nginx on PATH")
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    shared_store = {"STREAMLIT_SERVER_BASE_URL_PATH": "lab", "FORECASTLAB_ROOMS": str(folder / "rooms.sqlite")}
    with ExitStack() as running:
        first, second = (running.enter_context(Server(**shared_store)) for _ in range(2))
        ours = {"listen 80": f"listen 127.0.0.1:{port}", "forecastlab.example": "127.0.0.1"}
        ours |= {":8501": f":{first.port}", ":8502": f":{second.port}"}
        site = re.sub("|".join(ours), lambda found: ours[found[0]], (ROOT / "deploy" / "nginx.conf").read_text())
        (folder / "site.conf").write_text(site)
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (folder / "nginx.conf").write_text(STOCK.format(scratch=scratch, port=port))
        (edit,) = re.findall(r"(sed -i .*) /etc/nginx/nginx.conf", (ROOT / "docs" / "hosting.md").read_text("utf-8"))
        subprocess.run([*shlex.split(edit), folder / "nginx.conf"], check=True)
        command = with_open_files(1024, [NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        nginx = running.enter_context(subprocess.Popen(command))
        running.callback(nginx.terminate)
        wait_until_served(f"http://127.0.0.1:{port}/lab/_stcore/health", nginx)
        yield f"http://127.0.0.1:{port}/lab", folder / "routes.log"


def test_the_health_check_and_the_spread_of_new_browsers(site):
    url, log = site
    for browser in range(30):
        assert fetch(f"{url}/_stcore/health", Cookie=f"forecastlab_route={browser}").body == b"ok"
    assert len(set(log.read_text().split()[-25:])) == 2


def test_one_worker_holds_a_full_room(site):
    address = site[0].replace("http", "ws", 1) + "/_stcore/stream"
    with ExitStack() as room:
        phones = [room.enter_context(connect(address, subprotocols=["streamlit"], proxy=None)) for _ in range(520)]
        assert all(phone.ping().wait(30) for phone in phones)


def test_scripts_arrive_compressed_and_links_have_their_preview(site):
    assert fetch(f"{site[0]}/{CHART_SCRIPT}", **{"Accept-Encoding": "gzip"}).headers["Content-Encoding"] == "gzip"
    assert b"<title>Tournament Paradox" in fetch(f"{site[0]}/tournament").body


def test_every_page_by_its_deep_link(site, visit):
    tab = visit(site[0])
    assert tab.page.locator(".js-plotly-plot").count() == 4
    for name, page in list(PAGES.items())[1:]:
        expect(tab.open(f"{site[0]}/{name}").page.get_by_role("heading", level=1)).to_have_text(page.title)


def test_uploads_and_downloads_reach_the_visitors_own_process(site, visit):
    # Over a megabyte, which is nginx's default limit.
    rows = "".join(f"person {row % 9},question {row // 9},0.{row % 9 + 1},{row // 9 % 2}\n" for row in range(45_000))
    file = {"name": "f.csv", "mimeType": "text/csv", "buffer": f"name,question,probability,outcome\n{rows}".encode()}
    for _ in range(3):
        tab = visit(f"{site[0]}/your_forecasts")
        tab.page.locator("input[type=file]").first.set_input_files(file)
        rooms.shows(tab, "45,000 forecasts by 9 forecasters")
        expect(tab.page.locator(".finding").first).to_contain_text("person 4")
        with tab.rerun(), tab.page.expect_download() as download:
            tab.page.get_by_role("tab", name="People").click()
            tab.page.get_by_role("button", name="Leaderboard as CSV").click()
        assert "person 8" in download.value.path().read_text(encoding="utf-8-sig")


def test_a_share_link_keeps_the_sub_path(site, visit):
    crowd = "+".join(["12.5%25,"] * 900)
    tab = visit(f"{site[0]}/aggregators?crowd={crowd}")
    link, _ = shared(tab)
    assert link.startswith(f"{site[0]}/aggregators?crowd=")
    assert visit(link).findings()[0].startswith("The crowd says 12.5% by the mean, 12.5% by the median and 3.3%")


def test_a_room_spans_both_processes(site, visit):
    url, log = site
    facilitator = visit(url)
    link = rooms.open_room(facilitator, url, 5)
    assert link.startswith(f"{url}/workshop?room=")
    served_by = {}
    for route in range(30):  # cookies that nginx sends to different processes
        facilitator.page.request.get(f"{url}/_stcore/health", headers={"Cookie": f"forecastlab_route={route}"})
        facilitator.page.wait_for_timeout(20)
        served_by[log.read_text().split()[-1]] = route
    assert len(served_by) == 2
    for number, route in enumerate(served_by.values(), 1):
        cookie = {"name": "forecastlab_route", "value": str(route), "domain": "127.0.0.1", "path": "/lab"}
        phone = visit(url, viewport=PHONE, storage_state={"cookies": [cookie]})
        rooms.join(phone, link, f"Phone {number}")
        rooms.answer(phone, dict.fromkeys(range(1, 6), 30 * number))
    rooms.start_reveal(facilitator)
    rooms.shows(facilitator, "Phone 1")
    rooms.shows(facilitator, "Phone 2")
