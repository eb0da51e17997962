"""The findings of a revealed room, worked out once for everyone in it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.recommendation import MethodScores
from forecastlab.core.checks import Floats, Mask
from forecastlab.core.ranking.factors import FLOOR, question_factors
from forecastlab.core.ranking.scorecard import block_slices
from forecastlab.core.ranking.standings import TIE, rank_scores
from forecastlab.core.scores import brier_score
from forecastlab.records.analysis.contest import Contest, Terms
from forecastlab.records.analysis.crowd import crowd_forecasts, score_aggregators
from forecastlab.records.analysis.leaderboard import board_of
from forecastlab.records.analysis.what_if import what_if
from forecastlab.records.table import ForecastTable
from forecastlab.workshop.sureness import Totals, picks, tally

REPLAYS = 10_000


@dataclass(frozen=True, eq=False)
class RoundAnswers:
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

    @cached_property
    def has_truth(self) -> bool:
        return bool(self.questions["true_probability"].notna().all())

    @cached_property
    def is_adjusted(self) -> bool:
        """Whether skips make the ranking's score differ from the plain mean."""
        return not np.allclose(self.ranked["adjusted_brier"], self.ranked["brier"], rtol=0, atol=TIE)

    @property
    def score_name(self) -> str:
        return "adjusted Brier score" if self.is_adjusted else "Brier score"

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

    @cached_property
    def people(self) -> dict[Any, dict[Any, Any]]:
        """The board's rows, quick to look up from hundreds of phones. `crowd_brier` is on the person's questions."""
        rows = self.table.forecasts
        crowd = brier_score(self.questions.loc[rows["question"], "crowd"], rows["outcome"])
        means = pd.Series(crowd).groupby(rows["forecaster"].to_numpy()).mean()
        return self.board.assign(crowd_brier=means).to_dict("index")

    @cached_property
    def tallies(self) -> dict[Any, Totals]:
        rows = self.table.forecasts
        p, y = rows["probability"].to_numpy(), rows["outcome"].to_numpy()
        return {name: tally(p[own], y[own]) for name, own in rows.groupby("forecaster").indices.items()}

    @property
    def sureness(self) -> pd.DataFrame:
        """For each scored question, how `sure` the room was on average, and the share that was `right`."""
        rows = self.table.forecasts
        sure, right = picks(rows["probability"], rows["outcome"])
        return pd.DataFrame({"sure": sure, "right": right}).groupby(rows["question"].to_numpy()).mean()

    def place_of(self, value: float, column: str) -> int:
        """Where this value would rank in a column of the board."""
        return 1 + int((self.ranked[column] < value - TIE).sum())

    def forecasts_of(self, name: str) -> pd.DataFrame:
        return self.table.forecasts[self.table.forecasts["forecaster"] == name]

    def export(self) -> pd.DataFrame:
        """One row a forecast, scored or not, in the long layout."""
        rows = pd.concat([self.table.forecasts, self.table.open_forecasts], ignore_index=True)
        return rows.astype({"outcome": "Int64"})


def work_out(results: RoundAnswers, seed: int = 0) -> Reveal:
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

    contest = Contest.of(table, Terms())
    names, standings, scored = contest.scored.names, contest.standings, questions.loc[table.questions]
    has_truth = scored["true_probability"].notna().all()
    board = board_of(contest, None if has_truth else REPLAYS, seed).set_index("forecaster")
    # Whoever shares no question with the main group cannot be placed against it.
    board.loc[board["group"] > 1, ["rank", "skill", "rank_low", "rank_high"]] = np.nan
    if has_truth:
        truth = scored["true_probability"].to_numpy()
        contending = board["rank"].notna()[names].to_numpy()
        board[["error", "accuracy_rank"]] = _accuracy(contest, truth, contending)
        wins = _win_shares(contest, truth, contending, np.random.default_rng(seed))
        board["win_share"] = pd.Series(wins, names[contending])
    compared = scored[(standings.compared.crowd_size > 0) & (standings.question_group == 0)]
    return Reveal(table, questions, board, score_aggregators(table, seed=seed), compared, results.simulated)


def _accuracy(contest: Contest, truth: Floats, contending: Mask) -> pd.DataFrame:
    """The leaderboard's own method with the truth in place of the outcome. The error is the plain, unadjusted one."""
    scored = contest.scored
    misses = replace(scored.card, score=(scored.counted.p - truth[scored.question]) ** 2)
    rank = np.where(contending, rank_scores(misses, scored.benchmark).rank, np.nan)
    columns = {"error": np.sqrt(misses.forecaster_means(misses.score)), "accuracy_rank": pd.array(rank, "Int64")}
    return pd.DataFrame(columns, scored.names)


def _win_shares(contest: Contest, truth: Floats, contending: Mask, rng: np.random.Generator) -> Floats:
    """Each contender's share of first places when the outcomes are drawn again. Tied winners share a win."""
    standings, parts = contest.standings, what_if(contest.scored).parts
    in_play = (standings.compared.crowd_size > 0) & (standings.question_group == 0)
    answered = standings.compared.take(in_play[standings.compared.question]).matrix(1.0)
    parts = parts.take(in_play[parts.question // 2])
    scores = parts.matrix(parts.score)
    wins = np.zeros(contending.sum())
    # A dozen questions fall the same way in most replays, so each way is ranked once.
    ways, times = np.unique(np.packbits(rng.random((REPLAYS, truth.size)) < truth, axis=1), axis=0, return_counts=True)
    for block in block_slices(len(ways), 10 * (parts.forecasters + parts.questions)):
        yes = np.unpackbits(ways[block], axis=1, count=truth.size).T.astype(bool)
        draws = yes.shape[1]
        happened = np.stack([yes, ~yes], axis=1).reshape(-1, draws)
        totals = scores @ happened.astype(float)
        by_question = (parts.question_totals(parts.score)[:, None] * happened).reshape(-1, 2, draws).sum(axis=1)
        factors = question_factors(answered, totals, by_question, tolerance=1e-7)
        replayed = (totals + FLOOR * answered.sum(axis=1)[:, None])[contending] / (answered @ factors)[contending]
        first = replayed <= replayed.min(axis=0) * (1 + 1e-6)
        wins += (first / first.sum(axis=0)) @ times[block]
    return wins / REPLAYS
