"""What a browser, or a chat's preview, gets before any script runs."""

import gzip
import html
import io
import os
import re
import socket
import sys
from contextlib import ExitStack

import brotli
import pytest
from PIL import Image

from forecastlab.server.internals import CHART_SCRIPT, SCRIPTS_AND_STYLES
from tests.browser.harness import Server, Tab, fetch, with_open_files


def preview(url):
    page = fetch(url).body.decode()
    assert page.count("<title>") == 1
    return re.findall(r'<meta property="og:(?:title|description|image)" content="([^"]*)">', page)


def test_a_pasted_link_has_its_views_words_and_a_picture(server):
    title, _, address = preview(f"{server.url}/subjective_scores?forecast=60&x=%22%3Cb%3E")
    assert title.startswith("Saying 60% when the truth is 80%")
    picture = fetch(html.unescape(address))
    assert picture.headers["Content-Type"] == "image/jpeg"
    assert Image.open(io.BytesIO(picture.body)).size == (1200, 630)
    assert picture.body != fetch(f"{server.url}/subjective_scores.jpg").body
    assert preview(f"{server.url}/workshop?room=ABCD2345")[0] == "Join a room"
    assert b"ABCD2345" not in fetch(f"{server.url}/workshop?room=ABCD2345").body
    behind_a_proxy = fetch(server.url, Host="lab.example", **{"X-Forwarded-Proto": "https"}).body
    assert b'content="https://lab.example/home.jpg?"' in behind_a_proxy
    assert fetch(f"{server.url}/calibration", "HEAD").headers["Cache-Control"] == "no-cache"


@pytest.mark.parametrize(
    ("offered", "encoding", "unpack"),
    [
        ("gzip, deflate, br, zstd", "br", brotli.decompress),
        ("gzip, deflate", "gzip", gzip.decompress),
        ("br;q=0, gzip", "gzip", gzip.decompress),
        ("gzip;q=1.0, identity; q=0.5", "gzip", gzip.decompress),
        ("BR; q=0.000, GZIP ;Q=0.05", "gzip", gzip.decompress),
        ("identity", None, bytes),
    ],
)
def test_a_script_arrives_whole_in_an_encoding_that_was_offered(server, offered, encoding, unpack):
    answer = fetch(f"{server.url}/{CHART_SCRIPT}", **{"Accept-Encoding": offered})
    assert answer.headers["Content-Encoding"] == encoding
    assert "immutable" in answer.headers["Cache-Control"]
    assert unpack(answer.body) == SCRIPTS_AND_STYLES[CHART_SCRIPT].read_bytes()


def test_the_player_is_fetched_once_and_not_sent_with_each_rerun(server, visit):
    tab = visit(f"{server.url}/aggregators")
    tab.page.locator(".knob[data-placed]").first.wait_for()
    assert not any(b"class Player" in message for message in tab.received)
    assert sum(map(len, tab.received)) < 35_000


def test_a_first_visit_moves_under_2_7_megabytes_and_a_second_next_to_nothing(server, browser):
    tab = Tab(browser, extra_http_headers={"Accept-Encoding": "gzip, deflate"})
    moved = "performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"
    assert 2e6 < tab.open(server.url).page.evaluate(moved) + sum(map(len, tab.received)) < 2.7e6
    assert tab.open(server.url).page.evaluate(moved) < 20_000
    tab.close()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such limit")
def test_a_class_connects_although_the_server_started_with_256_open_files():
    command = with_open_files(256, ["sh", "-c", 'exec "$0" -m forecastlab --no-browser --port $PORT', sys.executable])
    with Server(command) as server, ExitStack() as held:
        phones = [held.enter_context(socket.create_connection(("127.0.0.1", server.port), 10)) for _ in range(350)]
        for phone in phones:
            phone.sendall(b"GET /favicon.png HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert {phone.recv(12) for phone in phones} == {b"HTTP/1.1 200"}
