"""The crowd on the table and the methods' settings, shared by the playground's views."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import streamlit as st

from forecastlab.core.aggregation.certainties import AGGUTILS_QUANTILE
from forecastlab.core.aggregation.methods import MOST_TRIM, TRIM
from forecastlab.core.aggregation.probes import EXAMPLE_CROWDS
from forecastlab.core.checks import Floats, InputError
from forecastlab.core.wording import sentence_case, short
from forecastlab.records.analysis.crowd import most_answered, question_crowd
from forecastlab.records.findings.terms import what_counts
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.typed_crowd import MOST_FORECASTS, SCALES, read_crowd
from forecastlab.ui.data import chose_data, data_control
from forecastlab.ui.frame import things_to_try
from forecastlab.ui.navigation import DATA_VIEWS
from forecastlab.ui.real_examples import offer_real_forecasters
from forecastlab.ui.sections import more_settings, open_view, stage
from forecastlab.ui.settings import Choice, Number, Text, Values, assign, presets
from forecastlab.ui.text import problem

MOST_QUESTIONS_LISTED = 1000
REAL_RECORD = "replications"
EXAMPLES = {name: ", ".join(map(str, percents)) for name, percents in EXAMPLE_CROWDS.items()}

SOURCE = Choice("source", "The crowd", "typed", None, {"typed": "Typed", "data": "From a data set"})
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
class Crowd:
    forecasts: tuple[float, ...]
    situation: str
    """Who was asked what."""
    note: str
    """Where the forecasts came from."""
    p: float
    q: float | None
    """The quantile in force: None under the default rule."""
    quantile: float
    """The quantile chosen for aggutils' rule, in force or not."""

    def code(self, *lines: str) -> str:
        """Python that starts from this crowd, or nothing if it is too long to print."""
        if len(self.forecasts) > MOST_FORECASTS:
            return ""
        return "\n".join([f"crowd = {[round(each, 12) for each in self.forecasts]}", *lines])


def example(name: str) -> Values:
    return {SOURCE: "typed", TYPED: EXAMPLES[name], SCALE: "auto"}


def certainty_controls() -> tuple[float | None, float]:
    """The quantile in force, and the one chosen."""
    rule, quantile = CERTAINTY_RULE(), QUANTILE()
    return (quantile if rule == "aggutils" else None), quantile


def crowd_view(
    show: Callable[..., None],
    to_try: Mapping[str, Values],
    *own_settings: Callable[[], object],
    folded: Sequence[Callable[[], object]] = (),
) -> None:
    """Draw the crowd's controls and a view's own, then `show(crowd, *own values)` or the reason there is no crowd."""
    main, controls = stage()
    with controls:
        typed = SOURCE() == "typed"
        source = st.container(gap="xsmall")
        things_to_try(to_try, _offer_data if typed else None)
        own_values, p = [setting() for setting in own_settings], SHARE_TRIMMED()
        with more_settings():
            presets("Example crowds", {name: example(name) for name in EXAMPLES})
            own_values += [setting() for setting in folded]
            scale = SCALE() if typed else ""
            q, quantile = certainty_controls()
    with main:
        try:
            with source:
                forecasts, situation, note = _typed_crowd(scale) if typed else _question_crowd()
            show(Crowd(tuple(forecasts.tolist()), situation, note, p, q, quantile), *own_values)
        except InputError as error:
            problem(str(error))


def _offer_data() -> None:
    if chose_data():
        label, icon = "Score the methods on your data set", ":material/table_chart:"
        st.button(label, icon=icon, width="stretch", on_click=open_view, args=[DATA_VIEWS["aggregators"]])
    else:
        offer_real_forecasters(REAL_RECORD, {SOURCE: "data"})


def _typed_crowd(scale: str) -> tuple[Floats, str, str]:
    text = TYPED()
    st.button("Apply")  # leaving the box applies it, and a phone has no other obvious way to leave
    crowd = read_crowd(text, scale)
    return crowd.forecasts, f"You ask {_people(len(crowd.forecasts))} how likely your team is to win.", crowd.note


def _question_crowd() -> tuple[Floats, str, str]:
    menus = st.container()
    dataset = data_control()
    wordings = dataset.compute(_questions_in_words) if dataset else {}
    if not (dataset and wordings):
        raise InputError("There is no question to show yet. Choose a data set with forecasts, or type a crowd.")
    help = f"The most answered first, up to {MOST_QUESTIONS_LISTED:,}."
    menu = dataset.menu("Question", "question", list(wordings), next(iter(wordings)), help)
    with menus:
        question = replace(menu, shown=wordings)()
        members, asked = dataset.compute(question_crowd, question), wordings[question]
        if "option" in members and len(options := members["option"].dropna().unique().tolist()):
            option = dataset.pick("Option", "option", options)
            members, asked = members[members["option"] == option], f"{asked}: {option}"
    forecasts, outcome = members["probability"].to_numpy(), members["outcome"].iloc[0]
    # What is typed enters the link, where private data may not go.
    if dataset.public and len(forecasts) <= MOST_FORECASTS:
        text = ", ".join(f"{100 * forecast:.6g}%" for forecast in forecasts)
        st.button("Edit this crowd", on_click=assign, args=[{SOURCE: "typed", TYPED: text, SCALE: "auto"}])
    ending = "It is still open." if np.isnan(outcome) else f"The answer was {'yes' if outcome else 'no'}."
    moment = "latest" if dataset.table.at == "average" else None  # one crowd cannot be an average over time
    quotation = f"“{short(asked, 120)}”{'' if asked.endswith('?') else '.'}"
    situation = f"{sentence_case(_people(len(forecasts)))} forecast {quotation} {ending}"
    return forecasts, situation, f"From “{dataset.title}”. {what_counts(dataset.table, moment)}"


def _questions_in_words(table: ForecastTable) -> dict[str, str]:
    """The most answered questions, each with its text where that tells it from the others."""
    questions = most_answered(table, MOST_QUESTIONS_LISTED)
    if "question_text" not in table.history:
        return {question: question for question in questions}
    texts = table.history.groupby("question")["question_text"].first().dropna().astype("str")
    texts = texts.mask(texts.duplicated(keep=False), texts + " (" + texts.index.astype("str") + ")")
    return {question: texts.get(question) or question for question in questions}


def _people(number: int) -> str:
    return "one person" if number == 1 else f"{number:,} people"
