"""The paper's own explanation: everyone aims at a red target, and is scored against a blue one that nobody can see."""

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, generator
from forecastlab.core.tournament.field import PAPER
from forecastlab.core.wording import counted
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Fold, Scene, ToTry, View
from forecastlab.scenes.settings import SEED, Number, Values
from forecastlab.scenes.style import ACTUAL, NEUTRAL, SUBJECTIVE, WINNER, Figure, Spec
from forecastlab.scenes.tournament import totals
from forecastlab.scenes.tournament.field import QUESTIONS
from forecastlab.scenes.work import cached

FLIPS, LUCK = "Coin flips", "Luck"
SHOOTERS = PAPER.contestants
DRIFT = Number("drift", "How far the blue target is from the red", 0.7, None, 0.0, 1.5, 0.05, "%.2f")
TARGETS = Number("targets", "Targets shot at", 1, None, 1, 100, 1)
TARGET_STOPS = [*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 60, 80, 100]
TO_TRY: dict[str, Values] = {"What if there were no luck?": {DRIFT: 0.0}, "What about 100 targets?": {TARGETS: 100}}
METHOD = f"""
The picture is David Aldous's, from *A Prediction Tournament Paradox*. The red target stands for a question's true
probability, and the blue one for what happens. Shooter $j$ of {SHOOTERS}, from 0, scatters normally about the red one
with a standard deviation of $j/{SHOOTERS}$. The least total squared distance from the blue ones wins. With several
targets, each dot is placed so that its distances from the red and the blue are the shooter's root mean square ones.

In a tournament of $m$ questions, an error of $\\sigma$ likewise costs $m\\sigma^2$ on average, but moves the score by
about $0.82\\,\\sigma\\sqrt{{m}}$ either way. For small errors the second is the larger: `fl.tournament.prospects()`.

{totals.METHOD}"""


@cached
def shots(seed: int) -> tuple[Floats, Floats]:
    """How far each shooter has leaned toward the blue targets, and strayed aside. A column a count of targets."""
    scatter = (
        generator(seed).standard_normal((SHOOTERS, TARGETS.high, 2)) * np.arange(SHOOTERS)[:, None, None] / SHOOTERS
    )
    so_far = np.arange(1, TARGETS.high + 1)
    toward, squared = scatter[..., 0].cumsum(axis=1) / so_far, (scatter**2).sum(axis=2).cumsum(axis=1) / so_far
    return toward, np.copysign(np.sqrt((squared - toward**2).clip(0)), scatter[:, :1, 1])


def scene(given: Given) -> Scene:
    drift, targets, seed = given[DRIFT], given[TARGETS], given[SEED]
    toward, aside = (each[:, targets - 1] for each in shots(seed))
    miss = np.hypot(toward - drift, aside)
    code = f"""import numpy as np

scatter = np.random.default_rng({seed}).standard_normal(({SHOOTERS}, {TARGETS.high}, 2))[:, :{targets}]
shots = scatter * np.arange({SHOOTERS})[:, None, None] / {SHOOTERS}
miss = ((shots - [{drift}, 0]) ** 2).sum(axis=(1, 2))
print(miss.argmin() + 1, (miss < miss[0]).sum())"""
    return Scene(
        "All aim at the red target, but the shot nearest a hidden blue one wins. Drag the blue.",
        who_is_nearest(miss),
        targets_chart(toward, aside, drift, int(miss.argmin())),
        "Simulated. Red is a question's true chance, and blue is what happens. The best shooters bunch on the red and "
        "score alike. The middling scatter, and a few land near the blue by luck. Over many targets, luck cancels.",
        Details(METHOD, lambda: pd.DataFrame({"ability_rank": range(1, SHOOTERS + 1), "miss": miss}), code),
        [
            Handle.of(DRIFT, given, place=lambda stop: (stop, 0), colour=ACTUAL),
            Handle.of(TARGETS, given, TARGET_STOPS, seconds=8),
        ],
        lambda: [
            Fold(lambda: totals.coin_flips(given), "Can a guesser win on coin flips?", FLIPS),
            Fold(lambda: totals.luck(given), "How much of a score is luck?", LUCK),
        ],
    )


def who_is_nearest(miss: Floats) -> Finding:
    winner, ahead = int(miss.argmin()), int((miss < miss[0]).sum())
    if not ahead:
        return Finding("Nearest the blue is the best shooter, who ranks 1.", "Perfect aim is beaten by 0 others.")
    return Finding(
        f"Nearest the blue is the shooter who ranks {winner + 1} of {miss.size}.",
        f"Perfect aim is beaten by {counted(ahead, 'luckier shooter')}: all those in the blue circle.",
    )


def targets_chart(toward: Floats, aside: Floats, drift: float, winner: int) -> Figure:
    x, y = toward.round(3), aside.round(3)
    ranks: Spec = {"customdata": np.arange(1, x.size + 1), "hovertemplate": "Rank %{customdata}<extra></extra>"}
    traces = [
        style.points(x, y, "Shots", style.faded(NEUTRAL, 0.7), size=5, **ranks),
        style.points([0], [0], "Red target", WINNER, size=15, hoverinfo="name"),
        style.points([x[winner]], [y[winner]], "Winner", SUBJECTIVE, symbol="star", size=17, hoverinfo="name"),
    ]
    circles = [
        style.box(centre - radius, centre + radius, -radius, radius, fillcolor=style.faded(colour, 0.16))
        | {"type": "circle"}
        for centre, radius, colour in [(drift, drift, ACTUAL), (0, 0.3, WINNER)]
    ]
    labels = [
        style.callout(0, 0, "The true chance", WINNER, up=90) | style.chip(WINNER),
        style.callout(drift, 0, "What happens", ACTUAL, up=-90) | style.chip(ACTUAL),
        style.callout(x[winner], y[winner], "Winner", SUBJECTIVE, across=24, up=44) | style.chip(SUBJECTIVE),
    ]
    square: Spec = {"visible": False, "constrain": "domain"}
    across, up = (
        style.axis("", range=[-1.1, 2.1], **square),
        style.axis("", range=[-1.4, 1.4], scaleanchor="x", **square),
    )
    margin = dict.fromkeys("lrtb", 4)
    return style.figure(traces, across, up, showlegend=False, shapes=circles, annotations=labels, margin=margin)


VIEW = View("Why", "Why do the middling win?", scene, [ToTry(TO_TRY), Fold([QUESTIONS, SEED])], holds=[FLIPS, LUCK])
