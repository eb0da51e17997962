"""Test yourself, played on a phone."""

import json
import re

import pytest
from playwright.sync_api import expect

import forecastlab as fl
from tests.browser.harness import PHONE
from tests.browser.rooms import another_tab, press, shows
from tests.browser.test_room import downloaded

PERCENTS = [90, 20, 70, 100, 50, 40, 60, 10, 80, 30]


def play(tab, percents, first=1):
    """Gives each question's sides, and whether the first was shown to be right."""
    played = []
    for number, percent in enumerate(percents, first):
        expect(tab.page.locator("#place")).to_have_text(f"Question {number} of 10")
        sides = tab.page.locator(".side strong").all_inner_texts()
        assert tab.page.locator(".side span").all_inner_texts() == ["", ""]
        tab.page.locator(f"#sides button[value='{percent}']").click()
        expect(tab.page.locator("#source")).to_contain_text("Source: ")
        expect(tab.page.locator(".side span")).to_have_text([re.compile(r"\d")] * 2)
        played.append((sides, "✓" in tab.page.locator(".side strong").first.inner_text()))
        tab.page.locator("#next").dblclick()
    return played


def record(tab):
    return tab.page.evaluate("localStorage['forecastlab.record']")


def test_a_record_grows_outlasts_the_tab_travels_and_can_be_erased(server, visit):
    player = visit(f"{server.url}/", viewport=PHONE, has_touch=True)
    player.page.get_by_role("link", name="Test yourself").click()
    played = play(player, PERCENTS[:4])
    player.page.reload()
    played += play(player, PERCENTS[4:], first=5)
    brier = sum((percent / 100 - yes) ** 2 for percent, (_, yes) in zip(PERCENTS, played, strict=True)) / 10
    right = 0.5 + sum(
        (percent > 50) == yes for percent, (_, yes) in zip(PERCENTS, played, strict=True) if percent != 50
    )
    shows(player, f"You expected to get 7.5 of 10 right, and got {right}.")
    shows(player, f"a Brier score of 0.165, your subjective score, and really scored {brier:.3f}.")

    press(player, "Challenge a friend")
    friend = visit(player.page.locator("code").inner_text())
    shows(friend, f"A friend scored {brier:.3f}")
    assert play(friend, [100 * yes for _, yes in played]) == played
    shows(friend, f"You beat your friend, 0.000 to {brier:.3f}.")
    press(friend, "Another round")
    expect(friend.page.locator("#place")).to_have_text("Question 1 of 10")
    assert friend.parameters() == {"view": "Test yourself"}

    another_tab(player, f"{server.url}/workshop?view=Test+yourself").close()
    press(player, "Another round")
    assert play(player, [50] * 10) != played
    shows(player, f"Over 20 answers you expected 12.5 right and got {right + 5}.")
    board = fl.leaderboard(fl.read_forecasts(downloaded(player, "Download as CSV")))
    assert board[["questions", "brier"]].to_numpy().tolist() == [pytest.approx([20, (brier + 0.25) / 2])]
    press(player, "Explore this data")
    press(player, "Calibration Plots")
    shows(player, "Your 20 answers in Test yourself")
    player.page.reload()
    shows(player, "Your 20 answers in Test yourself")
    shows(visit(player.page.url), "Your own data is not here.")
    another_tab(player, f"{server.url}/your_forecasts").close()
    player.page.get_by_role("combobox", name="Data set").click()
    player.page.get_by_role("option", name="Your quiz answers").click()
    shows(player, f"{(brier + 0.25) / 2:.3f}")

    press(player.open(f"{server.url}/workshop?view=Test+yourself"), "Erase")
    press(player, "Erase it for good")
    shows(player, "When you feel 90% sure")
    assert json.loads(record(player))["answers"] == []


@pytest.mark.parametrize(("text", "message"), [('{"version": 2}', "has format 2"), ("{oops", "damaged")])
def test_a_record_that_cannot_be_read_is_left_alone_until_it_is_erased(server, visit, text, message):
    player = visit(f"{server.url}/")
    player.page.evaluate("text => localStorage.setItem('forecastlab.record', text)", text)
    shows(player.open(f"{server.url}/workshop?view=Test+yourself"), message)
    assert record(player) == downloaded(player, "Save a copy").decode() == text
    press(player, "Erase")
    press(player, "Erase it for good")
    play(player, [60])
