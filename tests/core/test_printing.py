import pickle
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

import forecastlab as fl
from forecastlab.core.printing import brief


@brief()
class Holder(NamedTuple):
    value: object


@brief("second", "total")
@dataclass(frozen=True)
class Pair:
    first: float
    second: float

    @property
    def total(self):
        return self.first + self.second


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (2 / 3, "0.6667"),
        (np.float32(0.7), "0.7"),
        (np.array(1.23456e-9), "1.235e-09"),
        (12345.678, "12,346"),
        (float("nan"), "nan"),
        (np.int64(20_000), "20,000"),
        (np.True_, "True"),
        (None, "None"),
        ("Ann\n\x1b[2J", r"'Ann\n\x1b[2J'"),
        ("a" * 5000, "'" + "a" * 100 + "…'"),
        (np.array([0.5, 1 / 3]), "[0.5, 0.3333]"),
        (np.empty((0, 3)), "[]"),
        (np.full((1000, 2), [np.nan, 0.25]), "1,000 × 2 numbers from 0.25 to 0.25"),
        (pd.Series(list("abcdefgh")), "['a', 'b', 'c', 'd', 'e', 'f' and 2 more]"),
        (pd.DataFrame({"low": [1], "high": [2]}), "table of 1 row: 'low', 'high'"),
        ({"mean": np.zeros(99)}, "dict of 1: 'mean'"),
        ((1, 0.5), "[1, 0.5]"),
        (Pair(1, 2), "second=2, total=3"),
    ],
)
def test_any_value_takes_one_short_line(value, shown):
    assert repr(Holder(value)) == f"Holder\n  value  {shown}"


def test_the_attributes_named_are_shown_in_their_order():
    assert str(Pair(0.25, 0.5)) == "Pair\n  second  0.5\n  total   0.75"


def test_a_tuple_still_unpacks_and_pickles():
    (value,) = pickle.loads(pickle.dumps(Holder(3)))
    assert value == 3


RECORD = fl.Forecaster(2).record(500)
FIELD = fl.tournament.Field(contestants=20, questions=10)


@pytest.mark.parametrize(
    ("make", "attribute"),
    [
        (lambda: fl.Forecaster(2).mean_scores(), "gap"),
        (lambda: fl.decompose(*RECORD), "miscalibration"),
        (lambda: fl.confidence_factor(*RECORD), "factor"),
        (lambda: fl.calibration_test(*RECORD), "p_value"),
        (lambda: fl.gap_test(*RECORD), "p_value"),
        (lambda: fl.recalibrate(*RECORD), "after"),
        (lambda: fl.simulate_tournament(tournaments=100), "median_winner_rank"),
        (lambda: fl.tournament.one_tournament(), "perfect_score"),
        (lambda: fl.tournament.perfect_luck(), "sd"),
        (lambda: fl.tournament.prospects(), "threats"),
        (lambda: fl.tournament.all_fifty(), "beats_perfect"),
        (lambda: fl.tournament.plan_questions(FIELD, 0.2, tournaments=100), "questions"),
    ],
)
def test_a_result_of_the_library_shows_its_finding_in_a_few_lines(make, attribute):
    result = make()
    shown = dict(line.split(maxsplit=1) for line in repr(result).splitlines()[1:])
    assert float(shown[attribute]) == pytest.approx(getattr(result, attribute), rel=1e-3)
    assert len(repr(result)) < 500


@pytest.mark.parametrize(
    ("make", "attributes"),
    [
        (lambda: fl.simulate_forecaster(questions=10), ["actual", "subjective"]),
        (lambda: RECORD, ["forecasts", "outcomes"]),
        (lambda: fl.tournament.head_to_head(tournaments=10), ["rms_error", "beats"]),
        (lambda: fl.simulate_tournament(tournaments=10).wins.estimate(), ["share", "low", "high"]),
    ],
)
def test_a_result_that_holds_only_arrays_gives_each_one_line(make, attributes):
    assert [line.split()[0] for line in repr(make()).splitlines()[1:]] == attributes
