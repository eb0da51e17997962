import pandas as pd
import pytest
from playwright.sync_api import expect

import forecastlab as fl
from tests.browser.harness import DRAWN
from tests.fields import AWKWARD_NAMES, awkward, simulated


def upload(tab, table, file):
    table.forecasts.to_csv(file, index=False)
    tab.page.locator("input[type=file]").first.set_input_files(file)
    expect(tab.page.locator(".answers")).to_contain_text(fl.four_answers(table)["Who did best?"].headline)
    tab.page.wait_for_function(DRAWN)


def download(tab, button, file):
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=button).first.click()
    started.value.save_as(file)
    return file


def test_an_upload_gives_a_leaderboard_and_a_report_that_draws_offline(browser, server, visit, tmp_path):
    table, tab = awkward(), visit(f"{server.url}/your_forecasts")
    upload(tab, table, tmp_path / "club.csv")

    saved = pd.read_csv(download(tab, "Leaderboard as CSV", tmp_path / "board.csv"), keep_default_na=False)
    assert saved["forecaster"].tolist() == ["NA", "'007", "<b>x</b>", "**x**", "'=1+1", "</script><i>"]
    assert saved["brier"].tolist() == pytest.approx(fl.leaderboard(table)["brier"].tolist())

    report = download(tab, "Download the report", tmp_path / "report.html").as_uri()
    with browser.new_context(offline=True) as context:
        page, requests, errors = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(report)
        expect(page.locator("figure:has(.trace)")).to_have_count(3)
        expect(page.locator("figure").nth(2).locator(".ytick")).to_have_text(AWKWARD_NAMES)
        assert (requests, errors) == ([report], [])


def test_a_large_upload_can_be_reported_before_its_slow_parts_were_shown(server, visit, tmp_path):
    tab = visit(f"{server.url}/your_forecasts")
    upload(tab, simulated(3000, 50), tmp_path / "large.csv")
    report = download(tab, "Download the report", tmp_path / "report.html").read_text(encoding="utf-8")
    assert "With luck set aside, the best guess is" in report


def test_an_entrant_finds_their_own_result_in_a_large_report(browser, tmp_path):
    table = simulated(3000, 10, names=[f"Zoë & <{number}>" for number in range(3000)])
    (file := tmp_path / "report.html").write_text(fl.html_report(table), encoding="utf-8")
    row = fl.leaderboard(table).set_index("forecaster").loc["Zoë & <2999>"]
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(file.as_uri())
        expect(page.locator("#board th:visible")).to_have_count(4)
        page.get_by_label("Find a name").fill("zoe & <2999")
        page.get_by_role("link").click()
        link = page.url
        page.get_by_label("Every column").check()
        expect(page.locator("#board td")).to_contain_text([f"{row['log']:.3f}"])
        page = context.new_page()
        page.goto(link)
        expect(page.locator("#own")).to_contain_text(f"Zoë & <2999> came {row['rank']}")
