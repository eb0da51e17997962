from itertools import pairwise

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.harness import PHONE


def upload(tab, path):
    tab.page.locator("input[type=file]").first.set_input_files(path)


def test_an_upload_scores_the_aggregators(server, visit, real_data):
    tab = visit(f"{server.url}/aggregators?view=On+a+data+set")
    upload(tab, real_data / "tidy" / "replicats_round2.csv")
    expect(tab.page.locator(".finding")).to_contain_text("against 0.152 for the plain mean")
    for method, brier in (("Mean", "0.1516"), ("Neyman", "0.1189")):
        row = tab.page.get_by_role("row").filter(has=tab.page.get_by_text(method, exact=True))
        expect(row).to_contain_text(brier)

    tab.click("One crowd", "tab")
    tab.click("Score the methods on your data set")
    assert "against 0.152 for the plain mean" in tab.findings()[0]


def test_the_download_holds_open_questions(server, visit, tmp_path):
    file = tmp_path / "forecasts.csv"
    file.write_text("forecaster,question,probability,outcome\na,rain,0.6,1\nb,rain,0.8,1\na,=snow,0.1,\nb,=snow,0.5,\n")
    tab = visit(f"{server.url}/aggregators?view=On+a+data+set")
    upload(tab, file)
    expect(tab.page.get_by_text("with 1 still open")).to_be_visible()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Download the aggregates").click()
    means = pd.read_csv(download.value.path(), index_col="question")["mean"]
    assert means.to_dict() == pytest.approx({"rain": 0.7, "'=snow": 0.3})


def test_a_typed_crowd_is_legible_on_a_phone_and_outlasts_other_tabs(server, visit):
    tab = visit(f"{server.url}/aggregators", viewport=PHONE)
    with tab.rerun() as page:
        page.locator("textarea").fill("50%\n50.2, 50.4")
        page.locator("textarea").blur()
    tab.click("On a data set", "tab")
    tab.click("One crowd", "tab")
    assert "Read 3 forecasts as percentages" in tab.text()

    boxes = [label.bounding_box() for label in tab.page.locator(".textpoint").all()]
    assert len(boxes) == 8
    assert all(0 <= box["x"] <= PHONE["width"] - box["width"] for box in boxes)
    assert all(upper["y"] + upper["height"] <= lower["y"] for upper, lower in pairwise(boxes))
