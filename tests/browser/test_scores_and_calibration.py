import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.harness import PHONE, SMALL_PHONE


def dot(tab, row):
    return tab.page.locator(".scatterlayer .trace").first.locator(".point").nth(row)


def questions(tab):
    return tab.page.locator(".note", has_text=", said ")


def test_a_tap_lists_the_questions_of_the_dot_under_the_finger(server, visit):
    tab = visit(f"{server.url}/calibration?who_simulated_a_mixed_club=Bold", viewport=PHONE, has_touch=True)
    for row in (2, 6, 0):
        with tab.rerun():
            dot(tab, row).tap(force=True)
        assert f"(bin {row + 1})" in tab.page.get_by_role("combobox", name="Questions behind a dot").input_value()
        expect(questions(tab)).to_contain_text(re.compile(rf"said {row or ''}\d%"))
        ring, tapped = (each.bounding_box() for each in (tab.page.locator(".scatterlayer .point").last, dot(tab, row)))
        assert ring["x"] + ring["width"] / 2 == pytest.approx(tapped["x"] + tapped["width"] / 2, abs=1)


def test_one_click_shows_real_forecasters(server, visit, real_data):
    tab = visit(f"{server.url}/calibration")
    made_up = tab.findings()
    tab.click("Show real forecasters")
    assert tab.findings()[0].startswith("When 538-NBA said")
    with tab.rerun() as page:
        page.evaluate("history.back()")
    assert tab.findings() == made_up
    tab.click("Aggregator Playground", "link")
    tab.click("Show real forecasters")
    assert "replicate?" in tab.page.get_by_role("combobox", name="Question").input_value()
    assert "The answer was" in tab.text()


def test_the_forecaster_follows_a_change_of_tab_into_the_link(server, visit):
    tab = visit(f"{server.url}/calibration?who_simulated_a_mixed_club=Timid")
    tab.click("Calibrated or good?", role="tab")
    assert tab.findings()[0].startswith("Timid has")
    assert visit(tab.page.url).findings() == tab.findings()
    tab.page.get_by_role("combobox", name="Whose forecasts?").click()
    tab.click("Bold", role="option")
    tab.click("The curve", role="tab")
    assert "Bold is overconfident" in tab.findings()[0]
    with tab.rerun():
        dot(tab, 2).click(force=True)
    assert "Bold: " in tab.page.get_by_role("combobox", name="Questions behind a dot").input_value()
    expect(questions(visit(tab.page.url))).to_have_text(questions(tab).text_content())


def test_six_forecasters_leave_the_curve_its_size(server, visit):
    sizes = []
    for names in (["Bold"], ["Bold", "Timid", "Optimist", "Pessimist", "Careful", "Erratic"]):
        link = "&".join(f"who_simulated_a_mixed_club={name}" for name in names)
        tab = visit(f"{server.url}/calibration?{link}", viewport=SMALL_PHONE)
        sizes.append(tab.page.locator(".nsewdrag").bounding_box()["height"])
    assert sizes[0] == sizes[1] > 270


def test_an_upload_draws_a_forecasters_curve_and_a_point_lists_its_questions(server, visit, real_data):
    path = real_data / "tidy" / "replicats_round2.csv"
    rows = pd.read_csv(path)
    tab = visit(f"{server.url}/calibration")
    tab.click("From a data set", "radio")
    tab.page.locator("input[type=file]").first.set_input_files(path)
    expect(tab.page.get_by_text("Tested on 25 questions")).to_be_visible()
    name = tab.findings()[0].split()[1]
    bins = rows[rows["forecaster"] == name].groupby((rows["probability"] * 10 + 1e-9).astype(int).clip(upper=9))
    expect(tab.page.locator(".scatterlayer .point")).to_have_count(bins.ngroups + 1)  # and the ring
    drawn = tab.page.locator(".js-plotly-plot").evaluate("chart => [...chart._fullData[0].y]")
    assert drawn == bins["outcome"].mean().tolist()

    with tab.rerun():
        dot(tab, 2).click(force=True)
    for question in list(bins)[2][1]["question"]:
        expect(questions(tab)).to_contain_text(question)
