"""How the methods and their scores read, in every view of the playground."""

import math

import pandas as pd
import streamlit as st

from forecastlab.aggregation import scoring
from forecastlab.aggregation.methods import AGGREGATORS
from forecastlab.wording import percent, score

LABELS = {name: method.label for name, method in AGGREGATORS.items()}
GLOSSARY = "\n".join(f"- **{method.label}.** {method.summary}" for method in AGGREGATORS.values())
PLACES = 4


def chance(value: float) -> str:
    """A percentage to one decimal, without a needless .0."""
    return percent(value, 1).replace(".0%", "%")


def labelled(by_method: pd.DataFrame) -> pd.DataFrame:
    return by_method.rename_axis("method").reset_index()


def show_table(by_method: pd.DataFrame) -> None:
    st.table(by_method.rename(index=scoring.LABELS).rename_axis("Method"), border="horizontal")


def best_method(methods: pd.DataFrame) -> tuple[str, str]:
    """Which of the untuned methods scores best in a `score_table`, and whether its lead could be luck."""
    best, plain = methods.iloc[methods["score"][list(AGGREGATORS)].argmin()], score(methods["score"]["mean"], PLACES)
    if score(best["score"], PLACES) == plain:
        return f"No standard method improves on the plain mean's score, which is {plain}.", ""
    headline = (
        f"{best['label']} is the best standard method here: it scores {score(best['score'], PLACES)}, "
        f"against {plain} for the plain mean."
    )
    if math.isnan(best["difference_low"]):
        return headline, "With one question, or an infinite score, there is no telling how much of that is luck."
    if best["verdict"] == "better":
        return headline, "Its lead over the mean is more than luck would explain."
    if best["difference_high"] < 0:
        return headline, "That looks like a lead, but with this many methods and this few questions it could be luck."
    return headline, "A lead of that size could well be luck."
