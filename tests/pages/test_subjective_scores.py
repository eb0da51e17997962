import pytest

from tests.pages.harness import figures, numbers, open_page, words


def said(**query):
    return words(open_page("subjective_scores", **query))


@pytest.mark.parametrize(
    ("forecast", "sentence", "scores"),
    [
        ("90", "is overconfident", "0.090, and would average 0.170"),
        ("60", "is underconfident", "0.240, and would average 0.200"),
        ("20", "wrong side of 50%", "0.160, and would average 0.520"),
        ("80", "exactly right", "0.160, and would average 0.160"),
        ("50", "only a shrug", "0.250, and would average 0.250"),
    ],
)
def test_one_forecast(forecast, sentence, scores):
    text = said(forecast=forecast, counted_on="true")
    assert sentence in text
    assert scores in text


@pytest.mark.parametrize("truth", [5, 50, 83])
def test_the_sweep_marks_the_lowest_score_and_both_zeros_of_the_gap(truth):
    (sweep,) = figures(open_page("subjective_scores", truth=str(truth), counted_on="true"))
    marks = {trace["name"]: trace for trace in sweep["data"]}
    assert marks["No gap"]["x"] == [0.5, truth / 100]
    assert (marks["Lowest"]["x"], marks["Lowest"]["y"]) == ([truth / 100], [truth * (100 - truth) / 100**2])


def test_many_forecasts_under_both_rules():
    assert "count on a Brier score of 0.138, but do worse: 0.170" in said(view="Many forecasts")
    text = said(view="Many forecasts", rule="Log", confidence="0.6", difficulty="Easy")
    assert "count on a log score of 0.454, but do better: 0.311" in text


@pytest.mark.parametrize(
    ("experiment", "sentence"),
    [
        ("Too bold or too timid", "they count on by 0.067, and the score they get by only 0.006"),
        ("Ever more timid", "They get from 0.167 to 0.250"),
        ("Noise on the log odds", "they get by 0.028, and the score they count on by 0.014"),
        ("Noise on the probability", "count on from 0.167 to 0.167"),
        ("Noise offset by timidity", "the more timid they get"),
    ],
)
def test_experiments(experiment, sentence):
    assert sentence in said(view="Experiments", experiment=experiment)


def test_the_widest_gap_is_found_not_assumed():
    page = open_page("subjective_scores", view="Experiments", split="true")
    assert "widest on easy questions, at confidence 0.6: −0.059. There it is −0.030 on medium ones" in words(page)


@pytest.mark.parametrize(("difficulty", "lowest"), [("Easy", 0.074), ("Hard", 0.241)])
def test_each_difficulty_has_its_own_sentence_and_curves(difficulty, lowest):
    query = {"view": "Experiments", "experiment": "Ever more timid", "difficulty": difficulty}
    page = open_page("subjective_scores", {"curves": True}, **query)
    assert numbers("They get from # to #", page) == [lowest, 0.25]
    *curves, _diagonal = figures(page)[1]["data"]
    assert [curve["name"] for curve in curves] == [f"Confidence {level}" for level in (1, 0.6, 0.3, 0.15, 0.05, 0)]


def test_each_day_is_paid_for_and_the_average_settles_on_the_curve():
    page = open_page("subjective_scores", rain_days="10")
    (wet,) = (len(trace["x"]) for trace in figures(page)[0]["data"] if trace["name"] == "Wet")
    assert numbers("so far is #", page) == pytest.approx([(0.01 * wet + 0.81 * (10 - wet)) / 10], abs=5e-4)
    assert numbers("so far is #", open_page("subjective_scores", rain_days="1000")) == pytest.approx([0.17], abs=0.03)


def test_what_a_score_means():
    assert "favourite has a 90.6% chance" in said(view="What does this score mean?")
    assert "worse than always saying 50%" in said(view="What does this score mean?", score="0.3")
    assert "A log score of 1.400 is worse" in said(view="What does this score mean?", score="1.4", rule="Log")
    assert "A Brier score is at most 1; got 1.4" in said(view="What does this score mean?", score="1.4")


def test_the_map_places_everyone():
    page = open_page("subjective_scores", view="Score map")
    assert "points to overconfidence" in words(page)
    *_, others, chosen = figures(page)[0]["data"]
    assert (len(others["hovertext"]), chosen["hovertext"]) == (8, ["The simulated forecaster"])


def test_luck():
    assert "The gap is more than luck" in said(view="Is the gap just luck?")
    page = open_page("subjective_scores", view="Is the gap just luck?", confidence="1")
    assert "could be luck" in words(page)
    # For uniform forecasts, a score's variance is the mean of p(1 − p)(1 − 2p)², which is 1/30.
    low, high = numbers("within the bar, from # to #", page)
    assert high - low == pytest.approx(2 * 2.24 * (1 / 30 / 1000) ** 0.5, abs=0.003)


def test_gaming():
    text = said(view="Gaming the gap", shrugs="100")
    assert "takes the gap from 0.032 to 0.000" in text
    assert "worsens from 0.170 to 0.250" in text
