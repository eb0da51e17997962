from functools import partial

import numpy as np
import pytest
from pytest import approx

import forecastlab as fl
from forecastlab.core import codes
from forecastlab.records.analysis import scoring
from forecastlab.records.analysis.scoring import Scored
from tests.fields import simulated, with_options, with_updates

RECORDS = {
    "skips": lambda: simulated(6, 12, each=8).forecasts,
    "updates": lambda: with_updates(6, 12).sample(frac=0.7, random_state=0),
    "options": lambda: with_options(6, 12),
}


@pytest.mark.parametrize("record", RECORDS)
def test_in_blocks_of_any_size_the_parts_that_came_about_are_the_scores(record, monkeypatch):
    table = fl.read_forecasts(RECORDS[record]())
    scored = Scored.of(table)
    in_one_block = fl.compare_forecasters(table, *scored.names[:2]).high
    monkeypatch.setattr(scoring, "whole_runs", partial(codes.whole_runs, about=7))
    assert fl.compare_forecasters(table, *scored.names[:2]).high == approx(in_one_block)

    y = table.history.drop_duplicates(["question", *["option"] * table.has_options])["outcome"].to_numpy()
    happened = y if table.has_options else np.column_stack([y, 1 - y]).ravel()
    parts = scoring.what_if(scored).parts
    assert parts.matrix(parts.score) @ happened == approx(scored.card.forecaster_totals(scored.card.score))
