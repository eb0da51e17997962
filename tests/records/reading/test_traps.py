"""Files that invite a wrong reading, and plain ones that invite a needless question."""

import numpy as np
import pandas as pd
import pytest

import forecastlab as fl
from forecastlab.records.corrections import CellError
from tests.records.reading.samples import EXPECTED, asked, confirmed, question_about, read, reasons, scored

P = np.array([0.8, 0.3, 0.65, 0.45, 0.9, 0.2, 0.7, 0.6])
Y = np.array([1, 0, 0, 1, 1, 0, 1, 0])
TITLES = [f"Will thing {number} happen?" for number in range(8)]


def csv(**columns):
    return pd.DataFrame(columns).round(6).to_csv(index=False)


def updates(**columns):
    """Two people forecast each question twice: the first 16 rows say P, and the others say 0.5."""
    question = np.arange(32) % 8
    given = {"name": np.tile(np.repeat(["Ann", "Bo"], 8), 2), "p": [*P, *P, *[0.5] * 16], "y": Y[question]}
    return csv(**given, **{name: np.resize(values, 32) for name, values in columns.items()})


def mean_score(table):
    return fl.question_scores(table, at="latest")["score"].mean()


BRIER = pytest.approx(np.mean((P - Y) ** 2))


def test_an_option_column_may_be_empty_throughout():
    text = "name,question,option,p,y\nZoë,Rain,,0.8,1\nBo,Rain,,0.55,1\nZoë,Café open,,0.35,0"
    assert scored(read(text)) == EXPECTED


def test_a_row_that_ends_in_y_is_no_header():
    assert read("Bet,Ann,Bo,Came off\nRain,45,60,Y\nSnow,20,30,N", outcome="Came off").questions == ["Rain", "Snow"]


def test_classes_may_head_their_columns_as_numbers():
    table = confirmed("label,0,1,2\n0,0.7,0.2,0.1\n1,0.1,0.8,0.1\n2,0.5,0.3,0.2")
    assert mean_score(table) == pytest.approx((0.07 + 0.03 + 0.49) / 3)


@pytest.mark.parametrize("title", ["item", "topic"])
@pytest.mark.parametrize("order", [(2, 1), (20240309, 20240301), (1_710_000_000, 1_700_000_000)])
def test_numbers_may_order_the_updates(title, order):
    text = updates(**{title: TITLES}, wave=np.repeat(order, 16))
    assert mean_score(confirmed(text)) == BRIER


def test_questions_that_share_a_date_and_an_outcome_stay_apart_and_the_date_may_end_them():
    locks = np.where(Y, "2024-03-05", "2024-03-06")
    text = updates(item=TITLES, made=np.repeat(["2024-03-01", "2024-03-09"], 16), lock=locks)
    table = confirmed(text)
    assert (table.questions, mean_score(table)) == (TITLES, BRIER)


def test_updates_of_a_few_questions_with_codes_for_names():
    days = np.repeat(["2024-03-01", "2024-03-02", "2024-03-03"], 4)
    text = csv(mkt=["K-1", "K-2", "K-3", "K-4"] * 3, date=days, p=np.linspace(0.3, 0.85, 12), y=[1, 0, 1, 0] * 3)
    assert asked(text) == ("question", ("mkt", ""))


def test_absolute_errors_are_not_ranked_unasked():
    text = csv(question=TITLES, Ann=P, Bo=P[::-1], outcome=Y, m0=abs(P - Y), m1=abs(P[::-1] - Y))
    assert asked(text)[0] == "forecast_columns"


def test_two_sides_that_nothing_tells_apart_are_asked_about():
    assert asked(csv(y=Y, p_fail=1 - P, p_pass=P)) == ("probability", ("p_pass", "p_fail"))


def test_a_lone_rounded_class_is_not_taken_for_the_outcome():
    p = np.linspace(0.02, 0.98, 40)
    assert asked(csv(prob=p, cls=(p > 0.5) * 1)) == ("outcome", ("cls", ""))


