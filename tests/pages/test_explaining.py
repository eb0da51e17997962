"""Generated tests of every view of the four pages that explain."""

import contextlib
import io
import math
import re

import pytest

from forecastlab.records.table import ForecastTable
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.glossary import find_terms
from forecastlab.scenes.style import words_on
from forecastlab.ui.dataset import OFFERED
from forecastlab.ui.navigation import DATA_VIEWS, data_query
from tests.pages.harness import figures, findings, open_page, press, stories, story_views, words

NUMBER = re.compile(r"(?<![\w.])[-−]?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?%?")
RELEASED_VIEWS = {
    "subjective_scores": "One forecast|Many forecasts|Experiments|What does this score mean?|Score map|"
    "Is the gap just luck?|Gaming the gap|Easy questions",
    "calibration": "The curve|Inside the score|Calibrated or good?",
    "aggregators": "One crowd|Move one member|Swap yes and no|Which method wins?|On a data set",
    "tournament": "Who wins?|One tournament|Why|Luck|Head to head|Coin flips|Ways out|Exaggerating|Planner",
}
CLUB = "simulated_a_mixed_club"
WITH_DATA = [
    ("subjective_scores", "Score map"),
    ("calibration", "The curve"),
    ("calibration", "Inside the score"),
]
OTHER_SETTINGS = [
    ("subjective_scores", {"view": "One forecast", "truth": "83", "forecast": "35", "rule": "Log"}),
    ("subjective_scores", {"rain_days": "37", "counted_on": "true", "seed": "3"}),
    ("subjective_scores", {"view": "Experiments", "split": "true"}),
    ("calibration", {"forecasts": "3000", "curve": "Isotonic", "lean": "0.3"}),
    ("calibration", {f"who_{CLUB}": "Everyone, pooled", f"benchmarks_{CLUB}": "Bold", f"group_{CLUB}": "Sport"}),
    ("aggregators", {"view": "Move one member", "says": "100", "member": "Middle"}),
    ("aggregators", {"source": "From a data set", "method": "Neyman"}),
    ("tournament", {"played": "12", "contestants": "41"}),
    ("tournament", {"count": "Top ten", "best_error": "5"}),
    ("tournament", {"view": "One tournament", "asked": "37", "seed": "5"}),
    *((name, {"view": view, f"whose_{CLUB}": "Timid", "rule": "Log"}) for name, view in WITH_DATA),
]


def set_up_of(page):
    (found,) = re.findall('<p class="set-up">(.*?)</p>', "".join(each.value for each in page.html))
    return re.sub("<[^>]+>", "", found)


def as_number(text):
    return float(text.replace(",", "").replace("−", "-").rstrip("%"))


def rounds_to(value, shown):
    """Whether a reader would take the text for this value, as a share where it is a percentage."""
    places = len(shown.rstrip("%").partition(".")[2])
    scaled = [100 * value, value] if shown.endswith("%") else [value]
    return any(abs(each - as_number(shown)) <= 0.5001 * 10**-places for each in scaled)


def printed_by(code, folder):
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as output:
        exec(code, {})
    return [as_number(each) for each in NUMBER.findall(output.getvalue().replace("float64", ""))]


@pytest.mark.parametrize(
    ("name", "query"), [(name, {"view": view}) for name, view in story_views()] + OTHER_SETTINGS, ids=str
)
def test_the_python_shown_prints_the_pages_numbers(name, query, tmp_path):
    page = open_page(name, {"details": True}, **query)
    assert not page.warning
    code, (headline, *rest) = page.code[0].value, findings(page)[0]
    printed, inputs = printed_by(code, tmp_path), [as_number(each) for each in NUMBER.findall(code.replace(",", " "))]
    in_words = NUMBER.findall(" ".join([headline, *rest]))
    in_table = page.dataframe[-1].value.select_dtypes("number").to_numpy().ravel()

    assert any(rounds_to(value, shown) for value in printed for shown in in_words)
    for value in printed:
        assert any(rounds_to(value, shown) for shown in in_words) or any(
            math.isclose(value, cell, abs_tol=1e-9) for cell in in_table
        ), (value, headline, rest)
    # What is left of the headline must be something that the visitor set.
    situation = [as_number(each) for each in NUMBER.findall(set_up_of(page))]
    given = [*inputs, *situation, *(50 + sign * 100 * each for each in inputs for sign in (-1, 0, 1)), 100, 30]
    for shown in NUMBER.findall(headline):
        assert any(rounds_to(value, shown) for value in printed + given), (shown, headline, printed)


