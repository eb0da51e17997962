"""Columns that look like something they are not. Each shape was met in a real file."""

import io
import pickle

import numpy as np
import pandas as pd
import polars
import pyarrow as pa
import pytest

import forecastlab as fl
from tests.records.reading.samples import EXPECTED, LONG, asked, brier, confirmed, read, reasons, scored


def mean_score(table):
    return fl.question_scores(table)["score"].mean()


def test_a_header_that_says_true_is_a_header():
    assert brier(read("true,prob\n1,0.9\n0,0.3\n1,0.6")) == pytest.approx((0.01 + 0.09 + 0.16) / 3)


def test_an_outcome_whose_name_starts_as_its_probability_does():
    rows = [
        f"{2020 + n % 2},A{n},B{n},{p},{y},{1 - p:.1f},{1 - y}" for n, (p, y) in enumerate([(0.8, 1), (0.3, 0)] * 3)
    ]
    table = read("\n".join(["season,team1,team2,prob1,prob1_outcome,prob2,prob2_outcome", *rows]))
    assert (len(table.forecasts), brier(table)) == (6, pytest.approx(0.065))


def test_class_columns_with_the_class_given_by_its_place():
    text = "cat,dog,fox,label\n0.7,0.2,0.1,0\n0.1,0.8,0.1,1\n0.5,0.2,0.3,2\n0.6,0.3,0.1,0"
    assert mean_score(confirmed(text)) == pytest.approx((0.07 + 0.03 + 0.39 + 0.13) / 4)


def test_a_picked_class_and_a_true_class_in_numbers():
    text = "true_label,pred_label,confidence\n3,3,0.9\n7,1,0.6\n2,2,0.8\n5,5,0.7\n1,1,0.95\n4,9,0.4"
    assert confirmed(text).forecasts["outcome"].tolist() == [1, 0, 1, 1, 1, 0]


def test_a_question_called_id_that_has_an_answer_is_a_question():
    table = read("name,ia,id,il\nAnn,0.7,0.1,0.9\nBo,0.6,0.2,0.8\nAnswers,yes,no,yes")
    assert table.questions == ["ia", "id", "il"]


def test_questions_that_happen_to_sum_to_one_are_not_options():
    table = read("name,Rain,Snow,Hail\nAnn,50,30,20\nBo,60,30,10\nCy,40,35,25\nAnswers,yes,yes,no")
    assert (table.questions, table.has_options) == (["Hail", "Rain", "Snow"], False)


def test_the_outcome_in_other_words_does_not_name_the_questions():
    rows = [f"{0.9 - n / 100:.2f},1,malignant" if n % 2 else f"{n / 100},0,benign" for n in range(30)]
    assert len(read("\n".join(["prob,y,diagnosis", *rows])).questions) == 30


def test_each_bookmaker_is_a_forecaster():
    rng = np.random.default_rng(0)
    chances = rng.dirichlet([5, 3, 4], 12)
    sheet = pd.DataFrame({"Home": list("abcdefghijkl"), "Shots": rng.integers(2, 20, 12), "Result": list("HDA") * 4})
    for firm, margin in (("B1", 1.04), ("XY", 1.07)):
        sheet[[firm + side for side in "HDA"]] = 1 / (chances * margin)
    scores = fl.question_scores(confirmed(sheet)).groupby("forecaster")["score"].mean()
    expected = ((chances - np.eye(3)[[0, 1, 2] * 4]) ** 2).sum(axis=1).mean() / 2
    assert scores.to_dict() == pytest.approx({"B1": expected, "XY": expected})


def test_options_forecasters_and_questions_under_unfamiliar_names():
    rows = [
        (f"game {game}", firm, side, p, int(place == game % 3))
        for game in range(8)
        for firm, said in (("north", [0.5, 0.3, 0.2]), ("south", [0.4, 0.35, 0.25]))
        for place, (side, p) in enumerate(zip(["red", "green", "blue"], said, strict=True))
    ]
    table = confirmed(pd.DataFrame(rows, columns=["fixture", "firm", "colour", "p", "y"]))
    assert (table.forecasters, len(table.questions), table.has_options) == (["north", "south"], 8, True)


def test_a_constant_is_not_a_set_of_options():
    table = read("question," + ",".join(f"f{n}" for n in range(14)) + ",y\nq," + "9," * 14 + "0", scale="percent")
    assert (len(table.forecasters), table.has_options) == (14, False)


@pytest.mark.parametrize("title", ["Team name", "Name2", "Please enter your name"])
def test_a_forms_name_column_under_any_title(title):
    text = f"Timestamp,{title},{title} [Score],Rain,Café open\n,Zoë,-- / 0,80,35\n,Bo,-- / 0,55,"
    assert scored(read(text, {"Rain": 1, "Café open": 0})) == EXPECTED


