import forecastlab as fl
from forecastlab.records.examples.simulated import SIMULATED
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.dataset import Dataset
from forecastlab.ui.dataset import OFFERED
from tests.pages.harness import checked, figures, open_page, words

WHO = "who_simulated_a_mixed_club"


def with_data(forecaster, question, p, y, **query):
    dataset = Dataset("Mine", ForecastTable.from_columns(forecaster, question, p, y))
    return open_page("calibration", state={OFFERED: dataset}, **query)


def test_the_opening_view_gives_the_verdict_and_the_factor():
    factor = fl.confidence_factor(*fl.Forecaster(1.4).record(1000))
    text = words(open_page("calibration"))
    assert "The simulated forecaster is overconfident." in text
    p, y = fl.Forecaster(1.4).record(1000)
    near = (p >= 0.8) & (p < 0.9)
    assert f"said {p[near].mean():.0%}, it happened {y[near].mean():.0%} of the time" in text
    assert "club" not in text.lower()  # it names no data set, as it draws none
    assert f"Confidence factor {factor.factor:.2f} ({factor.low:.2f} to {factor.high:.2f})" in text
    assert factor.low < 1.4 < factor.high


def test_too_few_forecasts_are_said_to_be():
    assert "too few forecasts to tell" in words(open_page("calibration", forecasts="10"))


def test_an_overlay_finds_each_built_in_habit():
    page = open_page("calibration", **{WHO: ["Bold", "Timid", "Optimist", "Pessimist", "Careful"]}, curve="Isotonic")
    verdicts = (
        "Bold is overconfident. Timid is underconfident. Optimist leans yes. Pessimist leans no. Careful shows no"
    )
    assert verdicts in words(page)
    assert [trace["name"] for trace in figures(page)[0]["data"][:2]] == ["Bold", "Timid"]


def test_a_pooled_group_is_tested_on_its_questions():
    page = open_page("calibration", **{WHO: "Everyone, pooled", "group_simulated_a_mixed_club": "Sport"})
    assert "Tested on 133 questions" in words(page)


def test_a_point_lists_its_questions():
    page = open_page("calibration", **{WHO: "Bold"})
    menu = page.selectbox("point_simulated_a_mixed_club")
    listed = checked(menu.set_value(menu.options[-1]).run()).dataframe[-1].value
    rows = SIMULATED["club"].table().forecasts.query("forecaster == 'Bold' and probability >= 0.9")
    assert sorted(listed["Question"]) == sorted(rows["question"])
    assert set(listed["Happened"]) == {"Yes", "No"}
    assert listed["Said"].iloc[0] == "90%"
    assert f"it happened {rows['outcome'].mean():.0%} of the time" in words(page)


def test_the_split_of_a_known_score():
    page = with_data(
        ["<b>x</b>"] * 5, list("abcde"), [0.2, 0.2, 0.2, 0.6, 0.9], [0, 1, 1, 0, 1], view="Inside the score"
    )
    text = words(page)
    assert "<b>x</b> has a Brier score of 0.338, of which 0.138 is lost" in text
    assert "would score 0.240" in text
    assert "takes off 0.040" in text
    assert figures(page)[1]["data"][-1]["name"] == "&lt;b&gt;x&lt;/b&gt;"


def test_an_infinite_log_score_names_the_question():
    page = with_data(["A", "A"], ["Moon landing", "Rain"], [0, 0.5], [1, 0], view="Inside the score", rule="Log")
    assert "infinite log score. They were certain and wrong on Moon landing." in words(page)


def test_a_lean_is_given_its_size():
    rows = SIMULATED["club"].table().forecasts.query("forecaster == 'Optimist'")
    sentence = f"Forecasts averaged {rows['probability'].mean():.1%}, and {rows['outcome'].mean():.1%} came true."
    assert sentence in words(open_page("calibration", **{WHO: "Optimist"}))


def test_rain_forecasters():
    page = open_page("calibration", view="Calibrated or good?")
    assert "Brier scores run from 0.184 down to 0.000" in words(page)
    assert len(figures(page)[0]["layout"]["annotations"]) == 4
