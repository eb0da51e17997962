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
from tests.browser.harness import PHONE, Server
from tests.browser.rooms import answer, choose, has_saved, join, open_room, press, shows, start_reveal, table

PERCENTS = {"Red": [83, 17, 64, 41, 92, 8], "Blue": [36, 72, 29, 57, 11, 96], "Green": [50, 44, 78, 23, 61, 39]}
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
            assert set(data) == {"entry", "open", "questions", "answers", "receipt"}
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
        assert stored(server, "SELECT question, probability FROM answers") == [(2, 0.44)]
        press(green, "Back")
        green.page.get_by_role("slider").tap()
        has_saved(green, {1: 50})
        answer(red, {1: 99, 2: 17})
        answer(blue, {1: 36})
        shows(host, "Red 2/6")

        server.kill()
        choose(blue, 2, 72)
        expect(blue.page.get_by_text("Not saved yet")).to_be_attached()
        server.start()
        has_saved(blue, {1: 36, 2: 72})
        red.page.reload()
        has_saved(red, {1: 99, 2: 17})
        for name, phone in phones.items():
            answer(phone, dict(enumerate(PERCENTS[name], 1)))
        shows(host, "3 joined, 3 answered everything.")
        press(host, "Close the room")
        for phone in phones.values():
            shows(phone, "The room is closed.")

        truth = np.array(stored(server, "SELECT true_probability FROM questions ORDER BY number")).ravel()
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

        press(host, "Next:")
        shows(host, "Typically off by")
        assert by_name(host, 2) == [ORDINALS[rank - 1] for rank in ranks(error)]
        assert by_name(host, 3) == [f"{100 * distance:.1f} points" for distance in error]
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
        methods = {row[0]: float(row[1]) for row in table(host)}
        crowds = [((crowd - y) ** 2).mean() for crowd in (p.mean(0), np.median(p, 0))]
        assert [methods["Mean"], methods["Median"]] == pytest.approx(crowds, abs=0.000501)

        board = fl.leaderboard(fl.read_forecasts(downloaded(host, "Download as CSV"))).set_index("forecaster")
        assert board.loc[list(PERCENTS), "brier"].to_numpy() == pytest.approx(brier)
        press(host, "Explore this data")
        press(host, "Aggregator Playground")
        shows(host, "Room: Forecasting tournament (3 forecasters on 6 questions)")
        host.page.get_by_role("link", name="Calibration Plots").click()
        shows(host, "A live room of 3 participants. 18 forecasts by 3 forecasters on 6 questions.")
        assert "Traceback" not in server.log()


def test_own_questions_a_removal_and_a_second_device(server, visit):
    host, marked_up = visit(f"{server.url}/workshop"), "<b>*Red*</b> :red[x]"
    link = open_room(host, server.url, ["Will <i>it</i> **rain**?", "Snow?", "Hail?"])
    phone = visit(f"{server.url}/workshop?view=Live+room", viewport=PHONE)
    phone.page.get_by_label("Room code").fill(host.page.locator(".invitation .code").inner_text().lower())
    phone.page.get_by_label("Room code").press("Enter")
    shows(phone, "3 questions")
    join(phone, link, "Rude")
    press(host, "Remove an entry")
    host.page.get_by_role("combobox", name="Whose entry?").press_sequentially("Ru")
    host.page.get_by_role("option", name="Rude").click()
    press(host, "Remove it and its answers")
    shows(phone, "The facilitator removed your entry.")
    join(phone, link, marked_up)
    expect(phone.page.locator("#question")).to_have_text("Will <i>it</i> **rain**?")
    answer(phone, {1: 90, 2: 60, 3: 20})

    # The facilitator can play too, on the laptop that runs the room.
    join(host, f"{link}&as=Participant", "Blue")
    answer(host, {1: 50, 2: 50})
    host.click("Facilitator", "radio")
    press(host, "The room's key")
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
    press(tablet, "Close the room")
    shows(tablet, "What happened?")
    phone.page.evaluate("() => { WebSocket.prototype.send = window.send }")
    expect(phone.page.locator("#progress")).to_have_text("3 of 3 answers saved. 1 more change came too late to count.")

    for question, outcome in enumerate(["Yes", "No"]):
        with tablet.rerun() as page:
            page.get_by_role("radio", name=outcome, exact=True).nth(question).click()
    press(tablet, "Start the reveal")
    shows(host, f"{marked_up} wins with a Brier score of 0.185.")
    assert table(host) == [["1", marked_up, "0.185", "2"], ["2", "Blue", "0.250", "2"]]
    shows(phone, "You came 1st of 2.")

    press(tablet, "Delete")
    press(tablet, "Delete the room for good")
    shows(tablet, "Open a room")
    shows(phone, "No room has that code.")


def test_a_rehearsal_is_labelled_and_can_be_returned_to(server, visit):
    learner = visit(f"{server.url}/workshop?view=Live+room")
    press(learner, "Start a rehearsal")
    shows(learner, "30 joined")
    learner.open(f"{server.url}/workshop?view=Live+room").page.get_by_role("link", name="Rehearsal").click()
    start_reveal(learner)
    shows(learner, "Simulated participants: 30.")
    assert [row[1].split()[0] for row in table(learner)] == ["Simulated"] * 8
