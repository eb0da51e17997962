"""Ranges and second estimates in a room that its server forgets, and what a browser keeps of it."""

import io
import json
import re
import sqlite3
from contextlib import suppress

import pandas as pd
from playwright.sync_api import expect

from tests.browser.harness import PHONE, Server
from tests.browser.rooms import answer, give_range, has_saved, join, open_room, press, shows
from tests.browser.test_room import downloaded, stored
from tests.workshop.test_migration import released_store

NAMES = ("Red", "Blue", "Green")
QUIZ = "How many keys has a piano? 88\nHow high is Everest? 8,849 m"


def delete_store(server):
    for file in server.folder.glob("rooms.sqlite*"):
        file.unlink()


def has_kept_its_copy(host):
    """It comes in the run that drew what the facilitator sees."""
    with host.rerun():
        pass


def comes_to_hold(server, tab, query):
    for _ in range(300):
        with suppress(sqlite3.OperationalError):
            if (server.folder / "rooms.sqlite-wal").exists() and stored(server, query):
                return
        tab.page.wait_for_timeout(200)
    raise AssertionError(query)


def dealt(server, name, round_number):
    query = f"SELECT text, truth FROM dealt JOIN participants ON participant = id WHERE (name, round) = ('{name}', "
    return stored(server, f"{query}{round_number}) ORDER BY number")


def play(server, phones, round_number, hits):
    """Each answers their own first three questions, and holds the truth in so many."""
    for (name, phone), held in zip(phones.items(), hits, strict=True):
        shows(phone, "0 of 10 answers saved")
        for number, (text, truth) in enumerate(dealt(server, name, round_number)[:3], 1):
            give_range(phone, number, *((truth / 2, 2 * truth) if number <= held else (2 * truth, 4 * truth)), text)


