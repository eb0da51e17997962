import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import forecastlab as fl
from tests.records.reading.samples import EXPECTED, LONG, asked, confirmed, read, reasons, scored

BY_FORECASTER = "Question,Zoë,Bo,Outcome\nRain,0.8,0.55,1\nCafé open,0.35,NA,0\n"
FORM = "Timestamp,Name,Age,Rain,Café open,Comments\n1/2/2024 9:00:00,Zoë,31,80,35,fun\n1/2/2024 9:05:00,Bo,45,55, ,\n"
MICROSOFT_FORM = "ID,Start time,Email,Name,Rain,Café open\n1,1/2/24 9:00,anonymous,,80,35\n2,1/2/24 9:05,anonymous,,55,"
FORECASTS = "user,event,prob\nZoë,Rain,0.8\nBo,Rain,0.55\nZoë,Café open,0.35\n"


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (LONG, "long"),
        (LONG.replace("forecaster,question,probability,outcome", " MODEL ,Event,Confidence, obs"), "long"),
        (LONG.replace("probability", "my number"), "long"),
        (BY_FORECASTER, "forecaster-columns"),
        (BY_FORECASTER.replace("Question", ""), "forecaster-columns"),
        (FORM + ",Answers,,yes,no,", "question-columns"),
        (FORM + "ANSWER KEY:,,,100,0,", "question-columns"),
    ],
)
def test_every_layout_gives_the_same_table(text, layout):
    table = read(text)
    assert scored(table) == EXPECTED
    assert table.understood.layout == layout
    assert scored(read(text, **vars(table.understood))) == EXPECTED


@pytest.mark.parametrize("forecasts", [FORM, FORECASTS, "Question,Zoë,Bo\nRain,0.8,0.55\nCafé open,0.35,\n"])
@pytest.mark.parametrize(
    "outcomes",
    [
        "question,outcome\nRain,yes\nCafé open,no\nNever asked,no",
        "no.,item,came true\n1,RAIN,1\n2,café  open,0",
        "Rain,Y\nCafé open,N",
        "Rain,Café open\nyes,no",
        {"Rain": True, "Café open": 0},
        pd.Series({"Rain": 1.0, "Café open": 0.0}),
        pd.DataFrame({"question": ["Rain", "Café open"], "result": [True, False]}),
    ],
)
def test_outcomes_from_a_second_source(forecasts, outcomes):
    assert scored(read(forecasts, outcomes)) == EXPECTED


def test_outcomes_that_do_not_fit_are_reported():
    assert any('"Sleet"' in note for note in read(FORECASTS, {"Rain": 1, "Sleet": 0}).notes)
    with pytest.raises(fl.InputError, match="In the outcomes: None of its questions"):
        read(FORECASTS, {"Sleet": 1})
    with pytest.raises(fl.InputError, match=r'In the outcomes: Row 3: "perhaps"'):
        read(FORECASTS, "question,outcome\nRain,yes\nCafé open,perhaps")
    with pytest.raises(fl.InputError, match='"Rain" has one outcome in row 2 and another'):
        read(LONG, {"Rain": "no"})


def test_the_outcome_column_of_a_second_file_can_be_named():
    outcomes = "event,first call,final call\nRain,0,1\nCafé open,1,0"
    assert asked(FORECASTS, outcomes) == ("outcomes_column", ("first call", "final call"))
    assert scored(read(FORECASTS, outcomes, outcome="final call")) == EXPECTED


def test_without_outcomes_every_forecast_is_open():
    table = read(FORM)
    assert table.forecasts.empty
    assert len(table.open_forecasts) == table.set_aside_counts["unresolved"] == 3
    assert 'Columns not used: "Age", "Comments".' in table.notes


def test_a_form_without_names():
    assert read(MICROSOFT_FORM, {"Rain": 1, "Café open": 0}).forecasters == ["Row 2", "Row 3"]


