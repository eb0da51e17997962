import pytest
from playwright.sync_api import expect

from forecastlab.scenes.pages import PAGES
from forecastlab.scenes.tours import TOURS
from tests.browser.harness import SMALL_PHONE
from tests.browser.test_player import assert_fits, wait_until_settled

PROJECTOR = {"width": 1280, "height": 720}


def test_walk_a_tour_on_a_phone(server, visit):
    name, tour = "aggregators", TOURS["aggregators"]
    tab = visit(f"{server.url}/{name}", viewport=SMALL_PHONE)
    tab.click("Take the tour")
    for number in range(1, len(tour.steps) + 1):
        assert f"Step {number} of" in tab.text()
        assert_fits(tab, number)
        tab.page.get_by_role("slider").press("ArrowRight")
        guess = tab.page.get_by_role("slider").get_attribute("aria-valuetext")
        wait_until_settled(tab)
        tab.click("Reveal")
        expect(tab.page.locator(".st-key-onward button")).to_be_focused()
        assert f"You guessed {guess}." in tab.text()
        expect(tab.page.locator(".stPlotlyChart")).to_contain_text(f"Your guess: {guess}")
        if number < len(tour.steps):
            revealed = tab.findings()
            tab.click("Next step")

    with tab.rerun() as page:
        page.evaluate("history.back()")
    assert tab.findings() == revealed
    assert visit(tab.page.url).findings() == revealed
    with tab.page.expect_popup() as opened:
        tab.page.get_by_role("link", name="Explore this in the full page").click()
    expect(opened.value.get_by_role("heading", name=PAGES[name].title)).to_be_visible()
    expect(opened.value.locator(".js-plotly-plot").first).to_be_visible()


@pytest.mark.parametrize("viewport", [PROJECTOR, SMALL_PHONE], ids=["projector", "phone"])
@pytest.mark.parametrize("name", TOURS)
def test_every_step_fits_the_screen_before_and_after_its_reveal(server, visit, name, viewport):
    tab = visit(f"{server.url}/{name}?step=1", viewport=viewport)
    for number in range(len(TOURS[name].steps)):
        for revealed in (False, True):
            assert_fits(tab, number)
            box = tab.page.locator(".st-key-onward button").bounding_box()
            assert box["y"] + box["height"] <= viewport["height"]
            assert ("The answer" in tab.text()) == revealed
            with tab.rerun() as page:  # a second click must not move on
                onward = page.locator(".st-key-onward button")
                onward.press("Enter") if revealed else onward.dblclick()
    expect(tab.page.get_by_role("button", name="Take the tour")).to_be_visible()