def test_a_class_takes_the_30_minute_plan_and_a_second_estimate_while_the_store_is_deleted_twice(visit):
    with Server() as server:
        host = visit(f"{server.url}/workshop")
        link = open_room(host, server.url)
        phones = {name: visit(link, viewport=PHONE, has_touch=True) for name in NAMES}
        red, blue, green = phones.values()
        for name, phone in phones.items():
            join(phone, link, name)
        for low, high, message in ((9, 3, "Your low, 9, is above your high, 3."), ("lots", 3, "is not a number")):
            give_range(red, 1, low, high)
            shows(red, message)
        assert stored(server, "SELECT * FROM answers") == []
        give_range(red, 1, 3, 9, button="Skip")
        shows(red, "1 of 10 answers saved")
        red.page.locator("#overview button").first.click()
        press(red, "Clear")
        play(server, phones, 1, hits=(1, 0, 2))
        for name in NAMES:
            shows(host, f"{name} 3/10")

        # The host sleeps and wakes with an empty disk. Until the facilitator is back, a phone waits.
        everything = "SELECT name, round, question, value, high FROM answers JOIN participants ON participant = id"
        seen, hands = sorted(stored(server, everything)), [dealt(server, name, 1) for name in NAMES]
        assert len(seen) == 9 and hands[0] != hands[1] != hands[2]
        has_kept_its_copy(host)
        host.page.goto("about:blank")
        server.kill()
        delete_store(server)
        server.start()
        shows(red, "the server has forgotten it")
        host.open(f"{server.url}/workshop?view=Live+room")
        press(host, "Forecasting workshop")
        for phone in phones.values():
            shows(phone, "3 of 10 answers saved")
        assert (sorted(stored(server, everything)), [dealt(server, name, 1) for name in NAMES]) == (seen, hands)
        assert not any(secret in b"".join(red.received) for secret in (b"Source:", b'"truth"', b"Blue", b'"file"'))

        press(host, "Close the round")
        press(host, "Start the reveal")
        shows(host, "its ranges held the truth 33% of the time.")
        shows(green, "2 of your 3 ranges held the truth")
        shows(green, hands[2][2][0])
        press(host, "Next: The leaderboard")
        shows(host, "Green wins with 8.3 points a range.")  # (2 + 2 + 1 + 20) / 3
        red.click("Answers", "radio")
        press(host, "Next: Better ranges")
        shows(host, "Ask about each end apart")
        (text, truth), *_ = stored(server, "SELECT text, truth FROM questions WHERE round = 2 ORDER BY number")
        for phone in phones.values():
            give_range(phone, 1, truth / 2, 2 * truth, text)
        for label in ("Close the round", "Start the reveal"):
            press(host, label)
        shows(red, "1 of your 1 range held the truth")
        for label in ("Next: The leaderboard", "Next: Ranges"):
            press(host, label)
        play(server, phones, 3, hits=(3, 2, 3))
        for label in ("Close the round", "Start the reveal", "Next: The leaderboard", "Next: Before and after"):
            press(host, label)
        shows(host, "held the truth 33% of the time. Now it is 89%.")
        shows(blue, "Before, 0 of your 3 ranges held the truth. Now 2 of 3 did.")

        press(host, "Finish, or do more")
        host.click("My own quiz", "radio")
        host.page.get_by_label("One question on each line").fill(QUIZ)
        press(host, "Start it")
        for phone, ends in zip(phones.values(), ((11, 22), (22, 44), (44, 176)), strict=True):
            give_range(phone, 1, *ends, "How many keys has a piano?")
        for label in ("Close the round", "Discuss and ask again"):
            press(host, label)
        shows(host, "Middle answer: 22 to 44")
        assert not any(name in host.text() for name in NAMES)
        give_range(red, 1, 44, 176, "How many keys has a piano?")
        shows(host, "1 answer changed so far.")

        # This time the file goes from under the running server, with the facilitator watching.
        seen = sorted(stored(server, everything))
        has_kept_its_copy(host)
        delete_store(server)
        comes_to_hold(server, host, "SELECT 1 FROM rooms")
        assert sorted(stored(server, everything)) == seen
        shows(host, "1 answer changed so far.")
        assert b"Everest" in (traffic := b"".join(blue.received)) and not re.search(rb"8,849|8849\.0", traffic)
        for label in ("Close the round", "Start the reveal", "Next: The leaderboard", "Next: Second thoughts"):
            press(host, label)
        shows(host, "individuals scored better, and the crowd scored better.")
        shows(red, "You went from 41.0 to 2.0")
        shows(blue, "You kept all your first answers.")
        sheet = pd.read_csv(io.BytesIO(downloaded(host, "Download as CSV"))).set_index("forecaster")
        assert sheet.loc["Red", ["low", "high", "low_at_first", "high_at_first", "truth"]].tolist() == [
            44,
            176,
            11,
            22,
            88,
        ]
        assert "Traceback" not in server.log()


def test_a_saved_file_and_its_key_bring_a_room_to_another_server(server, visit):
    host, phone = visit(f"{server.url}/workshop"), visit(f"{server.url}/workshop", viewport=PHONE)
    join(phone, open_room(host, server.url, ["Rain?", "Snow?"]), "Red")
    answer(phone, {1: 70})
    press(host, "Save the room")
    file, key = downloaded(host, "Save the room's file"), downloaded(host, "Save the key file").decode().split()[-1]
    with Server() as other:
        page = host.open(f"{other.url}/workshop?view=Live+room").page
        page.get_by_text("Restore a saved room").click()
        page.locator("input[type=file]").set_input_files({"name": "room.json.gz", "mimeType": "", "buffer": file})
        shows(host, "room.json.gz")
        for attempt, reply in ((key[::-1], "That is not this room's key."), (key, "Red 1/2")):
            page.get_by_label("Its key").fill(attempt)
            press(host, "Restore the room")
            shows(host, reply)
        join(phone, page.locator(".invitation a").inner_text(), "Red")
        has_saved(phone, {1: 70})


