"""Test yourself, played on a phone."""

import json
import re

import pytest
from playwright.sync_api import expect

import forecastlab as fl
from forecastlab.workshop.range_questions import shelves
from forecastlab.workshop.ranges import amount
from tests.browser.harness import PHONE, Tab
from tests.browser.rooms import another_tab, press, shows
from tests.browser.test_room import downloaded

RANGES = "/workshop?view=Test+yourself"
CHOICES = f"{RANGES}&game=Two+choices"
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
    with player.rerun() as page:
        page.get_by_role("radio", name="Two choices").click()
    expect(player.page.locator("#sides")).to_be_visible()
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
    assert friend.parameters() == {"view": "Test yourself", "game": "Two choices"}

    another_tab(player, server.url + CHOICES).close()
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
    # The mean often ends in a 5, which may round either way.
    shows(player, re.compile("|".join(f"{(brier + 0.25) / 2 + hair:.3f}" for hair in (-1e-9, 1e-9))))

    press(player.open(server.url + CHOICES), "Erase")
    press(player, "Erase it for good")
    shows(player, "When you feel 90% sure")
    assert json.loads(record(player))["answers"] == []


@pytest.mark.parametrize("check", ["", "&check=1"], ids=["made by 0.2.0", "made from another bank"])
def test_a_challenge_on_other_questions_claims_no_score_on_these(server, visit, check):
    friend = visit(f"{server.url}/workshop?view=Test+yourself&round=7&beat=0.123{check}")
    shows(friend, "Your friend was asked other questions")
    expect(friend.page.get_by_text("0.123")).to_have_count(0)
    play(friend, [50] * 10)
    shows(friend, "You expected to get 5.0 of 10 right")
    expect(friend.page.get_by_text("0.123")).to_have_count(0)


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"version": 3}', "has format 3"), ("{oops", "damaged"), ('{"version":1,"round":1,"answers":[null]}', "damaged")],
)
def test_a_record_that_cannot_be_read_is_left_alone_until_it_is_erased(server, visit, text, message):
    player = visit(f"{server.url}/")
    player.page.evaluate("text => localStorage.setItem('forecastlab.record', text)", text)
    shows(player.open(server.url + CHOICES), message)
    assert record(player) == downloaded(player, "Save a copy").decode() == text
    press(player, "Erase")
    press(player, "Erase it for good")
    play(player, [60])


def give_ranges(tab, misses, count=10):
    """From half the truth to twice it, which is 2 points, or for the first few from twice to four times: 21 points."""
    truths, asked = {each.text: each.truth for shelf in shelves().values() for each in shelf}, []
    for number in range(count):
        expect(tab.page.locator("#place")).to_contain_text(f" {number + 1} of {count}")
        asked.append(tab.page.locator("#question").inner_text())
        factors = (2, 4) if number < misses else (0.5, 2)
        for field, factor in zip(tab.page.locator(".range input").all(), factors, strict=True):
            field.fill(f"{factor * truths[asked[-1]]:.6f}")
        tab.page.get_by_role("button", name="I am 90% sure").dblclick()
        expect(tab.page.locator("#result")).to_contain_text("Outside" if number < misses else "Inside")
        expect(tab.page.locator(".track b")).to_contain_text(amount(truths[asked[-1]]))
        tab.page.locator("#next").dblclick()
    return asked


def test_ranges_a_lesson_and_ranges_again_join_a_record_of_version_1(server, visit):
    old = [[4, "Life expectancy", f"Old question {number}?", 70, number % 2] for number in range(13)]
    player = visit(f"{server.url}/", viewport=PHONE, has_touch=True)
    first_version = json.dumps({"version": 1, "round": 4, "answers": old})
    player.page.evaluate("text => localStorage.setItem('forecastlab.record', text)", first_version)
    asked = give_ranges(player.open(server.url + RANGES), misses=6)
    shows(player, "4 of your 10 ranges held the truth, against the 9 expected.")
    shows(player, f"The truth lay below 6 of them. You averaged {(6 * 21 + 4 * 2) / 10} points")
    shows(player, "You are overconfident: your ranges are too narrow.")

    press(player, "Challenge a friend")
    friend = visit(player.page.locator("code").inner_text())
    assert give_ranges(friend, misses=0) == asked
    shows(friend, "You beat your friend, 2.000 to 13.")

    player.page.keyboard.press("Escape")
    press(player, "Learn to do better")
    shows(player, "Ask about each end apart")
    give_ranges(player, misses=3, count=3)
    press(player, "Use all three in a round")
    assert not set(give_ranges(player, misses=1)) & set(asked)
    shows(player, "Before, 4 of your 10 ranges held the truth. Now 9 of 10 did. Your points went from 13.4 to 3.9")
    shows(player, "Since the lesson, 9 of 10 have held")
    assert len(downloaded(player, "Download as CSV").splitlines()) == 1 + 23
    assert [json.loads(record(player))[key] for key in ("version", "answers")] == [2, old]
    shows(player.open(server.url + CHOICES), "Over 13 answers you expected 9.1 right and got 6.")


def test_a_round_that_ends_during_a_network_drop_shows_its_result_afterwards(server, browser):
    player, is_down = Tab(browser), False

    def relay(near):
        far = near.connect_to_server()
        near.on_message(lambda message: is_down or far.send(message))

    player.page.route_web_socket("**/_stcore/stream", relay)
    player.page.goto(server.url + CHOICES)
    play(player, PERCENTS[:7])
    is_down = True
    play(player, PERCENTS[7:], first=8)
    expect(player.page.locator("#waiting")).to_be_visible()
    is_down = False
    shows(player, "You expected to get 7.5 of 10 right")
    assert len(downloaded(player, "Download as CSV").splitlines()) == 1 + 10
    player.close()
