from itertools import product

import numpy as np
import pandas as pd
import pytest

import forecastlab as fl
from forecastlab.export.spreadsheet import to_csv
from forecastlab.workshop.rehearsal import simulated_answers
from forecastlab.workshop.reveal import REPLAYS, RoundAnswers, work_out
from forecastlab.workshop.second_thoughts import second_thoughts

SKIP = np.nan
TRUTH, OUTCOMES = np.array([0.2, 0.7, 0.5, 0.9, 0.35]), np.array([1, 1, 0, 1, 0])
FULL = {"A": [0.2, 0.7, 0.5, 0.9, 0.3], "B": [0.6, 0.9, 0.2, 0.95, 0.1], "C": [0.1, 0.4, 0.8, 0.6, 0.5]}
SKIPPING = FULL | {"D": [SKIP, 0.8, SKIP, 0.7, 0.2], "E": [0.4, SKIP, 0.3, 1.0, SKIP], "F": [1.0, *[SKIP] * 4]}


def revealed(forecasts, outcomes=OUTCOMES, truth=TRUTH):
    numbers = range(1, len(outcomes) + 1)
    columns = {"text": [f"Question {n}?" for n in numbers], "truth": truth, "outcome": outcomes, "forecaster": None}
    rows = [(name, n, p) for name, row in forecasts.items() for n, p in enumerate(row, 1) if not np.isnan(p)]
    questions = pd.DataFrame(columns, pd.Index(numbers, name="number")).astype({"truth": float, "outcome": float})
    return work_out(RoundAnswers(questions, pd.DataFrame(rows, columns=["forecaster", "number", "probability"])))


def test_scores_and_accuracy_without_skips_are_plain_means():
    reveal, p = revealed(FULL), np.array(list(FULL.values()))
    board = reveal.board.loc[list(FULL)]
    assert board["adjusted_brier"].to_numpy() == pytest.approx(((p - OUTCOMES) ** 2).mean(1))
    assert board["error"].to_numpy() == pytest.approx(np.sqrt(((p - TRUTH) ** 2).mean(1)))
    assert (board["rank"].tolist(), board["accuracy_rank"].tolist()) == ([2, 1, 3], [1, 3, 2])
    assert reveal.perfect_brier == pytest.approx(((TRUTH - OUTCOMES) ** 2).mean())
    assert reveal.place_of(reveal.perfect_brier, "adjusted_brier") == 3
    assert reveal.crowd_error == pytest.approx(np.sqrt(((p.mean(0) - TRUTH) ** 2).mean()))
    assert reveal.crowd.methods.loc["mean", "score"] == pytest.approx(((p.mean(0) - OUTCOMES) ** 2).mean())


@pytest.mark.parametrize("forecasts", [FULL, SKIPPING], ids=["full", "skipping"])
def test_replays_and_accuracy_match_a_leaderboard_for_every_possible_set_of_outcomes(forecasts):
    reveal = revealed(forecasts)
    rows = reveal.table.forecasts
    wins, expected = 0, 0
    for outcomes in map(np.array, product([0, 1], repeat=5)):
        table = fl.ForecastTable.from_columns(
            rows["forecaster"], rows["question"], rows["probability"], outcomes[rows["question"].cat.codes]
        )
        board = fl.leaderboard(table, resamples=1).set_index("forecaster").dropna(subset="rank")
        chance, first = np.where(outcomes, TRUTH, 1 - TRUTH).prod(), (board["rank"] == 1).astype(float)
        wins, expected = wins + chance * first / first.sum(), expected + chance * board["adjusted_brier"]
    ranked = reveal.ranked.loc[wins.index]
    assert len(ranked) == len(reveal.ranked)
    assert (np.abs(ranked["win_share"] - wins) <= 4 * np.sqrt(wins * (1 - wins) / REPLAYS)).all()
    assert ranked["accuracy_rank"].tolist() == expected.rank().tolist()


def test_one_lucky_answer_wins_nothing():
    assert revealed(SKIPPING).board.loc["F", ["rank", "accuracy_rank", "win_share"]].isna().all()


def test_twins_share_their_wins():
    assert revealed({"A": FULL["A"], "B": FULL["A"]}).board["win_share"].tolist() == [0.5, 0.5]


def test_someone_with_no_question_in_common_is_not_placed():
    reveal = revealed({"A": [0.5, 0.5, SKIP], "B": [0.9, 0.9, SKIP], "C": [SKIP, SKIP, 1.0]}, [1, 1, 1], [0.5] * 3)
    assert reveal.ranked["rank"].to_dict() == {"B": 1, "A": 2}
    assert reveal.ranked["win_share"].sum() == pytest.approx(1)


def test_a_room_of_one():
    board = revealed({"A": [0.5, SKIP]}, [1, 0], [0.8, 0.1]).board
    assert board.loc["A", ["rank", "adjusted_brier", "error", "win_share"]].tolist() == pytest.approx([1, 0.25, 0.3, 1])


def test_own_questions_get_an_estimate_and_open_ones_left_unscored():
    reveal = revealed({"A": [0.9, 0.4, 0.1], "B": [0.5, 0.5, 0.3]}, [1, 1, SKIP], SKIP)
    assert reveal.board["skill"].to_dict() == pytest.approx({"A": 0.185, "B": 0.25})
    assert not reveal.has_truth
    assert reveal.questions["crowd"].tolist() == pytest.approx([0.7, 0.45, 0.2])


@pytest.mark.parametrize("names", [("=1+1", "NA", "007"), ('Zoë, "Z"', "<b>", "'x")])
def test_the_download_reads_back(names):
    reveal = revealed(dict(zip(names, FULL.values(), strict=True)), [1, 0, 1, SKIP, 0], SKIP)
    table = fl.read_forecasts(to_csv(reveal.results.export()))
    columns = ["forecaster", "question", "probability", "outcome"]
    assert table.forecasts[columns].to_numpy().tolist() == reveal.table.forecasts[columns].to_numpy().tolist()
    assert len(table.open_forecasts) == 3


def test_simulated_participants_aim_at_the_truth_with_differing_skill():
    truth = np.linspace(0.1, 0.9, 200)
    answers = simulated_answers(truth, 300, np.random.default_rng(0))
    errors = np.sqrt(((answers - truth) ** 2).mean(1))
    assert np.abs(np.median(answers, axis=0) - truth).max() < 0.05
    assert errors.max() > 2.5 * errors.min()


def test_with_skips_the_closest_to_the_truth_is_first_in_accuracy():
    rng = np.random.default_rng(0)
    for _ in range(10):
        answers = np.where(rng.random((6, 5)) < 0.25, SKIP, simulated_answers(TRUTH, 6, rng))
        ranked = revealed(dict(zip("ABCDEF", answers, strict=True))).ranked.sort_values("accuracy_rank")
        assert ranked["error"].is_monotonic_increasing


def test_second_thoughts_score_individuals_and_the_crowd_on_answers_given_twice():
    rows = [("A", 1, 0.6, 0.2, 1), ("B", 1, 0.8, 0.8, 1), ("A", 2, 0.9, SKIP, 1), ("B", 3, 0.1, 0.5, SKIP)]
    columns = ["forecaster", "number", "probability", "probability_at_first", "outcome"]
    thoughts = second_thoughts(pd.DataFrame(rows, columns=columns))
    assert thoughts.scores.to_numpy() == pytest.approx(np.array([[0.34, 0.10], [0.25, 0.09]]))
    assert (thoughts.changed, thoughts.people["A"]) == (
        0.5,
        pytest.approx({"First": 0.64, "Second": 0.16, "changed": 1}),
    )
