"""Samples written to match the headers in each platform's export code."""

import math
from statistics import mean

import pandas as pd
import pytest

import forecastlab as fl
from tests.records.reading.samples import archive, asked, read, scored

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
    assert choice[["option", "probability", "outcome"]].to_numpy().tolist() == [["Red", 0.3, 0], ["Blue", 0.7, 1]]
    assert {pair: said for pair, said in scored(table).items() if pair[1] != "Who?"} == {
        ("Ann", "Run? · 2024-03-09 09:00:0"): (0.7, 1),
        ("Bo", "Run? · 2024-03-09 09:00:0"): (0.4, 1),
        ("Ann", "Run? · 2024-03-12 09:00:0"): (0.6, 0),
    }
    assert table.set_aside_counts == {"void": 1, "unresolved": 1}
    assert any("Brier score runs from 0 to 2" in note for note in table.notes)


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


def test_a_fatebook_question_with_a_no_on_every_option_is_asked_about():
    text = fatebook().replace({"Resolution": {"YES": "NO"}}).to_csv(index=False)
    assert asked(text) == ("none_happened", ("void", "other"))
    assert "Who?" not in read(text, none_happened="void").questions
    scores = fl.question_scores(read(text, none_happened="other")).set_index("question")["score"]
    assert scores["Who?"] == pytest.approx((0.09 + 0.49 + 1) / 2)


def metaculus_choice(lists, resolution, options=("Red", "Blue, dark", "Other")):
    """One question of ten days, on which Ann updates on the sixth."""
    days = [f"2024-03-{day:02} 00:00:00+00:00" for day in (1, 6, 11)]
    forecasts = pd.DataFrame({"Start Time": days[:2], "End Time": [days[1], ""], "Probability Yes Per Category": lists})
    forecasts = forecasts.assign(**{"Question ID": 7, "Forecaster ID": 11, "Forecaster Username": "ann"})
    question = {"Question ID": 7, "Question Title": "Who?", "Question Type": "multiple_choice", "Open Time": days[0]}
    question |= {"MC Options (All)": str([*options]), "Resolution": resolution}
    question |= {"Scheduled Close Time": days[2], "Resolution Known Time": days[2]}
    files = {
        "forecast_data.csv": forecasts.reindex(columns=FORECAST_HEADER.split(",")),
        "question_data.csv": pd.DataFrame([question]).reindex(columns=QUESTION_HEADER.split(",")),
    }
    return read(archive({name: frame.to_csv(index=False) for name, frame in files.items()}))


@pytest.mark.parametrize(
    ("lists", "resolution", "expected"),
    [
        (["[0.5, 0.3, 0.2]", "[0.1, 0.8, 0.1]"], "Blue, dark", (0.39 + 0.03) / 2),
        (["[0.5, None, 0.5]", "[0.1, 0.8, 0.1]"], "Blue, dark", (0.25 + 0.03) / 2),
        (["[0.5, None, 0.5]", "[0.1, 0.8, 0.1]"], "Red", (0.25 + 0.73) / 2),
    ],
)
def test_metaculus_multiple_choice(lists, resolution, expected):
    assert fl.question_scores(metaculus_choice(lists, resolution))["score"].tolist() == pytest.approx([expected])


@pytest.mark.parametrize("winner", ["None", "Pending", "N/A"])
def test_a_metaculus_option_may_be_called_anything(winner):
    table = metaculus_choice(["[0.5, 0.3, 0.2]"] * 2, winner, ("Red", winner, "Other"))
    assert fl.question_scores(table)["score"].tolist() == pytest.approx([0.39])


def test_metaculus_baseline_counts_the_options_on_offer_at_the_time():
    table = metaculus_choice(["[0.8, None, 0.2]", "[0.1, 0.8, 0.1]"], "Blue, dark")
    expected = 50 * math.log(0.2 * 2, 2) + 50 * math.log(0.8 * 3, 3)
    assert fl.leaderboard(table)["baseline"].tolist() == pytest.approx([expected])


@pytest.mark.parametrize(("bots_count", "rivals"), [("False", [0.5]), ("True", [0.5, 0.01])])
def test_metaculus_aggregates_are_nobodys_peers_and_bots_only_if_the_question_says_so(bots_count, rivals):
    people = [(11, "ann", False, 0.8), (12, "bo", False, 0.5), (13, "bot", True, 0.01), ("", "metaculus_pros", "", 0.9)]
    rows = [f"1,{number},{name},{bot},2024-02-01 00:00:00+00:00,,,{p}{',' * 11}" for number, name, bot, p in people]
    end = "2024-03-01 00:00:00+00:00"
    question = f"1,,Rain?{',' * 9}binary{',' * 9}2024-02-01 00:00:00+00:00,,{end},,yes,{end},{bots_count},1.0"
    board = fl.leaderboard(read("\n".join([FORECAST_HEADER, *rows]), f"{QUESTION_HEADER}\n{question}"))
    board = board.set_index("forecaster")
    assert board.loc["ann", "peer"] == pytest.approx(100 * (math.log(0.8) - mean(map(math.log, rivals))))
    assert board.loc["metaculus_pros", "status"] == "benchmark"


def test_what_fatebook_options_leave_goes_to_other():
    export = fatebook()[6:].assign(**{"Forecast (scale = 0-1)": [0.3, 0.5]})
    only_one = export[1:].assign(**{"Forecast created by": "Bo"})
    table = read(pd.concat([export, only_one]).to_csv(index=False))
    assert fl.question_scores(table)["score"].tolist() == pytest.approx([(0.09 + 0.25 + 0.04) / 2, (0.25 + 0.25) / 2])


def test_good_judgment():
    header = "ifp_id,ctt,cond,training,team,user_id,forecast_id,fcast_type,answer_option,value,fcast_date,expertise,"
    said = [("1001-0", 3, 0, 1, (0.9, 0.1)), ("1001-0", 3, 1, 4, (0.95, 0.05)), ("1002-0", 3, 0, 1, (0.5, 0.5))]
    said += [("1001-0", 4, 0, 1, (0.6, 0.4)), ("1001-0", 4, 4, 2, (0.6, 0.4))]
    said += [("1001-0", "NULL", 0, 1, (0.7, 0.3))]
    rows = [
        f"{question},1a,1,a,NA,{user},9,{kind},{option},{p},2011-09-0{day},2,"
        f"{'closed' if question == '1001-0' else 'voided'},NA,1,2011-09-0{day} 00:00:00"
        for question, user, kind, day, chances in said
        for option, p in zip("ab", chances, strict=True)
    ]
    questions = (
        "ifp_id,q_type,q_text,q_desc,q_status,date_start,date_suspend,date_to_close,date_closed,outcome,short_title,"
        "days_open,n_opts,options\n"
        '1001-0,0,Will talks resume?,,closed,9/1/11,9/7/11,9/1/11,9/7/11,a,Talks,7,2,"(a) Yes, (b) No"\n'
        '1002-0,0,Will it rain?,,voided,9/1/11,9/7/11,9/7/11,NA,NA,Rain,NA,2,"(a) Yes, (b) No"'
    )
    table = read("\n".join([header + "q_status,viewtime,year,timestamp", *rows]), questions)
    assert fl.question_scores(table)["score"].tolist() == pytest.approx([0.005714, 0.16], abs=1e-6)
    assert table.set_aside_counts == {"void": 2, "a withdrawal": 2, "no forecaster": 2}
    assert table.history["until"].dropna().unique().tolist() == [pd.Timestamp("2011-09-02")]
