"""Varied records go through every view, the report, the command and Python. No two statements may disagree.

A statement is found by its words, and filed under what it is about. Whoever rewords one changes its pattern here.
"""

import itertools
import json
import re
from collections import defaultdict
from functools import cache

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.special import softmax

import forecastlab as fl
from forecastlab.cli import main
from forecastlab.core.wording import score
from forecastlab.records.findings import Finding
from forecastlab.records.findings.answers import answers
from forecastlab.scenes import whose
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Fold
from forecastlab.scenes.settings import Source
from forecastlab.scenes.stories import views_of
from forecastlab.scenes.your_forecasts import compare, person
from forecastlab.scenes.your_forecasts.common import SKIPS, review_of
from forecastlab.scenes.your_forecasts.tabs import tabs_for
from tests.export.test_web_page import Page

pytestmark = pytest.mark.slow

RECORDS = range(24)
WHO, OTHER, SCORE = r"(?P<who>P\d+)", r"(?P<other>P\d+)", r"(?P<value>\d+\.\d{3}|infinite)"
CAPTURED = object()
FAULTS = {
    "overconfident": ("is overconfident", "Overconfident"),
    "underconfident": ("is underconfident", "Underconfident"),
    "leans yes": ("leans yes", "Leaning to yes"),
    "leans no": ("leans no", "Leaning to no"),
    "otherwise miscalibrated": ("is miscalibrated", "Off in other ways"),
}
STATEMENTS = [
    # What it is about, the words, and what they say of it. With no name in the words, "own" means the person shown.
    ("rank", rf"(?<!and ){WHO} did best,", "1"),
    ("rank", rf"{WHO} came (?:joint )?(?P<value>\d+)\w\w of", CAPTURED),
    ("rank", rf"best guess is {WHO}, who \w+ (?P<value>\d+)", CAPTURED),
    ("rank", rf"\b(?P<value>\d+) {WHO} \d\.\d{{3}} \d", CAPTURED),
    ("ranking score", rf"{WHO} (?:did best|came [\w ]+ of \d+), with an? [\w ]+ score of {SCORE}", CAPTURED),
    ("ranking score", rf"{WHO} came next with {SCORE}", CAPTURED),
    ("ranking score", rf"\b\d+ {WHO} {SCORE} \d", CAPTURED),
    ("plain score", rf"{WHO} ha[sd] a \w+ score of {SCORE}(?! on the curve)", CAPTURED),
    ("plain score", rf"{WHO} counted on a \w+ score of [\d.]+, [a-z ]+:? {SCORE}", CAPTURED),
    ("real rank", rf"{WHO} really ranks (?P<value>[\w ]+), with", CAPTURED),
    ("own real rank", r"their real rank is (?P<value>[\w ]+), with", CAPTURED),
    ("skill differs", r"Skill really differs|scores differ by more than luck|Luck makes up about", True),
    ("skill differs", r"No\. (?:In the largest group, )?P\d+ beat", True),
    ("skill differs", r"scores show no clear difference|differ by no more than luck|Luck could make up all", False),
    ("skill differs by Brier", r"the winner is really the best about", True),
    ("skill differs by Brier", r"record shows no clear difference in skill", False),
    ("told apart", rf"{WHO} beat {OTHER},? by more than luck", True),
    ("told apart", rf"{WHO} beat {OTHER}, but that could be luck", False),
    ("told apart", rf"{WHO} and {OTHER} are (?:as good as tied|level\.)", False),
    ("told apart", rf"Telling {WHO} from {OTHER} would take", False),
    ("more questions", rf"Telling {WHO} from {OTHER} would take about (?P<value>[\d,]+)", CAPTURED),
    ("more questions", rf"{WHO} beat {OTHER}, but [^|]+? lead is real, about (?P<value>[\d,]+)", CAPTURED),
    *(("calibration", rf"{WHO} {words}\b", fault) for fault, (words, _) in FAULTS.items()),
    *(("calibration", rf"{heading}[^.:]*: {WHO}", fault) for fault, (_, heading) in FAULTS.items()),
    ("calibration", rf"{WHO} shows no evidence of miscalibration", "no fault found"),
    ("own calibration", r"Calibration: (?P<value>[a-z ]+)\.", CAPTURED),
    ("own fault", r"should say \d|shows a fault, but|gap is more than luck", True),
    ("own fault", r"shows no fault that luck|shows no evidence of miscalibration|no fault found", False),
    ("own advice", r"(?P<value>When they feel \d+%, P\d+ should say [\d.]+%)", CAPTURED),
    ("own advice", r"has no clear need to change", None),
    ("own trend", r"(?P<value>is improving|is doing worse than at first|no clear trend)", CAPTURED),
    ("groups", r"By group, (?P<value>“\w+” did \w+|the differences could be luck|there are too few)", CAPTURED),
    ("combining", r"(?P<value>Take the plain mean|Combine by [\w -]+|Drop \d+%|Average the log odds)", CAPTURED),
    ("combining", r"(?P<value>Give more weight|follow the member with the best record)", CAPTURED),
    ("a typical member", rf"A typical member scores {SCORE}", CAPTURED),
]
NONSENSE = re.compile(r"\b(nan|None|inf|NA)\b|\bby 0\.000\b|chance of being the best")


