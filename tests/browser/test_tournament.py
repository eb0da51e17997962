from playwright.sync_api import expect


def test_a_preset_moves_the_controls_and_the_link(server, visit):
    tab = visit(f"{server.url}/tournament?view=Who+wins%3F")
    before = tab.findings()
    tab.page.get_by_text("The paper's figures").click()
    tab.click("Nobody is close", role=None)
    assert tab.findings() != before
    assert "best_error=10" in tab.page.url


def test_the_planner_shows_progress_then_its_answer(server, visit):
    tab = visit(f"{server.url}/tournament?view=Why&contestants=1000&best_error=10&error_range=1")
    with tab.rerun() as page:
        page.get_by_role("tab", name="Planner").click()
        expect(page.get_by_test_id("stProgress")).to_be_visible()
    assert "Even 3,000 questions are too few" in tab.findings()[0]
    with tab.rerun() as page:
        page.reload()
    expect(tab.page.get_by_test_id("stProgress")).to_have_count(0)
    assert "Even 3,000 questions are too few" in tab.findings()[0]
