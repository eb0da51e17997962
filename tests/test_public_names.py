"""What a newcomer meets at the prompt: `help()`, and results as they print. The examples themselves run as doctests."""

import ast
import doctest
import inspect
import re
from pathlib import Path

import pytest

import forecastlab as fl
from forecastlab import plots
from tests.fields import simulated

ROOT = Path(__file__).parents[1]
PUBLIC = {name: getattr(module, name) for module in (fl, fl.tournament, plots) for name in module.__all__}
METHODS = [
    fl.ForecastTable.from_columns,
    fl.ForecastTable.with_benchmarks,
    fl.Forecaster.mean_scores,
    fl.Forecaster.record,
]
CALLABLES = {each.__qualname__: each for each in [*PUBLIC.values(), *METHODS] if callable(each)}
MARKUP = "<img src=x>\x1b[2J"


def described(doc):
    """The names that head an entry under Parameters or Attributes."""
    sections = re.findall(r"^(?:Parameters|Attributes)\n-+\n(.*?)(?=^\w+\n-+$|\Z)", doc, re.MULTILINE | re.DOTALL)
    heads = re.findall(r"^(\S.*?)(?: : .*)?\n +\S", "".join(sections), re.MULTILINE)
    return {name.strip("* ") for head in heads for name in head.split(",")}


@pytest.mark.parametrize("name", CALLABLES)
def test_every_parameter_is_described_and_an_example_runs(name):
    public = CALLABLES[name]
    doc, is_class = inspect.getdoc(public), inspect.isclass(public)
    if public not in (fl.InputError, fl.ReadingWarning):  # which are only ever caught
        assert set(inspect.signature(public).parameters) - {"self"} - described(doc) == set()
    assert is_class or "Returns\n-------" in doc
    examples = doctest.DocTestParser().get_examples(doc)
    assert "import forecastlab as fl\n" in [example.source for example in examples]
    assert any(example.want and not example.options.get(doctest.SKIP) for example in examples)


@pytest.mark.parametrize("name", CALLABLES)
def test_the_defaults_stated_are_the_real_ones(name):
    public = CALLABLES[name]
    stated = re.findall(r"^(\w+) : .*, default ([-\d.,]+|\(.*\)|\".*\")$", inspect.getdoc(public), re.MULTILINE)
    values = {parameter: ast.literal_eval(re.sub(r",(?=\d{3})", "", text)) for parameter, text in stated}
    assert values == {parameter: inspect.signature(public).parameters[parameter].default for parameter in values}


def test_the_manual_names_everything_public():
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in PUBLIC if not re.search(rf"[`.]{name}\b", manual)] == []


def test_the_version_is_the_packages():
    assert re.findall(r"^## (.+)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[0] == fl.__version__


@pytest.mark.parametrize(
    ("result_of", "shown"),
    [
        (lambda table: table, "600"),
        (fl.four_answers, "did best"),
        (fl.luck_test, "verdict"),
        (fl.split_halves, "100 numbers from"),
        (fl.score_aggregators, "recommended"),
        (fl.track_record, "table of 600 rows"),
        (lambda table: fl.compare_forecasters(table, MARKUP, "B"), "separated"),
    ],
)
def test_results_print_briefly_and_names_stay_text(result_of, shown):
    result = result_of(simulated(4, 150, most_noise=3, names=[MARKUP, "B", "C", "D"]))
    text, page = repr(result), getattr(result, "_repr_html_", str)()
    assert shown in text
    assert shown in page or not page
    assert len(text) < 1500
    assert "\x1b" not in text
    assert "<img" not in page
