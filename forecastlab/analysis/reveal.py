"""The findings of a revealed room, worked out once for everyone in it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from forecastlab.aggregation.scoring import MethodScores
from forecastlab.analysis.crowd import crowd_forecasts, score_aggregators
from forecastlab.analysis.field import Field
from forecastlab.analysis.leaderboard import leaderboard
from forecastlab.analysis.track_records import rows_of
from forecastlab.checks import Floats
from forecastlab.ranking.answers import Answers, Mask, blocks
from forecastlab.ranking.standings import TIE, rank_field
from forecastlab.scores import brier_score
from forecastlab.table import ForecastTable

REPLAYS = 10_000


@dataclass(frozen=True, eq=False)
class Results:
    questions: pd.DataFrame
    """Indexed by number: `text`, `true_probability` and `outcome`, with NaN for unknown."""
    answers: pd.DataFrame
    """`forecaster`, `number` and `probability`."""
    simulated: int = 0
    """How many of the participants are."""


@dataclass(frozen=True, eq=False)
class Reveal:
    table: ForecastTable
    questions: pd.DataFrame
    """Indexed by label: `text`, `true_probability`, `outcome` and the `crowd`'s mean forecast."""
    board: pd.DataFrame
    """The leaderboard, indexed by name, with `win_share` over the replays. With true probabilities, also `error` (the
    root mean square distance from them) and `accuracy_rank`."""
    crowd: MethodScores
    compared: pd.DataFrame
    """The rows of `questions` that the ranking rests on."""
    simulated: int

    @property
    def has_truth(self) -> bool:
        return bool(self.questions["true_probability"].notna().all())

    @property
    def perfect_brier(self) -> float:
        """The score of someone who gave the true probabilities."""
        return float(brier_score(self.compared["true_probability"], self.compared["outcome"]).mean())

    @property
    def crowd_error(self) -> float:
        return float(np.sqrt(((self.compared["crowd"] - self.compared["true_probability"]) ** 2).mean()))

    @cached_property
    def ranked(self) -> pd.DataFrame:
        return self.board[self.board["rank"].notna()]

    def place_of(self, value: float, column: str) -> int:
        """Where this value would rank in a column of the board."""
        return 1 + int((self.ranked[column] < value - TIE).sum())

    def forecasts_of(self, name: str) -> pd.DataFrame:
        return rows_of(self.table, name)

    def export(self) -> pd.DataFrame:
        """One row a forecast, scored or not, in the long layout."""
        rows = pd.concat([self.table.forecasts, self.table.open_forecasts], ignore_index=True)
        return rows.astype({"outcome": "Int64"})


def work_out(results: Results, seed: int = 0) -> Reveal:
    questions = results.questions.rename(index=lambda number: f"Q{number:0{len(str(len(results.questions)))}}")
    asked = questions.iloc[results.answers["number"].to_numpy() - 1]
    table = ForecastTable.from_columns(
        results.answers["forecaster"].to_numpy(),
        asked.index.to_numpy(),
        results.answers["probability"],
        asked["outcome"],
        question_text=asked["text"].to_numpy(),
    )
    questions["crowd"] = crowd_forecasts(table).set_index("question")["mean"]

    field = Field.of(table)
    scored = questions.loc[table.questions]
    has_truth = scored["true_probability"].notna().all()
    board = leaderboard(table, resamples=None if has_truth else REPLAYS, seed=seed).set_index("forecaster")
    # Whoever shares no question with the main group cannot be placed against it.
    board.loc[board["group"] > 1, "rank"] = pd.NA
    board["win_share"] = board["first_share"]
    if has_truth:
        truth = scored["true_probability"].to_numpy()
        contending = board["rank"].notna()[field.names].to_numpy()
        board[["error", "accuracy_rank"]] = _accuracy(field, truth, contending)
        wins = _win_shares(field, truth, contending, np.random.default_rng(seed))
        board["win_share"] = pd.Series(wins, field.names[contending])
    compared = scored[(field.standings.compared.crowd_size > 0) & (field.standings.question_group == 0)]
    return Reveal(table, questions, board, score_aggregators(table, seed=seed), compared, results.simulated)


def _accuracy(field: Field, truth: Floats, contending: Mask) -> pd.DataFrame:
    """The leaderboard's own method with the truth in place of the outcome, which orders people by expected score."""
    standings = rank_field(replace(field.answers, outcome=truth[field.answers.question]), field.benchmark)
    rank = pd.array(np.where(contending, standings.rank, np.nan), "Int64")
    return pd.DataFrame({"error": np.sqrt(standings.adjusted.clip(0)), "accuracy_rank": rank}, field.names)


def _win_shares(field: Field, truth: Floats, contending: Mask, rng: np.random.Generator) -> Floats:
    """Each contender's share of first places when the outcomes are drawn again. Tied winners share a win."""
    answers = field.standings.compared
    happened = np.nan_to_num(answers.question_means(answers.outcome))
    scores, swings = field.standings.adjusted[contending], _swings(answers)[contending]
    wins = np.zeros(scores.size)
    for draws in blocks(REPLAYS, scores.size + truth.size):
        replayed = scores + ((rng.random((draws, truth.size)) < truth) - happened) @ swings.T
        first = replayed <= replayed.min(axis=1, keepdims=True) + TIE
        wins += (first / first.sum(axis=1, keepdims=True)).sum(axis=0)
    return wins / REPLAYS


def _swings(answers: Answers) -> Floats:
    """How each adjusted score (row) moves against the others when a question (column) turns from no to yes.

    The leaderboard's least squares fit is linear in the scores, and each score moves by 1 − 2p. So one solve stands
    in for fitting every replay.
    """
    answered, moves = np.zeros((2, answers.forecasters, answers.questions))
    answered[answers.forecaster, answers.question] = 1
    moves[answers.forecaster, answers.question] = answers.centred(1 - 2 * answers.probability)
    normal = np.diag(answers.answered) - answered / np.maximum(answers.crowd_size, 1) @ answered.T
    return np.linalg.pinv(normal, rtol=1e-10, hermitian=True) @ moves
