"""What is in view, and what axe makes of it."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.harness import LAPTOP, PHONE
from tests.browser.test_player import REELS

OURS = [".st-key-page_header", ".set-up", ".finding", ".note", ".words", ".player", ".takeaway", ".st-key-start"]
OUR_COLOURS = ["button[kind^=primary]", "[role=tab]", "[data-testid=stPageLink-NavLink]", "[data-testid=stButtonGroup]"]


def bottom(tab, selector):
    box = tab.page.locator(selector).first.bounding_box()
    return box["y"] + box["height"]


@pytest.mark.parametrize("path", REELS)
def test_play_is_in_view_on_a_laptop_and_beside_the_chart_on_a_phone(server, visit, path):
    tab = visit(f"{server.url}/{path}")
    for selector in (".set-up", ".finding", ".stPlotlyChart", ".player", ".st-key-suggestions"):
        assert bottom(tab, selector) <= LAPTOP["height"], selector
    tab.page.set_viewport_size(PHONE)
    tab.page.wait_for_timeout(300)
    chart = bottom(tab, ".stPlotlyChart")
    assert 0 < bottom(tab, ".player") - chart < 80
    assert 0 < bottom(tab, "[data-testid=stColumn]:last-child [data-testid=stWidgetLabel]") - chart < 140
    assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_our_markup_and_colours(server, visit, scheme):
    tab = visit(server.url, color_scheme=scheme)
    for path in (None, "subjective_scores?view=Easy+questions&favourite=95", "tournament?step=1&revealed=yes"):
        if path:
            tab.open(f"{server.url}/{path}")
        present = [[each] for each in OURS + OUR_COLOURS if tab.page.locator(each).count()]
        found = Axe().run(tab.page, context={"include": present}, options={}).response
        assert any(rule["id"] == "color-contrast" for rule in found["passes"])
        serious = [rule for rule in found["violations"] if rule["impact"] in ("serious", "critical")]
        assert [(rule["id"], node["html"], node["failureSummary"]) for rule in serious for node in rule["nodes"]] == []