def test_a_side_under_any_name_is_asked_about():
    text = csv(question=TITLES, lean=np.where(P > 0.5, "yes", "no"), p=np.maximum(P, 1 - P), outcome=Y)
    assert asked(text) == ("side", ("", "lean"))
    assert mean_score(read(text, side="lean")) == BRIER


@pytest.mark.parametrize(("name", "over", "not_over"), [("phase", "finished", "running"), ("checked", "Y", "N")])
def test_an_open_flag_in_other_words_counts_only_if_it_is_named(name, over, not_over):
    flag = {name: [over] * 6 + [not_over] * 2}
    text = csv(question=TITLES, p=P, outcome=[*Y[:6], 0, 0], **flag)
    assert reasons(read(text)) == {}
    assert reasons(confirmed(text, status=name)) == {8: "unresolved", 9: "unresolved"}


def test_a_status_that_says_closed_throughout_leaves_nothing_open():
    assert reasons(read("question,p,y,state\nRain,0.2,0,over\nSnow,0.1,0,over", status="state")) == {}


def test_a_question_settled_at_a_fraction_is_void_and_forecasts_of_that_value_stay():
    table = read(csv(question=TITLES, p=P, outcome=[*Y[:7], 0.3]))
    assert (reasons(table), len(table.forecasts)) == ({9: "void"}, 7)


def test_a_wrong_outcome_that_is_also_a_forecast_must_be_retyped():
    with pytest.raises(CellError) as raised:
        read("question,p,y\nRain,80,1\nSnow,11,0\nHail,60,11")
    assert raised.value.cell == "C4"


def test_three_unknown_outcomes_lead_to_a_reading():
    text = csv(question=TITLES, p=P, stand=[*np.where(Y[:7], "gewonnen", "verloren"), "offen"])
    assert asked(text, outcome="stand") == ("yes", ("gewonnen", "offen", "verloren"))
    assert reasons(read(text, outcome="stand", missing="offen", yes="gewonnen")) == {9: "unresolved"}


def test_prose_under_outcome_gives_way_to_a_code():
    text = csv(question=TITLES, p=P, outcome=[f"See page {n}" for n in range(8)], grade=np.where(Y, "hit", "miss"))
    assert asked(text) == ("outcome", ("grade", "outcome", ""))


def test_a_clash_of_outcomes_offers_the_column_that_would_end_it():
    text = csv(question=TITLES[:4] * 2, year=np.repeat([2022, 2024], 4), p=P, outcome=Y)
    assert asked(text) == ("question", (("question", "year"), ""))
    assert mean_score(read(text, question=("question", "year"))) == BRIER


@pytest.mark.parametrize(("question", "option"), [("question", "answer"), ("race", "runner")])
def test_a_winner_among_two_rows_makes_them_options(question, option):
    columns = {question: np.repeat(TITLES, 2), option: ["Red", "Blue"] * 8}
    table = confirmed(csv(**columns, p=np.ravel([P, 1 - P], "F"), winner=np.repeat(np.where(Y, "Red", "Blue"), 2)))
    assert (table.questions, mean_score(table)) == (TITLES, BRIER)


def test_several_bookmakers_with_a_long_shot():
    table = confirmed(csv(question=TITLES, North=1 / P, South=[*1 / P[:5], 21, 1.3, 1.9], outcome=Y))
    assert (table.forecasters, table.understood.scale) == (["North", "South"], "odds")


def test_odds_that_fit_the_outcomes_only_somewhat_are_asked_about():
    assert asked("question,forecast,outcome\nRain,2.5,1\nSnow,15,0\nHail,3.5,0") == (
        "scale",
        ("odds", "percent", "ten"),
    )


@pytest.mark.parametrize("cy", [[50] * 8, [100, 0, 100, 0, 100, 0, 100, 100], [13, 92, 41, 77, 38, 66, 21, 54]])
def test_a_timid_a_bold_or_a_poor_forecaster_raises_no_question(cy):
    text = csv(question=TITLES, Ann=100 * P, Cy=cy, Bo=100 * P - 5, outcome=Y)
    assert read(text).forecasters == ["Ann", "Bo", "Cy"]


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("question,Ann,outcome\nRain,20,yes\nSnow,70,no", ["Ann"]),
        ("question,Ann,Bo,Cy,outcome\nRain,6,38,100,no", ["Ann", "Bo", "Cy"]),
    ],
)
def test_the_smallest_contests(text, people):
    assert read(text).forecasters == people


