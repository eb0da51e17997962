import pytest

import forecastlab as fl
from forecastlab.records.analysis.course import course_of
from forecastlab.records.findings.track_record import course_of_a_question


@pytest.mark.parametrize(
    ("forecasts", "said"),
    [
        ((66, 45, 65), "went from 66% to 65%, by way of 45%."),
        ((50, 90, 20, 50), "began and ended at 50%, by way of 90% and 20%."),
        ((60, 55, 70), "went from 60% to 70%."),
    ],
)
def test_a_forecasts_detours_are_told(forecasts, said):
    rows = "".join(f"A,q,{each}%,2024-03-0{day + 1},yes,2024-03-09\n" for day, each in enumerate(forecasts))
    table = fl.read_forecasts(f"forecaster,question,probability,time,outcome,deadline\n{rows}".encode())
    assert said in course_of_a_question(course_of(table, "q", None)).headline
