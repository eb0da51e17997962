"""The inner loop: who finishes first, and who in the top ten, in many Brier-scored tournaments.

Three things make it quick.

- A total is linear in the outcomes, so a matrix product scores one set of forecasts in hundreds of tournaments.
- Questions come in fours: two with true probability t and two with 1 − t. Passing the upsets around each four
  turns one draw of outcomes into four tournaments, equally likely and all but unrelated. Under a Hadamard transform
  the four cost no more than one.
- Scores are in single precision. A tournament that rounding could decide is scored again in double.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from forecastlab.core.checks import Floats
from forecastlab.core.tournament.field import TRUE_PROBABILITIES, Field, Reals, coin_flips, cut_off
from forecastlab.core.tournament.tally import place_shares

HADAMARD = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]], np.float32)
TOWARD_UPSET = np.array([1, 1, -1, -1], np.float32)
"""An upset is a yes on a long shot, but a no on a favourite."""
TOO_CLOSE = 1e-6
"""A gap, as a share of the scores' scale, that single-precision rounding could open or close."""


class BrierTournaments:
    def __init__(self, field: Field, rng: np.random.Generator, places: Sequence[int] = (1, 10)) -> None:
        self.field, self.rng = field, rng
        self.places = [min(place, field.contestants) for place in places]
        # Questions lie in four equal runs, two of long shots and two of favourites, padded with some never asked.
        sides = field.questions_by_truth[:5], field.questions_by_truth[:4:-1]
        asked = np.array([(side + odd) // 2 for side in sides for odd in (1, 0)])
        fours = asked.max(axis=0)
        long_shots = np.repeat(TRUE_PROBABILITIES[:5], fours)
        self.truth = np.concatenate([long_shots, long_shots, 1 - long_shots, 1 - long_shots])
        position = np.concatenate([np.arange(size) for size in fours])
        self.unasked = np.flatnonzero(position >= np.repeat(asked, fours, axis=1))

    def play(self, tournaments: int) -> Floats:
        """Draw one set of forecasts, and count how often each contestant is within each of the `places`: a row each."""
        unit_errors = self.field.draw_unit_errors(len(self.truth), self.rng)
        unit_errors[:, self.unasked] = 0
        return self.count(unit_errors, coin_flips(self.truth, -(-tournaments // 4), self.rng), tournaments)

    def count(self, unit_errors: NDArray, outcomes: NDArray[np.bool_], tournaments: int) -> Floats:
        contestants, scale = self.field.contestants, self.field.score_scale
        scores = self.scores(unit_errors, self.field.rms_error.astype(np.float32), outcomes)
        scores = scores.reshape(-1, contestants)[:tournaments]
        counts = np.empty((len(self.places), contestants))
        for row, places in zip(counts, self.places, strict=True):
            cut = scores.min(axis=1) if places == 1 else np.sort(scores)[:, places - 1]
            placed = scores <= cut[:, None] + TOO_CLOSE * scale
            row[:] = _sum(placed, axis=0)
            if row.sum() > places * tournaments:
                close = _sum(placed, axis=1) > places
                rivals = np.flatnonzero(placed[close].any(axis=0))
                by_turn = np.concatenate([close, np.zeros(-tournaments % 4, bool)]).reshape(4, -1)
                again = by_turn.any(axis=0)
                exact = self.scores(unit_errors[rivals], self.field.rms_error[rivals], outcomes[again])
                shares = place_shares(exact[by_turn[:, again]], places, scale)
                row[rivals] += shares.sum(axis=0) - placed[close][:, rivals].sum(axis=0)
        return counts

    def scores(self, unit_errors: NDArray, rms_error: Reals, outcomes: NDArray[np.bool_]) -> Reals:
        """`excess_brier` by turn of the upsets, row of outcomes and contestant, in the precision of `rms_error`."""
        truth = self.truth.astype(rms_error.dtype)
        errors = cut_off(rms_error[:, None] * unit_errors, truth)
        parts = _transformed((truth - outcomes) / 2) @ _transformed(errors).mT
        parts[0] += np.vecdot(errors, errors)
        return (HADAMARD @ parts.reshape(4, -1)).reshape(parts.shape)


def _sum(holds: NDArray[np.bool_], axis: int) -> NDArray[np.unsignedinteger]:
    """In the narrowest type that will do, which is several times quicker."""
    return holds.view(np.uint8).sum(axis, np.min_scalar_type(holds.shape[axis]))


def _transformed(rows: Reals) -> Reals:
    return (HADAMARD * TOWARD_UPSET @ rows.reshape(len(rows), 4, -1)).swapaxes(0, 1)
