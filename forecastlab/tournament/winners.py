"""Who wins, by ability rank."""

from dataclasses import dataclass

import numpy as np

from forecastlab import checks
from forecastlab.checks import Floats
from forecastlab.tournament.brier import BrierTournaments
from forecastlab.tournament.field import Field
from forecastlab.tournament.tally import Progress, Tally, tally, tournaments_per_field, unwatched


@dataclass(frozen=True)
class TournamentResult:
    """Arrays run by ability rank, the most accurate contestant first."""

    field: Field
    tournaments: int
    wins: Tally
    top_ten: Tally

    @property
    def win_share(self) -> Floats:
        return self.wins.mean

    @property
    def top_ten_share(self) -> Floats:
        """Each contestant's share of all top-ten places. Like `win_share`, it sums to 1."""
        return self.top_ten.mean

    @property
    def median_winner_rank(self) -> int:
        """Counted from 1. `wins.median_rank()` adds its interval."""
        return self.wins.median_rank()[0]


def simulate_tournament(
    contestants: int = Field.contestants,
    questions: int = Field.questions,
    min_error: float = Field.min_error,
    max_error: float = Field.max_error,
    error_model: str = Field.error_model,
    shared_error: float = Field.shared_error,
    tournaments: int = 20_000,
    seed: int = 0,
    progress: Progress = unwatched,
) -> TournamentResult:
    """Play many tournaments of one `Field`. The lowest total Brier score wins, and tied winners share the win.

    >>> result = simulate_tournament()
    >>> 110 < result.median_winner_rank < 120, float(result.win_share[0])
    (True, 0.0)
    """
    field = Field(contestants, questions, min_error, max_error, error_model, shared_error)
    return simulate_field(field, tournaments, seed, progress)


def simulate_field(field: Field, tournaments: int, seed: int, progress: Progress = unwatched) -> TournamentResult:
    engine = BrierTournaments(field, checks.generator(seed))
    counts = tally(engine.play, tournaments, tournaments_per_field(field), progress)
    shares = Tally(counts.totals / np.array(engine.places)[:, None], counts.sizes)
    return TournamentResult(field, tournaments, shares.part(0), shares.part(1))
