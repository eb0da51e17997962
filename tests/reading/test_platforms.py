"""Samples written to match the headers in each platform's export code."""

import pandas as pd
import pytest

import forecastlab as fl
from tests.reading.samples import archive, read, scored

FATEBOOK_HEADER = (
    "Question title,Multiple choice option,Forecast created by,Forecast (scale = 0-1),Forecast created at,"
    "Question created by,Question created at,Question resolve by,Resolution,Resolved at,"
    "Your Brier score for this question,Your relative Brier score for this question,Question notes,"
    "Question shared with,Question shared publicly,Question comments,Question tags"
)
FATEBOOK = FATEBOOK_HEADER.split(",")
FATEBOOK_ROWS = [
    ("Run?", "", "Ann", 0.7, "03-09 09:05:12", "03-09 09:00:0", "03-10", "YES", "03-11 08:00:0"),
    ("Run?", "", "Ann", 0.2, "03-09 09:05:7", "03-09 09:00:0", "03-10", "YES", "03-11 08:00:0"),
    ("Run?", "", "Bo", 0.4, "03-09 10:00:0", "03-09 09:00:0", "03-10", "YES", "03-11 08:00:0"),
    ("Run?", "", "Ann", 0.6, "03-12 09:00:1", "03-12 09:00:0", "03-13", "NO", "03-14 08:00:0"),
    ("Odd?", "", "Ann", 0.5, "03-12 09:00:1", "03-12 09:00:0", "03-13", "AMBIGUOUS", "03-14 08:00:0"),
    ("Late?", "", "Ann", 0.5, "03-12 09:00:1", "03-12 09:00:0", "03-13", "", ""),
    ("Who?", "Red", "Ann", 0.3, "03-12 09:00:1", "03-12 09:00:0", "03-13", "NO", "03-14 08:00:0"),
    ("Who?", "Blue", "Ann", 0.7, "03-12 09:00:1", "03-12 09:00:0", "03-13", "YES", "03-14 08:00:0"),
]


def fatebook():
    rows = [
        [
            title,
            option,
            who,
            p,
            f"2024-{made}",
            "Ann",
            f"2024-{created}",
            f"2024-{due}",
            outcome,
            done and f"2024-{done}",
        ]
        for title, option, who, p, made, created, due, outcome, done in FATEBOOK_ROWS
    ]
    return pd.DataFrame([[*row, 0.18, 0.1, 'two\nlines, "quoted"', "", "no", "", ""] for row in rows], columns=FATEBOOK)


@pytest.mark.parametrize("tournament", [False, True])
def test_fatebook(tournament):
    export = fatebook()
    if tournament:
        export = export.assign(**{"Tournament name": "Cup"})[["Tournament name", *FATEBOOK[:10], "Question notes"]]
    table = read(export.to_csv(index=False))
    choice = table.forecasts[table.forecasts["question"] == "Who?"]
    assert choice[["option", "probability", "outcome"]].to_numpy().tolist() == [["Blue", 0.7, 1], ["Red", 0.3, 0]]
    assert {pair: said for pair, said in scored(table).items() if pair[1] != "Who?"} == {
        ("Ann", "Run? · 2024-03-09 09:00:0"): (0.7, 1),
        ("Bo", "Run? · 2024-03-09 09:00:0"): (0.4, 1),
        ("Ann", "Run? · 2024-03-12 09:00:0"): (0.6, 0),
    }
    assert table.set_aside_counts == {"void": 1, "unresolved": 1}
    assert any("Brier score is twice" in note for note in table.notes)


def test_an_older_fatebook_export():
    names = {"Resolution": "Question resolution", "Resolved at": "Question resolved at"}
    export = fatebook()[:6].drop(columns="Multiple choice option").rename(columns=names)
    assert read(export.to_csv(index=False)).forecasts["probability"].tolist() == [0.7, 0.4, 0.6]


FORECAST_HEADER = (
    "Question ID,Forecaster ID,Forecaster Username,Is Bot,Start Time,End Time,Forecaster Count,Probability Yes,"
    "Probability Yes Per Category,Continuous CDF,Probability Below Lower Bound,Probability Above Upper Bound,"
    "5th Percentile,25th Percentile,Median,75th Percentile,95th Percentile,Probability of Resolution,PDF at Resolution"
)
QUESTION_HEADER = (
    "Question ID,Question URL,Question Title,Post ID,Post Curation Status,Post Published Time,Default Project,"
    "Default Project ID,Categories,Leaderboard Tags,Label,Question Type,MC Options (Current),MC Options (All),"
    "MC Options History,Lower Bound,Open Lower Bound,Upper Bound,Open Upper Bound,Continuous Range,Open Time,"
    "CP Reveal Time,Scheduled Close Time,Actual Close Time,Resolution,Resolution Known Time,"
    "Include Bots in Aggregates,Question Weight"
)
QUESTIONS = [
    (1, "Rain?", "binary", "03-01", "no", "2024-03-02 00:00:00+00:00"),
    (2, "How many?", "numeric", "03-01", "17.5", "2024-03-02 00:00:00+00:00"),
    (3, "Open?", "binary", "03-01", "", ""),
    (4, "Gone?", "binary", "03-01", "annulled", "2024-03-02 00:00:00+00:00"),
    (5, "Early?", "binary", "12-31", "yes", "2024-02-20 00:00:00+00:00"),
]
FORECASTS = [
    (1, 11, "ann", "02-10", 0.2),
    (1, 11, "ann", "02-01", 0.6),
    (1, "", "recency_weighted", "02-10", 0.3),
    *((question, 11, "ann", "02-01", "" if question == 2 else 0.5) for question in (2, 3, 4, 5, 6)),
]


def metaculus(anonymised=False):
    header = FORECAST_HEADER
    if anonymised:
        header = header.replace("Forecaster ID,Forecaster Username,Is Bot", "Forecaster (Anonymized)")
    forecasts = [
        f"{question},{name if anonymised else f'{number},{name},False'},2024-{day} 10:00:00.123456+00:00,,,{p}"
        + "," * 10
        + ("" if question == 3 else "0.8,")
        for question, number, name, day, p in FORECASTS
    ]
    questions = [
        f"{number},,{title}{',' * 9}{kind}{',' * 11}2024-{close} 00:00:00+00:00,,{outcome},{known},False,1.0"
        for number, title, kind, close, outcome, known in QUESTIONS
    ]
    files = {"forecast_data.csv": [header, *forecasts], "question_data.csv": [QUESTION_HEADER, *questions]}
    return {name: "\n".join(lines) for name, lines in files.items()}


@pytest.mark.parametrize("anonymised", [False, True])
def test_metaculus(anonymised):
    files = metaculus(anonymised)
    for table in (read(archive(files | {"score_data.csv": "a,b\n1,2", "README.md": ""})), read(*files.values())):
        assert scored(table) == {("ann", "Rain?"): (0.2, 0), ("recency_weighted", "Rain?"): (0.3, 0)}
        assert table.benchmarks == {"recency_weighted"}
        assert table.set_aside["reason"].tolist() == [
            "not a yes/no or multiple-choice question",
            "unresolved",
            "void",
            "not yet due",
            "question not in the export",
        ]


def test_half_of_a_metaculus_export():
    with pytest.raises(fl.InputError, match="Give the whole ZIP"):
        read(metaculus()["forecast_data.csv"])


def test_metaculus_ids_saved_as_decimals_still_match():
    forecasts, questions = metaculus().values()
    assert scored(read(forecasts.replace("\n1,", "\n1.0,"), questions))["ann", "Rain?"] == (0.2, 0)
