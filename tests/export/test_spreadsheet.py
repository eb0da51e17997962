import csv
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecastlab.export.spreadsheet import TEMPLATE, to_csv
from tests.records.reading.samples import read

FRAGILE = ["=1+1", "+x", "-x", "@x", "007", "1e5", "1/2", "Mar 1", "TRUE", "'=x", "1234567890123456"]
STURDY = ["NA", "<b>x</b>", "**x**", "Zoë", "12", "'tis", 'say "hi", twice', "two\nlines"]


def forecasts(names):
    return pd.DataFrame({"forecaster": names, "question": pd.Categorical(names), "probability": 0.5, "outcome": 1})


@pytest.mark.parametrize("name", FRAGILE + STURDY)
def test_text_that_a_spreadsheet_would_run_or_rewrite_is_marked_as_text(name):
    written = "'" + name if name in FRAGILE else name
    text = to_csv(pd.DataFrame({name: [name], "score": -1.5})).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text, newline=""))) == [[written, "score"], [written, "-1.5"]]


def test_our_own_downloads_read_back_to_the_same_names():
    table = read(to_csv(forecasts(FRAGILE + STURDY)))
    assert table.forecasters == table.questions == sorted(FRAGILE + STURDY)
    wide = pd.DataFrame({"question": ["q"], **dict.fromkeys(FRAGILE + STURDY, 0.5), "outcome": 1})
    assert read(to_csv(wide)).forecasters == sorted(FRAGILE + STURDY)


@pytest.mark.slow
@settings(max_examples=40)
@given(st.lists(st.text("'=+-@07.,;|\"eé", min_size=1, max_size=5), min_size=1, max_size=5, unique=True))
def test_any_names_survive_the_round_trip(names):
    assert read(to_csv(forecasts(names))).forecasters == sorted(names)


def test_the_template_reads():
    table = read(TEMPLATE)
    assert (len(table.forecasts), table.set_aside_counts) == (4, {"unresolved": 2})
