"""The crowd on the table and the methods' settings, shared by the playground's views."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import streamlit as st

from forecastlab.aggregation.certainties import AGGUTILS_QUANTILE
from forecastlab.aggregation.methods import MOST_TRIM, TRIM
from forecastlab.analysis.crowd import most_answered, question_crowd
from forecastlab.checks import Floats, InputError
from forecastlab.reading.typed_crowd import MOST_FORECASTS, SCALES, read_crowd
from forecastlab.ui.data import data_control
from forecastlab.ui.sections import more_settings, stage
from forecastlab.ui.settings import Choice, Number, Text, assign, presets
from forecastlab.ui.text import problem
from forecastlab.wording import counted

MOST_QUESTIONS_LISTED = 1000
PRESETS = {
    "An outlier": "2, 60, 65, 68, 70, 72, 75, 80, 85, 90",
    "Two camps": "10, 12, 15, 20, 70, 75, 78, 80, 85, 88",
    "Some certain": "0, 0, 0, 0, 0, 0, 0, 70, 80, 90",
    "One certain": "0, 90, 90, 90",
    "All agree": "70, 70, 70, 70, 70, 70, 70, 70, 70, 70",
}

SOURCE = Choice("source", "The crowd", "typed", None, {"typed": "Typed", "data": "From a data set"})
TYPED = Text(
    "crowd",
    "Each member's chance of yes",
    PRESETS["An outlier"],
    f"Type or paste up to {MOST_FORECASTS:,} forecasts, with commas, spaces or new lines between them: percentages "
    "(70), fractions (0.7) or odds (7:3). Blanks are skipped. What you type here is part of this page's link.",
    most_characters=12 * MOST_FORECASTS,
    height=80,
)
SCALE = Choice("scale", "Typed numbers are", "auto", "Odds are yes to no: 3:1, or just 3, means 75%.", SCALES, "menu")
SHARE_TRIMMED = Number(
    "p",
    "Share to trim (p)",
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


@dataclass(frozen=True, eq=False)
class Crowd:
    forecasts: Floats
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
        return "\n".join([f"crowd = {self.forecasts.round(12).tolist()}", *lines])


def certainty_controls() -> tuple[float | None, float]:
    """The quantile in force, and the one chosen."""
    rule, quantile = CERTAINTY_RULE(), QUANTILE()
    return (quantile if rule == "aggutils" else None), quantile


def crowd_view(show: Callable[..., None], *own_settings: Callable[[], object]) -> None:
    """Draw the crowd's controls and a view's own, then `show(crowd, *own values)` or the reason there is no crowd."""
    main, controls = stage()
    with controls:
        typed = SOURCE() == "typed"
        source = st.container()
        p = SHARE_TRIMMED()
        own_values = [setting() for setting in own_settings]
        with more_settings():
            scale = SCALE() if typed else ""
            q, quantile = certainty_controls()
    with main:
        try:
            with source:
                forecasts, note = _typed_crowd(scale) if typed else _question_crowd()
            show(Crowd(forecasts, note, p, q, quantile), *own_values)
        except InputError as error:
            problem(str(error))


def _typed_crowd(scale: str) -> tuple[Floats, str]:
    text = TYPED()
    presets("Or try", {name: {TYPED: crowd, SCALE: "auto"} for name, crowd in PRESETS.items()})
    crowd = read_crowd(text, scale)
    return crowd.forecasts, crowd.note


def _question_crowd() -> tuple[Floats, str]:
    dataset = data_control()
    questions = dataset.compute(most_answered, MOST_QUESTIONS_LISTED) if dataset else []
    if not (dataset and questions):
        raise InputError("There is no question to show yet. Choose a data set with forecasts, or type a crowd.")
    help = f"The most answered first, up to {MOST_QUESTIONS_LISTED:,}."
    question = dataset.pick("Question", "question", questions, help=help)
    members = dataset.compute(question_crowd, question)
    option = ""
    if "option" in members and len(options := members["option"].dropna().unique().tolist()):
        option = dataset.pick("Option", "option", options)
        members = members[members["option"] == option]
    forecasts, first = members["probability"].to_numpy(), members.iloc[0]
    # What is typed enters the link, where private data may not go.
    if dataset.public and len(forecasts) <= MOST_FORECASTS:
        text = ", ".join(f"{100 * forecast:.6g}%" for forecast in forecasts)
        # Streamlit puts an assigned value in the link only if it has met the key before.
        st.session_state.setdefault(TYPED.key, TYPED.default)
        st.button("Edit this crowd", on_click=assign, args=[{SOURCE: "typed", TYPED: text, SCALE: "auto"}])
    outcome = (
        "It is still open" if np.isnan(first["outcome"]) else f"The answer was {'yes' if first['outcome'] else 'no'}"
    )
    asked = first.dropna().get("question_text") or question
    asked += f": {option}" if option else ""
    return forecasts, f"{dataset.title}. “{asked}” has {counted(len(forecasts), 'forecast')}. {outcome}."
