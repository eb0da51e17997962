"""The room's pages, with the browser's keyring played by the test."""

import json

import pytest

from forecastlab.ui.dataset import OFFERED
from forecastlab.ui.room.live import store
from forecastlab.workshop.packs import Question, own_questions, puzzle_pack
from tests.pages.harness import checked, figures, open_page, words

RED, BLUE = "token-of-the-red-team", "token-of-the-blue-team"


@pytest.fixture
def rooms(monkeypatch, tmp_path):
    monkeypatch.setenv("FORECASTLAB_ROOMS", str(tmp_path / "rooms.sqlite"))
    yield store()
    store().database.close()


def visit(code, token="token-of-a-stranger", key=None, **query):
    held = json.dumps({"token": token, "keys": {code: key} if key else {}})
    return open_page("workshop", {"keyring": {"held": held}}, room=code, **query)


def closed_room(rooms, questions, answers):
    code, key = rooms.open("Class", questions, "opener")
    for (token, name), given in zip([(RED, "Red"), (BLUE, "Blue")], answers, strict=False):
        rooms.join(code, token, name)
        rooms.answer(code, token, dict(enumerate(given, 1)))
    rooms.set_open(code, key, False)
    return code, key


def test_only_the_key_brings_up_the_controls(rooms):
    code, key = closed_room(rooms, puzzle_pack(2), [[0.5]])
    for held, controls in ((key, True), ("WRONG", False), (None, False)):
        page = visit(code, RED, held, **{"as": "Facilitator"})
        assert ("Start the reveal" in [button.label for button in page.button]) == controls


def test_an_unknown_code_gets_a_message_and_another_try(rooms):
    page = visit("<nonsense>")
    assert "No room has that code" in words(page)
    assert page.text_input[0].label == "Room code"


def test_an_unusable_store_gets_a_message(monkeypatch, tmp_path):
    monkeypatch.setenv("FORECASTLAB_ROOMS", str(tmp_path))
    assert "The room store cannot be used" in words(visit("BCDF2345"))


def test_each_step_of_a_puzzle_room_on_the_projector_and_on_a_phone(rooms):
    # Sure things make the drawn outcomes known: yes, no.
    code, key = closed_room(rooms, [Question("Sure?", 1.0), Question("Never?", 0.0)], [[0.9, 0.1], [0.7, 0.3]])
    expected = [
        ("Red wins with a Brier score of 0.010.", "You came 2nd of 2. Your Brier score is 0.090"),
        ("Red won, and really was the most accurate.", "typically 30 points from the true"),
        ("Red wins 100% of 10,000 replays.", "You win 0% of 10,000 replays."),
        ("scores 0.040, beating 1 of 2 participants.", "the room's average forecast scored 0.040."),
    ]
    projector, onlooker, blue = visit(code, key=key), visit(code), visit(code, BLUE)
    for step, (public, _) in enumerate(expected, 1):
        rooms.reveal(code, key, step)
        assert public in words(checked(projector.run()))
        assert public in words(checked(onlooker.run()))
        phone = words(checked(blue.run()))
        assert [own in phone for _, own in expected] == [earlier <= step for earlier in range(1, 5)]
        assert ("Truth" in words(visit(code, BLUE, view="Answers"))) == (step > 1)
    assert "Sure? 70% 80% 100% Yes Never? 30% 20% 0% No" in words(visit(code, BLUE, view="Answers"))
    calibration = visit(code, BLUE, view="Calibration")
    assert "With only 2 forecasts" in words(calibration)
    assert "said 30%, happened 0%; said 70%, happened 100%" in calibration.get("plotly_chart")[0].proto.alt


def test_own_questions_are_resampled_and_a_corrected_outcome_shows_at_once(rooms):
    code, key = closed_room(rooms, own_questions("Rain?\nSnow?\nHail?"), [[0.9, 0.4], [0.5, 0.5]])
    rooms.set_outcomes(code, key, {1: 1, 2: 1})
    rooms.reveal(code, key, 2)
    assert "Red would come between 1st and 2nd." in words(visit(code, key=key))
    assert "Left out, with no outcome or no answer: 1 question." in words(visit(code, key=key))
    rooms.set_outcomes(code, key, {2: 0})
    rooms.reveal(code, key, 3)
    page = visit(code, key=key)
    assert "Red wins 100% of 10,000 redraws of the questions." in words(page)
    assert figures(page)[0]["data"][0]["x"] == [1, 0]


@pytest.mark.parametrize("answers", [[[1.0]], [[0.5], [0.5]], [[0.0, None], [None, 1.0]], [[0.2, 0.3], []]])
@pytest.mark.parametrize("truth", [0.5, None])
def test_tiny_tied_and_disjoint_rooms_get_through_every_step(rooms, answers, truth):
    code, key = closed_room(rooms, [Question("One?", truth), Question("Two?", truth)], answers)
    if truth is None:
        rooms.set_outcomes(code, key, {1: 0, 2: 1})
    page = visit(code, key=key)
    for step in range(1, 5):
        rooms.reveal(code, key, step)
        assert len(figures(checked(page.run()))) == 1
        assert "nan" not in words(page).lower().split()
    assert any(text in words(visit(code, BLUE)) for text in ("You came 1st", "too few", "no scored answers"))


def test_a_participant_can_take_the_room_to_another_page(rooms):
    code, key = closed_room(rooms, puzzle_pack(2), [[0.9, 0.1], [0.7]])
    rooms.reveal(code, key, 1)
    page = visit(code, RED, view="The room")
    checked(next(button for button in page.button if button.label == "Calibration Plots").click().run())
    dataset = page.session_state[OFFERED]
    assert (dataset.table.forecasts["probability"].tolist(), dataset.public) == ([0.9, 0.1, 0.7], False)