def test_two_players_of_one_name_are_named_and_can_be_kept_apart():
    text = "Timestamp,Name,Rain\n2024-01-01 09:00,Sam,80\n2024-01-01 09:01,Sam,30\n,Answers,yes"
    assert '"Sam"' in read(text).warnings[0]
    assert scored(read(text, repeats="apart")) == {("Sam · Row 2", "Rain"): (0.8, 1), ("Sam · Row 3", "Rain"): (0.3, 1)}


def test_a_last_question_may_be_called_total():
    assert read("question,A,B,outcome\nRain,80,60,yes\nSnow,30,20,no\nTotal,70,55,yes").questions[-1] == "Total"


def test_a_match_is_a_question():
    assert read("name,match,p,y\nA,x v y,0.6,1\nB,x v y,0.7,1").questions == ["x v y"]


def test_a_fraction_among_whole_percentages_is_asked_about():
    text = "p,y\n0.5,1\n80,1\n60,0"
    assert asked(text) == ("scale", ("mixed", "percent"))
    assert read(text, scale="mixed").forecasts["probability"].tolist() == [0.5, 0.8, 0.6]


def test_outcomes_as_a_list_in_the_order_of_the_columns():
    assert scored(read("Name,Rain,Café open\nZoë,80,35\nBo,55,", [1, 0])) == EXPECTED
    with pytest.raises(fl.InputError, match="each of the 2 questions; got 3"):
        read("Name,Rain,Café open\nZoë,80,35\nBo,55,", [1, 0, 1])


@pytest.mark.parametrize("typo", ["800", "~80"])
def test_a_bad_cell_is_named_and_can_be_retyped(typo):
    text = f"Title\n\nName,Rain,Café open\nZoë,{typo},35\nBo,55,\nAnswers,yes,no"
    with pytest.raises(fl.InputError) as raised:
        read(text)
    assert raised.value.cell == "B4"
    assert scored(read(text, cell={"B4": 80})) == scored(read(text, cell="b4=80")) == EXPECTED
    with pytest.raises(fl.InputError, match="must be one in the table"):
        read(text, cell="Z9=1")


def test_marks_and_a_file_of_outcomes_add_up():
    text = "Name,Rain,Café open\nZoë,80,35\nBo,55,"
    assert scored(read(text, "question,outcome\nCafé open,no", mark={"Rain": "yes"})) == EXPECTED
    with pytest.raises(fl.InputError, match="one outcome in the file of outcomes and another"):
        read(text, "question,outcome\nRain,no", mark={"Rain": "yes"})


def test_draws_are_asked_about():
    text = "match,p,outcome\n" + "".join(f"m{n},0.5,{['yes', 'no', 'yes', 'draw'][n % 4]}\n" for n in range(8))
    assert asked(text) == ("draws", ("no", "void"))
    assert (len(read(text, draws="no").forecasts), read(text, draws="void").set_aside_counts) == (8, {"void": 2})


def test_a_question_can_cross_between_processes():
    with pytest.raises(fl.AmbiguityError) as raised:
        read("p,y\n0.5,1\n~0.6,0")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), vars(copy)) == (str(raised.value), vars(raised.value))


def test_many_distinct_times_in_words():
    times = pd.date_range("2024-03-05", periods=60_000, freq="min")
    frame = pd.DataFrame({"name": "A", "question": "q", "p": 0.5, "y": 1, "time": times.strftime("%d-%b-%Y %H:%M")})
    assert (fl.read_forecasts(frame).history["time"] == times).all()


FRAME = pd.read_csv(io.StringIO(LONG))
TYPED = {
    "parquet": FRAME.to_parquet(),
    "polars": polars.from_pandas(FRAME),
    "arrow": pa.Table.from_pandas(FRAME),
    "json records": FRAME.to_json(orient="records").encode(),
    "json lines": FRAME.to_json(orient="records", lines=True).encode(),
    "json columns": FRAME.to_json().encode(),
    "json in an object": f'{{"count": 3, "results": {FRAME.to_json(orient="records")}}}'.encode(),
}


@pytest.mark.parametrize("kind", TYPED)
def test_typed_sources(kind):
    assert scored(fl.read_forecasts(TYPED[kind])) == EXPECTED


@pytest.mark.parametrize("name", ["Peña", "Håkan", "Hélène", "Müller", "João", "Søren"])
@pytest.mark.parametrize("others", [1, 3000])
def test_one_western_accent_in_a_windows_file(name, others):
    text = "name,question,p,y\n" + "".join(f"Bob,q{number},0.5,1\n" for number in range(others)) + f"{name},q0,0.5,1"
    assert read(text.encode("cp1252")).forecasters == ["Bob", name]


def test_a_withdrawal_ends_a_forecast():
    text = "name,question,p,y,time,closes\nA,q,0.2,1,2024-01-01,2024-01-10\nA,q,withdrawn,1,2024-01-03,2024-01-10"
    table = read(text)
    assert (table.history["until"].tolist(), reasons(table)) == ([pd.Timestamp("2024-01-03")], {3: "a withdrawal"})
