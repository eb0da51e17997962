"""Updates, deadlines, and a reason for every row."""

from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import forecastlab as fl
from tests.records.reading.samples import LONG, asked, read, reasons, scored


def updates(earlier, later):
    return f"name;question;p;y;time\nA;q;0.9;1;{later}\nA;q;0.1;1;{earlier}\n"


@pytest.mark.parametrize(
    "rows", list(permutations(["0.2,2024-03-09 09:05:7", "0.6,2024-03-09 09:05:12", "0.99,2024-03-11"]))
)
def test_the_latest_forecast_before_resolution_counts_in_any_row_order(rows):
    table = read("p,time,name,question,y,resolved at\n" + "".join(f"{row},A,q,1,2024-03-10\n" for row in rows))
    assert scored(table) == {("A", "q"): (0.6, 1)}
    assert table.history["probability"].tolist() == [0.2, 0.6]
    assert table.set_aside_counts == {"made after resolution": 1}


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("9/30/2024", "10/1/2024"),
        ("30/9/24 9:00", "1/10/24 9:00"),
        ("02.01.2024", "01.02.2024"),
        ("1/2/2024 9:00", "1/2/2024 10:00"),
        ("2024/03/09 11:05:07 AM GMT+1", "2024/03/09 1:05:07 PM GMT+1"),
        ("2024/03/09 12:30:00 AM EST", "2024/03/09 1:00:00 AM EST"),
        ("2024/03/09 12:30:00 PM EST", "2024/03/09 1:00:00 PM EST"),
        ("2024-03-09T12:00:00+05:00", "2024-03-09T08:00:00Z"),
        ("9 Mar 2024", "April 1, 2024 3:04 PM"),
        ("20240309", "2024-03-10"),
        ("45360", "2024-03-10"),
        ("1709975107", "2024-03-10"),
        ("9", "10"),
    ],
)
def test_times_are_compared_as_times(earlier, later):
    assert reasons(read(updates(earlier, later))) == {3: "superseded by an update"}


def test_the_order_of_day_and_month_is_asked_when_it_matters():
    text = updates("02/01/2024", "01/02/2024")
    assert asked(text) == ("date_order", ("month-first", "day-first"))
    assert reasons(read(text, date_order="day-first")) == {3: "superseded by an update"}
    assert reasons(read(text, date_order="month-first")) == {2: "superseded by an update"}


def test_an_unreadable_time_is_named_only_if_it_matters():
    with pytest.raises(fl.InputError, match='Row 3: "soon" is not a date'):
        read(updates("soon", "2024-01-01"))
    assert len(read(updates("2024-01-01", "2024-01-02") + "B;q;0.5;1;soon").forecasts) == 2


@pytest.mark.parametrize("times", [("", ""), ("2024-01-01", "2024-01-01"), ("", "2024-01-01")])
def test_repeats_that_no_time_orders_are_asked_about(times):
    assert asked(updates(*times)) == ("repeats", ("last", "first"))
    assert scored(read(updates(*times), repeats="last"))["A", "q"][0] == 0.1
    assert scored(read(updates(*times), repeats="first"))["A", "q"][0] == 0.9


def test_a_file_pasted_twice():
    assert read(LONG + LONG).set_aside_counts == {"duplicate": 3, "repeated header": 1}


def test_a_forecast_on_the_day_of_resolution_is_in_time():
    assert len(read("p,y,time,resolved at\n0.7,1,2024-03-10 15:00,2024-03-10").forecasts) == 1


def test_early_yeses_wait_for_their_deadline():
    rows = [f"q{n},0.2,2020-01-05,2020-12-31,{'yes,2020-06-15' if n < 2 else ','}" for n in range(10)]
    text = "\n".join(["question,p,time,deadline,outcome,resolved at", *rows, "due,0.4,2020-01-05,2020-06-15,no,"])
    table = read(text)
    assert (table.questions, table.set_aside_counts) == (["due"], {"not yet due": 10})
    assert table.understood.as_of == "2020-06-15"
    assert len(table.open_forecasts) == 10
    assert read(text, as_of="2020-12-31").set_aside_counts == {"unresolved": 8}
    assert len(read(text, deadline="").forecasts) == 3
    with pytest.raises(fl.InputError, match="as_of must be a date"):
        read(text, as_of="June")


def test_deadlines_with_no_other_date_never_fall_back_on_today():
    text = "question,p,deadline,outcome\nq1,0.2,2020-12-31,yes\n"
    assert len(read(text).forecasts) == 1
    assert asked(text + "q2,0.2,2020-12-31,") == ("as_of", ("2020-12-31",))


ROW = st.tuples(*map(st.sampled_from, (["A", "B", ""], ["yes", "no", "void", "open", ""], ["0.2", "0.7", "", "NA"])))


@pytest.mark.slow
@settings(max_examples=40)
@given(st.lists(ROW, min_size=1, max_size=12))
def test_every_row_is_scored_or_set_aside(rows):
    lines = [f"{name},{fate},{p},{fate},2024-01-{day + 1:02}" for day, (name, fate, p) in enumerate(rows)]
    roles = {"forecaster": "name", "question": "question", "probability": "p", "outcome": "y", "time": "time"}
    table = read("\n".join(["name,question,p,y,time", *lines]), layout="long", **roles)
    latest = {
        (name, fate): float(p) for name, fate, p in rows if name and fate in ("yes", "no") and p not in ("", "NA")
    }
    assert {pair: p for pair, (p, _) in scored(table).items()} == latest
    assert len(table.forecasts) + table.set_aside["row"].nunique() == len(rows)