def test_a_typo_that_is_a_questions_only_forecast_is_named():
    with pytest.raises(fl.AmbiguityError) as raised:
        read("Name,Rain,Snow\nAnn,80,800\nBo,55,\nAnswers,yes,no")
    assert raised.value.cell == "C2"


def test_the_table_of_forecasts_is_found_in_a_markdown_document():
    other = "| step | result |\n|---|---|\n| build | passes |\n"
    forecasts = "| claim | probability | outcome |\n|---|---|---|\n| Rain | 80% | yes |\n"
    assert scored(read(f"# Notes\n\n{other}\nSome words.\n\n{forecasts}")) == {("You", "Rain"): (0.8, 1)}


def test_a_number_that_only_counts_up_is_no_forecaster():
    text = csv(question=TITLES, Iteration=[41, 41, 41, 42, 42, 42, 43, 43], Ann=100 * P, Bo=90 * P, outcome=Y)
    assert confirmed(text).forecasters == ["Ann", "Bo"]


@pytest.mark.parametrize("name", ["P. Hill", "Jo Price"])
def test_a_person_whose_name_sounds_like_a_forecast(name):
    assert len(read(csv(question=TITLES, Ann=P, Bo=P - 0.05, **{name: P[::-1]}, outcome=Y)).forecasters) == 3


def test_an_answer_that_was_marked_is_not_taken_for_the_truth():
    text = csv(question=TITLES, my_answer=P > 0.5, confidence=np.maximum(P, 1 - P), correct=(P > 0.5) == Y)
    assert mean_score(read(text)) == BRIER


@pytest.mark.parametrize(("row", "benchmarks"), [("Class mean,70,30", {"Class mean"}), ("Above Average,75,30", set())])
def test_a_row_is_an_average_only_if_its_values_are(row, benchmarks):
    text = f"Name,Rain,Snow\nAnn,80,20\nBo,60,40\n{row}\nAnswers,yes,no"
    assert (confirmed if benchmarks else read)(text).benchmarks == benchmarks


def test_goals_do_not_name_the_questions():
    rng = np.random.default_rng(0)
    home, away = rng.choice(list("abcdef"), (2, 60))
    won = rng.integers(0, 2, 60)
    days = pd.date_range("2024-01-01", periods=60).strftime("%Y-%m-%d")
    text = csv(date=days, home=home, away=away, p=np.resize(P, 60), scored=1 + 2 * won, outcome=won)
    assert len(read(text).forecasts) == 60


def test_a_forecaster_with_a_few_low_percentages_is_one_of_the_others():
    assert read("question,Ann,Bo,outcome\nRain,5,95,no\nSnow,9,5,yes\nHail,,34,no").forecasters == ["Ann", "Bo"]


def test_whole_percentages_under_model_beside_other_forecasters():
    text = csv(item=TITLES, Ann=100 * P, Bo=90 * P, Model=(100 * P - 3).round(), outcome=Y)
    assert read(text).forecasters == ["Ann", "Bo", "Model"]


def test_options_are_no_picks_when_the_forecasters_column_is_unfamiliar():
    rows = [
        (analyst, title, side, chance, "Red" if y else "Blue")
        for analyst in ("Ann", "Bo")
        for title, p, y in zip(TITLES, P, Y, strict=True)
        for side, chance in (("Red", p), ("Blue", 1 - p))
    ]
    table = confirmed(pd.DataFrame(rows, columns=["analyst", "question", "runner", "p", "winner"]))
    assert (table.understood.option, mean_score(table)) == ("runner", BRIER)


def test_a_small_full_grid_under_unfamiliar_names():
    text = csv(wer=["Ann"] * 4 + ["Bo"] * 4, frage=TITLES[:4] * 2, wert=P, y=[1, 0, 0, 1] * 2)
    table = confirmed(text)
    assert (table.forecasters, table.questions) == (["Ann", "Bo"], TITLES[:4])


