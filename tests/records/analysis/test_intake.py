"""Table functions given a DataFrame or a file in place of a table."""

import inspect

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

import forecastlab as fl
from tests.fields import simulated

FRAME = simulated(5, 12, names=list("ABCDE")).forecasts.astype({"forecaster": "str"})
FRAME = FRAME.assign(question="Q" + FRAME["question"].astype("str"), group="all")
ARGUMENTS = {"breakdown": ("group",), "compare_forecasters": ("A", "B")}
FUNCTIONS = [
    name
    for name in fl.__all__
    if inspect.isfunction(getattr(fl, name)) and "table" in inspect.signature(getattr(fl, name)).parameters
]
TWO_QUESTIONS = "question,outcome,A,B\nrain,yes,0.9,0.6\nsnow,no,0.2,0.3\n"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_table_function_reads_a_frame_and_warns_at_the_callers_line(name):
    frame = pd.concat([FRAME, FRAME.head(1).assign(question="called off", outcome="void")])
    function, arguments = getattr(fl, name), ARGUMENTS.get(name, ())
    with pytest.warns(fl.ReadingWarning, match=r"Set aside: void \(1\)") as caught:
        result = function(frame, *arguments)
    assert [warning.filename for warning in caught] == [__file__]
    expected = function(fl.read_forecasts(frame), *arguments)
    assert result.equals(expected) if isinstance(result, pd.DataFrame) else repr(result) == repr(expected)


@pytest.mark.parametrize(
    "opened", [pd.read_csv, pl.read_csv, lambda file: pa.table(pl.read_csv(file)), str, lambda file: file.read_bytes()]
)
def test_frames_of_any_library_and_files_are_read(opened, tmp_path):
    (file := tmp_path / "week.csv").write_text(TWO_QUESTIONS)
    assert fl.leaderboard(opened(file))["brier"].tolist() == approx([0.025, 0.125])


def test_the_readers_doubts_are_passed_on():
    backwards = FRAME.assign(probability=0.05 + 0.9 * (1 - FRAME["outcome"]))
    with pytest.warns(fl.ReadingWarning, match="far worse than the 0.25"):
        fl.mean_scores(backwards)


def test_open_questions_are_no_loss_to_the_crowd():
    record = (TWO_QUESTIONS + "hail,,0.1,0.5").encode()
    assert fl.crowd_forecasts(record)["mean"].tolist() == approx([0.75, 0.25, 0.3])
    with pytest.warns(fl.ReadingWarning, match=r"unresolved \(2\)"):
        fl.score_aggregators(record)


def test_an_ambiguity_sends_the_user_to_read_forecasts():
    with pytest.raises(fl.AmbiguityError, match=r"fl.read_forecasts\(source, .*yes='2'\)") as caught:
        fl.leaderboard(b"name,event,p,result\nA,Rain,80,2\nA,Snow,30,1")
    assert (caught.value.correction, caught.value.options) == ("yes", ("2", "1"))


def test_what_is_no_record_is_refused():
    with pytest.raises(fl.InputError, match="a DataFrame; got list"):
        fl.leaderboard([0.9, 0.2])


@pytest.mark.parametrize(("choice", "message"), [({"forecaster": "Z"}, "got 'Z'"), ({"group": "some"}, "got 'some'")])
def test_a_track_record_of_nobody_is_refused(choice, message):
    with pytest.raises(fl.InputError, match=message):
        fl.track_record(FRAME, **choice)