def test_an_unlabelled_answer_row_is_asked_about():
    text = FORM + ",Teacher,,1,0,"
    assert asked(text) == ("answer_row", ("4", "0"))
    assert scored(read(text, answer_row=4)) == EXPECTED
    assert len(read(text, answer_row=0).open_forecasts) == 5


def test_a_personal_log():
    assert scored(read("prob,happened\n0.7,1\n0.7,0")) == {("You", "Row 2"): (0.7, 1), ("You", "Row 3"): (0.7, 0)}
    assert scored(read("Prediction,Confidence,Result\nI pass,70%,y")) == {("You", "I pass"): (0.7, 1)}


def test_ids_tell_namesakes_apart():
    table = read("name,email,question,p,y\nSam,s@a,q,0.1,1\nSam,s@b,q,0.2,1\nAnn,a@a,q,0.3,1")
    assert table.forecasters == ["Ann", "Sam · s@a", "Sam · s@b"]


def test_totals_and_counters_are_not_forecasts_and_an_average_is_a_benchmark():
    table = confirmed(
        "#,Question,A,B,Average,Outcome\n1,q1,80,60,70,1\n2,q2,20,40,30,0\n3,q3,5,5,5,0\nTotal,,105,105,105,1"
    )
    assert (table.forecasters, table.benchmarks) == (["A", "Average", "B"], {"Average"})
    assert reasons(table) == {5: "skipped row"}
    assert read("question,A,B,C,y\nq,0.1,0.2,0.3,1", ignore="b").forecasters == ["A", "C"]


def test_a_column_of_mostly_words_is_left_out_with_a_warning():
    table = read("question,A,B,C,y\nq,0.7,0.8,low,1\nr,0.6,0.9,high,1\ns,0.1,0.2,0.3,0")
    assert table.warnings == ('These columns are not used, but could hold forecasts: "C".',)


def test_a_bad_cell_in_a_wide_layout_is_named_by_row_and_column():
    with pytest.raises(fl.InputError, match='Row 3, column "Zoë": "x35"'):
        read(BY_FORECASTER.replace("0.35", "x35"))


@pytest.mark.parametrize(
    ("text", "correction", "options"),
    [
        ("name,question,p,forecast,y\nA,q,0.5,0.6,1", "probability", ("p", "forecast")),
        (
            "desk,question,p,y,date\nA,q,0.5,1,2024-01-01\nB,q,0.6,1,2024-01-02\nA,r,0.2,0,2024-01-02\nB,r,0.1,0,2024-01-03",
            "forecaster",
            ("desk", ""),
        ),
        ("name,question,p,home,rain\nA,q,0.5,1,0\nA,r,0.5,0,1", "outcome", ("rain", "home", "")),
    ],
)
def test_two_readings_are_a_question_that_any_option_answers(text, correction, options):
    assert asked(text) == (correction, options)
    assert getattr(read(text, **{correction: options[-1]}).understood, correction) in (options[-1], (options[-1],))


def test_cells_without_a_header_lose_no_row():
    assert asked("0.7\t1\n0.2\t0")[0] == "outcome"
    assert len(read("0.7\t1\n0.2\t0", probability="column a", outcome="Column B").forecasts) == 2


@pytest.mark.parametrize(
    ("corrections", "message"),
    [
        ({"probability": "odds"}, 'no column "odds". The columns are "forecaster"'),
        ({"scale": "permille"}, "scale must be one of percent, fraction"),
        ({"colour": "red"}, "correction must be one of layout"),
        ({"header_row": 99}, "header must be within"),
    ],
)
def test_bad_corrections(corrections, message):
    with pytest.raises(fl.InputError, match=message):
        read(LONG, **corrections)


