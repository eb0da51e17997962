import html
import re

import pytest
from playwright.sync_api import expect

from forecastlab.scenes.subjective.many_forecasts import BOLDNESS
from tests.browser.harness import Server

CHANGES = {
    "": None,
    "subjective_scores": "Faults",
    "calibration": "Calibrated or good?",
    "aggregators": "Which method wins?",
    "tournament": "Who wins?",
    "your_forecasts": "Luck or skill",
    "workshop": "Live room",
}


def shared(tab):
    tab.click("Share this view")
    link, frame = tab.page.get_by_test_id("stPopoverBody").locator("code").all_inner_texts()
    with tab.rerun() as page:
        page.keyboard.press("Escape")
    return link, frame


def seen(tab):
    charts = tab.page.locator(".js-plotly-plot").evaluate_all(
        "charts => charts.map(chart => JSON.stringify(chart.data))"
    )
    return tab.text(), tab.page.get_by_role("tab", selected=True).all_inner_texts(), charts


@pytest.mark.parametrize(("path", "view"), CHANGES.items())
def test_a_link_shows_the_same_view_as_the_first_visit_to_a_fresh_server(server, visit, path, view):
    tab = visit(f"{server.url}/{path}")
    before = seen(tab)
    if view:
        tab.click(view, role="tab")
    for slider in tab.page.get_by_test_id("stSlider").get_by_role("slider").all()[:2]:
        if slider.is_visible() and path != "workshop":
            with tab.rerun():
                slider.press("ArrowRight")
    link, _ = shared(tab)
    assert (seen(tab) != before) == bool(view)
    with Server() as fresh:
        other = visit(link.replace(server.url, fresh.url))
        expect(other.page.get_by_role("link", name="Tournament Paradox").first).to_be_visible()
        assert seen(other) == seen(tab)


def test_a_control_that_two_tabs_share_stays_in_the_link(server, visit):
    tab = visit(f"{server.url}/subjective_scores?view=Many+forecasts&confidence=1.6")
    tab.click("Score map", role="tab")
    confidence = tab.page.get_by_role("slider", name="Confidence")
    for key, query in (("End", max(BOLDNESS)), ("Home", min(BOLDNESS))):
        confidence.press(key)
        expect(tab.page).to_have_url(re.compile(f"confidence={query:g}(&|$)"))
    tab.click("From a data set", "radio")
    tab.page.get_by_role("combobox", name="Whose forecasts?").click()
    tab.click("Timid", role="option")
    assert visit(shared(tab)[0]).findings() == tab.findings()
    assert tab.findings()[0].startswith("Timid")


def test_an_embedded_view_draws_inside_another_page(server, visit):
    tab = visit(f"{server.url}/subjective_scores?forecast=60")
    _, frame = shared(tab)
    assert html.unescape(re.search('src="(.*?)"', frame)[1]).endswith("?forecast=60&embed=true")
    tab.page.goto(f"{server.url}/_stcore/health")
    tab.page.set_content(frame)
    expect(tab.page.frame_locator("iframe").locator(".finding")).to_contain_text("60% when the truth is 80%")


def test_a_view_of_an_upload_says_that_the_data_stays_and_offers_the_report(server, visit):
    tab = visit(f"{server.url}/calibration?forecasters=From+a+data+set")
    rows = b"name,question,probability,outcome\nsecret-a,q1,0.7,1\nsecret-b,q1,0.4,1\nsecret-a,q2,0.2,0\n"
    tab.page.locator("input[type=file]").first.set_input_files(
        {"name": "f.csv", "mimeType": "text/csv", "buffer": rows}
    )
    expect(tab.page.locator(".finding")).to_contain_text("secret-a")
    tab.click("Share this view")
    popover = tab.page.get_by_test_id("stPopoverBody")
    expect(popover).to_contain_text("does not travel")
    assert "secret" not in popover.inner_text() + tab.page.url
    with tab.page.expect_download() as download:
        popover.get_by_role("button", name="Download the report").click()
    assert "secret-b" in download.value.path().read_text(encoding="utf-8")
