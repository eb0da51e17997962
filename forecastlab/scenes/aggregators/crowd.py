"""The crowd on the table and the methods' settings, shared by the playground's views."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from forecastlab.core.aggregation.certainties import AGGUTILS_QUANTILE
from forecastlab.core.aggregation.methods import MOST_TRIM, TRIM
from forecastlab.core.aggregation.probes import EXAMPLE_CROWDS
from forecastlab.core.checks import Floats, InputError
from forecastlab.core.wording import sentence_case, short
from forecastlab.records.analysis.crowd import most_answered, question_crowd
from forecastlab.records.findings.terms import what_counts
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.dataset import DATA
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Fold, Offer, Part, Presets, ToTry
from forecastlab.scenes.settings import Choice, Number, Source, Text, Values
from forecastlab.scenes.typed_crowd import MOST_FORECASTS, SCALES, read_crowd

MOST_QUESTIONS_LISTED = 1000
REAL_RECORD = "replications"
EXAMPLES = {name: ", ".join(map(str, percents)) for name, percents in EXAMPLE_CROWDS.items()}

SOURCE = Source("source", "The crowd", "typed", None, {"typed": "Typed", "data": "From a data set"})
TYPED = Text(
    "crowd",
    "Each person's chance of yes",
    EXAMPLES["An outlier"],
    f"Type or paste up to {MOST_FORECASTS:,} forecasts, with commas, spaces or new lines between them: percentages "
    "(70), fractions (0.7) or odds (7:3). Blanks are skipped. What you type here is part of this page's link.",
    most_characters=12 * MOST_FORECASTS,
    height=68,
)
SCALE = Choice("scale", "Typed numbers are", "auto", "Odds are yes to no: 3:1, or just 3, means 75%.", SCALES, "menu")
SHARE_TRIMMED = Number(
    "p",
    "Share of forecasts to trim",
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


@dataclass(frozen=True)
class ShownCrowd:
    forecasts: tuple[float, ...]
    situation: str
    """Who was asked what."""
    note: str
    """Where the forecasts came from."""
    trim: float
    quantile: float | None
    """The quantile in force: None under the default rule."""

    def code(self, *lines: str) -> str:
        """Python that starts from this crowd, or nothing if it is too long to print."""
        if len(self.forecasts) > MOST_FORECASTS:
            return ""
        return "\n".join([f"crowd = {[round(each, 12) for each in self.forecasts]}", *lines])


def example(name: str) -> Values:
    return {SOURCE: "typed", TYPED: EXAMPLES[name], SCALE: "auto"}


def quantile_in_force(given: Given) -> float | None:
    """None under the default rule for certainties."""
    return given[QUANTILE] if given[CERTAINTY_RULE] == "aggutils" else None


def crowd_of(given: Given) -> ShownCrowd:
    if given.dataset:
        forecasts, situation, note = _question_crowd(given)
    else:
        typed = read_crowd(given[TYPED], given[SCALE])
        forecasts, note = typed.forecasts, typed.note
        situation = f"You ask {_people(len(forecasts))} how likely your team is to win."
    return ShownCrowd(tuple(forecasts.tolist()), situation, note, given[SHARE_TRIMMED], quantile_in_force(given))


def crowd_controls(
    to_try: Mapping[str, Values], *own: Part, folded: Sequence[Part] = ()
) -> Callable[[Given], list[Part]]:
    """The crowd's controls, and a view's own."""

    def controls(given: Given) -> list[Part]:
        examples = Presets("Example crowds", {name: example(name) for name in EXAMPLES})
        fold = Fold([examples, *folded, *([] if given.dataset else [SCALE]), CERTAINTY_RULE, QUANTILE])
        if given.dataset:
            return [*_menus(given), *_offer_to_edit(given), ToTry(to_try), *own, SHARE_TRIMMED, fold]
        onward = Offer("Show real forecasters", {DATA: REAL_RECORD, SOURCE: "data"})
        if given.texts(DATA.key):
            onward = Offer("Score the methods on your data set", {}, "On a data set")
        return [TYPED, ToTry(to_try), onward, *own, SHARE_TRIMMED, fold]

    return controls


def _menus(given: Given) -> list[Choice[str]]:
    """Of the data set's questions, and of the chosen one's options if it has any."""
    dataset = given.data
    if not (wordings := dataset.compute(_questions_in_words)):
        return []
    help = f"The most answered first, up to {MOST_QUESTIONS_LISTED:,}."
    question = replace(dataset.menu("Question", "question", list(wordings), help=help), shown=wordings)
    members = dataset.compute(question_crowd, given[question])
    options = members["option"].dropna().unique().tolist() if "option" in members else []
    return [question, dataset.menu("Option", "option", options)] if options else [question]


def _question_crowd(given: Given) -> tuple[Floats, str, str]:
    if not (menus := _menus(given)):
        raise InputError("There is no question to show yet. Choose a data set with forecasts, or type a crowd.")
    dataset, (question, *options) = given.data, (given[menu] for menu in menus)
    members, asked = dataset.compute(question_crowd, question), dataset.compute(_questions_in_words)[question]
    for option in options:
        members, asked = members[members["option"] == option], f"{asked}: {option}"
    forecasts, outcome = members["probability"].to_numpy(), members["outcome"].iloc[0]
    ending = "It is still open." if np.isnan(outcome) else f"The answer was {'yes' if outcome else 'no'}."
    moment = "latest" if dataset.table.at == "average" else None  # one crowd cannot be an average over time
    quotation = f"“{short(asked, 120)}”{'' if asked.endswith('?') else '.'}"
    situation = f"{sentence_case(_people(len(forecasts)))} forecast {quotation} {ending}"
    return forecasts, situation, f"From “{dataset.title}”. {what_counts(dataset.table, moment)}"


def _offer_to_edit(given: Given) -> list[Offer]:
    """What is typed enters the link, where private data may not go."""
    if not (given.data.public and _menus(given)) or len(forecasts := _question_crowd(given)[0]) > MOST_FORECASTS:
        return []
    text = ", ".join(f"{100 * forecast:.6g}%" for forecast in forecasts)
    return [Offer("Edit this crowd", {SOURCE: "typed", TYPED: text, SCALE: "auto"})]


def _questions_in_words(table: ForecastTable) -> dict[str, str]:
    """The most answered questions, each with its text where that tells it from the others."""
    questions = most_answered(table, MOST_QUESTIONS_LISTED)
    if "question_text" not in table.history:
        return {question: question for question in questions}
    pairs = table.history[["question", "question_text"]].dropna().drop_duplicates("question")
    texts = pairs.astype("str").set_index("question")["question_text"]
    texts = texts.mask(texts.duplicated(keep=False), texts + " (" + texts.index + ")")
    return {question: texts.get(question) or question for question in questions}


def _people(number: int) -> str:
    return "one person" if number == 1 else f"{number:,} people"