@pytest.mark.slow
@settings(max_examples=20)
@given(st.integers(2, 5), st.integers(2, 5), st.integers(0, 2**32 - 1))
def test_the_three_layouts_of_any_record_agree(forecasters, questions, seed):
    rng = np.random.default_rng(seed)
    wide = pd.DataFrame(rng.integers(2, 100, (questions, forecasters))).add_prefix("f").add_prefix("q", axis=0)
    wide.iloc[1:, 1:] = wide.iloc[1:, 1:].where(rng.random((questions - 1, forecasters - 1)) < 0.7, -1)
    outcome = pd.Series(rng.integers(0, 2, questions), wide.index)
    expected = {(f, q): (p / 100, outcome[q]) for (q, f), p in wide.stack().items() if p >= 0}
    long = pd.DataFrame([(*pair, *values) for pair, values in expected.items()], columns=["name", "event", "p", "y"])
    assert scored(fl.read_forecasts(long)) == expected
    assert scored(fl.read_forecasts(wide.assign(outcome=outcome), missing=-1)) == expected
    assert scored(fl.read_forecasts(wide.T.rename_axis("name"), outcome, missing=-1)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Timestamp,Username,What is your name?,Rain,Café open\n,z@example.org,Zoë,80,35\n,b@example.org,Bo,55,\n",
        "ID,Email,Name,Name1,Rain,Café open\n1,anonymous,,Zoë,80,35\n2,anonymous,,Bo,55,\n",
        "Timestamp,First name,Last name,Rain,Café open\n,Zoë,A,80,35\n,Bo,B,55,\n",
    ],
)
def test_forms_name_their_people_in_several_ways(text):
    assert scored(read(text, {"Rain": 1, "Café open": 0})) == EXPECTED


@pytest.mark.parametrize("header", ["first name,last name", "username,user id", "name,username"])
def test_a_second_column_tells_namesakes_apart(header):
    assert read(f"{header},question,p,y\nBo,A,Rain,0.8,1\nBo,B,Rain,0.5,1").forecasters == ["Bo · A", "Bo · B"]


@pytest.mark.parametrize("title", ["{} Brier", "{} (score)", "Points - {}"])
def test_scores_worked_out_beside_the_forecasts_are_not_forecasts(title):
    header = f"#,Question,Zoë,{title.format('Zoë')},Bo,{title.format('Bo')},Outcome\n"
    assert scored(confirmed(header + "1,Rain,0.8,0.04,0.55,0.2,1\n2,Café open,0.35,0.12,,,0")) == EXPECTED


def test_a_question_may_end_in_the_word_score():
    assert read("Name,Rain,Will they score?\nBo,80,30\nAnswers,yes,no").questions == ["Rain", "Will they score?"]


def test_numbers_under_a_name_such_as_model_are_forecasts():
    text = "Question,Model,Market,Outcome\nRain,0.8,0.6,1\nSnow,0.3,0.5,0"
    assert scored(read(text))["Model", "Snow"] == (0.3, 0)
    assert read("Question,User,Guess,Outcome\nRain,7,0.6,1\nRain,8,0.5,1").forecasters == ["7", "8"]


def test_a_forecaster_named_total_is_not_a_summary_row():
    table = confirmed(LONG + "Total,Rain,0.4,yes\nTotal,,2.1,3")
    assert scored(table) == EXPECTED | {("Total", "Rain"): (0.4, 1)}
    assert reasons(table) == {6: "skipped row"}


def test_resolved_is_the_resolution_time_only_where_it_holds_dates():
    text = "question,date,p,Did it happen?,resolved\nRain,2024-02-01,0.9,yes,{0}\nRain,2024-04-01,1,yes,{0}"
    assert reasons(read(text.format("2024-03-01"))) == {3: "made after resolution"}
    assert reasons(read(text.format("yes"))) == {2: "superseded by an update"}


@pytest.mark.parametrize("kind", [int, float])
def test_outcomes_are_matched_on_numbered_questions(kind):
    outcomes = {kind(number): number % 2 for number in range(1, 20)}
    table = read("question,p\n1,0.8\n2,0.3", outcomes)
    assert scored(table) == {("You", "1"): (0.8, 1), ("You", "2"): (0.3, 0)}


def test_an_outcome_that_matches_no_question_is_a_warning():
    table = read(FORECASTS, {"Rain": 1, "Cafe opens": 0})
    assert table.warnings == ('These outcomes match no question that was forecast: "Cafe opens".',)
