"""Whole rooms, played by a facilitator on a laptop and participants on phones."""

import json
import re
import sqlite3
from contextlib import closing
from itertools import product

import numpy as np
import pytest
import segno
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import forecastlab as fl
from forecastlab.ui.room.news import RENEW_SECONDS
from tests.browser.harness import PHONE, Server
from tests.browser.rooms import (
    another_tab,
    answer,
    choose,
    give_range,
    guess,
    has_saved,
    join,
    open_room,
    pick,
    press,
    shows,
    table,
)
from tests.workshop.test_migration import CLOSED, OPEN, released_store

PERCENTS = {"Red": [83, 17, 64, 41, 92, 8], "Blue": [36, 72, 29, 57, 11, 96], "Green": [50, 44, 78, 23, 61, 39]}
KEEP_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket { constructor(...given) { super(...given); sockets.push(this) } }
"""
ORDINALS = ["1st", "2nd", "3rd"]


def stored(server, query):
    with closing(sqlite3.connect(server.folder / "rooms.sqlite")) as connection:
        return connection.execute(query).fetchall()


def downloaded(tab, button):
    with tab.page.expect_download() as download:
        press(tab, button)
    return download.value.path().read_bytes()


def ranks(scores):
    return 1 + (scores[..., None, :] < scores[..., None] - 1e-9).sum(-1)


def by_name(tab, column):
    return [{row[1]: row[column] for row in table(tab)}[name] for name in PERCENTS]


def answers_sent_to(tab):
    """Every answer in every message to this browser, once the messages are known to hold no other data."""
    found = set()
    for payload in tab.received:
        element = ForwardMsg.FromString(payload).delta.new_element
        assert element.WhichOneof("type") not in ("plotly_chart", "dataframe", "table", "download_button")
        assert b"<table" not in payload
        if "card" in element.bidi_component.component_name:
            data = json.loads(element.bidi_component.json)
            assert set(data) == {"room", "name", "round", "open", "discussed", "questions", "answers", "receipt"}
            found |= set(data["answers"].values())
    return found


def test_a_room_of_puzzles_outlives_its_server(visit):
    with Server() as server:
        host = visit(f"{server.url}/workshop")
        link = open_room(host, server.url, 6)
        shows(host, "forecastlab --host 0.0.0.0")
        qr_code = segno.make_qr(link, error="m").svg_data_uri(light="white", omitsize=True)
        expect(host.page.get_by_alt_text("QR code")).to_have_attribute("src", qr_code)
        phones = {name: visit(link, viewport=PHONE, has_touch=True) for name in PERCENTS}
        red, blue, green = phones.values()
        for name, phone in phones.items():
            join(phone, link, name)

        # Passing an untouched slider gives no answer, but a tap on it where it rests does.
        press(green, "Skip")
        answer(green, {2: 44})
        assert stored(server, "SELECT question, value FROM answers") == [(2, 0.44)]
        press(green, "Back")
        green.page.get_by_role("slider").tap()
        has_saved(green, {1: 50})
        answer(red, {1: 99, 2: 17})
        answer(blue, {1: 36})
        shows(host, "Red 2/6")

        server.kill()
        choose(blue, 2, 72)
        expect(blue.page.get_by_text("Not saved yet")).to_be_visible()
        server.start()
        has_saved(blue, {1: 36, 2: 72})
        red.page.reload()
        has_saved(red, {1: 99, 2: 17})
        for name, phone in phones.items():
            answer(phone, dict(enumerate(PERCENTS[name], 1)))
        shows(host, "3 joined, 3 answered everything.")
        press(host, "Close the round")
        for phone in phones.values():
            shows(phone, "The round is closed.")

        truth = np.array(stored(server, "SELECT truth FROM questions ORDER BY number")).ravel()
        key = next(iter(json.loads(host.page.evaluate("localStorage['forecastlab.keyring']"))["keys"].values()))
        traffic = b"".join(red.received)
        assert answers_sent_to(red) == {99, *PERCENTS["Red"]}
        assert not any(
            secret.encode() in traffic for secret in (key, "Blue", "Green", *(f"{t:.12f}"[:8] for t in truth))
        )
        assert stored(server, "SELECT DISTINCT outcome FROM questions") == [(None,)]
        assert key not in (host.page.content() + host.page.url).replace("-", "")

        press(host, "Start the reveal")
        shows(host, "with a Brier score of")
        y = np.array(stored(server, "SELECT outcome FROM questions ORDER BY number")).ravel()
        p = np.array(list(PERCENTS.values())) / 100
        brier, error = ((p - y) ** 2).mean(1), np.sqrt(((p - truth) ** 2).mean(1))
        assert list(map(float, by_name(host, 2))) == pytest.approx(brier, abs=0.000501)
        assert list(map(int, by_name(host, 0))) == ranks(brier).tolist()
        for phone, rank in zip(phones.values(), ranks(brier), strict=True):
            shows(phone, f"You came {ORDINALS[rank - 1]} of 3.")

        red.click("Answers", "radio")
        press(host, "Next:")
        shows(host, "Points from the truth")
        # Sooner than the phone would ask for itself, and on the tab that it is on.
        expect(red.page.get_by_role("columnheader", name="Truth")).to_be_visible(timeout=500 * RENEW_SECONDS)
        assert by_name(host, 2) == [ORDINALS[rank - 1] for rank in ranks(error)]
        assert by_name(host, 3) == [f"{100 * distance:.1f}" for distance in error]
        shows(blue, f"In real accuracy you were {ORDINALS[ranks(error)[1] - 1]}.")

        press(host, "Next:")
        expect(host.page.get_by_role("columnheader", name="Wins")).to_be_visible()
        worlds = np.array(list(product([0, 1], repeat=6)))
        first = ranks(((p - worlds[:, None]) ** 2).mean(2)) == 1
        wins = np.where(worlds, truth, 1 - truth).prod(1) @ (first / first.sum(1, keepdims=True))
        shown = [float(re.search(r"[\d.]+", share)[0]) / 100 for share in by_name(host, 3)]
        assert shown == pytest.approx(wins, abs=0.03)

        press(host, "Next:")
        shows(host, "People beaten")
        methods = {row[0].removeprefix("★ "): float(row[1]) for row in table(host)}
        crowds = [((crowd - y) ** 2).mean() for crowd in (p.mean(0), np.median(p, 0))]
        assert [methods["Mean"], methods["Median"]] == pytest.approx(crowds, abs=0.000501)

        board = fl.leaderboard(fl.read_forecasts(downloaded(host, "Download as CSV"))).set_index("forecaster")
        assert board.loc[list(PERCENTS), "brier"].to_numpy() == pytest.approx(brier)
        press(host, "Explore this data")
        press(host, "Aggregator Playground")
        shows(host, "A live room of 3 participants.")
        host.page.get_by_role("link", name="Calibration Plots").click()
        shows(host, "A live room of 3 participants. 18 forecasts by 3 forecasters on 6 questions.")
        assert "Traceback" not in server.log()


def test_own_questions_a_removal_and_a_second_device(server, visit):
    host, marked_up = visit(f"{server.url}/workshop"), "<b>*Red*</b> :red[x]"
    link = open_room(host, server.url, ["Will <i>it</i> **rain**?", "Snow?", "Hail?"])
    phone = visit(f"{server.url}/workshop?view=Live+room", viewport=PHONE)
    phone.page.get_by_label("Room code").fill(host.page.locator(".invitation .code").inner_text().lower())
    phone.page.get_by_label("Room code").press("Enter")
    shows(phone, "Join once")
    join(phone, link, "Rude")
    press(host, "Remove an entry")
    host.page.get_by_role("combobox", name="Whose entry?").press_sequentially("Ru")
    host.page.get_by_role("option", name="Rude").click()
    press(host, "Remove it and its answers")
    shows(phone, "Your entry is no longer in this room.")
    join(phone, link, marked_up)
    expect(phone.page.locator("#question")).to_have_text("Will <i>it</i> **rain**?")
    answer(phone, {1: 90, 2: 60, 3: 20})

    # The facilitator can play too, on the laptop that runs the room.
    join(host, f"{link}&as=Participant", "Blue")
    answer(host, {1: 50, 2: 50})
    host.click("Facilitator", "radio")
    press(host, "Save the room")
    key = downloaded(host, "Save the key file").decode().split()[-1]
    assert key.replace("-", "") not in (host.page.content() + host.page.url).replace("-", "")

    tablet = visit(link)
    tablet.page.get_by_text("I am the facilitator").click()
    for attempt, reply in ((key[::-1], "That is not this room's key."), (key, "2 joined")):
        tablet.page.get_by_label("The key from").fill(attempt)
        press(tablet, "Run the room here")
        shows(tablet, reply)
    tablet.page.reload()

    # An answer that misses the close is owned up to, and not counted.
    phone.page.evaluate("() => { window.send = WebSocket.prototype.send; WebSocket.prototype.send = () => {} }")
    choose(phone, 1, 100)
    press(tablet, "Close the round")
    shows(tablet, "What happened?")
    phone.page.evaluate("() => { WebSocket.prototype.send = window.send }")
    shows(phone, "Too late to count, unless the round is reopened: Q1.")
    has_saved(phone, {1: 90})
    press(phone, "OK")
    press(tablet, "Reopen")
    has_saved(phone, {1: 100})
    answer(phone, {1: 90})
    press(tablet, "Close the round")

    # Each device follows the other's outcomes, and neither a second click nor a double one clears any.
    for device, other, question, outcome in (
        (host, tablet, 0, "No"),
        (tablet, host, 0, "Yes"),
        (host, tablet, 1, "No"),
    ):
        mine, theirs = (
            each.page.get_by_role("radio", name=outcome, exact=True).nth(question) for each in (device, other)
        )
        mine.dblclick(delay=60)
        expect(theirs).to_be_checked()
        theirs.click()
    press(tablet, "Start the reveal")
    shows(host, f"{marked_up} wins with a Brier score of 0.185.")
    assert table(host) == [["1", marked_up, "0.185", "2"], ["2", "Blue", "0.250", "2"]]
    shows(phone, "You came 1st of 2.")

    press(tablet, "Delete")
    press(tablet, "Delete the room for good")
    shows(tablet, "Open a room")
    shows(phone, "No room has that code")
    shows(host, "That room was deleted")


def double_click(tab, name):
    """As slow as a hand can be: the page has changed by the second click."""
    box = tab.page.get_by_role("button", name=name).bounding_box()
    tab.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for count in (1, 2):
        tab.page.mouse.down(click_count=count)
        tab.page.mouse.up(click_count=count)
        tab.page.wait_for_timeout(700)


def test_a_rehearsal_leads_one_person_who_double_clicks_from_start_to_finish(visit):
    with Server() as server:
        learner = visit(f"{server.url}/workshop?view=Live+room")
        expect(learner.page.get_by_role("button", name="Start a rehearsal")).to_be_enabled()
        double_click(learner, "Start a rehearsal")
        shows(learner, "31 joined")
        assert "cannot reach" not in learner.text()
        for number in range(1, 7):
            give_range(learner, number, 0, 1e12)
        shows(learner, "6 of 10 answers saved")
        presses = ["Close the round", "Start the reveal", "Next: The leaderboard", "Next: Many"]
        for label in [*presses, "Show the guesses", "Show the answer", "Next step"]:
            shows(learner, f"Then press “{label}")
            if label == "Next: The leaderboard":
                shows(learner, "of your 6 ranges held the truth")
                shows(learner, "Simulated participants: 30.")
            double_click(learner, label)
        assert stored(server, "SELECT activity, step FROM rounds") == [
            ("ranges", 2),
            ("aggregators", 2),
            ("aggregators", 0),
        ]

        double_click(learner, "Go to")
        press(learner, re.compile("^Ranges$"))
        shows(learner, "Ranges, 2 of 2")
        learner.page.get_by_role("link", name="Workshop").click()
        learner.page.get_by_role("tab", name="Live room").click()
        press(learner, "· Rehearsal")
        shows(learner, "Ranges, 2 of 2")
        forward = learner.page.locator(".st-key-forward button:visible")
        while (label := forward.inner_text()) != "Finish the rehearsal":
            forward.click()
            expect(forward).not_to_have_text(label)
        shows(learner, "Try “Explore this data”")
        expect(learner.page.get_by_role("button", name="Explore this data")).to_be_visible()
        forward.click()
        shows(learner, "That was the whole rehearsal.")
        press(learner, "· Rehearsal")
        shows(learner, "Puzzles, 4 of 4")
        assert stored(server, "SELECT count(*) FROM rooms") == [(1,)]
        assert "Traceback" not in server.log()


def go_offline(phone):
    """Chromium leaves an open websocket alone when it goes offline."""
    phone.page.context.set_offline(True)
    phone.page.evaluate("window.sockets.forEach(socket => socket.close())")


def return_in_a_new_tab(phone, link):
    phone.page.close()
    phone.page.context.set_offline(False)
    another_tab(phone, link)


def test_a_class_goes_through_a_quiz_and_a_lesson_despite_a_restart_and_lost_connections(visit):
    with Server() as server:
        host = visit(f"{server.url}/workshop")
        link = open_room(host, server.url, "Quiz")
        phones = {name: visit(link, viewport=PHONE, has_touch=True) for name in PERCENTS}
        red, blue, green = phones.values()
        for name, phone in phones.items():
            phone.page.context.add_init_script(KEEP_SOCKETS)
            join(phone, link, name)
        p = np.array([[90, 20, 70, 100], [60, 40, 0, 50], [10, 80, 30, 70]])

        # Blue answers with no connection, under no error box, then closes the tab and scans the code again.
        go_offline(blue)
        for phone, percents in zip(phones.values(), p, strict=True):
            for number, percent in enumerate(percents, 1):
                pick(phone, number, percent)
        shows(blue, "No connection.")
        expect(blue.page.get_by_role("dialog")).to_have_count(0)
        shows(host, "Blue 0/10")
        return_in_a_new_tab(blue, link)
        for phone in phones.values():
            shows(phone, "4 of 10 answers saved")

        # A second tab learns of an answer changed in the first.
        first_tab = another_tab(red, link)
        has_saved(red, {1: 90})
        first_tab.locator("#overview button").first.click()
        first_tab.locator("#sides button[value='80']").click()
        has_saved(red, {1: 80})
        p[0, 0] = 80
        assert stored(server, "SELECT value FROM answers ORDER BY participant, question") == [
            (v / 100,) for v in p.flat
        ]

        press(host, "Close the round")
        for phone in phones.values():
            shows(phone, "The round is closed.")
        y, solutions = zip(*stored(server, "SELECT outcome, solution FROM questions ORDER BY number"), strict=True)
        figures = [fact for solution in solutions for fact in re.findall(r": (.*?)\. ", solution)]
        assert answers_sent_to(green) == set(p[2])
        assert not any(secret.encode() in b"".join(green.received) for secret in (*figures, "Source: Gap", "Blue"))
        press(host, "Start the reveal")
        right = np.where(p == 50, 0.5, (p > 50) == np.array(y[:4], bool)).sum(1)
        for phone, sure, hits in zip(phones.values(), np.maximum(p, 100 - p).sum(1) / 100, right, strict=True):
            shows(phone, f"You expected to get {sure:.1f} of 4 right, and got {hits:g}.")
        for label in ("Next: The leaderboard", "Next: The crowd", "Finish, or do more"):
            press(host, label)
        host.page.get_by_role("combobox", name="Which lesson").click()
        host.page.get_by_role("option", name="Does 70%").click()
        host.page.wait_for_timeout(500)
        press(host, "Start it")

        # The server dies in the middle of the first guess.
        shows(green, "Your guess")
        guess(red, 61)
        shows(host, "1 of 3 has guessed.")
        server.kill()
        guess(blue, 37)
        shows(blue, "Not saved yet")
        green.page.wait_for_timeout(8000)  # long enough for Streamlit's error box
        expect(green.page.get_by_role("dialog")).to_have_count(0)
        guess(green, 99)
        server.start()
        shows(host, "3 of 3 have guessed.")
        shows(green, "✓ Saved")

        # Green changes a guess offline, and comes back after the guesses are shown.
        go_offline(green)
        guess(green, 70)
        press(host, "Show the guesses")
        shows(host, "The 3 guesses run from 37% to 99%.")
        return_in_a_new_tab(green, link)
        shows(green, "unless the round is reopened: Q1.")
        shows(green, "You guessed 99%.")
        shows(red, "You guessed 61%.")
        ((truth, moral),) = stored(server, "SELECT truth, solution FROM questions WHERE round = 2")
        traffic = b"".join(green.received)
        assert not any(secret.encode() in traffic for secret in (moral, "The answer:", "37%", '"truth"'))
        press(host, "Show the answer")
        shows(host, f"The answer: {truth:.0f}%.")
        shows(blue, f"You guessed 37%: {truth - 37:.0f} points too low.")
        assert moral.encode() in b"".join(blue.received)

        for step in (2, 3, 4):
            press(host, "Next step")
            shows(host, f"step {step} of 4")
            for phone in phones.values():
                phone.page.get_by_role("slider", name="Your guess").tap()
            shows(host, "3 of 3 have guessed.")
            press(host, "Show the guesses")
            press(host, "Show the answer")
            shows(red, "That is closer than 0 of 2 others.")
        assert stored(server, "SELECT count(*) FROM answers") == [(12 + 3 * 4,)]
        assert "Traceback" not in server.log()


def test_what_browsers_stored_for_format_1_still_works(visit):
    server = Server()
    released_store(server.folder / "rooms.sqlite")
    with server:
        browser = visit(f"{server.url}/")
        held = json.dumps({"token": "token-of-participant-1", "keys": {CLOSED[0]: CLOSED[1]}})
        browser.page.evaluate("held => localStorage.setItem('forecastlab.keyring', held)", held)
        browser.page.evaluate(f"""sessionStorage.setItem('forecastlab.unsent.{OPEN[0]}.Red', '{{"3": 45}}')""")
        has_saved(browser.open(f"{server.url}/workshop?room={OPEN[0]}"), {1: 80, 2: 25, 3: 45})
        press(browser.open(f"{server.url}/workshop?view=Live+room&room={CLOSED[0]}"), "Start the reveal")
        shows(browser, "Red wins with a Brier score of 0.040.")
        assert json.loads(browser.page.evaluate("localStorage['forecastlab.keyring']")) == json.loads(held) | {
            "version": 1
        }
