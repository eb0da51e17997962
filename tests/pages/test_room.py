"""The room's pages, with the browser's keyring played by the test."""

import json

import pytest
import streamlit as st

from forecastlab import read_forecasts
from forecastlab.export.spreadsheet import to_csv
from forecastlab.scenes.tours import TOURS
from forecastlab.scenes.tours.in_class import positions
from forecastlab.ui.dataset import OFFERED
from forecastlab.ui.room.activities import usual_pack
from forecastlab.ui.room.live import store
from forecastlab.ui.tour import step_of
from forecastlab.workshop.packs import Pack, Question, own_questions, own_quiz, puzzle_pack
from forecastlab.workshop.plans import PLANS, REHEARSAL
from forecastlab.workshop.views import PUZZLES, QUIZ, RANGES
from tests.pages.harness import checked, figures, open_page, press, words

RED, BLUE, GREEN = (f"token-of-the-{name}-team" for name in ("red", "blue", "green"))


@pytest.fixture
def rooms(monkeypatch, tmp_path):
    monkeypatch.setenv("FORECASTLAB_ROOMS", str(tmp_path / "rooms.sqlite"))
    yield store()
    store().database.close()


def visit(code, token="token-of-a-stranger", key=None, **query):
    held = json.dumps({"token": token, "keys": {code: key} if key else {}})
    return open_page("workshop", {"keyring": {"held": held}}, room=code, **query)


def on_tab(page, title):
    return checked(page.button_group[0].set_value(title).run())


def closed_room(rooms, questions, answers):
    code, key = rooms.open("Class", questions, "opener")
    for (token, name), given in zip([(RED, "Red"), (BLUE, "Blue"), (GREEN, "Green")], answers, strict=False):
        rooms.join(code, token, name)
        rooms.answer(code, token, 1, dict(enumerate(given, 1)))
    rooms.set_open(code, key, 1, False)
    return code, key


def test_only_the_key_brings_up_the_controls(rooms):
    code, key = closed_room(rooms, puzzle_pack(2), [[0.5]])
    for held, controls in ((key, True), ("WRONG", False), (None, False)):
        page = visit(code, RED, held, **{"as": "Facilitator"})
        assert ("Start the reveal" in [button.label for button in page.button]) == controls


@pytest.mark.parametrize(("visitor", "host"), [(None, "192.168.1.7"), ("172.17.0.1", "localhost")])
def test_the_invitation_never_gives_a_containers_own_address(rooms, monkeypatch, visitor, host):
    monkeypatch.setattr(type(st.context), "url", "http://localhost:8501/workshop")
    monkeypatch.setattr(type(st.context), "ip_address", visitor)
    monkeypatch.setattr("forecastlab.workshop.address.network_addresses", lambda: ["192.168.1.7"])
    code, key = rooms.open("Class", puzzle_pack(2), "opener")
    said = words(visit(code, key=key))
    assert f"http://{host}:8501/workshop?room={code}" in said
    assert ("only this computer knows" in said) == bool(visitor)


def test_an_unknown_code_gets_a_message_and_another_try(rooms):
    page = visit("<nonsense>")
    assert "No room has that code" in words(page)
    assert page.text_input[0].label == "Room code"


def test_an_unusable_store_gets_a_message(monkeypatch, tmp_path):
    monkeypatch.setenv("FORECASTLAB_ROOMS", str(tmp_path))
    assert "The room store cannot be used" in words(visit("BCDF2345"))


