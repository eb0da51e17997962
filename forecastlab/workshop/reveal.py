"""The findings of a revealed room, worked out once for everyone in it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.recommendation import MethodScores
from forecastlab.core.checks import Floats, Mask
from forecastlab.core.ranking.scorecard import block_slices
from forecastlab.core.ranking.standings import FLOOR, TIE, question_factors, rank_scores
from forecastlab.core.scores import brier_score
from forecastlab.records.analysis.contest import Contest, Terms
from forecastlab.records.analysis.crowd import crowd_forecasts, score_aggregators
from forecastlab.records.analysis.leaderboard import board_of
from forecastlab.records.analysis.scoring import what_if
from forecastlab.records.table import ForecastTable
from forecastlab.workshop.ranges import Hits, crowd_ranges, held, range_points
from forecastlab.workshop.second_thoughts import FIRST, SecondThoughts, second_thoughts
from forecastlab.workshop.sureness import Totals, picks, tally

REPLAYS = 10_000
SEED = 0
"""Every process must show a room the same figures."""


@dataclass(frozen=True, eq=False)
class RoundAnswers:
    questions: pd.DataFrame
    """Indexed by number: `text`, `form`, `solution`, and `truth` and `outcome` with NaN for unknown. One that was
    dealt to one person has their name as its `forecaster`."""
    answers: pd.DataFrame
    """`forecaster`, `number`, and `probability` or `low` and `high`. After a discussion, the first estimates too."""
    simulated: int = 0
    """How many of the participants are."""

    @cached_property
    def sheet(self) -> pd.DataFrame:
        """Each answer beside its question."""
        questions = self.questions.reset_index()
        is_dealt = questions["forecaster"].notna().any()
        return self.answers.merge(questions if is_dealt else questions.drop(columns="forecaster"))

    @cached_property
    def second_thoughts(self) -> SecondThoughts | None:
        return second_thoughts(self.sheet) if self.answers.columns[-1].endswith(FIRST) else None

    @property
    def labels(self) -> dict[int, str]:
        digits = len(str(self.questions.index.max()))
        return {number: f"Q{number:0{digits}}" for number in self.questions.index}

    def export(self) -> pd.DataFrame:
        """One row an answer, scored or not, in the long layout."""
        rows = self.sheet.rename(columns={"text": "question_text"}).astype({"outcome": "Int64"})
        rows["question"] = rows["number"].map(self.labels)
        result = "truth" if "low" in rows else "outcome"
        rows = rows[["forecaster", "question", "question_text", *self.answers.columns[2:], result]]
        return rows.rename(columns={f"probability{FIRST}": "before_discussion"})  # not to be read as the forecast


class RangeReveal:
    def __init__(self, results: RoundAnswers) -> None:
        self.results, sheet = results, results.sheet
        rows = sheet.assign(question=sheet["text"], unit=[form["unit"] for form in sheet["form"]], held=held(sheet))
        self.ranges = rows.assign(points=range_points(rows["low"], rows["high"], rows["truth"]))
        sides = {"below": sheet["truth"] < sheet["low"], "above": sheet["truth"] > sheet["high"]}
        by_name = self.ranges.assign(**sides).groupby("forecaster")
        board = by_name.agg(questions=("held", "size"), held=("held", "sum"), points=("points", "mean"))
        tallies = board.join(by_name[["below", "above"]].sum())
        self.hits = {name: Hits(*tally) for name, *tally in tallies.itertuples()}
        self.rows_of: dict[Any, Any] = by_name.indices
        contending = board["points"][board["questions"] >= board["questions"].median() / 2]
        self.board = board.assign(rank=contending.round(9).rank(method="min").astype("Int64")).sort_values("rank")
        self.ranked, self.people = self.board.dropna(subset="rank"), self.board.to_dict("index")

    def own(self, name: str) -> pd.DataFrame:
        return self.ranges.take(self.rows_of.get(name, []))

    @cached_property
    def questions(self) -> pd.DataFrame:
        """The crowd's range for each, and the share of ranges that `held`."""
        by_question = self.ranges.groupby("question")
        more = by_question[["held", "points"]].mean().join(by_question[["unit", "solution"]].first())
        return crowd_ranges(self.ranges.sort_values("number", kind="stable")).join(more, on="question")


@dataclass(frozen=True, eq=False)
class Reveal:
    results: RoundAnswers
    table: ForecastTable
    questions: pd.DataFrame
    """Indexed by label: `text`, `truth`, `outcome` and the `crowd`'s mean forecast."""
    board: pd.DataFrame
    """The leaderboard, indexed by name, with `win_share` over the replays. With true probabilities, also `error` (the
    root mean square distance from them, adjusted for skips) and `accuracy_rank`."""
    crowd: MethodScores
    compared: pd.DataFrame
    """The rows of `questions` that the ranking rests on."""

    @cached_property
    def has_truth(self) -> bool:
        return bool(self.questions["truth"].notna().all())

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
        return float(brier_score(self.compared["truth"], self.compared["outcome"]).mean())

    @property
    def crowd_error(self) -> float:
        return float(np.sqrt(((self.compared["crowd"] - self.compared["truth"]) ** 2).mean()))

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

    def beaten_by(self, score: float) -> int:
        """How many of those ranked, by the score that ranks them."""
        return int((self.ranked["adjusted_brier"] > score + TIE).sum())


def work_out(results: RoundAnswers) -> Reveal:
    questions = results.questions.rename(index=results.labels)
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
    has_truth = scored["truth"].notna().all()
    board = board_of(contest, None if has_truth else REPLAYS, SEED).set_index("forecaster")
    # Whoever shares no question with the main group cannot be placed against it.
    board.loc[board["group"] > 1, ["rank", "skill", "rank_low", "rank_high"]] = np.nan
    if has_truth:
        truth = scored["truth"].to_numpy()
        contending = board["rank"].notna()[names].to_numpy()
        board[["error", "accuracy_rank"]] = _accuracy(contest, truth, contending)
        wins = _win_shares(contest, truth, contending, np.random.default_rng(SEED))
        board["win_share"] = pd.Series(wins, names[contending])
    compared = scored[(standings.compared.crowd_size > 0) & (standings.question_group == 0)]
    return Reveal(results, table, questions, board, score_aggregators(table, seed=SEED), compared)


def _accuracy(contest: Contest, truth: Floats, contending: Mask) -> pd.DataFrame:
    """The leaderboard's own method with the truth in place of the outcome."""
    scored = contest.scored
    misses = replace(scored.card, score=(scored.counted.p - truth[scored.question]) ** 2)
    standings = rank_scores(misses, scored.benchmark)
    squared = np.where(contending, standings.adjusted.clip(0), misses.forecaster_means(misses.score))
    rank = pd.array(np.where(contending, standings.rank, np.nan), "Int64")
    columns = {"error": np.sqrt(squared), "accuracy_rank": rank}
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
