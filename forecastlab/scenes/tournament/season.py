"""The paper's practical question: what becomes of the leaders in a second season?"""

import numpy as np
import pandas as pd

from forecastlab.core.checks import Ints
from forecastlab.core.tournament.contests import SecondSeason, second_season
from forecastlab.core.tournament.field import Field
from forecastlab.core.wording import ordinal, percent
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import SEED, Number
from forecastlab.scenes.style import ACTUAL, NEUTRAL, Figure, Spec
from forecastlab.scenes.tournament.field import (
    LEVEL_FIELD,
    MODEL,
    MORE_QUESTIONS,
    NOBODY_PERFECT,
    code_for,
    contest,
    field_controls,
    field_of,
    slow_if_large,
    within,
)
from forecastlab.scenes.work import cached

TOP = Number("top", "The top", 30, None, 1, 100, 1)
PAIRS = 2_000
MOST_FORECASTS = 1_000_000
METHOD = f"""{MODEL}
The same field plays twice, with new errors and new outcomes, {PAIRS:,} times over. **Typical** means the median. The
leaders owe their first result to ability and to luck, and only the ability comes with them.
"""


@cached
def seasons(field: Field, seed: int) -> SecondSeason:
    with slow_if_large(field):
        return second_season(field, min(TOP.high, field.contestants), PAIRS, seed)


def scene(given: Given) -> Scene:
    (field, fewer), seed = within(field_of(given), MOST_FORECASTS), given[SEED]
    top, played = min(given[TOP], field.contestants), seasons(field, seed)
    ability, places = played.ability_rank[:, :top], played.next_place[:, :top]
    code = code_for(
        field,
        f"again = fl.tournament.second_season(field, top={top}, pairs={PAIRS}, seed={seed})",
        "print(sorted(again.next_place.flat)[(again.next_place.size - 1) // 2])  # the typical place",
        f"print((again.next_place <= {top}).mean(), (again.ability_rank <= {field.contestants // 2}).mean())",
    )
    stops = [each for each in (*range(1, 5), *range(5, TOP.high + 1, 5)) if each <= field.contestants]
    return Scene(
        f"Pick a tournament's leaders, and let everyone play again. Drag to pick more or fewer.{fewer}",
        what_becomes_of_them(ability, places, field),
        seasons_chart(places[0], field.contestants),
        f"Simulated: {contest(field)}. The picture is one pair of seasons, and the figures are "
        f"from {PAIRS:,}. Typically the winner is {ordinal(_typical(places[:, 0]))} next time.",
        Details(METHOD, lambda: pd.DataFrame({"ability_rank": ability[0], "next_place": places[0]}), code),
        [Handle.of(TOP, given, stops, place=lambda stop: (stop, 1))],
    )


def what_becomes_of_them(ability: Ints, places: Ints, field: Field) -> Finding:
    if field.is_level:
        return Finding(LEVEL_FIELD, "So one season says nothing about the next.")
    top, abler = places.shape[1], (ability <= field.contestants // 2).mean()
    again = percent((places <= top).mean())
    who = f"Of the top {top}, {again} make it again" if top > 1 else f"The winner wins again {again} of the time"
    return Finding(
        f"{who}. Their typical place is {ordinal(_typical(places))}.",
        f"Their skill has not changed, and {percent(abler)} of them are in the abler half of the field.",
    )


def seasons_chart(places: Ints, contestants: int) -> Figure:
    """A line for each leader, from their place in the first season to that in the second."""
    top, traces = places.size, []
    for chosen, name, colour in [
        (places > top, "Dropped out", style.faded(NEUTRAL, 0.6)),
        (places <= top, "Again", ACTUAL),
    ]:
        ends = [[first + 1, int(places[first]), None] for first in np.flatnonzero(chosen).tolist()]
        dots: Spec = {"mode": "lines+markers", "marker": {"size": 6}, "hovertemplate": "Place %{x}<extra></extra>"}
        x = [place for end in ends for place in end]
        traces.append(style.line(x, [1, 0, None] * len(ends), name, colour, width=1.5, **dots))
    seasons = {"tickvals": [1, 0], "ticktext": ["First<br>season", "Second<br>season"], "range": [-0.14, 1.12]}
    labels = [
        style.label(top, 1, f"<b>The top {top}</b>", xanchor="left", xshift=16, yshift=12),
        style.label(0, 0, f"<b>{(places <= top).sum()} of them again, this time</b>", xanchor="left", yshift=-16),
    ]
    return style.figure(
        traces,
        style.axis("Place", range=[-0.03 * contestants, 1.02 * contestants]),
        style.axis("", **seasons),
        showlegend=False,
        shapes=[style.box(0.5, top + 0.5, 0, 1, fillcolor=style.faded(ACTUAL, 0.12))],
        annotations=labels,
    )


def _typical(places: Ints) -> int:
    return int(np.searchsorted(np.bincount(places.ravel()).cumsum(), places.size / 2))


VIEW = View("Second season", "Do the leaders lead again?", scene, field_controls(MORE_QUESTIONS | NOBODY_PERFECT))
