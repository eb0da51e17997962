"""Back, onward links, and a control that is held down."""

from playwright.sync_api import expect

from tests.browser.harness import PHONE, Server


def go(tab, direction):
    with tab.rerun() as page:
        page.evaluate(f"history.{direction}()")


def test_one_press_of_back_returns_to_what_was_on_screen(server, visit):
    tab = visit(f"{server.url}/aggregators")
    tab.click("Paste a crowd", role=None)
    with tab.rerun() as page:
        page.locator("textarea").fill("10, 20, 90")
        page.get_by_role("button", name="Apply").click()
    left = tab.findings(), tab.parameters()
    assert left[1] == {"crowd": "10, 20, 90"}

    tab.click("Tournament Paradox", "link")
    assert tab.parameters() == {"view": "One tournament"}
    tab.click("What if there were 1,000 questions?")
    tab.click("What if you know every true chance?")
    ahead = tab.findings()
    go(tab, "back")
    assert (tab.findings(), tab.parameters()) == left
    expect(tab.page.get_by_role("slider", name="Member 3")).to_have_attribute("aria-valuenow", "90")
    go(tab, "forward")
    assert tab.findings() == ahead
    expect(tab.page.get_by_role("spinbutton", name="Questions")).to_have_value("1000")


def test_back_from_a_page_that_adds_the_data_set_to_its_address(server, visit):
    tab = visit(f"{server.url}/your_forecasts?data=Simulated%3A+thirty+equals&view=Luck+or+skill")
    left = tab.findings(), tab.parameters()
    assert not tab.page.get_by_test_id("stAlert").count()
    tab.click("Calibration Plots", "link")
    assert tab.parameters() == {"data": left[1]["data"]}
    go(tab, "back")
    assert (tab.findings(), tab.parameters()) == left


def test_the_planner_hands_its_answer_to_who_wins_and_back_returns(server, visit):
    tab = visit(f"{server.url}/tournament?view=Planner&contestants=40&goal=50")
    plan = tab.findings()
    tab.click("See who wins with")
    questions = int(tab.parameters()["questions"])
    assert f"about {questions:,} questions" in plan[0]
    assert f"40 made-up people play {questions:,} questions" in tab.text()
    expect(tab.page.get_by_role("tab", selected=True)).to_have_text("Who wins?")
    go(tab, "back")
    assert tab.findings() == plan
    expect(tab.page.get_by_role("tab", selected=True)).to_have_text("Planner")


def test_onward_links_open_their_view_on_the_same_data(server, visit):
    tab = visit(f"{server.url}/your_forecasts?view=Luck+or+skill")
    for label, view in {
        "Try every way to combine them": "On a data set",
        "See who scored as they": "Score map",
    }.items():
        tab.click(label, "link")
        assert tab.parameters()["view"] == view
        expect(tab.page.get_by_role("combobox", name="Data set")).to_be_visible()
        go(tab, "back")
        expect(tab.page.get_by_role("tab", selected=True)).to_have_text("Luck or skill")


def test_a_double_click_on_next_moves_one_view(server, visit):
    tab = visit(f"{server.url}/tournament?view=Why")
    with tab.rerun() as page:
        page.get_by_role("button", name="Next:").dblclick(delay=200)
    assert tab.parameters() == {"view": "Second season"}


def test_a_held_key_after_a_change_of_tab_leaves_slider_link_and_numbers_agreeing(server, visit):
    tab = visit(f"{server.url}/subjective_scores?view=Many+forecasts")
    tab.click("Good score?", "tab")
    tab.click("Faults", "tab")
    tab.click("More settings", role=None)
    for _ in range(6):
        tab.page.get_by_role("slider", name="Noise").press("ArrowRight", delay=70)
    # 1.4 × (ln 4 ± 0.3), as chances
    expect(tab.page.locator(".note").first).to_contain_text("calls a true 80% chance anything from 82% to 91%")
    expect(tab.page.get_by_test_id("stSliderThumbValue").first).to_have_text("0.30")
    assert tab.parameters()["noise"] == "0.3"


def test_a_pages_own_link_leaves_its_tour_where_a_host_frames_the_app_under_another_path(visit):
    """As Community Cloud does, which tells the frame to spell its links without that path."""
    with Server(STREAMLIT_SERVER_BASE_URL_PATH="~/+", STREAMLIT_CLIENT_ALLOWED_ORIGINS="http://127.0.0.1:*") as server:
        tab = visit(f"{server.url}/tournament?step=1")
        tab.page.evaluate(
            "postMessage({stCommVersion: 1, type: 'SET_PAGE_LINK_BASE_URL', pageLinkBaseUrl: location.origin})"
        )
        link = tab.page.get_by_role("link", name="Tournament Paradox")
        expect(link).to_have_attribute("href", f"http://127.0.0.1:{server.port}/tournament")
        link.click()
        expect(tab.page.get_by_role("tab", selected=True)).to_have_text("Enter")
        assert tab.page.url.startswith(f"{server.url}/tournament")
        assert "step" not in tab.parameters()


def test_a_picture_on_home_is_a_link(server, visit):
    tab = visit(server.url, viewport=PHONE, has_touch=True)
    picture = tab.page.locator(".stPlotlyChart").first.bounding_box()
    with tab.rerun() as page:
        page.touchscreen.tap(picture["x"] + picture["width"] / 2, picture["y"] + 40)
    expect(page.get_by_role("heading", name="Subjective Score Explorer")).to_be_visible()
