"""The inner loop against the definition, worked in whole numbers so that every tie is exact."""

import numpy as np
import pytest
from scipy.stats import rankdata

from forecastlab.core.tournament.brier import BrierTournaments
from forecastlab.core.tournament.field import Field, coin_flips


def four_turns(outcomes):
    """Each draw of outcomes with its upsets passed around the four runs of questions."""
    favourite = np.array([False, False, True, True])[:, None]
    upsets = outcomes.reshape(len(outcomes), 4, -1) ^ favourite
    return np.concatenate([(upsets[:, np.arange(4) ^ turn] ^ favourite).reshape(outcomes.shape) for turn in range(4)])


def places_held(totals, places):
    ahead, through = rankdata(totals, "min", axis=1) - 1, rankdata(totals, "max", axis=1)
    return ((places - ahead) / (through - ahead)).clip(0, 1).sum(axis=0)


@pytest.mark.parametrize(
    "field",
    [
        Field(),
        Field(contestants=50, min_error=0.1, max_error=0.1),
        Field(contestants=30, questions=7),
        Field(contestants=6, questions=33, min_error=0.4, max_error=1),
        Field(contestants=1_000, questions=40, max_error=0.01, shared_error=1),
        Field(contestants=40, questions=1_000, min_error=0.3, max_error=0.3),
    ],
    ids=str,
)
def test_counts_equal_exact_arithmetic(field):
    rng, unit, tournaments = np.random.default_rng(0), 100_000, 238
    engine = BrierTournaments(field, rng)
    signs, outcomes = field.draw_unit_errors(len(engine.truth), rng), coin_flips(engine.truth, 60, rng)
    signs[:, engine.unasked] = 0
    forecasts = np.rint(unit * (engine.truth + field.rms_error[:, None] * signs)).clip(0, unit).astype(np.int64)
    totals = np.array([((forecasts - unit * y) ** 2).sum(axis=1) for y in four_turns(outcomes)[:tournaments]])

    wins, top_ten = engine.count(signs, outcomes, tournaments)
    assert wins == pytest.approx(places_held(totals, 1), abs=1e-9)
    assert top_ten == pytest.approx(places_held(totals, 10), abs=1e-9)


@pytest.mark.parametrize("questions", [1, 2, 7, 10, 15, 99, 100, 1_001])
def test_the_questions_asked_are_the_papers(questions):
    engine = BrierTournaments(Field(questions=questions), np.random.default_rng(0))
    asked = np.sort(np.delete(engine.truth, engine.unasked))
    assert asked == pytest.approx(0.05 + 0.1 * (10 * np.arange(questions) // questions))