def test_each_step_of_a_puzzle_room_on_the_projector_and_on_a_phone(rooms):
    # Sure things make the drawn outcomes known: yes, no.
    code, key = closed_room(
        rooms, Pack(PUZZLES, [Question("Sure?", 1.0), Question("Never?", 0.0)]), [[0.9, 0.1], [0.7, 0.3]]
    )
    expected = [
        ("Red wins with a Brier score of 0.010.", "You came 2nd of 2. Your Brier score is 0.090"),
        ("Red won, and really was the most accurate.", "typically 30.0 points from the truth"),
        ("Red wins 100% of 10,000 replays.", "You win 0% of 10,000 replays."),
        ("scores 0.040, beating 1 of 2 ranked participants.", "the room's average forecast scored 0.040."),
    ]
    projector, onlooker, blue = visit(code, key=key), visit(code), visit(code, BLUE)
    for step, (public, _) in enumerate(expected, 1):
        rooms.reveal(code, key, 1, step)
        assert public in words(checked(projector.run()))
        assert public in words(checked(onlooker.run()))
        phone = words(checked(blue.run()))
        assert [own in phone for _, own in expected] == [earlier <= step for earlier in range(1, 5)]
        assert ("Truth" in words(on_tab(visit(code, BLUE), "Answers"))) == (step > 1)
    assert "Sure? 70% 80% 100% Yes Never? 30% 20% 0% No" in words(on_tab(visit(code, BLUE), "Answers"))
    calibration = on_tab(visit(code, BLUE), "Calibration")
    assert "Too early to tell" in words(calibration)
    assert "70% sure, right 100% of the time" in calibration.get("plotly_chart")[0].proto.alt


def test_own_questions_get_real_ranks_and_a_corrected_outcome_shows_at_once(rooms):
    code, key = closed_room(rooms, own_questions("Rain?\nSnow?\nHail?"), [[0.9, 0.4], [0.5, 0.5]])
    rooms.set_outcomes(code, key, 1, {1: 1, 2: 1})
    rooms.reveal(code, key, 1, 2)
    assert "Red really ranks between 1st and 2nd." in words(visit(code, key=key))
    assert "Left out, with no outcome or no answer: 1 question." in words(visit(code, key=key))
    rooms.set_outcomes(code, key, 1, {2: 0})
    rooms.reveal(code, key, 1, 3)
    page = visit(code, key=key)
    assert figures(page)[0]["data"][0]["x"] == pytest.approx([0.085, 0.25])
    assert "the best guess is Red, who took 1st place." in words(page)


@pytest.mark.parametrize("answers", [[[1.0]], [[0.5], [0.5]], [[0.0, None], [None, 1.0]], [[0.2, 0.3], []]])
@pytest.mark.parametrize("truth", [0.5, None])
def test_tiny_tied_and_disjoint_rooms_get_through_every_step(rooms, answers, truth):
    code, key = closed_room(
        rooms, Pack(PUZZLES if truth else "own", [Question("One?", truth), Question("Two?", truth)]), answers
    )
    if truth is None:
        rooms.set_outcomes(code, key, 1, {1: 0, 2: 1})
    page = visit(code, key=key)
    for step in range(1, 5):
        rooms.reveal(code, key, 1, step)
        assert len(figures(checked(page.run()))) == ("no order to doubt" not in words(page))
        assert "nan" not in words(page).lower().split()
    assert any(text in words(visit(code, BLUE)) for text in ("You came 1st", "too few", "no scored answers"))


def test_a_participant_can_take_the_room_to_another_page(rooms):
    code, key = closed_room(rooms, puzzle_pack(2), [[0.9, 0.1], [0.7]])
    rooms.reveal(code, key, 1, 1)
    page = on_tab(visit(code, RED), "The room")
    checked(next(button for button in page.button if button.label == "Calibration Plots").click().run())
    dataset = page.session_state[OFFERED]
    assert (dataset.table.forecasts["probability"].tolist(), dataset.public) == ([0.9, 0.1, 0.7], False)


def sure_things(count):
    return Pack(PUZZLES, [Question(f"Sure {n}?", 1.0) for n in range(count)])


