"""Handles and Play, and the agreement of sentence, chart, link and Python with the frame on screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import LAPTOP, SMALL_PHONE, Server
from tests.pages.harness import story_views

KNOBS = ["subjective_scores", "tournament", "tournament?view=Planner", "tournament?step=1", "calibration?step=1"]
KNOBS += ["aggregators", "aggregators?view=Which+method+wins%3F", "aggregators?step=4"]
KNOBS += ["calibration", "calibration?view=Calibrated+or+good%3F"]
PLAYED = ["calibration", "subjective_scores", "tournament", "tournament?view=Who+wins%3F"]
ON_SCREEN = """() => {
  const scene = document.querySelector('.st-key-scene');
  const visible = (each) => each.checkVisibility({ visibilityProperty: true });
  const seen = (selector) => [...scene.querySelectorAll(selector)].find(visible);
  const chart = seen('.js-plotly-plot');
  return [seen('.opening').textContent, JSON.stringify([
    chart._fullData.map(trace => [[...trace.x ?? []], [...trace.y ?? []]]),
    chart.layout.annotations?.map(({ text, x, y }) => [text, x, y]),
  ])];
}"""


def on_screen(tab):
    """The words, and every mark and label of the chart."""
    return tab.page.evaluate(ON_SCREEN)


def wait_until_settled(tab):
    expect(tab.page.locator(".player[data-ahead], [data-covered]")).to_have_count(0)


def position(tab):
    return int(tab.page.locator(".slider:has(button) input").input_value())


def wait_for_position(tab, least, most=10**6):
    at = "document.querySelector('.slider:has(button) input').valueAsNumber"
    tab.page.wait_for_function(f"{at} >= {least} && {at} <= {most}")


class Hand:
    """Holds the first knob by finger or mouse."""

    def __init__(self, tab, by):
        self.page, self.by, self.touch = tab.page, by, tab.page.context.new_cdp_session(tab.page)
        self.knob = tab.page.locator(".knob[data-placed]").first
        self.knob.element_handle().wait_for_element_state("stable")
        box = self.knob.bounding_box()
        assert round(min(box["width"], box["height"])) >= 44
        self.at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self.axis = "y" if self.knob.get_attribute("data-upright") is not None else "x"
        middle = tab.page.locator(".st-key-scene .stPlotlyChart").bounding_box()
        self.inward = (
            1 if self.at[self.axis] < middle[self.axis] + middle["width" if self.axis == "x" else "height"] / 2 else -1
        )

    def press(self):
        if self.by == "touch":
            self.touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [self.at]})
        else:
            self.page.mouse.move(**self.at)
            self.page.mouse.down()

    def move(self, pixels):
        self.at[self.axis] += self.inward * pixels
        if self.by == "touch":
            self.touch.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [self.at]})
        else:
            self.page.mouse.move(**self.at)

    def release(self):
        if self.by == "touch":
            self.touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            self.page.mouse.up()


@pytest.mark.parametrize("by", ["touch", "mouse", "keys"])
@pytest.mark.parametrize("path", KNOBS)
def test_a_knob_moves_the_picture_without_the_server_and_all_then_agrees(server, visit, path, by):
    phone = {"viewport": SMALL_PHONE, "has_touch": True} if by == "touch" else {}
    tab = visit(f"{server.url}/{path}", **phone)
    if "step" not in path:
        tab.click("Method, data and code", role=None)
        tab.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    code, at_rest, hand = tab.page.locator(".st-key-numbers code").all_inner_texts(), on_screen(tab), Hand(tab, by)
    with tab.rerun():  # reaching for it fetches the frames
        hand.knob.focus() if by == "keys" else hand.press()
    runs = tab.runs
    if by == "keys":
        tab.page.evaluate(
            "window.later = setTimeout; window.setTimeout = (act, wait) => later(act, wait == 250 ? 2000 : wait)"
        )
    for _ in range(3):
        tab.page.keyboard.press("ArrowUp") if by == "keys" else hand.move(25)
    expect(tab.page.locator("[data-covered]")).to_have_count(1)
    tab.page.wait_for_timeout(150)
    frame = on_screen(tab)
    assert frame[1] != at_rest[1]
    assert frame[0] != at_rest[0] or "step" in path
    assert tab.runs == runs

    with tab.rerun():
        by == "keys" or hand.release()
    wait_until_settled(tab)
    assert on_screen(tab) == frame
    moved_code = tab.page.locator(".st-key-numbers code").all_inner_texts()
    assert moved_code != code or "step" in path
    tab.open(tab.page.evaluate("location.href"))
    assert on_screen(tab) == frame
    if "step" not in path:
        tab.click("Method, data and code", role=None)
        expect(tab.page.locator(".st-key-numbers code")).to_have_text(moved_code, use_inner_text=True)


def test_a_knob_works_on_release_before_its_frames_have_come(server, visit):
    tab = visit(f"{server.url}/subjective_scores")
    tab.page.evaluate(
        "() => { DecompressionStream = class { readable = new ReadableStream(); writable = new WritableStream() } }"
    )
    hand = Hand(tab, "mouse")
    hand.press()
    hand.move(150)
    said = hand.knob.get_attribute("aria-valuetext")
    hand.release()
    assert said != "90%"
    expect(tab.page.locator(".finding")).to_contain_text(f"Saying {said}")


def test_a_move_made_while_the_connection_is_down_is_kept(installed, visit):
    with Server() as server:
        tab = visit(f"{server.url}/subjective_scores")
        hand = Hand(tab, "mouse")
        with tab.rerun():
            hand.press()
        hand.move(50)
        expect(tab.page.locator("[data-covered]")).to_have_count(1)
        server.kill()
        hand.move(150)
        hand.release()
        frame = on_screen(tab)
        with tab.rerun():
            server.start()
        wait_until_settled(tab)
        assert on_screen(tab) == frame
        assert f"Saying {tab.parameters()['forecast']}%" in frame[0]


def test_play_again_is_another_tournament_from_its_start(server, visit):
    tab = visit(f"{server.url}/tournament")
    first = tab.findings()
    tab.page.get_by_role("button", name="Play again").click()
    wait_for_position(tab, 1, 30)
    expect(tab.page.get_by_role("button", name="Play again")).to_be_visible()
    wait_until_settled(tab)
    assert tab.parameters() == {"view": "One tournament", "seed": "1"}
    assert tab.findings() != first


def test_a_finger_that_starts_on_a_knob_can_still_scroll_the_page(server, visit):
    tab = visit(f"{server.url}/subjective_scores", viewport=SMALL_PHONE, has_touch=True)
    hand = Hand(tab, "touch")
    hand.axis, hand.inward = "y", -1
    hand.press()
    for _ in range(6):
        hand.move(30)
    hand.release()
    tab.page.wait_for_function("document.querySelector('.stMain').scrollTop > 50")
    assert tab.parameters() == {}


@pytest.mark.parametrize("path", PLAYED)
def test_a_played_frame_runs_in_the_browser_and_is_what_its_link_opens(server, visit, path):
    tab = visit(f"{server.url}/{path}")
    at_rest = on_screen(tab)
    tab.page.locator(".slider button").click()
    wait_for_position(tab, 1, 6)
    runs = tab.runs
    wait_for_position(tab, 7, 15)
    assert tab.runs == runs
    tab.click("Pause")
    wait_until_settled(tab)
    frame = on_screen(tab)
    assert frame != at_rest
    assert on_screen(tab.open(tab.page.evaluate("location.href"))) == frame


def test_turning_to_anything_else_stops_the_player_on_its_frame(server, visit):
    tab = visit(f"{server.url}/tournament?view=Who+wins%3F")
    tab.click("Method, data and code", role=None)
    tab.page.locator(".slider button").click()
    wait_for_position(tab, 2, 12)
    expect(tab.page.locator(".st-key-numbers code")).to_be_hidden()
    tab.page.get_by_role("button", name="Share this view").click()
    expect(tab.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    link = tab.page.get_by_test_id("stPopoverBody").locator("code").first
    expect(link).to_contain_text(f"played={tab.page.locator('.slider:has(button) b').inner_text()}")


def test_a_knob_follows_a_link_the_keys_and_a_button(server, visit):
    tab = visit(f"{server.url}/subjective_scores?truth=83")
    knob = tab.page.get_by_role("slider", name="The true chance of rain")
    for _ in range(2):
        knob.press("ArrowLeft")
    wait_until_settled(tab)
    assert tab.parameters() == {"truth": "81"}
    tab.click("What if you say exactly the truth?")
    expect(knob).to_have_attribute("aria-valuetext", "80%")


def test_with_reduced_motion_a_tap_shows_a_few_stills(server, visit):
    tab = visit(
        f"{server.url}/tournament?view=Who+wins%3F", viewport=SMALL_PHONE, has_touch=True, reduced_motion="reduce"
    )
    tab.page.get_by_role("button", name="Play", exact=True).tap()
    expect(tab.page.locator(".frame-words")).to_contain_text("The first winner ranks")
    wait_for_position(tab, 1)
    assert position(tab) >= 5


def test_leaving_the_page_while_it_plays_keeps_the_frame_for_back(server, visit):
    tab = visit(f"{server.url}/tournament?view=One+tournament&asked=2")
    tab.page.get_by_role("button", name="Play", exact=True).click()
    wait_for_position(tab, 3, 30)
    tab.page.get_by_role("link", name="Calibration Plots").click()
    expect(tab.page.get_by_role("heading", name="Calibration Plots")).to_be_visible()
    assert tab.parameters() == {}
    with tab.rerun() as page:
        page.evaluate("history.back()")
    assert tab.findings()[0].startswith(f"After {tab.parameters()['asked']} questions")


@pytest.mark.parametrize("viewport", [SMALL_PHONE, LAPTOP], ids=["phone", "laptop"])
@pytest.mark.parametrize("name", ["subjective_scores", "calibration", "aggregators", "tournament"])
def test_each_view_shows_its_finding_chart_and_handles_without_scrolling(server, visit, name, viewport):
    tab = visit(f"{server.url}/{name}", viewport=viewport)
    for title in (title for page, title in story_views() if page == name):
        tab.open(f"{server.url}/{name}?view={title}")
        assert_fits(tab, title)


def assert_fits(tab, what):
    height = tab.page.viewport_size["height"]
    for each in tab.page.locator(".st-key-scene").locator(".finding, .stPlotlyChart, .knob, .slider").all():
        box = each.bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= height, what
    assert tab.page.locator(".st-key-scene .nsewdrag").first.bounding_box()["height"] >= 170, what
    assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= innerWidth"), what
