"""Simulated examples, which need no network and whose forecasters' real habits are known."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from forecastlab.core import checks
from forecastlab.core.forecaster import as_typed, distorted
from forecastlab.records.table import ForecastTable

TOPICS = ("Economy", "Science", "Sport")


class Habits(NamedTuple):
    """Forecast log odds = confidence × (true log odds + noise × chance) + lean."""

    confidence: float = 1.0
    noise: float = 0.3
    lean: float = 0.0


@dataclass(frozen=True)
class SimulatedExample:
    title: str
    description: str
    members: Mapping[str, Habits]
    questions: int
    answer_rate: float

    def table(self) -> ForecastTable:
        random = np.random.default_rng(1)
        truth = random.logistic(size=self.questions)
        happened = random.random(self.questions) < expit(truth)
        who, which = np.nonzero(random.random((len(self.members), self.questions)) < self.answer_rate)
        confidence, noise, lean = np.array(list(self.members.values()))[who].T
        said = as_typed(distorted(truth[which], confidence, noise * random.standard_normal(who.size)) + lean)
        return ForecastTable.from_columns(
            np.array(list(self.members))[who],
            [f"Question {index + 1:03}" for index in which],
            said,
            happened[which],
            group=np.array(TOPICS)[which % len(TOPICS)],
        )


def simulated_record(name: str = "club") -> ForecastTable:
    """A simulated record, whose forecasters' real habits are known. It is always the same, and needs no network.

    Parameters
    ----------
    name : {"club", "equals"}, default "club"
        Eight forecasters, each named for a habit, on 400 questions; or thirty of equal skill on 60.

    Returns
    -------
    ForecastTable
        Yes/no forecasts in whole percents, with a topic for each question in the column `group`.

    Notes
    -----
    Forecast log odds = confidence × (true log odds + noise × a normal draw) + lean.

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.simulated_record("club").forecasters
    ['Bold', 'Careful', 'Erratic', 'Optimist', 'Pessimist', 'Rough', 'Steady', 'Timid']
    """
    example = SIMULATED[checks.one_of(name, "The simulated record", SIMULATED)]
    return example.table().described(notes=(example.description,))


SIMULATED = {
    "club": SimulatedExample(
        "Simulated: a mixed club",
        "Eight simulated forecasters, each named for a built-in habit, who skip a few questions.",
        {
            "Bold": Habits(confidence=1.9),
            "Careful": Habits(noise=0.15),
            "Erratic": Habits(confidence=0.85, noise=1.5),
            "Optimist": Habits(lean=0.9),
            "Pessimist": Habits(lean=-0.9),
            "Rough": Habits(confidence=0.87, noise=0.7),
            "Steady": Habits(confidence=0.95, noise=0.4),
            "Timid": Habits(confidence=0.45),
        },
        questions=400,
        answer_rate=0.9,
    ),
    "equals": SimulatedExample(
        "Simulated: thirty equals",
        "Thirty simulated forecasters of exactly equal skill: any difference between them is luck.",
        {f"Player {number:02}": Habits(confidence=0.87, noise=0.7) for number in range(1, 31)},
        questions=60,
        answer_rate=1.0,
    ),
}