def test_enter_twice_only_closes_and_an_error_leaves_the_blue_button_clear(server, visit):
    host = visit(f"{server.url}/workshop")
    join(host, f"{open_room(host, server.url, ['Rain?'])}&as=Participant", "Red")
    answer(host, {1: 70})
    host.click("Facilitator", "radio")
    forward = host.page.locator(".st-key-forward button:visible")
    host.page.evaluate("void Object.defineProperty(Event.prototype, 'timeStamp', { value: 1e9, configurable: true })")
    forward.press("Enter")
    expect(forward).to_have_text("Start the reveal")
    expect(forward).to_be_focused()
    forward.press("Enter")  # by the stopped clock, at once
    host.page.wait_for_timeout(1500)
    assert "at least one answer" not in host.text()
    host.page.evaluate("void Object.defineProperty(Event.prototype, 'timeStamp', { value: 2e9 })")
    forward.press("Enter")
    button, error = forward.bounding_box(), host.page.get_by_text("at least one answer").bounding_box()
    assert error["y"] >= button["y"] + button["height"]


def test_a_press_that_reaches_the_server_twice_takes_one_step(server, visit):
    """Streamlit sends a press again if its timer for the attendance fires at that moment."""
    host = visit(f"{server.url}/workshop")
    join(host, f"{open_room(host, server.url, 2)}&as=Participant", "Red")
    answer(host, {1: 70})
    host.click("Facilitator", "radio")
    host.page.evaluate("""() => {
      const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function (bytes) {
        const copy = bytes.slice();
        if (new TextDecoder().decode(copy).includes("forward")) window.again ??= () => send.call(this, copy);
        send.call(this, bytes);
      };
    }""")
    press(host, "Close the round")
    shows(host, "The round is closed.")
    with host.rerun() as page:
        page.evaluate("again()")
    host.page.wait_for_timeout(1200)
    expect(host.page.locator(".st-key-forward button:visible")).to_have_text("Start the reveal")


def test_a_damaged_keyring_keeps_what_is_whole_and_rooms_can_be_entered_again_after_leaving(server, visit):
    host = visit(f"{server.url}/workshop")
    link = open_room(host, server.url, 2)
    press(host, "Go to")
    press(host, "Leave the room")
    press(host, "Forecasting workshop")
    shows(host, "Nobody has joined yet.")
    cut = "length => localStorage['forecastlab.keyring'] = localStorage['forecastlab.keyring'].slice(0, length)"
    for length, sight in ((-2, "Nobody has joined yet."), (30, "Join once")):
        host.page.evaluate(cut, length)
        shows(host.open(link), sight)
    host.open(f"{server.url}/workshop?room=BCDF2345")
    press(host, "Back to the workshop")
    shows(host, "Open a room")


def test_what_browsers_stored_for_format_2_still_works(visit):
    server = Server()
    released_store(server.folder / "rooms.sqlite", "store_version_2.sql")
    with server:
        browser = visit(f"{server.url}/")
        held = {"version": 1, "token": "token-of-participant-1", "keys": {"WWWW5555": "wwww-" * 5 + "wwww"}}
        unsent = {"version": 1, "unsent": {"1.2": 45}, "late": ["2.1"]}
        items = {"forecastlab.keyring": json.dumps(held), "forecastlab.unsent.DDDD6666.Red": json.dumps(unsent)}
        browser.page.evaluate("items => void Object.assign(localStorage, items)", items)
        shows(browser.open(f"{server.url}/workshop?room=DDDD6666"), "unless the round is reopened: Q1.")
        comes_to_hold(server, browser, "SELECT 1 FROM answers WHERE (participant, round, value) = (4, 1, 0.45)")
        shows(browser.open(f"{server.url}/workshop?room=WWWW5555"), "2 of 3 have guessed.")
        assert json.loads(browser.page.evaluate("localStorage['forecastlab.keyring']")) == held
