import math

import pandas as pd
import pytest

import forecastlab as fl


def test_open_questions_are_kept_apart_with_no_unused_names():
    table = fl.ForecastTable.from_columns(
        pd.Series([7, 8], index=[5, 3]), ["q", "r"], [0.2, 0.4], [1, math.nan], group=["g", "h"]
    )
    assert (table.forecasters, table.questions, list(table.forecasts["group"].cat.categories)) == (["7"], ["q"], ["g"])
    assert table.open_forecasts["forecaster"].tolist() == ["8"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ((["A", "A"], ["q", "q"], [0.1, 0.2], [1, 1]), '"A" has more for "q"'),
        ((["A", "B"], ["q", "q"], [0.1, 0.2], [1, 0]), 'one outcome in all its rows; "q"'),
        ((["A", "B"], ["q", "q"], [0.1, 0.2], [1, math.nan]), "one outcome in all its rows"),
        ((["A", None], ["q", "q"], [0.1, 0.2], [1, 1]), "needs a forecaster and a question"),
        ((["A"], ["q"], [80], [1]), "probabilities from 0 to 1; got 80"),
        ((["A"], ["q"], [1], [0.9]), "Outcomes must be 0 or 1"),
        ((["A", "B"], ["q"], [0.1], [1]), "of one length"),
    ],
)
def test_a_table_that_breaks_a_rule_is_refused(columns, message):
    with pytest.raises(fl.InputError, match=message):
        fl.ForecastTable.from_columns(*columns)


def test_an_extra_column_of_numbers_stays_numbers():
    assert fl.ForecastTable.from_columns(["A"], ["q"], [0.2], [1], weight=[2.0]).forecasts["weight"].tolist() == [2.0]
