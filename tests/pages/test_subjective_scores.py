import pytest

from tests.pages.harness import figures, open_page, words


def said(**query):
    return words(open_page("subjective_scores", **query))


@pytest.mark.parametrize(
    ("forecast", "sentence", "numbers"),
    [
        ("90", "is overconfident", "0.090 and would really average 0.170, a gap of 0.080"),
        ("60", "is underconfident", "0.240 and would really average 0.200, a gap of −0.040"),
        ("20", "wrong side of 50%", "0.160 and would really average 0.520, a gap of 0.360"),
        ("80", "exactly right", "a gap of 0.000"),
        ("50", "leaves no gap", "a gap of 0.000"),
    ],
)
def test_one_forecast(forecast, sentence, numbers):
    text = said(forecast=forecast)
    assert sentence in text
    assert numbers in text


def test_the_sweep_marks_both_zeros_of_the_gap_in_every_frame():
    (sweep,) = figures(open_page("subjective_scores"))
    assert len(sweep["frames"]) == 19
    for frame in sweep["frames"]:
        truth = int(frame["name"][:-1])
        *_, gap, zeros = frame["data"]
        assert zeros["x"] == [0.5, truth / 100]
        assert gap["y"][49] == gap["y"][truth - 1] == 0


def test_many_forecasts_under_both_rules():
    assert "expects a Brier score of 0.138, but does worse: 0.170" in said(view="Many forecasts")
    text = said(view="Many forecasts", rule="Log", confidence="0.6", difficulty="Easy")
    assert "expects a Log score of 0.454, but does better: 0.311" in text


@pytest.mark.parametrize(
    ("experiment", "sentence"),
    [
        ("Too bold or too timid", "moves the subjective Brier score more than the actual one: by 0.067 against 0.006"),
        ("Ever more timid", "the actual score runs from 0.167 to 0.250"),
        ("Noise on the log odds", "moves the actual Brier score more than the subjective one: by 0.028 against 0.014"),
        ("Noise on the probability", "themselves, runs from 0.167 to 0.167"),
        ("Noise offset by timidity", "the actual score runs from 0.167 to 0.192"),
    ],
)
def test_experiments(experiment, sentence):
    assert sentence in said(view="Experiments", experiment=experiment)


def test_the_widest_gap_is_found_not_assumed():
    page = open_page("subjective_scores", view="Experiments", split="true")
    assert "widest on medium questions: 0.046, against 0.041 on easy ones" in words(page)
    assert len(figures(page)) == 10


def test_what_a_score_means():
    assert "90.6% or 9.4%" in said(view="What does this score mean?")
    assert "worse than always saying 50%" in said(view="What does this score mean?", score="0.3")


def test_the_map_places_everyone():
    page = open_page("subjective_scores", view="Score map")
    assert "points to overconfidence" in words(page)
    *_, others, chosen = figures(page)[0]["data"]
    assert (len(others["hovertext"]), chosen["hovertext"]) == (8, ["The simulated forecaster"])


def test_luck():
    assert "0.031 worse than they expected, which is more than luck" in said(view="Is the gap just luck?")
    assert "luck can explain the gap" in said(view="Is the gap just luck?", confidence="1")


def test_gaming():
    text = said(view="Gaming the gap", shrugs="100")
    assert "takes the gap from 0.032 to 0.000" in text
    assert "worsens from 0.170 to 0.250" in text