def test_with_skips_a_number_has_one_name_and_value_on_the_projector_the_phone_and_in_the_download(rooms):
    code, key = closed_room(rooms, sure_things(3), [[0.9, 0.8], [0.7, 0.6, 0.1], [0.5, 0.5, 0.2]])
    rooms.reveal(code, key, 1, 2)
    page = visit(code, key=key)
    page.session_state["details"] = True
    row = checked(page.run()).dataframe[0].value.set_index("Name").loc["Red"]
    points = 100 * row["Adjusted Brier score"] ** 0.5  # as each truth is its outcome
    assert row[["Brier score", "Points from the truth"]].tolist() == pytest.approx([0.025, points])
    adjusted = f"{row['Adjusted Brier score']:.3f}"
    assert adjusted != "0.025"
    assert f"Rank Name Real accuracy Points from the truth 1 Red 1st {points:.1f}" in words(page)
    phone = words(visit(code, RED))
    for said in (
        "Your Brier score is 0.025",
        f"adjusted Brier score is {adjusted}",
        f"{points:.1f} points from the truth",
    ):
        assert said in phone
    projector = words(press(page, "Back"))
    assert f"Red wins with an adjusted Brier score of {adjusted}." in projector
    assert f"Adjusted Brier score Brier score Answered 1 Red {adjusted} 0.025 2" in projector


def test_someone_unranked_has_a_part_in_every_step(rooms):
    code, key = closed_room(rooms, sure_things(4), [[0.9] * 4, [0.7] * 4, [0.6]])
    rooms.reveal(code, key, 1, 4)
    phone = words(visit(code, GREEN))
    for said in ("too few", "40.0 points from the truth", "no part in the 10,000 replays", "forecast scored 0.071"):
        assert said in phone
    page = visit(code, key=key)
    assert "beating 1 of 2 ranked participants" in words(page)
    assert len(figures(page)[0]["data"][0]["x"]) == 2


def test_outcomes_follow_another_device(rooms):
    code, key = closed_room(rooms, own_questions("Rain?"), [[0.9]])
    page = visit(code, key=key)
    control = f"outcome_{code}_1_1"
    checked(page.button_group(key=control).set_value("Yes").run())
    assert rooms.outcomes(code, key, 1) == [1]
    rooms.set_outcomes(code, key, 1, {1: 0})
    assert checked(page.run()).button_group(key=control).value == "No"
    assert rooms.outcomes(code, key, 1) == [0]


def test_a_press_acts_on_the_room_as_it_was_drawn(rooms):
    code, key = closed_room(rooms, sure_things(1), [[0.9]])
    rooms.reveal(code, key, 1, 1)
    for page in [visit(code, key=key), visit(code, key=key)]:
        press(page, "Next: Real accuracy")
    assert rooms.room(code).round.step == 2


def test_a_round_whose_only_player_is_removed_says_so(rooms):
    code, key = closed_room(rooms, sure_things(1), [[0.9]])
    rooms.reveal(code, key, 1, 1)
    page = visit(code, key=key)
    rooms.remove(code, key, 1)
    assert "Nothing is left to score." in words(checked(page.run()))
    assert "Red" not in words(page) + words(visit(code))


def quiz(outcomes, name="First"):
    form = {"prompt": "Which?", "sides": ["A", "B"]}
    return Pack(QUIZ, [Question(f"{name} {n}?", None, y, f"Because {n}.", form) for n, y in enumerate(outcomes, 1)])


def test_a_quiz_is_reviewed_in_its_own_words_and_the_next_reveal_opens_on_ones_own_result(rooms):
    code, key = closed_room(rooms, quiz([1, 0]), [[0.9, 0.9], [1.0, 0.8], [0.5, 0.5]])
    page = press(visit(code, key=key), "Start the reveal")
    assert "The class expected to get 77% right, and got 50%." in words(page)
    assert "First 2? No 73% 17%" in words(page)
    assert "You expected to get 1.8 of 2 right, and got 1." in words(visit(code, RED))
    assert "Which? Because 2. A, 90% B" in words(phone := on_tab(visit(code, RED), "Answers"))
    assert "90% sure, right 50% of the time" in on_tab(visit(code, RED), "Calibration").get("plotly_chart")[0].proto.alt

    rooms.start(code, key, 2, quiz([0, 0], "Second"))
    for token in (RED, BLUE):
        rooms.answer(code, token, 2, {1: 0.3, 2: 0.1})
    press(press(page.run(), "Close the round"), "Start the reveal")
    assert "You expected to get 1.6 of 2 right, and got 2." in words(checked(phone.run()))
    assert "B, 70% B" in words(on_tab(phone, "Answers"))


