"""The leaderboard: every forecaster's scores, rank and range of ranks."""

import numpy as np
import pandas as pd

from forecastlab import checks
from forecastlab.analysis.field import Field
from forecastlab.ranking.standings import TIE, metaculus_scores, redrawn_ranks
from forecastlab.scores import RULES
from forecastlab.table import ForecastTable

RANKED, TOO_FEW, BENCHMARK = "ranked", "too few answers", "benchmark"


def leaderboard(
    table: ForecastTable, min_questions: int | None = None, resamples: int | None = None, seed: int = 0
) -> pd.DataFrame:
    """One row a forecaster, best first, ranked by Brier score adjusted for the difficulty of the questions answered.

    Forecasters with no chain of shared questions between them are in different `group`s, and ranked apart.
    `rank` is missing for benchmarks, and below `min_questions` answers (by default, half as many as the author of the
    group's median forecast); `status` says which. `rank_low` to `rank_high` holds the middle 90% of ranks, and
    `first_share` is the share of first places, over `resamples` redraws of the questions. They measure how much the
    order owes to these questions, not ability.

    >>> table = ForecastTable.from_columns(["A", "A", "B"], ["q1", "q2", "q1"], [0.95, 0.6, 0.9], [1, 1, 1])
    >>> leaderboard(table)[["forecaster", "rank", "coverage", "adjusted_brier", "brier"]]
      forecaster  rank  coverage  adjusted_brier    brier
    0          A     1       1.0          0.0025  0.08125
    1          B     2       0.5          0.0100  0.01000
    """
    field = Field.of(table, min_questions)
    answers, standings = field.answers, field.standings
    low, high, first = redrawn_ranks(standings, field.draws(resamples, "resamples"), checks.generator(seed))
    baseline, peer = metaculus_scores(answers, field.benchmark)
    rank, brier = standings.rank, answers.forecaster_means(answers.brier)
    # A benchmark may also answer questions outside its group.
    on_offer = np.maximum(np.bincount(standings.question_group)[standings.group], answers.answered)
    board = pd.DataFrame(
        {
            "forecaster": field.names,
            "rank": pd.Series(rank, dtype="Int64"),
            "questions": answers.answered,
            "coverage": answers.answered / on_offer,
            # Where there is nothing to adjust, rounding error must not make the two print differently.
            "adjusted_brier": np.where(np.abs(standings.adjusted - brier) < TIE, brier, standings.adjusted),
            "brier": brier,
            "subjective_brier": answers.forecaster_means(RULES["brier"].subjective(answers.probability)),
            "log": answers.forecaster_means(RULES["log"].actual(answers.probability, answers.outcome)),
            "baseline": baseline,
            "peer": peer,
            "rank_low": pd.Series(low, dtype="Int64"),
            "rank_high": pd.Series(high, dtype="Int64"),
            "first_share": first,
            "group": standings.group + 1,
            "min_questions": standings.needed,
            "status": np.select([field.benchmark, standings.ranked], [BENCHMARK, RANKED], TOO_FEW),
        }
    )
    within_group = np.where(standings.ranked, rank, standings.adjusted)
    order = np.lexsort((field.names.argsort().argsort(), within_group, ~standings.ranked, standings.group))
    return board.take(order).reset_index(drop=True)
