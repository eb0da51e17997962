import json
import shlex
import subprocess
import sys
from dataclasses import fields

import pandas as pd
import pytest
from click.testing import CliRunner

import forecastlab as fl
from forecastlab.cli import main
from forecastlab.export import terminal
from tests.fields import AWKWARD_NAMES, awkward

HEADER = "forecaster,question,probability,outcome\n"


@pytest.fixture
def score(tmp_path, monkeypatch):
    """`score(text, *options)` saves the text as a file and runs the command on it."""
    monkeypatch.chdir(tmp_path)

    def run(text, *options):
        (tmp_path / "forecasts.csv").write_text(text, encoding="utf-8")
        return CliRunner().invoke(main, ["score", "forecasts.csv", *options], catch_exceptions=False)

    return run


def test_json_holds_the_numbers_that_python_gives(score, monkeypatch):
    monkeypatch.setattr(terminal, "JSON_ROWS", 4)
    result = json.loads(score(awkward().forecasts.to_csv(index=False), "--json", "--seed", "3").stdout)
    expected = fl.leaderboard(fl.read_forecasts("forecasts.csv"), seed=3)
    pd.testing.assert_frame_equal(pd.DataFrame(result["forecasters"]), expected, check_dtype=False, check_exact=True)
    assert sorted(expected["forecaster"]) == sorted(AWKWARD_NAMES)


def test_json_has_null_for_infinite_and_missing_values_and_counts_the_rows_set_aside(score):
    text = HEADER + "A,q,0,yes\nA,r,0.5,no\nB,q,0.5,yes\nC,t,0.5,no\nA,s,0.5,annulled\n"
    coin = pytest.approx(0.693147)
    result = json.loads(score(text, "--json", "--min-questions", "1").stdout)
    assert [(row["rank"], row["log"]) for row in result["forecasters"]] == [(1, coin), (2, None), (1, coin)]
    assert result["forecasters"][2]["peer"] is None
    assert list(result["set_aside"].values()) == [1]


def test_text_gives_the_four_answers_and_the_leaderboard(score):
    output = " ".join(score(awkward().forecasts.to_csv(index=False)).output.split())
    table = fl.read_forecasts("forecasts.csv")
    for question, finding in fl.four_answers(table).items():
        assert " ".join([question, *finding]) in output
    for row in fl.leaderboard(table).itertuples():
        assert f"{row.rank} {row.forecaster} {row.adjusted_brier:.3f} {row.questions} " in output


def test_groups_are_broken_down_and_a_personal_log_has_no_leaderboard(score):
    text = "question,p,y,desk\nq,0.9,1,news\nr,0.7,1,news\ns,0.4,1,sport\n"
    output = " ".join(score(text, "--group", "desk").output.split())
    assert "runs from 0.050 for “news” to 0.360 for “sport”" in output
    assert "Worst calls “s”: 40% for what happened." in output
    assert not {"Rank", "combine."} & set(output.split())
    assert json.loads(score(text, "--by", "desk", "--json").stdout)["by"]["desk"][1]["score"] == pytest.approx(0.36)


def test_one_persons_results(score):
    text = HEADER + "A,q,0.9,yes\nB,q,0.5,yes\n"
    assert "B came 2nd of 2, with a Brier score of 0.250" in score(text, "--person", "B").output
    assert "got 'C'" in score(text, "--person", "C").stderr


def test_a_name_cannot_control_the_terminal(score):
    output = score(HEADER + "A\x1b]0;x\x07,q,0.9,yes\nB,q,0.5,yes\n".replace("q", "Will it rain? " * 20)).output
    assert r"A\x1b]0;x\x07 did best" in output
    assert "\x1b" not in output


def test_outcomes_can_come_in_a_second_file(score, tmp_path):
    (tmp_path / "outcomes.csv").write_text("question,outcome\nq,no\n")
    result = json.loads(score("forecaster,question,probability\nA,q,0.3\n", "outcomes.csv", "--json").stdout)
    assert result["forecasters"][0]["brier"] == pytest.approx(0.09)


def test_corrections_settle_what_is_ambiguous(score):
    text = HEADER + "A,q,0.9,1\nA,r,0.2,2\n"
    refusal = score(text)
    assert refusal.exit_code == 1
    assert "--yes" in refusal.stderr
    assert "Brier score of 0.025" in score(text, "--yes", "1").output


def test_every_correction_is_an_option(score):
    usage = score("", "--help").output
    assert all(f"--{correction.name.replace('_', '-')} " in usage for correction in fields(fl.Corrections))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (HEADER + "A,q,0.2,1\nA,r,0.7,1\nA,s,80,1\n", [], "80"),
        (HEADER + "A,q,0.2,1\n", ["--html", "no/such/folder.html"], "folder.html"),
        (HEADER + "A,q,0.2,1\n", ["--html", "./forecasts.csv"], "must not replace"),
        (HEADER + "A,q,0.2,1\n", ["--min-questions", "0"], "at least 1; got 0"),
    ],
)
def test_bad_input_exits_with_one_plain_message(score, text, options, message):
    result = score(text, *options)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert message in result.stderr


def test_the_report_written_is_the_one_python_makes(score, tmp_path):
    score(HEADER + "Zoë,q,0.9,yes\nB,q,0.5,yes\n", "--html", "report.html")
    written = (tmp_path / "report.html").read_text(encoding="utf-8")
    same = written == fl.html_report(fl.read_forecasts("forecasts.csv"), "forecasts.csv")
    assert same
    assert "Zoë did best" in written


@pytest.mark.slow
def test_scoring_loads_neither_streamlit_nor_plotly(tmp_path):
    file = tmp_path / "forecasts.csv"
    file.write_text(HEADER + "A,q,0.9,yes\nB,q,0.5,yes\n")
    command = [sys.executable, "-X", "importtime", "-m", "forecastlab", "score", file]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "A did best" in result.stdout
    assert not {"streamlit", "plotly"} & set(result.stderr.split())


def test_json_sends_warnings_to_standard_error(score):
    result = score("p,y\n80,1\n0.3,0\n", "--json", "--scale", "percent")
    assert json.loads(result.stdout)["forecasters"][0]["brier"] == pytest.approx(0.0200045)
    assert '"0.3" and any others below 1 are read as less than 1%' in result.stderr


def test_a_file_with_nothing_to_score_says_why(score):
    text = "question,p,outcome,date,deadline\nq,0.2,yes,2024-06-01,2024-12-31\nr,0.2,,2024-06-01,2024-12-31\n"
    assert "set aside: not yet due (2). Questions due after 2024-06-01" in score(text).stderr
    assert score(text, "--as-of", "2024-12-31").exit_code == 0


def test_a_question_ends_in_a_command_that_is_ready_to_paste(tmp_path):
    (path := tmp_path / "our $5 bets.csv").write_text("bet's name,p,result\nRain,80,2\nSnow,30,1", encoding="utf-8")
    asked = CliRunner().invoke(main, ["score", str(path), "--json", "--rule", "log"])
    assert (asked.exit_code, 'You gave 80% to "Rain", and it happened.' in asked.output) == (1, True)
    command = shlex.split(asked.output.splitlines()[-1])
    assert "--rule=log" in command
    assert json.loads(CliRunner().invoke(main, command[1:]).stdout)["forecasters"][0]["brier"] == pytest.approx(0.065)
