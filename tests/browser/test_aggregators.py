from itertools import pairwise

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.harness import LAPTOP, SMALL_PHONE
from tests.browser.test_player import wait_until_settled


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


def test_a_pasted_crowd_outlasts_other_tabs(server, visit):
    tab = visit(f"{server.url}/aggregators", viewport=SMALL_PHONE)
    tab.click("Paste a crowd", role=None)
    with tab.rerun() as page:
        page.locator("textarea").fill("50%\n50.2, 50.4")
        page.locator("textarea").blur()
    tab.click("On a data set", "tab")
    tab.click("One crowd", "tab")
    assert "Read 3 forecasts as percentages" in tab.text()


@pytest.mark.parametrize("crowd", ["16.4", "49.5", "55.5", "100"])
def test_no_label_runs_off_a_narrow_phone_or_over_another(server, visit, crowd):
    tab = visit(f"{server.url}/aggregators?method=All+eight&crowd={crowd}", viewport={"width": 360, "height": 750})
    chart = tab.page.locator(".stPlotlyChart").bounding_box()
    boxes = [label.bounding_box() for label in tab.page.locator(".textpoint").all()]
    assert len(boxes) == 8
    assert all(chart["x"] <= box["x"] <= chart["x"] + chart["width"] - box["width"] for box in boxes)
    assert all(upper["y"] + upper["height"] <= lower["y"] for upper, lower in pairwise(boxes))


def member(tab, number):
    return tab.page.get_by_role("slider", name=f"Member {number}", exact=True)


def assert_crowd(tab, text, mean):
    """In the sentence, the link, the knobs and the Python."""
    percents = [int(each) for each in text.split(",")]
    expect(tab.page.locator(".opening").first).to_contain_text(f"says {mean} by the mean")
    wait_until_settled(tab)
    assert tab.parameters() == {"crowd": text}
    expect(tab.page.locator(".knob[data-placed]")).to_have_count(len(percents))  # they come just after the words
    for number, percent in enumerate(percents, 1):
        expect(member(tab, number)).to_have_attribute("aria-valuenow", str(percent))
    expect(tab.page.locator(".st-key-numbers code")).to_contain_text(str([each / 100 for each in percents]))


def with_its_python(server, visit, **how):
    tab = visit(f"{server.url}/aggregators?crowd=20,+50,+80", **how)
    tab.click("Method, data and code", role=None)
    tab.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    return tab


@pytest.mark.parametrize("by_touch", [True, False], ids=["touch", "mouse"])
def test_a_tap_adds_a_member_and_another_removes_one(server, visit, by_touch):
    tab = with_its_python(server, visit, viewport=SMALL_PHONE if by_touch else LAPTOP, has_touch=by_touch)
    tap = tab.page.touchscreen.tap if by_touch else tab.page.mouse.click
    low, middle, high = (member(tab, number).bounding_box() for number in (1, 2, 3))
    tap(low["x"] + 22 - (middle["x"] - low["x"]) / 3, high["y"] + 22)
    assert_crowd(tab, "20, 50, 80, 10", "40%")
    tap(high["x"] + 22, high["y"] + 22)
    assert_crowd(tab, "20, 50, 10", "26.7%")


def test_keys_move_remove_and_add_members(server, visit):
    tab = with_its_python(server, visit)
    member(tab, 3).press("End")
    assert_crowd(tab, "20, 50, 100", "56.7%")
    member(tab, 2).press("PageDown")
    assert_crowd(tab, "20, 40, 100", "53.3%")
    member(tab, 1).press("Delete")
    assert_crowd(tab, "40, 100", "70%")
    expect(member(tab, 1)).to_be_focused()
    tab.page.get_by_role("button", name="Add a member").press("Enter")
    assert_crowd(tab, "40, 100, 50", "63.3%")


def test_a_second_member_dragged_straight_after_the_first_keeps_both_moves(server, visit):
    tab = with_its_python(server, visit)
    for number, edge in ((1, 0), (3, LAPTOP["width"] - 1)):
        box = member(tab, number).bounding_box()
        tab.page.mouse.move(box["x"] + 22, box["y"] + 22)
        tab.page.mouse.down()
        tab.page.mouse.move(edge, box["y"] + 22, steps=3)
        tab.page.mouse.up()
    assert_crowd(tab, "0, 50, 100", "50%")
