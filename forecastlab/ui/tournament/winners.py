"""The opening view: where the winner ranks in ability."""

from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from forecastlab.charts.tournament.paradox import rank_chart
from forecastlab.tournament.field import PAPER, Field
from forecastlab.tournament.tally import Tally
from forecastlab.tournament.winners import simulate_field
from forecastlab.ui.cache import cached
from forecastlab.ui.sections import chart, details, stage
from forecastlab.ui.settings import SEED, Choice, Values, presets
from forecastlab.ui.text import finding, note
from forecastlab.ui.tournament.limits import load, progress_bar
from forecastlab.ui.tournament.settings import (
    BEST_ERROR,
    ERROR_MODEL,
    FOLDED,
    IN_VIEW,
    MODEL,
    ability_note,
    arguments,
    field_controls,
)
from forecastlab.wording import percent

TOURNAMENTS = 10_000
MOST_BARS = 30
COUNTED = Choice(
    "count",
    "Count",
    "wins",
    "Only first place, or everyone who finishes with one of the ten best scores.",
    {"wins": "Winners", "top_ten": "Top ten"},
)
AS_IN_THE_PAPER: Values = {setting: setting.default for setting in (*IN_VIEW, *FOLDED, COUNTED) if setting is not SEED}
FIGURES: dict[str, Values] = {
    "Errors 0–30": {},
    "5–35": {BEST_ERROR: 5},
    "10–40": {BEST_ERROR: 10},
    "15–45": {BEST_ERROR: 15},
    "Uniform": {ERROR_MODEL: "uniform"},
    "Uniform, 15–45": {ERROR_MODEL: "uniform", BEST_ERROR: 15},
    "Top ten": {COUNTED: "top_ten"},
    "One-sided": {ERROR_MODEL: "one_sided"},
    "Split": {ERROR_MODEL: "split"},
    "Split, 15–45": {ERROR_MODEL: "split", BEST_ERROR: 15},
}
PRESETS = {name: {**AS_IN_THE_PAPER, **changes} for name, changes in FIGURES.items()}
ABOUT_PRESETS = (
    "The numbers are the errors of the best and the worst contestant, in percentage points. Uniform: errors of any "
    "size. One-sided: everyone is too high. Split: half are too high and half too low."
)
METHOD = f"""{MODEL}
**The presets** are the paper's figures 3 and 4 (four ranges of error), 5 (uniform errors), 6 (the top ten) and 7
(half too high and half too low), and its one-sided case. **Shared error** is our addition: it is the correlation
between the normal draws behind two contestants' errors on a question.

**Intervals.** One drawn set of forecasts is scored against many drawn outcomes, so 95% intervals come from how 40
independent batches differ. They show the simulation's own noise, not doubt about the model.
"""


class Ranks(NamedTuple):
    """What the view shows of a simulation, small enough to cache."""

    by_rank: pd.DataFrame
    median: int
    low: int
    high: int
    best: float
    """The most accurate contestant's share."""
    best_tenth: float

    @classmethod
    def of(cls, tally: Tally, field: Field) -> "Ranks":
        size = field.contestants
        group = next(group for group in range(-(-size // MOST_BARS), size + 1) if size % group == 0)
        shares = tally.mean
        return cls(tally.by_rank(group), *tally.median_rank(), shares[0], shares[: field.best_tenth].sum().round(12))


@cached
def simulated_ranks(field: Field, seed: int, counted: str) -> Ranks:
    with progress_bar("Playing the tournaments…", needed=load(field) > 0.1) as progress:
        result = simulate_field(field, TOURNAMENTS, seed, progress)
    return Ranks.of(result.wins if counted == "wins" else result.top_ten, field)


def default_ranks() -> Ranks:
    """The paper's first tournament, as the page opens on it."""
    return simulated_ranks(PAPER, SEED.default, COUNTED.default)


def ranks_figure(ranks: Ranks, counted: str = COUNTED.default) -> go.Figure:
    return rank_chart(ranks.by_rank, ranks.median, _prize(counted))


def sentences(ranks: Ranks, field: Field = PAPER, counted: str = COUNTED.default) -> tuple[str, str]:
    """The finding, and what it means."""
    who = "winner" if counted == "wins" else "top-ten finisher"
    taken = f"{percent(ranks.best) if ranks.best else 'none'} of the {_prize(counted)}"
    tenth = (
        f", and the best {field.best_tenth} together take {percent(ranks.best_tenth)}" if field.best_tenth > 1 else ""
    )
    headline = f"The typical {who} ranks {ranks.median} of {field.contestants:,} in ability."
    if field.min_error == field.max_error:
        return "Everyone is equally able, so ability decides nothing.", "The bars differ only by chance."
    return (
        headline,
        f"In {TOURNAMENTS:,} simulated tournaments of {field.questions:,} questions, the most accurate contestant "
        f"takes {taken}{tenth}.",
    )


def _prize(counted: str) -> str:
    return "wins" if counted == "wins" else "top-ten places"


def view() -> None:
    main, controls = stage()
    with controls:
        top = st.container()
        counted = COUNTED()
        field, seed = field_controls()
        with top:
            presets("Figures from “A Prediction Tournament Paradox”", PRESETS, help=ABOUT_PRESETS)
    with main:
        ranks = simulated_ranks(field, seed, counted)
        headline, meaning = sentences(ranks, field, counted)
        finding(headline, meaning)
        chart(ranks_figure(ranks, counted), alt=f"Share of {_prize(counted)} by ability rank. {headline} {meaning}")
        doubt = f"; the median's runs from {ranks.low} to {ranks.high}" if ranks.low < ranks.high else ""
        note(
            f"Simulated. {ability_note(field)} The lowest Brier score, the total squared distance from what happened, "
            f"wins. Whiskers are 95% intervals{doubt}."
        )
        code = f"result = fl.simulate_tournament({arguments(field)}, tournaments={TOURNAMENTS}, seed={seed})"
        details(
            METHOD,
            lambda: ranks.by_rank.rename(columns={"first": "from rank", "last": "to rank"}),
            f"{code}\nresult.{counted}.by_rank({ranks.by_rank['last'][0]})",
        )
