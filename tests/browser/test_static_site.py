"""The exported site, with the network off: every page has the numbers that its scene has in Python."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from forecastlab.export.site import _file, export_site
from forecastlab.export.worksheets import LESSONS
from forecastlab.scenes.dataset import DATA, example
from forecastlab.scenes.given import Given
from forecastlab.scenes.stories import STORIES, views_of
from forecastlab.scenes.tours import TOURS
from tests.browser.harness import LAPTOP, SMALL_PHONE

LIVE = "https://lab.example/app"
VIEWS = {_file(page, view.title): view for page in STORIES for view in views_of(page)}


@pytest.fixture(scope="module")
def site(installed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a host") / "sub path"
    assert export_site(folder, LIVE, "https://pages.example/lab") < 30e6
    return folder


@pytest.fixture(scope="module")
def page(browser):
    page, errors = browser.new_context(viewport=LAPTOP, offline=True).new_page(), []
    page.on("pageerror", errors.append)
    page.on("requestfailed", lambda request: request.url.startswith("file:") or errors.append(request.url))
    yield page
    page.context.close()
    assert not errors


def wait_for_frames(page):
    expect(page.locator("#credit")).not_to_be_empty()
    expect(page.locator("#chart .cartesianlayer")).to_be_attached()


def drag(page, handle):
    """A quarter of the chart toward its middle, or to the other half of a slider."""
    box, scene = handle.bounding_box(), page.locator("#chart").bounding_box()
    at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] * 0.6}
    axis, size = ("y", "height") if handle.get_attribute("data-upright") is not None else ("x", "width")
    page.mouse.move(**at)
    at[axis] += scene[size] / 4 * (1 if at[axis] < scene[axis] + scene[size] / 2 else -1)
    if last := handle.get_attribute("max"):
        at["x"] = box["x"] + box["width"] * (0.7 if int(handle.input_value()) < int(last) / 2 else 0.3)
    before = page.url
    page.mouse.down()
    page.mouse.move(**at, steps=3)
    page.mouse.up()
    expect(page).not_to_have_url(before)
    expect(page.locator(".player[data-ahead], [data-covered]")).to_have_count(0)


def assert_shows_its_link(page, view):
    """The link to the live lab names the settings on screen, so Python can say what the screen must hold."""
    given = Given(parse_qs(urlsplit(page.locator(f"aside a[href^='{LIVE}']").get_attribute("href")).query))
    with_data = view.data is True or (view.data and given[view.data] == "data")
    scene = view.scene(Given(given.link, example(given[DATA]) if with_data else None))
    expect(page.locator("#words .finding")).to_have_text("".join(scene.finding))
    if scene.figure and not isinstance((values := list(scene.figure["data"][0]["y"]) or [0])[0], str):
        drawn = page.evaluate("byId('chart').data[0].y") or [0]
        assert [each for each in drawn if each is not None] == pytest.approx(
            [v for v in values if v is not None and v == v]
        )
    return scene


@pytest.mark.parametrize("file", VIEWS)
def test_a_view_has_its_numbers_before_and_after_a_drag_and_each_thing_to_try(site, page, file):
    page.goto((site / file).as_uri())
    wait_for_frames(page)
    first = assert_shows_its_link(page, VIEWS[file])
    handles = page.locator(".knob[data-placed], .slider input")
    expect(handles).to_have_count(len(first.handles))
    findings = {first.finding}
    for handle in handles.all()[:2]:
        drag(page, handle)
        findings.add(assert_shows_its_link(page, VIEWS[file]).finding)
    assert (len(findings) > 1) == bool(first.handles)
    for button in page.locator("[data-start]:not([data-start='0'])").all():
        button.click()
        expect(button).to_have_attribute("aria-pressed", "true")
        page.wait_for_function("!byId('chart')._promises?.length")
        assert_shows_its_link(page, VIEWS[file])


@pytest.mark.parametrize("name", TOURS)
def test_a_tour_leads_from_home_through_each_guess_and_answer(site, page, name):
    page.goto((site / "index.html").as_uri())
    page.get_by_role("link", name=f"Tour: {TOURS[name].title}").click()
    for step in (work_out() for work_out in TOURS[name].steps):
        expect(page.locator("#words .headline")).to_have_text(step.question)
        expect(page.locator("main")).not_to_contain_text(step.moral)
        drag(page, knob := page.locator(".knob[data-placed]"))
        guess = float(knob.get_attribute("aria-valuenow")) * step.scale.unit
        page.get_by_role("button", name="Reveal").click()
        expect(page.locator("#words .finding")).to_have_text("".join(step.reveal(guess)))
        expect(page.locator("main")).to_contain_text(step.moral)
        page.get_by_role("link", name=re.compile("Next step|Finish")).click()
    assert page.url.partition("#")[0].endswith(_file(name, views_of(name)[0].title))


def test_play_runs_to_the_end_and_play_again_is_another_draw(site, page):
    page.emulate_media(reduced_motion="reduce")
    page.goto((site / _file("subjective_scores", "One forecast")).as_uri())
    ends = []
    for label in ("Play", "Play again"):
        page.get_by_role("button", name=label, exact=True).click()
        expect(page.get_by_role("button", name="Pause")).to_be_visible()
        expect(page.get_by_role("button", name="Play again")).to_be_visible()
        expect(page.locator(".player[data-ahead]")).to_have_count(0)
        ends.append(assert_shows_its_link(page, views_of("subjective_scores")[0]).finding)
    assert ends[0] != ends[1]


def test_every_link_leads_to_a_file_or_to_the_live_lab(site):
    pages = {path.name: path.read_text("utf-8") for path in site.glob("*.html")}
    links = {link for text in pages.values() for link in re.findall(r' (?:href|src|data-frames)="([^"$]+)"', text)}
    assert {link for link in links if not link.startswith(LIVE)} == {path.name for path in site.glob("*.[hj]*")}
    assert {f"{LIVE}/your_forecasts", f"{LIVE}/workshop"} <= links
    assert 'content="https://pages.example/lab/tournament.jpg"' in pages["index.html"]


def test_under_a_hosts_path_a_copied_link_and_an_embed_keep_the_frame(site, browser):
    host = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.parent))
    Thread(target=host.serve_forever, daemon=True).start()
    page = browser.new_context(viewport=SMALL_PHONE, permissions=["clipboard-read"]).new_page()
    page.goto(f"http://127.0.0.1:{host.server_port}/{site.name}/")
    expect(page.locator(".chart .cartesianlayer")).to_have_count(4)
    assert not Axe().run(page).response["violations"]
    expect(page.get_by_role("link", name="Subjective Score Explorer →")).to_have_count(1)
    page.locator(".chart").first.click()
    drag(page, page.locator(".knob[data-placed]").first)
    assert not Axe().run(page).response["violations"]
    assert page.evaluate("document.documentElement.scrollWidth") <= SMALL_PHONE["width"]
    words = page.locator("#words").text_content()
    page.get_by_role("button", name="Copy the embed").click()
    embed = page.evaluate("navigator.clipboard.readText()")
    page.reload()
    expect(page.locator("#words")).to_have_text(words)
    page.goto(f"http://127.0.0.1:{host.server_port}/")
    page.set_content(embed.replace("100%", "320"))
    frame = page.frame_locator("iframe")
    expect(frame.locator("#words")).to_have_text(words)
    expect(frame.get_by_role("button")).to_have_text(["Play"])
    expect(frame.get_by_role("link")).to_be_in_viewport(ratio=1)
    page.context.close()
    host.shutdown()
    host.server_close()


@pytest.mark.parametrize("name", LESSONS)
def test_a_worksheet_is_one_page_on_either_paper_and_only_the_key_has_the_answers(site, page, name):
    steps = [work_out() for work_out in TOURS[name].steps] if name in TOURS else []
    for kind in ("worksheet", "key"):
        page.goto((site / _file(kind, name)).as_uri())
        expect(page.locator(".chart .cartesianlayer")).to_have_count(len(steps))
        text = page.locator("main").inner_text()
        assert ("Source:" in text) == (kind == "key") or steps
        for step in steps:
            assert step.question in text
            assert (step.reveal().headline in text) == (step.moral in text) == (kind == "key")
        sheet = page.locator(".paper").bounding_box()
        assert sheet["width"] <= (210 - 24) * 96 / 25.4
        for chart in (each.bounding_box() for each in page.locator(".chart").all()):
            assert chart["x"] + chart["width"] <= sheet["x"] + sheet["width"] + 1
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
