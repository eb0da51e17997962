"""What axe makes of our markup and colours."""

import pytest
from axe_playwright_python.sync_playwright import Axe

OURS = [".st-key-page_header", ".set-up", ".finding", ".note", ".words", ".player", ".takeaway", ".st-key-start"]
OUR_COLOURS = [
    "summary",
    "[data-testid=stMultiSelect]",
    "button[kind^=primary]",
    "[role=tab]",
    "[data-testid=stPageLink-NavLink]",
    "[data-testid=stButtonGroup]",
]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_our_markup_and_colours(server, visit, scheme):
    tab = visit(server.url, color_scheme=scheme)
    for path in (
        None,
        "subjective_scores?rain_days=5",
        "aggregators",
        "tournament",
        "calibration?step=1",
        "tournament?step=1&revealed=yes",
        "calibration?forecasters=From+a+data+set",
    ):
        if path:
            tab.open(f"{server.url}/{path}")
        present = [[each] for each in OURS + OUR_COLOURS if tab.page.locator(each).count()]
        found = Axe().run(tab.page, context={"include": present}, options={}).response
        assert any(rule["id"] == "color-contrast" for rule in found["passes"])
        serious = [rule for rule in found["violations"] if rule["impact"] in ("serious", "critical")]
        assert [(rule["id"], node["html"], node["failureSummary"]) for rule in serious for node in rule["nodes"]] == []
