"""The player, and the agreement of sentence, chart, slider, link and Python with the frame on screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import LAPTOP, PHONE

REELS = {
    "subjective_scores?": "truth",
    "subjective_scores?view=Easy+questions": "favourite",
    "calibration?": "forecasts",
    "aggregators?view=Move+one+member": "says",
    "tournament?": "played",
    "tournament?view=One+tournament": "asked",
}


def position(tab):
    return int(tab.page.locator(".player input").input_value())


def wait_for_position(tab, least, most=10**6):
    within = f"(at => at >= {least} && at <= {most})(document.querySelector('.player input').valueAsNumber)"
    tab.page.wait_for_function(within)


def on_screen(tab):
    """The sentence, the slider's words, and every mark and label of the chart."""
    marks = """chart => JSON.stringify([
      chart._fullData.map(trace => [[...trace.x ?? []], [...trace.y ?? []]]),
      chart.layout.annotations?.map(({ text, x, y }) => [text, x, y]),
    ])"""
    chart = tab.page.locator(".st-key-scene .js-plotly-plot")
    return tab.findings()[0], tab.page.locator(".player b").inner_text(), chart.evaluate(marks)


def assert_play_is_within_reach(tab):
    """In view on a laptop, and straight under the chart on a phone, with the other controls next."""

    def bottom(selector):
        box = tab.page.locator(selector).first.bounding_box()
        return box["y"] + box["height"]

    for selector in (".set-up", ".finding", ".stPlotlyChart", ".player", ".st-key-suggestions"):
        assert bottom(selector) <= LAPTOP["height"], selector
    tab.page.set_viewport_size(PHONE)
    tab.page.wait_for_function("(main => main.scrollWidth <= innerWidth)(document.querySelector('.stMain'))")
    assert 0 < bottom(".player") - bottom(".stPlotlyChart") < 80
    assert 0 < bottom(".stColumn:last-child [data-testid=stWidgetLabel]") - bottom(".stPlotlyChart") < 140


@pytest.mark.parametrize(("path", "key"), REELS.items())
def test_a_frame_runs_in_the_browser_and_is_what_its_link_opens(server, visit, path, key):
    tab = visit(f"{server.url}/{path}")
    at_rest = on_screen(tab)
    with tab.rerun() as page:  # reaching for the player fetches the frames
        page.get_by_role("button", name="Play", exact=True).focus()
    runs = tab.runs
    tab.page.keyboard.press("Enter")
    wait_for_position(tab, 0, 3)
    wait_for_position(tab, 4)
    tab.page.evaluate("window.setTimeout = () => {}")  # hold a frame still, without telling the server
    tab.page.wait_for_timeout(700)
    frame, shown = on_screen(tab), tab.page.locator(".player b").inner_text()
    assert tab.runs == runs
    assert frame != at_rest
    assert tab.parameters()[key] == shown.replace(",", "").rstrip("%")
    assert on_screen(tab.open(tab.page.evaluate("location.href"))) == frame
    assert_play_is_within_reach(tab)


def test_after_a_pause_everything_agrees_and_play_resumes(server, visit):
    tab = visit(f"{server.url}/subjective_scores")
    tab.click("Method, data and code", role=None)
    tab.page.get_by_role("button", name="Play", exact=True).click()
    wait_for_position(tab, 5, 20)
    expect(tab.page.locator(".st-key-numbers code")).to_be_hidden()
    tab.click("Pause")
    truth, paused_at = int(tab.parameters()["truth"]), position(tab)
    assert truth < 80
    assert f"when the truth is {truth}%" in tab.findings()[0]
    expect(tab.page.locator(".js-plotly-plot")).to_contain_text(f"Lowest: say {truth}%")
    expect(tab.page.locator(".st-key-numbers code")).to_be_visible()
    expect(tab.page.locator(".st-key-numbers code")).to_contain_text(f"expected_brier(0.9, {truth / 100})")

    tab.page.get_by_role("button", name="Play", exact=True).click()
    assert paused_at < position(tab) < paused_at + 10
    # Turning to anything else stops the player on its frame.
    tab.page.get_by_role("button", name="Share this view").click()
    expect(tab.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    link = tab.page.get_by_test_id("stPopoverBody").locator("code").first
    expect(link).to_contain_text(f"truth={tab.page.locator('.player b').inner_text().rstrip('%')}")


def test_the_slider_works_by_keyboard_and_follows_a_button(server, visit):
    tab = visit(f"{server.url}/subjective_scores?truth=83")
    assert "when the truth is 83%" in tab.findings()[0]
    for _ in range(3):
        tab.page.locator(".player input").press("ArrowLeft")
    expect(tab.page.locator(".player")).not_to_have_attribute("data-ahead", "")
    expect(tab.page.locator(".finding")).to_contain_text("when the truth is 78%")
    assert tab.parameters() == {"truth": "78"}
    tab.click("What if you play safe with 60%?")
    assert on_screen(tab)[:2] == (tab.findings()[0], "80%")
    assert tab.findings()[0].startswith("Saying 60% when the truth is 80% is underconfident")


def test_with_reduced_motion_a_tap_shows_a_few_stills(server, visit):
    tab = visit(f"{server.url}/tournament", viewport=PHONE, has_touch=True, reduced_motion="reduce")
    tab.page.get_by_role("button", name="Play", exact=True).tap()
    expect(tab.page.locator(".finding")).to_contain_text("The first winner ranks")
    wait_for_position(tab, 1)
    assert position(tab) >= 5


def test_leaving_the_page_while_it_plays_keeps_the_frame_for_back(server, visit):
    tab = visit(f"{server.url}/tournament?view=One+tournament")
    tab.page.get_by_role("button", name="Play", exact=True).click()
    wait_for_position(tab, 3, 50)
    tab.page.get_by_role("link", name="Calibration Plots").click()
    expect(tab.page.locator(".finding")).to_contain_text("When the simulated forecaster said")
    assert tab.parameters() == {}
    with tab.rerun() as page:
        page.evaluate("history.back()")
    assert tab.findings()[0].startswith(f"After {tab.parameters()['asked']} questions")