@pytest.mark.parametrize("first", ["open", "closed", "revealed"])
def test_before_and_after_is_shown_however_the_first_round_was_left(rooms, first):
    code, key = rooms.open("Class", usual_pack(RANGES, None), "opener")
    rooms.join(code, RED, "Red")
    rooms.answer(code, RED, 1, {1: (-1e14, -1e14), 2: (-1e15, 1e15)})
    rooms.set_open(code, key, 1, first == "open")
    if first == "revealed":
        rooms.reveal(code, key, 1, 1)
    rooms.start(code, key, 2, usual_pack(RANGES, None))
    rooms.answer(code, RED, 2, {1: (-1e15, 1e15)})
    page = visit(code, key=key)
    for label in ("Close the round", "Start the reveal", "Next: The leaderboard", "Next: Before and after"):
        press(page, label)
    assert "held the truth 50% of the time. Now it is 100%." in words(page)
    assert "Before, 1 of your 2 ranges held the truth. Now 1 of 1 did." in words(phone := visit(code, RED))
    for title, said in (("Calibration", "1 of 1"), ("Answers", "It is"), ("The room", "Now it is 100%")):
        assert said in words(on_tab(phone, title))


def test_a_pasted_quiz_is_discussed_revealed_at_once_and_followed_by_its_numbers(rooms):
    code, key = closed_room(rooms, own_quiz("Wet? yes\nHow deep? 10 m\nDry? no"), [[0.2, 0.5], [0.8, 0.5], [0.5]])
    page = visit(code, key=key)
    assert [button.label for button in page.get("download_button")] == ["Download as CSV"]
    press(page, "Discuss and ask again")
    assert [each["data"][0]["x"][::3] for each in figures(page)] == [[0.2, 0.5, 0.8], [0.5, 0.5]]
    assert not any(name in words(page) + str(figures(page)) for name in ("Red", "Blue", "Green"))
    rooms.answer(code, RED, 1, {1: 0.8})
    rooms.answer(code, BLUE, 1, {1: 0.5})
    for label in ("Close", "Start the reveal", "Next: The leader", "Next: The crowd", "Next: Second thoughts"):
        press(page, label)
    assert "individuals scored better, and the crowd scored better. 40% of answers changed." in words(page)
    assert "Of 3 participants, 1 did better and 1 worse." in words(page)
    first, second = (each["y"] for each in figures(page)[0]["data"])
    assert (first, second) == (pytest.approx([0.28, 0.25]), pytest.approx([0.215, 0.205]))
    assert "you scored worse. You went from 0.145 to 0.250" in words(visit(code, BLUE))
    table = read_forecasts(to_csv(rooms.results(code, 1).export()))
    assert sorted(table.forecasts["probability"]) == [0.5, 0.5, 0.5, 0.5, 0.8]

    press(page, "Next: Estimates")
    rooms.answer(code, RED, 2, {1: (5, 20)})
    rooms.answer(code, BLUE, 2, {1: (0, 1e9)})
    for label in ("Close", "Start the reveal", "Next: The leader"):
        press(page, label)
    assert "Red wins with 2.0 points a range." in words(page)
    own = words(on_tab(visit(code, BLUE), "Answers"))
    assert ("You said 0 to 1 billion. It is 10 m." in own, "5 to 20" in own) == (True, False)


def lesson_room(rooms, lesson, guesses):
    code, key = rooms.open("Class", usual_pack(lesson, None), "opener")
    for token, guess in zip((RED, BLUE, GREEN), guesses, strict=True):
        rooms.join(code, token, token.split("-")[3])
        rooms.answer(code, token, 1, {1: guess})
    return code, key


