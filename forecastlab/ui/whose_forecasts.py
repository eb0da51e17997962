"""Choosing whose forecasts to look at: the simulated forecaster's, one person's from the data set, or everyone's."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import pandas as pd
import streamlit as st

from forecastlab.core.experiments import first_forecasts
from forecastlab.core.forecaster import Forecaster
from forecastlab.records.analysis.track_records import TrackRecord, by_activity, track_record
from forecastlab.records.findings.subject import Subject
from forecastlab.records.findings.terms import what_is_drawn
from forecastlab.records.findings.track_record import who_is_off_the_chart
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.subjective.words import habits
from forecastlab.server.turns import quick_turn
from forecastlab.ui import url
from forecastlab.ui.data import chose_data, data_control
from forecastlab.ui.dataset import Dataset
from forecastlab.ui.forecaster_settings import CONFIDENCE, FORECASTERS, FORECASTS, LEAN, LOG_RULE, NOISE
from forecastlab.ui.frame import things_to_try
from forecastlab.ui.real_examples import offer_real_forecasters
from forecastlab.ui.sections import more_settings, stage
from forecastlab.ui.settings import RULE, SEED, Values, forget, given
from forecastlab.ui.text import note

Result = TypeVar("Result")

SIMULATED = "The simulated forecaster"
"""Set by sliders, and no part of any data set."""
EVERYONE = "Everyone, pooled"
LABEL = "Whose forecasts?"
ONE, SEVERAL = "whose", "who"
"""The keys of the two menus. Each starts from the other, so that a change of tab keeps the forecaster."""
MOST_LISTED = 20_000
MOST_PLOTTED = 3_000
REAL_RECORD = "games"


class Simulated(NamedTuple):
    confidence: float
    noise: float
    lean: float
    forecasts: int

    @classmethod
    def from_link(cls) -> "Simulated":
        return cls(CONFIDENCE.value, NOISE.value, LEAN.value, FORECASTS.value)

    @property
    def forecaster(self) -> Forecaster:
        return Forecaster(self.confidence, self.noise)

    @property
    def introduction(self) -> str:
        return f"We made up a forecaster who {habits(self.forecaster, self.lean)}."

    def record(self, seed: int) -> TrackRecord:
        p, y = first_forecasts(self.forecaster, self.forecasts, self.lean, seed)
        return TrackRecord(pd.DataFrame({"question": range(1, p.size + 1), "probability": p, "outcome": y}))

    def code(self, seed: int) -> str:
        forecaster = f"fl.Forecaster(confidence={self.confidence}, noise={self.noise})"
        return f"p, y = fl.first_forecasts({forecaster}, {self.forecasts}, lean={self.lean}, seed={seed})"


@dataclass(frozen=True)
class Chosen:
    """One forecaster, or everyone pooled."""

    name: str
    dataset: Dataset | None
    """None where the view has only the simulated forecaster."""
    seed: int
    group: str | None = None

    def compute(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """`function(track_record, *arguments)`."""
        if not (dataset := self.source):
            with quick_turn():
                return function(Simulated.from_link().record(self.seed), *arguments)
        return dataset.compute(_on_record, self.name, self.group, self.seed, function, *arguments)

    @property
    def source(self) -> Dataset | None:
        """The data set that the forecasts come from."""
        return None if self.name == SIMULATED else self.dataset

    @property
    def subject(self) -> str:
        return "The pooled group" if self.name == EVERYONE else self.name

    @property
    def introduction(self) -> str:
        if not (dataset := self.source):
            return Simulated.from_link().introduction
        return f"These forecasts are by {Subject(self.subject).mid_sentence}, from “{dataset.title}”."

    @property
    def code(self) -> str:
        if not (dataset := self.source):
            return Simulated.from_link().code(self.seed)
        name = None if self.name == EVERYONE else self.name
        record = f"fl.track_record(table, {name!r}, {self.group!r}, seed={self.seed}{dataset.at_argument})"
        return f"{dataset.code()}\nrecord = {record}\np, y = record.p, record.y"

    @property
    def what_is_drawn(self) -> str:
        return what_is_drawn(self.source.table) if self.source else ""


def wants_data() -> bool:
    """Draw the choice between the simulated forecaster and a data set. It starts on data that was asked for."""
    asked_for = chose_data() or any(key.startswith((f"{ONE}_", f"{SEVERAL}_")) for key in st.query_params)
    if asked_for and not url.read(FORECASTERS.key):
        url.write_later(FORECASTERS.key, [FORECASTERS.in_url("data")])  # so that it outlasts its reason
    return replace(FORECASTERS, default="data" if asked_for else "simulated")() == "data"


def simulated_controls(to_try: Mapping[str, Values]) -> None:
    CONFIDENCE()
    things_to_try(to_try, lambda: offer_real_forecasters(REAL_RECORD, {FORECASTERS: "data"}))


def one_forecaster_view(show: Callable[[Chosen, str], None], to_try: Mapping[str, Values]) -> None:
    """Draw the controls for a forecaster and a scoring rule, then `show(chosen, rule)`."""
    main, controls = stage()
    with controls:
        dataset, name = None, SIMULATED
        if wants_data():
            menu = st.container()
            if (dataset := data_control(main)) is None:
                return
            with menu:
                names, first = _menu(dataset, SEVERAL, pooled=False)
                name = dataset.menu(LABEL, ONE, names, first)()
                _lead(dataset, SEVERAL, [name])
                if name != SIMULATED:
                    things_to_try(LOG_RULE)
        if name == SIMULATED:
            simulated_controls(to_try)
        with more_settings():
            if name == SIMULATED:
                for setting in (NOISE, LEAN, FORECASTS):
                    setting()
            rule, seed = RULE(), SEED()
    with main:
        show(Chosen(name, dataset, seed), rule)


def choose_several(dataset: Dataset, most: int) -> list[str]:
    options, first = _menu(dataset, ONE, pooled=True)
    names = dataset.pick_several(LABEL, SEVERAL, options, [first], most)
    _lead(dataset, ONE, names)
    return names


def plotted_forecasters(dataset: Dataset, scores: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The most active forecasters' rows of the scores, and a word on any whom a chart cannot hold."""
    rows = scores.head(MOST_PLOTTED)
    return rows, who_is_off_the_chart(rows, len(dataset.compute(by_activity)))


def _menu(dataset: Dataset, other_menu: str, *, pooled: bool) -> tuple[list[str], str]:
    """The names to offer, and the one to start on."""
    people = dataset.compute(by_activity)
    if len(people) > MOST_LISTED:
        note(f"The menu holds the {MOST_LISTED:,} forecasters with most forecasts, of {len(people):,}.")
    names = list(dict.fromkeys([*([EVERYONE] if pooled and len(people) > 1 else []), *people[:MOST_LISTED], SIMULATED]))
    elsewhere = given(dataset.key(other_menu), private=not dataset.public)
    return names, next(name for name in [*elsewhere, *people[:1], SIMULATED] if name in names)


def _lead(dataset: Dataset, other_menu: str, names: list[str]) -> None:
    """Let the other menu start from these names, unless it already holds one of them."""
    key, private = dataset.key(other_menu), not dataset.public
    if (held := given(key, private=private)) and not set(held) & set(names):
        forget(key, private=private)


def _on_record(
    table: ForecastTable, name: str, group: str | None, seed: int, function: Callable[..., Result], *arguments: Hashable
) -> Result:
    return function(track_record(table, None if name == EVERYONE else name, group, seed), *arguments)