def varied_record(seed):
    """Its size, its people's skill and habits, and its skips, options, updates and groups all follow the seed."""
    rng = np.random.default_rng(seed)
    people, questions = [1, 2, 3, 8, 30][seed % 5], rng.choice([4, 25, 90, 250])
    options, updates = 2 + (seed % 4 == 1), 1 + (seed % 3 == 2)
    truth = 1.2 * rng.normal(size=(questions, 1, options))
    confidence, noise = rng.choice([0.5, 1, 1, 2], (people, 1, 1, 1)), rng.choice([0.2, 0.5, 1], (people, 1, 1, 1))
    p = softmax(confidence * (truth + noise * rng.normal(size=(people, questions, updates, options))), axis=-1)
    if people > 2 and rng.random() < 0.3:
        p[1] = p[0]
    who, which, turn, option = np.indices(p.shape).reshape(4, -1)
    happened = (truth[:, 0] + rng.gumbel(size=(questions, options))).argmax(axis=1)
    columns = {
        "forecaster": [f"P{each}" for each in who],
        "question": [f"Q{each}" for each in which],
        "option": np.array(["a", "b", "c"])[option],
        "probability": p.ravel().round(rng.choice([1, 2]) if options == 2 else 3),
        "outcome": (happened[which] == option).astype(int),
        "group": np.where(noise.ravel()[who] < 0.6, "trained", "untrained")
        if seed % 2
        else np.where(which % 3, "x", "y"),
    }
    if updates > 1:
        start = pd.Timestamp("2024-01-01") + pd.to_timedelta(which, "D")
        columns |= {"time": start + pd.to_timedelta(5 * turn + who % 4, "D"), "closes": start + pd.Timedelta(days=11)}
    answered = (rng.random((people, questions)) > rng.choice([0, 0, 0.4]))[who, which] | (which == 0)
    frame = pd.DataFrame(columns)[answered]
    return frame[frame["option"] == "a"].drop(columns="option") if options == 2 else frame


def words_of(parts):
    for part in parts:
        if isinstance(part, Fold):
            yield from words_of(part.parts() if callable(part.parts) else part.parts)
        elif isinstance(part, Finding | str):
            yield " ".join(part) if isinstance(part, Finding) else part


def shown(view, given):
    scene = view.scene(given | ({view.data: "data"} if isinstance(view.data, Source) else {}))
    return " | ".join(words_of([scene.set_up, scene.finding, scene.caption, *scene.more()]))


def on_the_pages(table, rule, skips, names):
    """Like each source: where a text stands, the person shown there if any, and the text."""
    dataset = Dataset("Mine", table)
    given = Given({}, dataset) | {dataset.rule: rule, SKIPS: skips}
    review = review_of(given)
    yield "the four answers", None, " | ".join(words_of(answers(review).values()))
    of_one_person = [view for page in ("subjective_scores", "calibration") for view in views_of(page) if view.data]
    views = [*(view for group in tabs_for(review).values() for view in group), *of_one_person]
    if review.crowd and skips == "adjust":  # the other pages have no choice of what a skip counts as
        views += [view for page in ("aggregators", "tournament") for view in views_of(page) if view.data]
    for name in names:
        chosen = given | dict.fromkeys([whose.menu_of_one(given), *person.menu(given)], name)
        for view in views if name == names[0] else [person.VIEW, *of_one_person]:
            yield view.title, name, shown(view, chosen)
    if len(names) > 1:
        yield (
            "Compare two, swapped",
            None,
            shown(compare.VIEW, given | dict(zip(compare.menus(given), names[1::-1], strict=True))),
        )


