"""Small files of the kinds that people bring, each with its right result; and what holds for any file."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import forecastlab as fl
from forecastlab.records.corrections import COLUMN_ROLES, named, with_role
from forecastlab.records.reading import read_back
from forecastlab.records.reading.reader import attempt
from tests.records.reading.samples import workbook

FOLDER = Path(__file__).parent / "inputs"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
REFUSALS = {
    "american_odds.csv": "American odds.* Convert them",
    "fractional_odds.csv": "fractional odds.* Convert them",
    "nested_forecasts.json": "lists of records. Flatten",
    "numbers_not_chances.csv": "holds measurements, and forecasts of numbers are not scored",
    "outcome_from_scores.csv": "only as the scores.* Add a column",
    "pairs_and_game_results.xlsx": r"winners\s+and\s+losers",
    "weight_as_probability.csv": "No column holds probabilities",
}
PROPOSED_AMISS = ("person_with_a_column_name.csv", "rescaled_confidence.csv")
"""They are asked about, but the proposal needs a change."""


def check(table, right):
    scored = table.forecasts[~table.forecasts["forecaster"].isin(table.benchmarks)]
    brier = ((scored["probability"] - scored["outcome"]) ** 2).mean()
    assert (len(scored), brier) == (right["forecasts"], pytest.approx(right["brier"], abs=1e-6))
    assert set(scored["forecaster"]) == set(right.get("forecasters", scored["forecaster"]))


@pytest.mark.parametrize("name", [name for name, right in EXPECTED.items() if right.get("forecasts")])
def test_unasked_a_file_is_right_or_asks_once(name):
    right, path = EXPECTED[name], FOLDER / name
    try:
        table = fl.read_forecasts(path)
    except fl.AmbiguityError as error:
        assert not right.get("ordinary")
        table = fl.read_forecasts(path, **vars(error.proposal))
        if name in PROPOSED_AMISS:
            return
    check(table, right)
    check(fl.read_forecasts(path, **vars(table.understood)), right)


@pytest.mark.parametrize("name", [name for name, right in EXPECTED.items() if "stated" in right])
def test_a_stated_reading_is_obeyed(name):
    check(fl.read_forecasts(FOLDER / name, **EXPECTED[name]["stated"]), EXPECTED[name])


@pytest.mark.parametrize("name", [name for name, right in EXPECTED.items() if not right.get("forecasts")])
def test_what_is_outside_our_layouts_is_told_so(name):
    with pytest.raises(fl.InputError, match=REFUSALS[name]):
        fl.read_forecasts(FOLDER / name)


LAYOUTS = ["long", "updates", "log", "by forecaster", "form", "two files", "option rows", "option columns"]
PEOPLE = ["Ann", "Bo", "Cy Young", "Zoë", "Di", "Ed", "Flo", "Gus"]


def clean_file(rng, layout):
    """A sheet in a documented layout, any outcomes apart, its stated reading, and the Brier score of each forecast."""
    people, count, unit = PEOPLE[: rng.integers(2, 9)], rng.integers(3, 30), rng.choice([1, 100])
    questions = [f"Will thing {number} happen?" for number in range(count)]
    truth = rng.choice([rng.uniform(0.05, 0.95, count), rng.uniform(0.7, 0.95, count)])
    p = pd.DataFrame((truth[:, None] + rng.normal(0, 0.1, (count, len(people)))).clip(0.11, 0.98), questions, people)
    p, y = p.round(2).rename_axis("question"), pd.Series(rng.random(count) < truth, questions)
    said = y.map(dict(zip([True, False], rng.choice([["yes", "no"], ["1", "0"], ["TRUE", "FALSE"]]), strict=True)))
    written, scores = (p * unit).round(2), (p.sub(y, axis=0) ** 2).to_numpy()
    long = written.assign(outcome=said).reset_index()
    long = long.melt(["question", "outcome"], var_name="forecaster", value_name="probability")
    roles = {"layout": "long", "forecaster": "forecaster", "question": "question", "probability": "probability"}
    if layout == "updates":
        both = [long.assign(probability=0.5 * unit, time="2024-02-01"), long.assign(time="2024-03-01")]
        return pd.concat(both).assign(closes="2024-04-01"), None, roles | {"time": "time", "deadline": "closes"}, scores
    if layout == "log":
        return long[:count][["probability", "outcome"]], None, roles | {"forecaster": "", "question": ""}, scores[:, 0]
    if layout == "by forecaster":
        roles = {"layout": "forecaster-columns", "question": "question", "forecast_columns": people}
        return written.assign(outcome=said).reset_index(), None, roles, scores
    if layout == "form":
        form = pd.concat([written.T.astype(object), said.to_frame("Answers").T]).rename_axis("Name").reset_index()
        form.insert(0, "Timestamp", [f"3/9/2024 9:0{place}:00" for place in range(len(people))] + [""])
        return form, None, {"layout": "question-columns", "forecaster": "Name", "forecast_columns": questions}, scores
    if layout == "two files":
        return long.drop(columns="outcome"), said.rename_axis("question").reset_index(name="outcome"), roles, scores
    if layout == "long":
        return long, None, roles, scores
    long = long.assign(outcome=np.where(y[long["question"]], "home", "away"), home=long.pop("probability"))
    long["away"] = (unit - long["home"]).round(2)
    if layout == "option columns":
        return long, None, roles | {"probability": "", "option_columns": ["home", "away"]}, scores
    rows = long.melt(["forecaster", "question", "outcome"], var_name="option", value_name="probability")
    return rows, None, roles | {"option": "option"}, scores


def scores_of(table):
    return np.sort(fl.question_scores(table, at="latest")["score"])


SAVINGS = {
    "csv": lambda sheet: sheet.to_csv(index=False).encode(),
    "continental": lambda sheet: sheet.to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
    "unicode text": lambda sheet: sheet.to_csv(index=False, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "titled": lambda sheet: b"Our contest\n\n" + sheet.to_csv(index=False).encode(),
    "capitals": lambda sheet: (
        sheet.rename(columns=lambda name: name[0].upper() + name[1:]).to_csv(index=False).encode()
    ),
    "xlsx": lambda sheet: workbook(Data=[list(sheet), *sheet.to_numpy().tolist()]),
    "json": lambda sheet: sheet.to_json(orient="records").encode(),
    "frame": lambda sheet: sheet.reset_index(drop=True),
}
SEEDS = st.integers(0, 2**32 - 1)


@pytest.mark.slow
@settings(max_examples=60)
@given(SEEDS, st.sampled_from(LAYOUTS), st.sampled_from(sorted(SAVINGS)))
def test_clean_files_in_the_documented_layouts_are_never_asked_about(seed, layout, saving):
    sheet, outcomes, _, scores = clean_file(np.random.default_rng(seed), layout)
    table = fl.read_forecasts(SAVINGS[saving](sheet), outcomes)
    assert scores_of(table) == pytest.approx(np.sort(scores, axis=None))


EXTRAS = {
    "flag": lambda rng, rows: rng.integers(0, 2, rows),
    "yes or no": lambda rng, rows: rng.choice(["yes", "no"], rows),
    "chances": lambda rng, rows: rng.random(rows).round(2),
    "percentages": lambda rng, rows: rng.integers(0, 101, rows),
    "counts": lambda rng, rows: rng.integers(1, 9, rows),
    "states": lambda rng, rows: rng.choice(["open", "void", "closed", "pending"], rows),
    "dates": lambda rng, rows: [f"2023-0{month}-15" for month in rng.integers(1, 10, rows)],
    "names": lambda rng, rows: rng.choice([*PEOPLE, "home", "Total", "Answers", ""], rows),
}
HEADINGS = ["side", "pick", "status", "resolved", "count", "result", "p", "confidence", "deadline", "date", "until"]
HEADINGS += ["answer option", "user", "event", "Average", "odds", "weight", "correct", "id", "zx", "Chance (%)"]


@pytest.mark.slow
@settings(max_examples=60)
@given(SEEDS, st.sampled_from(LAYOUTS), st.dictionaries(st.sampled_from(HEADINGS), st.sampled_from(sorted(EXTRAS))))
def test_once_a_reading_is_stated_no_other_column_changes_a_score(seed, layout, extras):
    sheet, outcomes, stated, scores = clean_file(rng := np.random.default_rng(seed), layout)
    stated |= {"answer_row": len(sheet) + 1} if layout == "form" else {"outcome": "outcome"}
    for heading, kind in extras.items():
        sheet.insert(int(rng.integers(sheet.shape[1] + 1)), heading, EXTRAS[kind](rng, len(sheet)))
    table = fl.read_forecasts(SAVINGS["csv"](sheet), outcomes, **stated)
    assert scores_of(table) == pytest.approx(np.sort(scores, axis=None))


DERIVED = {
    "complement": lambda p, y: (1 - p).round(2),
    "squared error": lambda p, y: ((p - y) ** 2).round(4),
    "absolute error": lambda p, y: abs(p - y).round(2),
    "log loss": lambda p, y: (-np.log(abs(1 - y - p))).round(4),
    "class": lambda p, y: (p >= 0.5).astype(int),
    "was right": lambda p, y: ((p >= 0.5) == y).astype(int),
    "percent": lambda p, y: (100 * p).round(),
    "counter": lambda p, y: np.arange(len(p)) + 1,
}


@pytest.mark.slow
@settings(max_examples=50)
@given(
    SEEDS,
    st.booleans(),
    st.lists(st.sampled_from(sorted(DERIVED)), max_size=3, unique=True),
    st.sets(st.sampled_from(["question", "forecaster", "probability", "outcome"]), max_size=2),
)
def test_derived_and_renamed_columns_change_nothing_unasked(seed, is_wide, extras, renamed):
    rng = np.random.default_rng(seed)
    truth = rng.uniform(0.05, 0.95, 20)
    clean = pd.DataFrame({name: (truth + rng.normal(0, 0.1, 20)).clip(0.02, 0.98).round(2) for name in PEOPLE[:3]})
    clean = clean.assign(outcome=(rng.random(20) < truth) * 1, question=[f"Will {n} happen?" for n in range(20)])
    clean = clean if is_wide else clean.melt(["question", "outcome"], var_name="forecaster", value_name="probability")
    names = iter(rng.permutation(["zx", "col 7", "Wert", "misc", "v2", "aux", "k", "extra"]).tolist())
    added = {
        next(names): DERIVED[extra](clean["Ann" if is_wide else "probability"], clean["outcome"]) for extra in extras
    }
    messy = clean.assign(**added).rename(columns=dict(zip(sorted(renamed), names, strict=False)))
    try:
        table = fl.read_forecasts(messy.to_csv(index=False).encode())
    except fl.AmbiguityError:
        return
    pd.testing.assert_frame_equal(fl.question_scores(table), fl.question_scores(fl.read_forecasts(clean)))


@pytest.mark.slow
@settings(max_examples=80)
@given(
    st.sampled_from(sorted(EXPECTED)),
    st.lists(st.tuples(st.integers(0, 20), st.sampled_from(COLUMN_ROLES)), max_size=3),
)
def test_every_column_can_take_every_role(name, changes):
    said, tried = fl.Corrections(), attempt(FOLDER / name, None, fl.Corrections())
    columns = tried.sheets.forecasts.names
    for place, role in changes:
        column = columns[place % len(columns)]
        said = with_role(said, tried.reading, columns, column, role)
        tried = attempt(FOLDER / name, None, said)
        assert [each for each in COLUMN_ROLES if column in named(tried.reading, each)] in ([role], [])
        assert role == "ignore" or column in named(tried.reading, role)
        if not isinstance(tried.result, fl.InputError):
            assert tried.result.history["probability"].between(0, 1).all()
            assert len(read_back.sentences(tried.result)) <= 3
