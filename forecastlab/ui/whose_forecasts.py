"""Choosing whose forecasts to look at: the simulated forecaster's, one person's from the data set, or everyone's."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd
import streamlit as st

from forecastlab import wording
from forecastlab.analysis.track_records import TrackRecord, by_activity, track_record
from forecastlab.forecaster import Forecaster
from forecastlab.table import ForecastTable
from forecastlab.ui.data import chose_data, data_control
from forecastlab.ui.dataset import Dataset
from forecastlab.ui.forecaster_settings import CONFIDENCE, FORECASTS, LEAN, NOISE
from forecastlab.ui.sections import more_settings, stage
from forecastlab.ui.settings import RULE, SEED
from forecastlab.ui.text import note

Result = TypeVar("Result")

SIMULATED = "The simulated forecaster"
"""Set by sliders, and no part of any data set."""
EVERYONE = "Everyone, pooled"
LABEL = "Whose forecasts?"
ONE, SEVERAL = "whose", "who"
"""The keys of the two menus. Each follows the other, so that a change of tab keeps the forecaster."""
MOST_LISTED = 20_000
MOST_PLOTTED = 3_000


class Simulated(NamedTuple):
    confidence: float = CONFIDENCE.default
    noise: float = NOISE.default
    lean: float = LEAN.default
    forecasts: int = FORECASTS.default

    @classmethod
    def from_controls(cls) -> "Simulated":
        return cls(CONFIDENCE(), NOISE(), LEAN(), FORECASTS())

    def record(self, seed: int) -> TrackRecord:
        p, y = Forecaster(self.confidence, self.noise).record(self.forecasts, lean=self.lean, seed=seed)
        return TrackRecord(pd.DataFrame({"question": range(1, p.size + 1), "probability": p, "outcome": y}))

    def code(self, seed: int) -> str:
        forecaster = f"fl.Forecaster(confidence={self.confidence}, noise={self.noise})"
        return f"p, y = {forecaster}.record({self.forecasts}, lean={self.lean}, seed={seed})"


@dataclass(frozen=True)
class Chosen:
    """One forecaster, simulated or from the data set."""

    name: str
    dataset: Dataset
    simulated: Simulated | None
    seed: int

    def compute(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """`function(track_record, *arguments)`."""
        if self.simulated:
            return function(self.simulated.record(self.seed), *arguments)
        return self.dataset.compute(_on_record, self.name, self.seed, function, *arguments)

    @property
    def code(self) -> str:
        return self.simulated.code(self.seed) if self.simulated else reading_code(self.dataset, self.name, self.seed)


def one_forecaster_view(show: Callable[[Chosen, str], None]) -> None:
    """Draw the controls for the data set, a forecaster and a scoring rule, then `show(chosen, rule)`."""
    main, controls = stage()
    with controls:
        if (dataset := data_control(main)) is None:
            return
        names, first = _menu(dataset, pooled=False)
        name = dataset.pick(LABEL, ONE, names, names.index(first))
        if name not in st.session_state.get(dataset.key(SEVERAL), [first]):
            st.session_state[dataset.key(SEVERAL)] = [name]
        simulated = Simulated.from_controls() if name == SIMULATED else None
        rule = RULE()
        with more_settings():
            chosen = Chosen(name, dataset, simulated, SEED())
    with main:
        show(chosen, rule)


def choose_several(dataset: Dataset, most: int) -> list[str]:
    options, first = _menu(dataset, pooled=True)
    names = dataset.pick_several(LABEL, SEVERAL, options, [first], most)
    people = [name for name in names if name != EVERYONE]
    if people and st.session_state.get(dataset.key(ONE), first) not in people:
        st.session_state[dataset.key(ONE)] = people[0]
    return names


def plotted_forecasters(dataset: Dataset, scores: pd.DataFrame) -> pd.DataFrame:
    """The most active forecasters' rows of the scores, after a note on any whom a chart cannot hold."""
    parts = scores.head(MOST_PLOTTED)
    if (everyone := len(dataset.compute(by_activity))) > len(parts):
        note(f"These are the {len(parts):,} forecasters with most forecasts, of {everyone:,}.")
    if infinite := parts.loc[np.isinf(parts["score"]), "forecaster"].tolist():
        note(f"Off the chart, with an infinite score for being certain and wrong: {wording.listed(infinite)}.")
    return parts


def _menu(dataset: Dataset, *, pooled: bool) -> tuple[list[str], str]:
    """The names to offer, and the one to start on: from the data set, if the visitor chose it."""
    people = dataset.compute(by_activity)
    if len(people) > MOST_LISTED:
        note(f"The menu holds the {MOST_LISTED:,} forecasters with most forecasts, of {len(people):,}.")
    extras = [SIMULATED, EVERYONE] if pooled and len(people) > 1 else [SIMULATED]
    names = list(dict.fromkeys([*extras, *people[:MOST_LISTED]]))
    return names, people[0] if chose_data() and people else SIMULATED


def record_named(table: ForecastTable, name: str, seed: int, group: str | None = None) -> TrackRecord:
    return track_record(table, None if name == EVERYONE else name, group, seed)


def reading_code(dataset: Dataset, name: str, seed: int, group: str | None = None) -> str:
    whose = "~rows.forecaster.isin(table.benchmarks)" if name == EVERYONE else f"rows.forecaster == {name!r}"
    lines = [
        dataset.code(),
        f"rows = fl.forecasts_at(table, seed={seed}{dataset.at_argument})",
        f"rows = rows[{whose}]",
    ]
    lines += [f"rows = rows[rows.group == {group!r}]"] if group else []
    return "\n".join([*lines, "p, y = rows.probability, rows.outcome"])


def _on_record(
    table: ForecastTable, name: str, seed: int, function: Callable[..., Result], *arguments: Hashable
) -> Result:
    return function(record_named(table, name, seed), *arguments)
