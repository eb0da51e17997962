"""The crowd on the table, typed or from a data set, and the methods' settings."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from forecastlab.core.aggregation.methods import AGGUTILS_QUANTILE, MOST_TRIM, TRIM
from forecastlab.core.aggregation.probes import EXAMPLE_CROWDS
from forecastlab.core.checks import Floats, InputError
from forecastlab.core.wording import counted, short
from forecastlab.records.analysis.crowd import most_answered, question_crowd
from forecastlab.records.findings.terms import what_counts
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.given import Given
from forecastlab.scenes.settings import Choice, Number, Source, Text, Values
from forecastlab.scenes.typed_crowd import MOST_FORECASTS, SCALES, read_crowd

MOST_QUESTIONS_LISTED = 1000
REAL_RECORD = "replications"

SOURCE = Source("source", "The crowd", "typed", None, {"typed": "Typed", "data": "From a data set"})
TYPED = Text(
    "crowd",
    "Each person's chance of yes",
    ", ".join(map(str, EXAMPLE_CROWDS["An outlier"])),
    f"Type or paste up to {MOST_FORECASTS:,} forecasts, with commas, spaces or new lines between them: percentages "
    "(70), fractions (0.7) or odds (7:3). Blanks are skipped. What you type here is part of this page's link.",
    most_characters=12 * MOST_FORECASTS,
    height=68,
)
SCALE = Choice("scale", "Typed numbers are", "auto", "Odds are yes to no: 3:1, or just 3, means 75%.", SCALES, "menu")
MEMBER = Choice("member", "Member to move", 0.0, None, {0.0: "Lowest", 0.5: "Middle", 1.0: "Highest"})
UNMOVED = -1
SAYS = Number("says", "What the one member says", UNMOVED, None, 0, 100, 1, "%d%%")
SHARE_TRIMMED = Number(
    "p",
    "Share to trim",
    TRIM,
    "The trimmed mean drops this share from each end; the densest-part and softened means drop it in all.",
    0.0,
    MOST_TRIM,
    0.05,
    "percent",
)
CERTAINTY_RULE = Choice(
    "certain",
    "Replace 0% and 100% by",
    "default",
    "Methods that multiply cannot use a certainty: one 0% would drag any crowd to 0%. Our rule counts it as 0.1% "
    "(or 99.9%). The R package aggutils puts a low (or high) forecast from the rest of the crowd in its place.",
    {"default": "Our rule", "aggutils": "aggutils' rule"},
)
QUANTILE = Number(
    "q",
    "aggutils' quantile (q)",
    AGGUTILS_QUANTILE,
    "Under aggutils' rule, a 0% becomes the value this far up the other forecasts, and a 100% the value this far down.",
    0.0,
    0.5,
    0.01,
    "percent",
)


def typed(percents: Iterable[float]) -> Values:
    """The settings that hold this crowd. Up to 1, a number needs its sign or would be read as a fraction."""
    text = ", ".join(f"{each:.6g}{'%' * (0 < each <= 1)}" for each in map(float, percents))
    return {SOURCE: "typed", TYPED: text, SCALE: "auto", SAYS: UNMOVED}


EXAMPLES = {name: typed(percents) for name, percents in EXAMPLE_CROWDS.items()}


def quantile_in_force(given: Given) -> float | None:
    """None under the default rule for certainties."""
    return given[QUANTILE] if given[CERTAINTY_RULE] == "aggutils" else None


def crowd_of(given: Given) -> tuple[Floats, str, str]:
    """The forecasts, who was asked what, and a note on where they came from."""
    if not given.dataset:
        crowd = read_crowd(given[TYPED], given[SCALE])
        situation = f"You ask {counted(len(crowd.forecasts), 'fan')} how likely their team is to win."
        return crowd.forecasts, situation, crowd.note if given.texts(TYPED.key) else ""
    if not (menus := question_menus(given)):
        raise InputError("There is no question to show yet. Choose a data set with forecasts, or type a crowd.")
    dataset, (question, *options) = given.data, (given[menu] for menu in menus)
    members, asked = dataset.compute(question_crowd, question), short(dataset.compute(_wordings)[question], 80)
    for option in options:
        members, asked = members[members["option"] == option], f"{asked}: {short(option)}"
    forecasts, outcome = members["probability"].to_numpy(), members["outcome"].iloc[0]
    ending = "It is still open." if np.isnan(outcome) else f"The answer was {'yes' if outcome else 'no'}."
    moment = "latest" if dataset.table.at == "average" else None  # one crowd cannot be an average over time
    situation = (
        f"{counted(len(forecasts), 'forecaster')} answered “{asked}”{'' if asked.endswith('?') else '.'} {ending}"
    )
    return forecasts, situation, f"From “{dataset.title}”. {what_counts(dataset.table, moment)}"


def question_menus(given: Given) -> list[Choice[str]]:
    """Of the data set's questions, and of the chosen one's options if it has any."""
    dataset = given.data
    if not (wordings := dataset.compute(_wordings)):
        return []
    help = f"The most answered first, up to {MOST_QUESTIONS_LISTED:,}."
    question = replace(dataset.menu("Question", "question", list(wordings), help=help), shown=wordings)
    members = dataset.compute(question_crowd, given[question])
    options = members["option"].dropna().unique().tolist() if "option" in members else []
    return [question, dataset.menu("Option", "option", options)] if options else [question]


def _wordings(table: ForecastTable) -> dict[str, str]:
    """The most answered questions, each with its text where that tells it from the others."""
    questions = most_answered(table, MOST_QUESTIONS_LISTED)
    if "question_text" not in table.history:
        return {question: question for question in questions}
    pairs = table.history[["question", "question_text"]].dropna().drop_duplicates("question")
    texts = pairs.astype("str").set_index("question")["question_text"]
    texts = texts.mask(texts.duplicated(keep=False), texts + " (" + texts.index + ")")
    return {question: texts.get(question) or question for question in questions}
