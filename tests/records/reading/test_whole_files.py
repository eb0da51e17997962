"""Small files of the kinds that people bring, each with its right result."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import forecastlab as fl

FOLDER = Path(__file__).parent / "inputs"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
ANSWERS = {
    "forecaster_called_forecast.csv": ("layout", "forecaster-columns"),
    "scale_of_ten.csv": ("scale", "ten"),
    "stem_outcome.csv": ("option", ""),
    "story_points.csv": ("ignore", "Sprint"),
}
WITHOUT_FORECASTS = "weight_as_probability.csv"


def figures(table):
    scores = fl.question_scores(table, at="latest")
    scores = scores[~scores["forecaster"].isin(table.benchmarks)]
    return len(scores), pytest.approx(scores["score"].mean(), abs=1e-6)


@pytest.mark.parametrize("name", sorted(set(EXPECTED) - {WITHOUT_FORECASTS}))
def test_each_file_gives_its_result_or_one_question_that_leads_to_it(name):
    right, corrections = EXPECTED[name], {}
    if name in ANSWERS:
        with pytest.raises(fl.AmbiguityError, match=right["or_ask_about"]) as asked:
            fl.read_forecasts(FOLDER / name)
        correction, answer = ANSWERS[name]
        assert asked.value.correction == correction
        assert answer in asked.value.options
        corrections = {correction: answer}
    table = fl.read_forecasts(FOLDER / name, **corrections)
    assert figures(table) == (right["forecasts"], right["brier"])
    people = sorted(set(table.forecasters) - table.benchmarks)
    assert people == right.get("forecasters", people)
    assert figures(fl.read_forecasts(FOLDER / name, **vars(table.understood))) == (right["forecasts"], right["brier"])


def test_a_weight_is_not_taken_for_a_probability():
    with pytest.raises(fl.InputError, match="No column holds probabilities"):
        fl.read_forecasts(FOLDER / WITHOUT_FORECASTS)


def clean_file(rng, questions, wide):
    truth = rng.uniform(0.05, 0.95, questions)
    sheet = pd.DataFrame({"question": [f"Will thing {number} happen?" for number in range(questions)]})
    for name in ("Ann", "Bo", "Cy"):
        sheet[name] = (truth + rng.normal(0, 0.1, questions)).clip(0.02, 0.98).round(2)
    sheet["outcome"] = (rng.random(questions) < truth).astype(int)
    if wide:
        return sheet, "Ann"
    return sheet.melt(["question", "outcome"], var_name="forecaster", value_name="probability"), "probability"


EXTRAS = {
    "complement": lambda p, y, rng: (1 - p).round(2),
    "squared error": lambda p, y, rng: ((p - y) ** 2).round(4),
    "absolute error": lambda p, y, rng: abs(p - y).round(2),
    "log loss": lambda p, y, rng: (-np.log(abs(1 - y - p))).round(4),
    "class": lambda p, y, rng: (p >= 0.5).astype(int),
    "was right": lambda p, y, rng: ((p >= 0.5) == y).astype(int),
    "percent": lambda p, y, rng: (100 * p).round(),
    "counter": lambda p, y, rng: np.arange(len(p)) + 1,
    "version": lambda p, y, rng: rng.integers(1, 4, len(p)),
    "year": lambda p, y, rng: rng.integers(2019, 2025, len(p)),
    "amount": lambda p, y, rng: rng.integers(5, 5000, len(p)),
    "remark": lambda p, y, rng: rng.choice(["", "close call", "see notes", "asked twice"], len(p)),
}
ODD_NAMES = ["zx", "col 7", "Wert", "misc", "v2", "aux", "k", "extra"]


@pytest.mark.slow
@settings(max_examples=200)
@given(
    st.integers(0, 2**32 - 1),
    st.sampled_from([12, 40]),
    st.booleans(),
    st.lists(st.sampled_from(sorted(EXTRAS)), max_size=3, unique=True),
    st.sets(st.sampled_from(["question", "forecaster", "probability", "outcome"]), max_size=2),
)
def test_added_and_renamed_columns_change_nothing_unasked(seed, questions, wide, extras, renamed):
    rng = np.random.default_rng(seed)
    clean, source = clean_file(rng, questions, wide)
    names = iter(rng.permutation(ODD_NAMES).tolist())
    added = {next(names): EXTRAS[extra](clean[source], clean["outcome"], rng) for extra in extras}
    messy = clean.assign(**added).rename(columns=dict(zip(sorted(renamed), names, strict=False)))
    try:
        table = fl.read_forecasts(messy.to_csv(index=False).encode())
    except fl.AmbiguityError:
        return
    expected = fl.question_scores(fl.read_forecasts(clean))
    pd.testing.assert_frame_equal(fl.question_scores(table), expected)
