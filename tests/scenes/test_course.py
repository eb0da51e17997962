import pytest

import forecastlab as fl
from forecastlab.records.analysis.course import course_of
from forecastlab.scenes.your_forecasts.course import course_of_a_question


@pytest.mark.parametrize(
    ("forecasts", "said"),
    [
        ((66, 45, 65), "began at 66% and ended at 65%. It happened. It ranged from 45% to 66%."),
        ((50, 90, 20, 50), "began at 50% and ended at 50%. It happened. It ranged from 20% to 90%."),
    ],
)
def test_a_forecasts_detours_are_told(forecasts, said):
    rows = "".join(f"A,q,{each}%,2024-03-0{day + 1},yes,2024-03-09\n" for day, each in enumerate(forecasts))
    table = fl.read_forecasts(f"forecaster,question,probability,time,outcome,deadline\n{rows}".encode())
    assert said in " ".join(course_of_a_question(course_of(table, "q", None)))
