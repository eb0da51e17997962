import sys

from tests.browser.harness import Server, Tab

BROKEN = """
import os
from forecastlab import cli
from forecastlab.scenes.subjective import one_forecast

def fail(*arguments):
    raise RuntimeError("a detail for the log alone")

one_forecast.in_the_long_run = fail
cli.main(["--no-browser", "--port", os.environ["PORT"]])
"""


def test_a_fault_of_ours_shows_an_apology_and_logs_the_traceback(browser):
    with Server([sys.executable, "-c", BROKEN]) as server:
        tab = Tab(browser)
        tab.page.goto(f"{server.url}/subjective_scores")
        tab.page.get_by_text("Something went wrong on our side").wait_for()
        assert not any(b"for the log alone" in message or b"one_forecast.py" in message for message in tab.received)
        assert "a detail for the log alone" in server.log()
        tab.close()
