"""Whose forecasts to look at: the simulated forecaster's, one person's from the data set, or everyone's."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd

from forecastlab.core.calibration.pooling import Evidence
from forecastlab.core.checks import InputError
from forecastlab.core.experiments import first_forecasts
from forecastlab.core.forecaster import Forecaster, Record
from forecastlab.core.wording import listed
from forecastlab.records.analysis.track_records import TrackRecord, by_activity, track_record
from forecastlab.records.findings.subject import Subject
from forecastlab.records.findings.terms import what_is_drawn
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.dataset import DATA, Dataset
from forecastlab.scenes.forecaster import CONFIDENCE, FORECASTS, LEAN, LOG_RULE, NOISE, habits
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Fold, Offer, Part, ToTry
from forecastlab.scenes.settings import RULE, SEED, Choice, Number, Several, Source, Values
from forecastlab.scenes.work import cached

Result = TypeVar("Result")

SIMULATED = "The simulated forecaster"
"""Set by sliders, and no part of any data set."""
EVERYONE = "Everyone, pooled"
LABEL = "Whose forecasts?"
ONE, SEVERAL = "whose", "who"
"""The keys of the two menus. Each starts from the other, so that a change of tab keeps the forecaster."""
MOST_LISTED = 20_000
MOST_PLOTTED = 3_000
FORECASTERS = Source(
    "forecasters",
    "Forecasters",
    "simulated",
    None,
    {"simulated": "Made up", "data": "From a data set"},
    implied_by=(f"{ONE}_", f"{SEVERAL}_"),
)
REAL_FORECASTERS = Offer("Show real forecasters", {DATA: "games", FORECASTERS: "data"})


class Simulated(NamedTuple):
    confidence: float
    noise: float
    lean: float
    forecasts: int

    @property
    def forecaster(self) -> Forecaster:
        return Forecaster(self.confidence, self.noise)

    def forecasts_and_outcomes(self, seed: int) -> Record:
        return first_forecasts(self.forecaster, self.forecasts, self.lean, seed)

    def record(self, seed: int) -> TrackRecord:
        p, y = self.forecasts_and_outcomes(seed)
        rows = pd.DataFrame({"question": range(1, p.size + 1), "probability": p, "outcome": y})
        return TrackRecord(rows, Evidence(p, y))


@dataclass(frozen=True)
class Chosen:
    """One forecaster, or everyone pooled."""

    name: str
    dataset: Dataset | None
    """None where the view has only the simulated forecaster."""
    simulated: Simulated
    seed: int
    group: str | None = None

    @classmethod
    def of(cls, given: Given, name: str = "", group: str | None = None, confidence: Number[float] = CONFIDENCE) -> Self:
        """Unless named, the one in the menu."""
        name = name or (given[menu_of_one(given)] if given.dataset else SIMULATED)
        # A saved picture lists the settings that were asked for, and these say nothing of a real forecaster.
        own = given if name == SIMULATED else Given()
        simulated = Simulated(own[confidence], own[NOISE], own[LEAN], own[FORECASTS])
        return cls(name, given.dataset, simulated, given[SEED], group)

    def compute(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """`function(track_record, *arguments)`."""
        if not (dataset := self.source):
            return _on_simulated(self.simulated, self.seed, function, *arguments)
        return dataset.compute(_on_record, self._whose, function, *arguments)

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
            return f"We made up a forecaster who {habits(self.simulated.forecaster, self.simulated.lean)}."
        return f"These forecasts are by {Subject(self.subject).mid_sentence}, from “{dataset.title}”."

    @property
    def code(self) -> str:
        if not (dataset := self.source):
            *_, lean, forecasts = self.simulated
            return f"p, y = fl.first_forecasts(fl.{self.simulated.forecaster}, {forecasts}, {lean=}, seed={self.seed})"
        record = f"fl.track_record(table, {', '.join(map(repr, self._whose))}{dataset.at_argument})"
        return f"{dataset.code()}\nrecord = {record}\np, y = record.p, record.y"

    @property
    def what_is_drawn(self) -> str:
        return what_is_drawn(self.source.table) if self.source else ""

    @property
    def _whose(self) -> tuple[str | None, str | None, int]:
        return None if self.name == EVERYONE else self.name, self.group, self.seed


def one_forecaster(to_try: Mapping[str, Values]) -> Callable[[Given], list[Part]]:
    """The controls for a forecaster and a scoring rule. The things to try are for the simulated one."""

    def controls(given: Given) -> list[Part]:
        menu: list[Part] = [menu_of_one(given), not_in_the_menu(given.dataset)] if given.dataset else []
        if Chosen.of(given).source:
            return [*menu, ToTry(LOG_RULE), Fold([RULE, SEED])]
        return [*menu, ToTry(to_try), REAL_FORECASTERS, Fold([NOISE, LEAN, FORECASTS, RULE, SEED])]

    return controls


def menu_of_one(given: Given) -> Choice[str]:
    names, first = _names(given, SEVERAL, pooled=False)
    return replace(given.data.menu(LABEL, ONE, names, first), replaces=given.data.key(SEVERAL))


def menu_of_several(given: Given, most: int) -> Several:
    names, first = _names(given, ONE, pooled=True)
    return replace(given.data.several(LABEL, SEVERAL, names, [first], most), replaces=given.data.key(ONE))


def not_in_the_menu(dataset: Dataset) -> str:
    people = len(dataset.compute(by_activity))
    held = f"The menu holds the {MOST_LISTED:,} forecasters with most forecasts, of {people:,}."
    return held if people > MOST_LISTED else ""


def plotted_forecasters(dataset: Dataset, scores: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The most active forecasters' rows of the scores, and a word on any whom a chart cannot hold."""
    rows, people = scores.head(MOST_PLOTTED), len(dataset.compute(by_activity))
    remark = f"These are the {len(rows):,} forecasters with most forecasts, of {people:,}. " * (people > len(rows))
    if infinite := rows.loc[np.isinf(rows["score"]), "forecaster"].tolist():
        remark += f"Off the chart, with an infinite score for being certain and wrong: {listed(infinite)}."
    return rows, remark


def _names(given: Given, other_menu: str, *, pooled: bool) -> tuple[list[str], str]:
    """The names to offer, and the one to start on."""
    dataset = given.data
    if not (people := dataset.compute(by_activity)):
        raise InputError("No forecast in this data set has an outcome yet, so there is nothing to check them against.")
    names = list(dict.fromkeys([*([EVERYONE] if pooled and len(people) > 1 else []), *people[:MOST_LISTED], SIMULATED]))
    elsewhere = given.texts(dataset.key(other_menu), private=not dataset.public)
    return names, next(name for name in [*elsewhere, people[0]] if name in names)


@cached
def _on_simulated(simulated: Simulated, seed: int, function: Callable[..., Result], *arguments: Hashable) -> Result:
    return function(simulated.record(seed), *arguments)


def _on_record(
    table: ForecastTable, whose: tuple[Any, ...], function: Callable[..., Result], *arguments: Any
) -> Result:
    return function(track_record(table, *whose), *arguments)