def from_the_command(file, rule, skips, names):
    def run(*options):
        result = CliRunner().invoke(main, ["score", str(file), "--rule", rule, "--skips", skips, *options])
        assert result.exit_code == 0, result.output
        return result.stdout

    yield "the command", None, run("--html", str(file.with_suffix(".html")))
    for name in names:
        yield "--person", name, run("--person", name).split("By group")[0]
    texts = Page(file.with_suffix(".html").read_text("utf-8")).texts
    data = next((text for text in texts if '"entrants"' in text), '{"entrants": []}')
    words = itertools.takewhile(lambda text: not text.startswith("Made by forecastlab"), texts)
    yield "the report", names[0] if len(names) == 1 else None, " ".join(words)
    data = json.loads(data)
    for entrant in data["entrants"]:
        yield "an entrant's card", entrant["cells"][data["nameColumn"]], " | ".join(entrant["result"])


def from_python(table, rule, skips):
    """What the results themselves hold, as (subject, value)."""
    board = fl.leaderboard(table, rule=rule, skips=skips)
    for row in board.to_dict("records"):
        yield ("plain score", row["forecaster"]), score(row[rule])
        if pd.notna(row["rank_low"]):
            yield ("rank", row["forecaster"]), str(row["rank"])
            yield ("ranking score", row["forecaster"]), score(row[f"adjusted_{rule}"])
    if board["rank_low"].notna().any():
        test = fl.luck_test(table, rule=rule, skips=skips)
        yield ("skill differs",), test.real_differences
        yield ("skill differs by Brier",), fl.luck_test(table).real_differences
        yield ("told apart", *sorted([test.top_two.first, test.top_two.second])), test.top_two.separated


def statements(text, person_shown):
    for about, pattern, value in STATEMENTS:
        for found in re.finditer(pattern, " ".join(text.split())):
            names = sorted(filter(None, map(found.groupdict().get, ("who", "other"))))
            if about.startswith("own "):
                names = [person_shown]
            if None not in names:
                yield pattern, (about.removeprefix("own "), *names), found["value"] if value is CAPTURED else value


@pytest.fixture(scope="module")
def filed(tmp_path_factory):
    """For a record: from each subject to each thing said of it, and where; and the patterns that found any."""

    @cache
    def of(seed):
        file = tmp_path_factory.mktemp("record") / "record.csv"
        varied_record(seed).to_csv(file, index=False)
        table, terms = (
            fl.read_forecasts(file),
            ("log" if seed % 7 == 3 else "brier", "average" if seed % 7 == 4 else "adjust"),
        )
        ranked = fl.leaderboard(table, rule=terms[0], skips=terms[1])["forecaster"].tolist()
        names, said, used = list(dict.fromkeys([*ranked[:2], ranked[-1]])), defaultdict(lambda: defaultdict(set)), set()
        for subject, value in from_python(table, *terms):
            said[subject][value].add("Python")
        for where, name, text in [*on_the_pages(table, *terms, names), *from_the_command(file, *terms, names)]:
            assert not NONSENSE.search(text), (where, text)
            for pattern, subject, value in statements(text, name):
                said[subject][value].add(where)
                used.add(pattern)
        return said, used

    return of


@pytest.mark.parametrize("seed", RECORDS)
def test_no_two_statements_about_one_thing_disagree(seed, filed):
    said, _ = filed(seed)
    assert {subject: dict(values) for subject, values in said.items() if len(values) > 1} == {}


def test_every_subject_is_spoken_of_in_several_places_and_its_words_are_still_in_use(filed):
    compared = {
        subject[0]
        for seed in RECORDS
        for subject, values in filed(seed)[0].items()
        if max(map(len, values.values())) > 1
    }
    assert compared == {about.removeprefix("own ") for about, _, _ in STATEMENTS}
    used = set().union(*(filed(seed)[1] for seed in RECORDS))
    assert [pattern for about, pattern, _ in STATEMENTS if pattern not in used and about != "calibration"] == []