def test_a_lesson_shows_the_count_then_the_guesses_then_the_truth(rooms):
    code, key = lesson_room(rooms, "subjective_scores", [80, 96, None])
    truth = round(100 * (1 + (1 - 4 * 0.085) ** 0.5) / 2)  # p(1 − p) = 0.085
    page = visit(code, key=key)
    assert "2 of 3 have guessed." in words(page)
    assert "class's guesses" not in str(figures(page))
    press(page, "Show the guesses")
    assert "The class's middle guess is 88%. The 2 guesses run from 80% to 96%." in words(page)
    assert "class's guesses" in str(figures(page))
    assert "2 of 3 have guessed." in words(press(page, "Reopen"))
    press(page, "Show the guesses")
    assert f"{truth}%" not in words(page) + words(visit(code, RED))
    assert f"The answer: {truth}%. The class's middle guess, 88%, was 3 points too low." in words(press(page, "Show"))
    assert "You guessed 80%: 11 points too low. That is closer than 0 of 1 other." in words(visit(code, RED))
    assert "You guessed 96%: 5 points too high. That is closer than 1 of 1 other." in words(visit(code, BLUE))
    assert "You did not guess this one." in words(visit(code, GREEN))
    assert "step 2 of" in words(press(page, "Next step"))
    assert f"The answer: {truth}%." in words(press(page, "Back"))
    press(page, "Next step")
    assert len(rooms.room(code).rounds) == 2


def test_the_crowds_lesson_combines_the_classs_own_guesses(rooms):
    code, key = lesson_room(rooms, "aggregators", [10, 20, 90])
    rooms.reveal(code, key, 1, 2)
    truth, page = rooms.guesses(code, 1).truth, visit(code, key=key)
    assert "The mean of the guesses is 40%" in words(page)
    assert f"It is {abs(40 - truth):.1f} points off" in words(page)
    assert "Median <b>20%</b>" in str(figures(page))


@pytest.mark.parametrize("lesson", TOURS)
@pytest.mark.slow
def test_every_lesson_can_be_taken_with_nobody_guessing_and_phones_get_the_projectors_answer(rooms, lesson):
    code, key = lesson_room(rooms, lesson, [None] * 3)
    page, phone = visit(code, key=key), visit(code, RED)
    for position in positions(lesson):
        assert "Nobody guessed." in words(press(page, "Show the guesses"))
        press(page, "Show the answer")
        if position:
            answer = step_of(lesson, position).reveal().headline
            assert answer in words(page)
            assert answer in words(checked(phone.run()))
        forward(page).click().run()
    assert "Leave the room" in [button.label for button in page.button]


def forward(page):
    return next(button for button in page.button if str(button.key).startswith("forward"))


@pytest.mark.parametrize("plan", ["90 minutes", REHEARSAL])
@pytest.mark.slow
def test_one_button_leads_through_a_whole_plan(rooms, plan):
    code, key = rooms.open("Class", usual_pack(PLANS[plan][0], None), "opener", plan)
    rooms.add_simulated(code, key, 5)
    page = visit(code, key=key)
    for _ in range(80):
        if (label := forward(page).label).startswith("Finish"):
            break
        assert not (page.error or page.toast)
        assert (f"Then press “{label}”" in words(page)) == (plan == REHEARSAL)
        press(page, label)
    room = rooms.room(code)
    begun = [each.activity for each in room.rounds if not each.is_guess or each == room.like(each)[0]]
    assert tuple(begun) == PLANS[plan]
    assert all(each.step >= 2 for each in room.rounds)


def test_a_round_left_open_is_offered_again_after_the_lesson(rooms):
    code, key = rooms.open("Class", sure_things(1), "opener")
    rooms.start(code, key, 2, usual_pack("calibration", None)._replace(position=positions("calibration")[-1]))
    rooms.reveal(code, key, 2, 2)
    press(visit(code, key=key), "Return to: Puzzles")
    assert rooms.room(code).current == 1


def test_a_round_that_nobody_answered_does_not_hold_up_the_plan(rooms):
    code, key = rooms.open("Class", usual_pack(RANGES, None), "opener", "30 minutes")
    page = press(visit(code, key=key), "Close the round")
    assert "Bet on it" in words(press(page, "Next: Better ranges"))
