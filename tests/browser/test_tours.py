import pytest
from playwright.sync_api import expect

from forecastlab.scenes.pages import PAGES
from forecastlab.scenes.tours import TOURS
from tests.browser.harness import PHONE

PROJECTOR = {"width": 1280, "height": 720}


def test_walk_a_tour_on_a_phone(server, visit):
    name, tour = "aggregators", TOURS["aggregators"]
    tab = visit(f"{server.url}/{name}", viewport=PHONE)
    tab.click("Take the tour")
    for number in range(1, len(tour.steps) + 1):
        assert f"Step {number} of" in tab.text()
        with tab.rerun() as page:
            page.get_by_role("slider").press("ArrowRight")
        guess = tab.page.get_by_test_id("stSliderThumbValue").inner_text()
        tab.click("Reveal")
        expect(tab.page.locator(".st-key-onward button")).to_be_focused()
        assert f"You guessed {guess}." in tab.text()
        expect(tab.page.locator(".js-plotly-plot")).to_contain_text("Your guess")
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


@pytest.mark.parametrize("name", TOURS)
def test_every_step_fits_a_projector(server, visit, name):
    tab = visit(f"{server.url}/{name}?step=1", viewport=PROJECTOR)
    for _ in TOURS[name].steps:
        with tab.rerun() as page:
            page.get_by_role("button", name="Reveal").dblclick()  # the second click must not move on
        box = tab.page.locator(".st-key-tour").bounding_box()
        assert "The answer" in tab.text()
        assert box["y"] + box["height"] <= PROJECTOR["height"]
        with tab.rerun() as page:
            page.locator(".st-key-onward button").press("Enter")
    expect(tab.page.get_by_role("button", name="Take the tour")).to_be_visible()