@pytest.mark.parametrize("record", ["World Cup matches", "US governors, day by day"])
@pytest.mark.parametrize(("name", "view"), WITH_DATA)
def test_so_it_does_with_options_and_through_time(name, view, record, real_data, tmp_path, monkeypatch):
    monkeypatch.setenv("FORECASTLAB_DATA", str(real_data / "public"))
    test_the_python_shown_prints_the_pages_numbers(name, {"view": view, "data": record}, tmp_path)


@pytest.mark.parametrize(("name", "view"), story_views())
def test_a_view_has_a_set_up_a_finding_a_picture_its_words_and_something_to_try(name, view):
    page = open_page(name, view=view)
    set_up = set_up_of(page)
    on_screen = [set_up, *findings(page)[0], *words_on(figures(page)[0])]
    explained = re.findall("<dt>(.*?)</dt>", "".join(each.value for each in page.html))
    assert {term.name for _, term in find_terms("\n".join(on_screen))} <= set(explained)

    before = findings(page)
    first_try = page.button("onward_try_0").label
    assert findings(press(page, first_try)) != before
    if first_try.endswith("?") and "certain" not in first_try:
        assert findings(press(page, first_try)) == before


@pytest.mark.parametrize("name", RELEASED_VIEWS)
def test_few_tabs_hold_every_released_view_and_each_leads_to_the_next(name):
    titles = [view for page, view in story_views() if page == name]
    released = RELEASED_VIEWS[name].split("|")
    assert len(stories()[name]) <= 5
    held = [title for group in stories()[name].values() for view in group for title in view.holds]
    assert set(released) <= {*titles, *held}
    page = open_page(name)
    for title in titles[1:]:
        assert press(page, "Next: ").query_params["view"] in (title, [title])
    assert page.get("page_link")[-1].proto.label.startswith("Next: ")


@pytest.mark.parametrize("name", ["calibration", "aggregators", "subjective_scores"])
def test_a_link_onward_opens_the_data_and_no_made_up_example(name):
    assert "A mixed club" in words(open_page(name, **data_query(name))).replace("a mixed", "A mixed")


P, Y = [0.9, 0.8, 0.95, 0.1, 0.05, 0.7] * 30, [1, 0, 0, 1, 0, 1] * 30
QUESTIONS = [f"q{number}" for number in range(len(P))]
RECORDS = {
    "you": (["You"] * len(P), QUESTIONS, P, Y),
    "you, once, certain and wrong": (["You"], ["q"], [0], [1]),
    "one forecaster": (["Ann"] * len(P), QUESTIONS, P, Y),
    "a tie": (["Ann"] * len(P) + ["You"] * len(P), QUESTIONS * 2, P * 2, Y * 2),
    "a tie on one question": (["Ann", "Bo"], ["q", "q"], [0.7, 0.7], [1, 1]),
}
BAD_GRAMMAR = re.compile(
    r"\b[Yy]ou (is|has|was|does|shows|leans|scores|expects|ranks|beats)\b"
    r"|\bYou's|[a-z,] You (said|from)\b|\bby You\b|^You [^.]*\b(they|their)\b"
    r"|(?<![\d.,])1 (people|times|forecasts|forecasters|questions|members|rivals|tournaments)\b"
    r"|\b(\w+) and \3\b|  | \.|\.\."
)


@pytest.mark.parametrize("columns", RECORDS.values(), ids=RECORDS)
@pytest.mark.parametrize(
    ("name", "view"), [*WITH_DATA, ("aggregators", "One crowd"), ("aggregators", DATA_VIEWS["aggregators"])]
)
def test_headlines_read_well_with_you_one_forecaster_and_ties(name, view, columns):
    for rule in ("Brier", "Log"):
        state = {OFFERED: Dataset("Mine", ForecastTable.from_columns(*columns))}
        page = open_page(name, state, view=view, rule=rule, source="From a data set")
        said = [part for finding in findings(page) for part in finding]
        assert said or page.error
        for sentence in said:
            assert not BAD_GRAMMAR.search(sentence.strip()), sentence
            assert sentence.strip().endswith("."), sentence


@pytest.mark.parametrize(
    "sentence", ["You is overconfident.", "When You said 80%.", "It has 1 forecasts.", "You scored what they expected."]
)
def test_the_grammar_check_can_fail(sentence):
    assert BAD_GRAMMAR.search(sentence)


def test_a_personal_log_is_spoken_to():
    state = {OFFERED: Dataset("Mine", ForecastTable.from_columns(*RECORDS["you"]))}
    headline, explanation = findings(open_page("calibration", state))[0]
    assert headline == "When you said 80%, it happened 0% of the time."
    assert explanation == "Overall, you are overconfident."
