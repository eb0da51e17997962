"""The public charts. tests/pages checks that the Python under each view draws what the page does."""

import subprocess
import sys

import plotly.graph_objects as go
import pytest

import forecastlab as fl
from forecastlab import plots
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.given import Given
from forecastlab.scenes.provenance import drawing_code
from forecastlab.scenes.stories import views_of

CLUB = fl.simulated_record("club")
BOLD = fl.track_record(CLUB, "Bold")


def test_a_records_curve_is_the_one_that_the_function_gives():
    curve = fl.calibration_curve(BOLD.p, BOLD.y, bins=5)
    for figure in (plots.view("The curve", CLUB, who=["Bold"], bins=5), plots.result(curve)):
        assert figure.data[0].x == pytest.approx(curve["forecast"].tolist(), abs=1e-3)
        assert figure.data[0].y == pytest.approx(curve["observed"].tolist(), abs=1e-3)


def test_a_comparison_draws_every_shared_question():
    pair = fl.compare_forecasters(CLUB, "Bold", "Timid")
    dots = next(plots.view("Compare two", CLUB, first="Bold", second="Timid").select_traces({"name": "Questions"}))
    assert (sum(dots.customdata), dots.x) == (pair.shared, plots.result(pair).data[1].x)


def test_the_spread_is_drawn_by_the_rule_asked_for():
    figure = plots.view("Luck or skill", CLUB, rule="log")
    assert figure.layout.shapes[0].x0 == pytest.approx(fl.luck_test(CLUB, rule="log").spread.observed)


def test_a_figure_can_be_edited_and_the_next_one_is_untouched():
    figure = plots.view("One forecast").update_layout(title="Mine").update_traces(name="Edited")
    assert type(figure) is go.Figure
    assert '"Mine"' in figure.to_json()
    assert "Edited" not in plots.view("One forecast").to_json()


@pytest.mark.parametrize(
    "work_out",
    [
        lambda: fl.isotonic_curve(BOLD.p, BOLD.y),
        lambda: fl.compare_forecasters(CLUB, "Bold", "Timid"),
        lambda: fl.luck_test(CLUB),
        lambda: fl.tournament.plan_questions(fl.tournament.Field(contestants=10)),
    ],
)
def test_each_result_has_a_chart_with_titled_axes(work_out):
    figure = plots.result(work_out())
    assert max(len(trace.x) for trace in figure.data) > 1
    assert figure.layout.xaxis.title.text and figure.layout.yaxis.title.text


def test_a_tournaments_bars_hold_every_win():
    bars = plots.result(fl.simulate_tournament(contestants=20, tournaments=500)).select_traces({"type": "bar"})
    assert sum(sum(each.y) for each in bars) == pytest.approx(500, abs=0.5)


def test_the_python_under_a_view_of_an_upload_names_the_person_chosen(shown_figures):
    own = Dataset("Mine", CLUB, source='fl.simulated_record("club")')
    given = Given({"bins": ["4"]}, own, {own.key("whose"): ["Timid"]})
    curve = next(view for view in views_of("calibration") if view.title == "The curve")
    exec(drawing_code(curve, given), {"fl": fl, "table": CLUB})
    assert (shown_figures[0].data[0].name, len(shown_figures[0].data[0].x)) == ("Timid", 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.view("Curve"), "'The curve'"),
        (lambda: plots.view("Compare two"), "needs a data set"),
        (lambda: plots.view("One forecast", CLUB), "takes no table"),
        (lambda: plots.view("One forecast", forcast=60), "'forecast'.*got ..forcast"),
        (lambda: plots.view("One forecast", forecast=600), "from 1 to 99; got 600"),
        (lambda: plots.view("One forecast", forecast=None), "got None"),
        (lambda: plots.view("One forecast", rule="Spherical"), "'brier', 'log'"),
        (lambda: plots.view("One person", CLUB, person="Nobody"), "got 'Nobody'"),
        (lambda: plots.view("One forecast", chart=9), "got chart=9"),
        (lambda: plots.result([0.5]), "list has no chart"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(fl.InputError, match=message):
        call()


@pytest.mark.slow
def test_the_package_loads_no_plotly_and_the_plots_no_streamlit():
    check = "import sys, forecastlab; assert 'plotly' not in sys.modules; import forecastlab.plots; "
    subprocess.run([sys.executable, "-c", check + "assert 'streamlit' not in sys.modules"], check=True)