def test_errors_that_follow_a_rare_outcome_better_than_a_poor_forecast_does():
    ann, y = np.linspace(0.05, 0.35, 16).round(2), np.arange(16) % 8 == 2
    text = csv(question=[f"Q{n}" for n in range(16)], Ann=ann, Bo=ann[::-1], outcome=y, x=(ann - y) ** 2)
    assert confirmed(text).forecasters == ["Ann", "Bo"]


def test_a_second_outcome_in_the_same_words_is_not_taken_for_a_pick():
    words = np.array(["verloren", "gewonnen"])
    text = csv(question=TITLES, p=P, slip=words[[1, 0, 0, 0, 0, 0, 1, 1]], result=words[Y])
    assert asked(text) == ("side", ("", "slip"))
    assert mean_score(confirmed(text)) == BRIER


def test_the_prose_round_a_markdown_table_is_no_part_of_it():
    table = "| Market | Probability | Outcome |\n|---|---|---|\n| {} | 0.8 | yes |\n"
    text = f"# Ledger\n\n{table.format('Rain')}\nLater on:\n\n{table.format('Snow')}\n- Entries: 2\n- Scored: 2\n"
    assert scored(read(text)) == {("You", "Rain"): (0.8, 1), ("You", "Snow"): (0.8, 1)}


def test_an_id_that_starts_with_a_date_is_no_time():
    assert read("id,p,y\n2026-07-23:4063,0.8,1\n2026-07-23_fed,0.3,0").understood.time == ""


def test_a_constant_is_not_proposed_as_the_outcome():
    assert len(read(csv(question=TITLES, probability=P, parsed=[True] * 8)).open_forecasts) == 8


def test_a_question_says_what_the_proposal_would_set_aside():
    text = "question,p,y,made,resolved at\nRain,0.8,2,2024-05-01,2024-03-01\nSnow,0.3,1,2024-02-01,2024-03-01"
    assert "sets aside 1 made after resolution" in str(question_about(text))


def test_a_markdown_table_inside_a_cell_stays_there():
    assert (
        len(read(csv(question=TITLES, p=P, y=Y, notes=["See\n| p | y |\n|---|---|\n| 0.5 | 1 |\n"] * 8)).forecasts) == 8
    )


def test_one_unknown_word_for_every_outcome_is_not_proposed_as_yes():
    assert confirmed(csv(question=TITLES, p=P, outcome=["awaiting_result"] * 8)).set_aside_counts == {"unresolved": 8}


def test_an_unrelated_flag_among_the_forecasters_is_not_ranked_unasked():
    assert confirmed(csv(question=TITLES, Ann=P, zx=[0, 1] * 4, Bo=P - 0.05, outcome=Y)).forecasters == ["Ann", "Bo"]


def test_a_person_called_chance_does_not_push_the_others_out_unasked():
    assert asked(csv(question=TITLES, Ann=P, Chance=P[::-1], Bo=P - 0.05, outcome=Y))[0] == "probability"


THREE = {"Ann": P, "Bo": np.roll(P, 3), "Cy": 0.9 * P[::-1]}


@pytest.mark.parametrize("summary", [np.max, np.min, np.ptp, np.std, lambda *p, axis: np.std(*p, axis=axis, ddof=1)])
def test_a_summary_of_the_forecasters_is_not_one_of_them(summary):
    text = csv(question=TITLES, **THREE, Di=summary([*THREE.values()], axis=0).round(2), outcome=Y)
    assert confirmed(text).forecasters == [*THREE]


def test_a_copy_of_the_highest_forecaster_is_no_summary():
    assert len(read(csv(question=TITLES, Ann=P, Bo=P - 0.1, Cy=P, outcome=Y)).forecasters) == 3


def test_a_mean_may_stand_before_the_forecasters():
    text = csv(question=TITLES, Pooled=np.mean([*THREE.values()], axis=0), **THREE, outcome=Y)
    assert confirmed(text).benchmarks == {"Pooled"}


