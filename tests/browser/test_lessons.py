import pytest
from playwright.sync_api import expect

from forecastlab.ui.lessons import LESSONS
from forecastlab.ui.navigation import PAGES
from tests.browser.harness import PHONE


@pytest.mark.parametrize("name", LESSONS)
def test_walk_a_lesson(server, visit, name):
    lesson = LESSONS[name]
    tab = visit(f"{server.url}/workshop", viewport=PHONE)
    tab.click(f"Start: {lesson.title}")
    for number in range(1, len(lesson.steps) + 1):
        assert f"Step {number} of" in tab.text()
        with tab.rerun() as page:
            page.get_by_role("slider").press("ArrowRight")
        guess = tab.page.get_by_test_id("stSliderThumbValue").inner_text()
        tab.click("Reveal")
        expect(tab.page.locator(".st-key-forward button")).to_be_focused()
        assert f"You guessed {guess}." in tab.text()
        expect(tab.page.locator(".js-plotly-plot")).to_contain_text("Your guess")
        if number < len(lesson.steps):
            tab.click("Next step")

    assert visit(tab.page.url).findings() == tab.findings()
    with tab.page.expect_popup() as opened:
        tab.page.get_by_role("link", name="Explore this in the full page").click()
    expect(opened.value.get_by_role("heading", name=PAGES[name].title)).to_be_visible()
    expect(opened.value.locator(".js-plotly-plot").first).to_be_visible()
