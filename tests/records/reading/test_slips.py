"""Slips of the hand, and spellings that must not change a score."""

import pandas as pd
import pytest

import forecastlab as fl
from tests.records.reading.samples import asked, confirmed, question_about, read, reasons, scored

SEATS = "forecaster,question,option,probability,outcome\n" + "".join(
    f"{name},Seat {seat},{option},{p},Labour\n"
    for name, chances in (("Ann", (80, 10, 10)), ("Bo", (50, 30, 20)), ("Cy", (40, 30, 30)))
    for seat in (1, 2)
    for option, p in zip(("Labour", "Liberal", "Green"), chances, strict=True)
)
UPDATES = "forecaster,question,probability,outcome,time,closes\n" + "".join(
    f"{name},Rain,{p},yes,2025-03-0{day},2025-03-09\n" for name in ("Ann", "Bo") for p, day in ((0.2, 1), (0.9, 5))
)


@pytest.mark.parametrize(
    ("text", "right", "wrong", "cell"),
    [(SEATS, "Labour,80", "Labor,80", "C2"), (UPDATES, "2025-03-09", "2026-03-09", "F2")],
)
def test_a_value_that_one_row_alone_has_is_proposed_for_retyping(text, right, wrong, cell):
    mistyped = text.replace(right, wrong, 1)
    assert f"Cell {cell} says" in question_about(mistyped).question
    pd.testing.assert_frame_equal(fl.question_scores(confirmed(mistyped)), fl.question_scores(read(text)))
    kept = read(mistyped, cell=asked(mistyped)[1][1])
    assert not fl.question_scores(kept).equals(fl.question_scores(read(text)))
    assert f"Cell {cell} says" in read(mistyped, **vars(read(text).understood)).warnings[0]


def test_letter_case_does_not_split_a_topic():
    table = read("question,p,y,topic\nRain,0.8,1,Work\nSnow,0.3,0,work\nHail,0.1,0,Work \nFog,0.5,0,Home")
    assert table.forecasts["group"].tolist() == ["Work", "Work", "Work", "Home"]


def test_two_spellings_that_answer_one_question_are_asked_about():
    text = "name,question,p,y\nAnn,Rain,0.8,1\nANN,Rain,0.6,1\nBo,Rain,0.5,1"
    assert asked(text) == ("repeats", ("last", "apart"))
    assert read(text, repeats="apart").forecasters == ["ANN", "Ann", "Bo"]


def test_a_resubmission_from_the_same_address_is_one_person():
    text = "Timestamp,Email,Name,Rain\n2024-01-01 09:00,a@x.org,Ann Le,80\n2024-01-01 09:01,b@x.org,Bo,50\n"
    table = confirmed(text + "2024-01-01 09:05,a@x.org,Ann Lee,70\n,,Answers,yes")
    assert scored(table) == {("Ann Lee", "Rain"): (0.7, 1), ("Bo", "Rain"): (0.5, 1)}


@pytest.mark.parametrize("heading", ["Date added", "When", "Week of"])
def test_the_only_column_of_dates_is_the_time(heading):
    table = read(f"{heading},question,p,y\n2024-03-01,Rain,0.8,1\n2024-02-01,Snow,0.3,0")
    assert table.forecasts["time"].dt.month.tolist() == [3, 2]


def test_the_first_of_each_month_is_not_taken_for_a_week_in_january():
    text = "date,question,p,y\n" + "".join(f"01/{month:02}/2024,q{month},0.7,1\n" for month in range(1, 13))
    assert confirmed(text).forecasts["time"].dt.month.tolist() == [*range(1, 13)]


def test_a_number_with_a_plus_sign_is_no_heading():
    with pytest.raises(fl.InputError, match='"line" holds American odds'):
        read("game,line,won\nA v B,+257,yes\nC v D,+120,no")


def test_a_forecast_withdrawn_before_it_was_made_is_set_aside():
    text = "name,question,p,y,time,until\nAnn,Rain,0.8,1,2024-03-05,2024-03-01\nBo,Rain,0.5,1,2024-03-05,"
    assert reasons(read(text)) == {2: "withdrawn before it stood"}


def test_the_ranked_score_needs_an_order_that_is_known():
    def ranked(options, **order):
        rows = "".join(f"q,{option},{p},{options[0]}\n" for option, p in zip(options, (50, 40, 10), strict=True))
        return fl.question_scores(read(f"question,option,p,outcome\n{rows}", **order), rule="ranked")["score"][0]

    assert ranked(["medium", "high", "low"]) == pytest.approx((0.1**2 + 0.4**2) / 2)
    assert ranked(["b1", "top", "foot"], option_order=["foot", "b1", "top"]) == pytest.approx((0.1**2 + 0.4**2) / 2)
    with pytest.raises(fl.InputError, match="option_order"):
        ranked(["red", "green", "blue"])


def test_a_bookmakers_odds_beside_tipsters_percentages_are_a_benchmark():
    table = confirmed(
        "name,match,home,draw,away,odds home,odds draw,odds away,result\n"
        "Ann,A v B,50,30,20,1.9,3.8,3.8,home\nBo,A v B,60,20,20,1.9,3.8,3.8,home\n"
        "Ann,C v D,20,30,50,3.8,3.8,1.9,draw\nBo,C v D,30,30,40,3.8,3.8,1.9,draw"
    )
    scores = fl.question_scores(table).set_index(["forecaster", "question"])["score"]
    assert (table.forecasters, table.benchmarks) == (["Ann", "Bo", "odds"], {"odds"})
    assert scores["odds"].tolist() == pytest.approx([(0.25 + 2 * 0.0625) / 2, (0.0625 + 0.5625 + 0.25) / 2])


def test_a_mark_of_direction_in_a_name_does_not_turn_a_sentence_round():
    text = "name,question,p,y\n\u202eAnn,Rain\u202e,80,2\nBo,Rain,55,2\nBo,Snow,30,1"
    assert "\u202e" not in str(question_about(text))
    assert (confirmed(text).forecasters, confirmed(text).questions) == (["Ann", "Bo"], ["Rain", "Snow"])