@pytest.mark.parametrize(("name", "benchmarks"), [("Middle", {"Middle"}), ("Di", set())])
def test_the_others_median_is_asked_about_under_any_name(name, benchmarks):
    forecasts = {"Ann": P, "Bo": P - 0.1, "Cy": P - [0.02, 0.15] * 4}
    text = csv(question=TITLES, **forecasts, **{name: np.median([*forecasts.values()], axis=0)}, outcome=Y)
    assert (confirmed(text).benchmarks, read(text, benchmark=name).benchmarks) == (benchmarks, {name})


def test_a_filled_in_example_is_not_ranked_unasked():
    assert confirmed("Name,Rain,Snow\nExample,70,30\nAnn,80,20\nBo,50,45\nAnswers,yes,no").benchmarks == {"Example"}


def test_a_revised_forecast_beside_the_first_is_asked_about():
    text = csv(name="Ann", question=TITLES, Probability=P, Revised=P - 0.1, outcome=Y)
    assert asked(text) == ("probability", ("Probability", "Revised"))


def test_max_is_a_person_except_beside_min():
    text = "Name,Rain,Snow\nAnn,80,20\nBo,60,40\nAnswers,yes,no\nMax,80,40\n"
    assert read(text).forecasters == ["Ann", "Bo", "Max"]
    assert confirmed(text + "Min,60,20").forecasters == ["Ann", "Bo"]


def test_the_chance_of_no_is_not_a_plain_heading():
    assert "came true less often" in str(question_about(csv(question=TITLES, **{"P(no)": 1 - P}, outcome=Y)))


@pytest.mark.parametrize("truth", ["Key", "Correct answer"])
def test_an_answer_beside_the_truth_is_a_pick(truth):
    text = csv(question=TITLES, Answer=P > 0.5, confidence=np.maximum(P, 1 - P), **{truth: Y == 1})
    assert mean_score(confirmed(text)) == BRIER


def test_names_given_only_on_their_first_row_are_asked_about():
    text = csv(forecaster=["Ann", *[""] * 7], question=TITLES, probability=P, outcome=Y)
    assert "88% of the forecasts are set aside: no forecaster" in str(question_about(text))


@pytest.mark.parametrize("header", ["question,Bo,Ann,outcome", "question,Cy,Bo,outcome", "Ann,question,Bo,outcome"])
def test_a_second_table_is_not_read_under_the_first_ones_headings(header):
    with pytest.raises(fl.InputError, match="Row 4 heads another table"):
        read(f"question,Ann,Bo,outcome\nRain,80,60,yes\n\n{header}\nSnow,20,30,no")


def test_a_mark_of_whether_the_favourite_won_is_asked_about_and_turned_round():
    text = csv(question=TITLES, probability=P, hit=(P > 0.5) == Y)
    assert question_about(text).proposal.outcome_of == "favourite"
    assert mean_score(confirmed(text)) == BRIER
    assert mean_score(read(csv(question=TITLES, probability=P, hit=Y))) == BRIER


def test_a_result_comes_before_a_mark_of_the_forecast():
    assert mean_score(confirmed(csv(question=TITLES, p=P, market_result=Y, correct=(P > 0.5) == Y))) == BRIER


def test_columns_headed_like_other_numbers_are_proposed_if_they_foretell_the_outcome():
    columns = {"1 week ahead": np.tile(0.2 + 0.6 * Y, 3), "2 week ahead": np.tile(P, 3), "outcome": np.tile(Y, 3)}
    assert confirmed(csv(**columns)).forecasters == ["1 week ahead", "2 week ahead"]
    with pytest.raises(fl.InputError, match="No column holds probabilities"):
        read(csv(weight=P, outcome=Y))


def test_a_winner_given_by_name_is_told_the_way_to_read_it():
    columns = {"home": [*"ABCDEFGH"], "away": [*"STUVWXYZ"], "p": P}
    text = csv(**columns, winner=np.where(Y, columns["home"], columns["away"]))
    reading = {"layout": "long", "forecaster": "", "question": ["home", "away"], "probability": "p"}
    with pytest.raises(fl.InputError, match="set side to the column"):
        read(text, **reading)
    assert mean_score(read(text, **reading, side="home")) == BRIER
