"""The inner loop: who finishes first, and who in the top ten, in many Brier-scored tournaments.

Three things make it quick.

- A total is linear in the outcomes, so a matrix product scores one set of forecasts in hundreds of tournaments.
- Questions come in fours: two with true probability t and two with 1 − t. Passing the upsets around each four
  turns one draw of outcomes into four tournaments, equally likely and all but unrelated. Under a Hadamard transform
  the four cost no more than one.
- Scores are in single precision. A tournament that rounding could decide is scored again in double.
"""

import numpy as np
from numpy.typing import NDArray

from forecastlab.checks import Floats
from forecastlab.tournament.field import TRUE_PROBABILITIES, Field, Reals, coin_flips, cut_off
from forecastlab.tournament.tally import place_shares

HADAMARD = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]], np.float32)
TOWARD_UPSET = np.array([1, 1, -1, -1], np.float32)
"""An upset is a yes on a long shot, but a no on a favourite."""
TOO_CLOSE = 1e-6
"""A gap, as a share of the scores' scale, that single-precision rounding could open or close."""


class BrierTournaments:
    def __init__(self, field: Field, rng: np.random.Generator) -> None:
        self.field, self.rng = field, rng
        self.places = (1, min(10, field.contestants))
        # Questions lie in four equal runs, two of long shots and two of favourites, padded with some never asked.
        sides = field.questions_by_truth[:5], field.questions_by_truth[:4:-1]
        asked = np.array([(side + odd) // 2 for side in sides for odd in (1, 0)])
        fours = asked.max(axis=0)
        long_shots = np.repeat(TRUE_PROBABILITIES[:5], fours)
        self.truth = np.concatenate([long_shots, long_shots, 1 - long_shots, 1 - long_shots])
        position = np.concatenate([np.arange(size) for size in fours])
        self.unasked = np.flatnonzero(position >= np.repeat(asked, fours, axis=1))

    def play(self, tournaments: int) -> Floats:
        """Draw one set of forecasts, and count each contestant's wins (row 0) and top-ten finishes (row 1)."""
        unit_errors = self.field.draw_unit_errors(len(self.truth), self.rng)
        unit_errors[:, self.unasked] = 0
        return self.count(unit_errors, coin_flips(self.truth, -(-tournaments // 4), self.rng), tournaments)

    def count(self, unit_errors: Reals, outcomes: NDArray[np.bool_], tournaments: int) -> Floats:
        contestants, scale = self.field.contestants, self.field.score_scale
        scores = self.scores(unit_errors, self.field.rms_error.astype(np.float32), outcomes)
        scores = scores.reshape(-1, contestants)[:tournaments]
        ordered = np.sort(scores)
        cut = ordered[:, self.places[1] - 1, None]
        close = np.zeros(tournaments, bool)
        for place in self.places:
            if place < contestants:
                close |= ordered[:, place] - ordered[:, place - 1] <= TOO_CLOSE * scale

        placed = scores <= cut
        placed[close] = False
        counts = np.empty((2, contestants))
        counts[0] = np.bincount(scores.argmin(axis=1)[~close], minlength=contestants)
        counts[1] = placed.view(np.uint8).sum(axis=0, dtype=np.uint16)
        if close.any():
            rivals = np.flatnonzero((scores[close] <= cut[close] + TOO_CLOSE * scale).any(axis=0))
            by_turn = np.concatenate([close, np.zeros(-tournaments % 4, bool)]).reshape(4, -1)
            again = by_turn.any(axis=0)
            exact = self.scores(unit_errors[rivals], self.field.rms_error[rivals], outcomes[again])[by_turn[:, again]]
            counts[:, rivals] += [place_shares(exact, places, scale).sum(axis=0) for places in self.places]
        return counts

    def scores(self, unit_errors: Reals, rms_error: Reals, outcomes: NDArray[np.bool_]) -> Reals:
        """`excess_brier` by turn of the upsets, row of outcomes and contestant, in the precision of `rms_error`."""
        truth = self.truth.astype(rms_error.dtype)
        errors = cut_off(rms_error[:, None] * unit_errors, truth)
        parts = _transformed((truth - outcomes) / 2) @ _transformed(errors).mT
        parts[0] += np.vecdot(errors, errors)
        return (HADAMARD @ parts.reshape(4, -1)).reshape(parts.shape)


def _transformed(rows: Reals) -> Reals:
    runs = rows.reshape(len(rows), 4, -1).swapaxes(0, 1)
    return (HADAMARD * TOWARD_UPSET @ runs.reshape(4, -1)).reshape(runs.shape)
